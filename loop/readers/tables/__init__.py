"""Spreadsheets as people save them. Each row becomes a capability, whose source is that row.

`sheets` and `workbook` turn a file into cells, `layout` finds the headings and the rows of data,
`columns` reads their values with `numbers` and `units`, and `rows` makes the records.
"""
