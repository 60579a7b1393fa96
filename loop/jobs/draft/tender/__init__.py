"""Draft a `tender` that points at people's files. With plain headings no model is asked.

`shapes` tells what each sheet is, `gathering` has the tender's readers try them, `wishes` reads
the goal, and `building` puts the request together.
"""
