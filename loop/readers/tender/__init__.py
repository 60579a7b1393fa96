"""A tender as people write it, and as their files have it.

`written` is the format, `tabs` reads its tables with `headings` and `terms`, and `loading` makes
participants and measures of it all.
"""
