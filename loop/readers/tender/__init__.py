"""A tender as people write it, and as their files have it.

`written` is the format. In a table, `headings` and `grids` find the columns, `lines` and `bids`
read the rows, and `tabs` gathers the `terms` around them. `loading` makes participants of it all,
and adds the `measures`.
"""
