"""Jobs: generators with no side effects, as `jobs/state.py` describes. `kinds.py` lists them."""
