"""Spreadsheets as people save them. Each row becomes a capability, whose source is that row.

`sheets` and `workbook` turn a file into `cells`, and `layout` finds the headings and the rows of
data. `columns` reads their values, with `conversion` from the units that are `stated` around them.
`rows` and `breaks` make the offers, and `joining` adds them to the request.
"""
