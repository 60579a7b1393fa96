"""Checks that rest on judgement, and so may change from one release to the next."""
