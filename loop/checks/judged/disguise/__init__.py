"""Seeing through a copy that has new labels. `check.py` is the way in."""
