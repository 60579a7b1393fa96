"""Holding the sentences of a plan to the record, with no model. `check.py` is the way in."""
