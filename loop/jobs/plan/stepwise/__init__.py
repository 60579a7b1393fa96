"""The `steps` strategy: build each plan from small questions, for models too small for a batch."""
