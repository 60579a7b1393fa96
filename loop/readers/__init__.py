"""From files, and from data passed in Python, to records."""
