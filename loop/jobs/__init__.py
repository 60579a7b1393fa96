"""Jobs: generators with no side effects, as `log/state.py` describes. `kinds.py` lists them."""
