"""How earlier rules versions asked for plans. Their logs still replay and resume through it."""
