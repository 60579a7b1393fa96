"""Find a table in a sheet: its headings, and its rows of data among titles, totals and notes."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.tables.cells import Cell, Row, Sheet, heading_key
from loop.readers.tables.numbers import amount_in
from loop.readers.units import unit_of
from loop.records.text import listed, quoted, suggestion

_ROWS_SEARCHED = 100
_BRACKETED = re.compile(r"(.{1,200}?)\s?(?:[(\[]([^()\[\]]*)[)\]]|(?:,| in)?\s(\S+))", re.DOTALL)
_SUMS = "(grand |sub-? ?)?totals?|sum|summe|gesamt(summe)?|totale|totaal|合计|总计|小计|合計"
_TOTAL = re.compile(rf"({_SUMS}|average|median|minimum|maximum)\W*", re.IGNORECASE)
_NAMED_TOTAL = re.compile(rf"({_SUMS})\b.*|.* (sub-?)?total:?|avg|mean|min|max", re.IGNORECASE)


class Layout(NamedTuple):
    """Where a sheet's table is."""

    sheet: Sheet
    header: Row
    columns: dict[str, int]
    """The position of each heading that was asked for."""
    warnings: list[str]
    """Added to as the table is read."""

    def heading(self, column: int) -> str:
        return " ".join(self.header.at(column).text.split())

    def warn(self, row: Row, text: str) -> None:
        self.warnings.append(f"{self.sheet.name}, row {row.number}: {text}")

    def error(self, cell: Cell, problem: str) -> InputError:
        return self.sheet.error(cell, self.heading(cell.column), problem)


def find_table(sheets: Sequence[Sheet], file: str, headings: Collection[str]) -> Layout:
    """The one sheet that has all these headings, and where they are."""
    best = [_best_header(sheet, headings) for sheet in sheets if sheet.rows]
    if not best:
        raise InputError(f"{file}: is empty. Give it a row of headings, and rows below.")
    whole = [each for each in best if each.columns.keys() >= set(headings)]
    if len(whole) > 1:
        titles = listed(quoted(each.sheet.title) for each in whole)
        raise InputError(f"{file}: the sheets {titles} all have these headings. Add `sheet:`.")
    if not whole:
        nearest = max(best, key=lambda each: len(each.columns))
        missing = next(name for name in headings if name not in nearest.columns)
        advice = suggestion(
            missing, (nearest.heading(c.column)[:60] for c in nearest.header.filled)
        )
        raise InputError(f"{nearest.sheet.name}: has no column {quoted(missing)}. {advice}")
    (layout,) = whole
    for name in headings:
        first, *others = _matches(name, layout.header)
        if others:
            problem = (
                f"is headed like {first.address}. Rename one, so that {quoted(name)} is clear."
            )
            raise layout.error(others[0], problem)
    return _with_units(layout)


def data_rows(layout: Layout, names: Sequence[int], facts: Collection[int]) -> Iterator[Row]:
    """The rows that are capabilities. `names` are the participant's and capability's columns."""
    below = [row for row in layout.sheet.rows if row.number > layout.header.number]
    headings = {column: heading for heading, column in layout.columns.items()}
    widths = {len(row.cells) for row in below}
    last = max((row.number for row in below if all(row.at(i).text for i in names)), default=0)
    for row in below:
        if all(_matches(headings[column], row) for column in names):
            _check_repeated_header(layout, row)
        elif _is_total(row, names):
            continue
        elif _may_be_total(row, names) or _is_note(layout, row, names, facts, last):
            words = quoted(" ".join(cell.text for cell in row.filled))
            layout.warn(row, f"left out {words}.")
        else:
            _check_row(layout, row, names, widths)
            yield row


def _best_header(sheet: Sheet, headings: Collection[str]) -> Layout:
    """The first row with most of the headings. They may stand on two rows."""
    rows = sheet.rows[:_ROWS_SEARCHED]
    stacked = [_stacked(above, row) for above, row in pairwise(rows)]

    def layout(row: Row) -> Layout:
        found = {name: cells[0].column for name in headings if (cells := _matches(name, row))}
        return Layout(sheet, row, found, [])

    best = layout(max(rows, key=lambda row: len(row.filled)))
    for each in map(layout, rows + stacked):
        if len(each.columns) == len(set(headings)):
            return each
        best = each if len(each.columns) > len(best.columns) else best
    return best


