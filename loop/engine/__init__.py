"""The attempt loop, and the drivers that connect it to a model and a log."""
