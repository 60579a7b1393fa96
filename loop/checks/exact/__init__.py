"""Checks that arithmetic or a look-up decides. Replay works them out again for any log."""