def _stacked(above: Row, row: Row) -> Row:
    width = max(len(above.cells), len(row.cells))
    return Row(row.number, [row.at(i) if row.at(i).text else above.at(i) for i in range(width)])


def _matches(name: str, row: Row) -> list[Cell]:
    """The cells with this heading, or else with this heading and a unit: `Price (USD)`."""
    key = heading_key(name)
    similar = [(c, own) for c in row.filled if (own := heading_key(c.text)).startswith(key)]
    return [cell for cell, own in similar if own == key] or [
        cell
        for cell, _ in similar
        if (parts := _BRACKETED.fullmatch(cell.text)) and heading_key(parts[1]) == key
        if _is_unit(parts[2] or parts[3] or "")
    ]


def _is_unit(text: str) -> bool:
    return unit_of(text, beside_number=True).is_familiar and not re.search(r"\d", text)


def _with_units(layout: Layout) -> Layout:
    """The layout with a row of units, if one follows the headings, made part of them."""
    header = layout.header
    row = next((row for row in layout.sheet.rows if row.number > header.number), None)
    first = next(iter(layout.columns.values()))
    if not row or re.search(r"\w", row.at(first).text) or any(map(amount_in, row.filled)):
        return layout
    if not any(_is_unit(cell.text) and cell.text != "-" for cell in row.filled):
        return layout
    units = (row.at(cell.column).text.strip("()[]-") for cell in header.cells)
    cells = [
        cell._replace(text=f"{cell.text} ({unit})") if unit else cell
        for cell, unit in zip(header.cells, units, strict=True)
    ]
    return layout._replace(header=Row(row.number, cells))


def _check_repeated_header(layout: Layout, row: Row) -> None:
    for column in layout.columns.values():
        cell = row.at(column)
        if not _matches(cell.text, Row(0, [layout.header.at(column)])):
            problem = "starts a table with other headings. Move it to a file or sheet of its own."
            raise layout.error(cell, problem)


def _is_total(row: Row, names: Sequence[int]) -> bool:
    """Whether it plainly sums others up."""
    unnamed = not all(row.at(column).text for column in names)
    return unnamed and bool(_TOTAL.fullmatch(row.filled[0].text))


def _may_be_total(row: Row, names: Sequence[int]) -> bool:
    """A firm called Total, or a person called Max, that offers something is none."""
    texts = [text for column in names if re.search(r"[^\W\d]", text := row.at(column).text)]
    if texts and all(_TOTAL.fullmatch(text) or text.lower() == "all" for text in texts):
        return True
    unnamed = not all(re.search(r"\w", row.at(column).text) for column in names)
    return unnamed and any(_NAMED_TOTAL.fullmatch(t[:200]) for t in (row.filled[0].text, *texts))


def _is_note(
    layout: Layout, row: Row, names: Sequence[int], facts: Collection[int], last: int
) -> bool:
    """Whether it is a remark or a section's title, or an unnamed sum below the `last` row."""
    named = [bool(row.at(column).text) for column in names]
    if not any(named) and row.number > last:
        return True
    if len(row.filled) == 1 and len(layout.columns) > 1 and not amount_in(row.filled[0]):
        return True
    cut_short = not layout.sheet.title and facts and len(row.cells) <= min(facts)
    return not any(row.at(column).text for column in facts) and bool(cut_short or not all(named))


def _check_row(layout: Layout, row: Row, names: Sequence[int], widths: set[int]) -> None:
    width = len(layout.header.cells)
    spills = row.filled[-1].column >= width or (len(row.cells) > width and width in widths)
    if spills and not layout.sheet.title:
        raise InputError(
            f"{layout.sheet.name}, row {row.number}: has {len(row.cells)} cells under {width} "
            'headings. Put a cell that holds the separator in quotes, as in "1,200.50".'
        )
    for cell in map(row.at, names):
        if cell.fault or not re.search(r"\w", cell.text):
            raise layout.error(
                cell, cell.fault or "has no name. Fill it in, even if it is the same as above."
            )
    if row.remark:
        layout.warn(row, f"is {row.remark}, and is read all the same. Delete it to leave it out.")
