"""The `draft` job: from a goal and people's files to a request.

The model never copies a quote or a number. It labels numbered sentences, the figures in them and
a table's columns, and the request is put together from what it labelled.
"""
