"""Find where a tender's table has what: its columns, and each supplier's among them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from loop.errors import InputError
from loop.readers.tables.cells import ROWS_SEARCHED, Cell, Row, Sheet, heading_key
from loop.readers.tables.layout import (
    Layout,
    find_table,
    matches,
    no_column,
    several_sheets,
    stacked,
)
from loop.readers.tables.standing import is_estimate, is_withdrawn
from loop.readers.tables.stated import after_name, is_unit
from loop.readers.tender.headings import EXTENDED, Across, find_across, find_columns, plain_columns
from loop.readers.tender.terms import FACT, FROM, PERCENT
from loop.readers.tender.written import NUMBERS, BidTable, LineTable, TenderTable, WideTable
from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.facts import BOUNDS
from loop.records.text import one_line, quoted, suggestion

_LINE_KEYS = ("id", "name", "quantity", "unit", "baseline")
_SUPPLIER_KEYS = ("id", "name", "currency", "fee", "min_order", "capacity", "rebate", FROM, PERCENT)
_BID_KEYS = ("supplier", "line", *NUMBERS)
# Plain headings for these count even where `columns` leaves them out, as they bind an award.
_BINDING = ("supplier", "fee", *BOUNDS, "min_order", "capacity", "rebate", "currency")
_OF_UNITS = re.compile(r"(?i)((prices? |priced )?(per|basis|unit)|uom)?:?")


@dataclass
class Block:
    """The columns that hold one supplier's bids. Without `across`, that is all of them."""

    supplier: str
    """Empty if each row names its own, or the file does."""
    columns: dict[str, int]
    """By key, its own and those that all share."""
    name: str = ""
    span: range | None = None
    headings: dict[int, str] = field(default_factory=dict)
    """For its columns, all that their headings say of units."""
    total: int | None = None
    """The column of quantity times price, which alone may be filled in for a lump sum."""

    @cached_property
    def facts(self) -> list[tuple[str, int]]:
        """Each fact of a bid, with its column. The price comes first."""
        keys = [key for key in self.columns if key not in ("supplier", "line", "per")]
        keys.sort(key=lambda key: key != "price")
        return [(key.removeprefix(FACT), self.columns[key]) for key in keys]

    def cells(self, row: Row) -> list[Cell]:
        return row.cells[self.span.start : self.span.stop] if self.span else row.cells


@dataclass
class Grid:
    """A table's layout, by the keys of a tender."""

    layout: Layout
    shared: dict[str, int]
    """The columns that are no one supplier's."""
    blocks: list[Block]
    first: int = 0
    """The first of the suppliers' columns."""
    owners: dict[int, int] = field(default_factory=dict)
    """For each of those, the first column of its supplier."""
    labels: dict[str, str] = field(default_factory=dict)
    """The rows that the request names for suppliers' terms, by key."""
    top: Row | None = None
    """That of the suppliers' names."""


def find_grid(
    table: TenderTable,
    place: Place,
    sheets: Callable[[Collection[str]], list[Sheet]],
    facts: Collection[str],
    taken: Collection[str] = (),
) -> Grid:
    """`sheets` opens the file, for some headings. `facts` are those that rules name.

    The headings that are `taken` are read by another kind of entry.
    """
    keys, needed = _keys(table)
    named = dict(_named(table, keys, facts, place))
    if isinstance(table, WideTable) and table.across:
        found = sheets([*table.across.values(), *filter(None, [named.get("line")])])
        if not any(sheet.rows for sheet in found):
            raise InputError(f"{table.path}: is empty. Give it a row of headings, and rows below.")
        return _across(table, find_across(found, table.path, table.across), named)
    found = sheets(list(named.values()))
    open_keys = [key for key in keys if key not in named and key not in table.model_fields_set]
    if missing := [key for key in needed if key in open_keys]:
        named = _guessed(found, table, open_keys, missing, bool(named)) | named
    layout = find_table(found, table.path, list(dict.fromkeys(named.values())))
    shared = {key: layout.columns[heading] for key, heading in named.items()}
    unread = [c for c in layout.header.filled if c.column not in shared.values()]
    if isinstance(table, BidTable) and not table.columns:
        _check_unread(layout, unread)
    if isinstance(table, BidTable) or not (isinstance(table, LineTable) or taken):
        binding = [k for k in _BINDING if k in open_keys and k not in shared]
        unread = [cell for cell in unread if not any(matches(each, [cell]) for each in taken)]
        for key, heading in plain_columns(unread, binding).items():
            shared[key] = matches(heading, unread)[0].column
    supplier = getattr(table, "supplier", None) or ""
    return Grid(layout, shared, [Block(supplier, shared, total=_total(layout.header.filled))])


def _check_unread(layout: Layout, headings: Sequence[Cell]) -> None:
    """Columns are not guessed beside one that changes the price."""
    below = [row for row in layout.sheet.rows if row.number > layout.header.number]
    for cell in headings:
        if re.search(r"(?i)discount|rabatt|\d\+", cell.text) and any(
            re.search(r"[1-9]", row.at(cell.column).text) for row in below
        ):
            raise layout.error(
                cell,
                "may change the price. Name the `columns` that count. For a column of price "
                "breaks, list the file again with that `price` and its `min_quantity`.",
            )


def _total(headings: Sequence[Cell]) -> int | None:
    return next((cell.column for cell in headings if EXTENDED.search(cell.text)), None)


def _keys(table: TenderTable) -> tuple[Sequence[str], Sequence[str]]:
    """All that can name a column, and those that the table cannot do without."""
    if isinstance(table, LineTable):
        return _LINE_KEYS, ("id", "quantity")
    if isinstance(table, BidTable):
        return _BID_KEYS, ("line", "price")
    return _SUPPLIER_KEYS, ("id",)


def _named(
    table: TenderTable, keys: Sequence[str], facts: Collection[str], place: Place
) -> Iterator[tuple[str, str]]:
    for key, heading in table.columns.items():
        has_facts = not isinstance(table, LineTable)
        if key in keys or (has_facts and key.startswith(FACT)):
            yield key, heading
        elif has_facts and (key in facts or key == "days"):
            yield FACT + key, heading
        elif key != "currency":  # A column of currencies is always heeded.
            advice = suggestion(key, [*keys, *(["facts"] if has_facts else [])])
            raise Mistake((*place, "columns", key), f"{quoted(key)} is not a known key. {advice}")


def _guessed(
    sheets: Sequence[Sheet],
    table: TenderTable,
    keys: Sequence[str],
    needed: Sequence[str],
    only_needed: bool,
) -> dict[str, str]:
    """The plain headings for these keys. Where the request names some, it gets no others."""
    own = "line" if isinstance(table, LineTable) else "supplier"
    asked = [own if key == "id" else key for key in keys]
    found = [
        (sheet, {"id" if "id" in keys and k == own else k: v for k, v in plain.items()})
        for sheet in sheets
        for plain in [find_columns(sheet, asked)]
    ]
    if not (whole := [each for each in found if each[1].keys() >= set(needed)]):
        best = max((plain for _, plain in found), key=len, default={})
        key = next(each for each in needed if each not in best)
        raise InputError(
            f"{table.path}: has no column that is plainly the {key}. "
            f"Name it, as in `columns: {{{key}: HEADING}}`."
        )
    if whole[1:]:
        raise several_sheets(table.path, (sheet for sheet, _ in whole))
    return {key: text for key, text in whole[0][1].items() if key in needed or not only_needed}


def _across(table: WideTable, across: Across, named: dict[str, str]) -> Grid:
    sheet, top = across.sheet, across.row
    first = min(span.start for span in across.spans.values())
    if not isinstance(table, BidTable):
        layout = Layout(sheet, top, {}, [row for row in sheet.rows if row.number < top.number])
        blocks = _blocks(layout, table, across, {}, {}, None)
        return Grid(layout, {}, list(blocks), first, labels=named)
    header, own = _header(across, named)
    layout = Layout(sheet, header, {})
    layout.notes += [r for r in sheet.rows if r.number < header.number and r is not top]
    if own:  # Whoever is not asked for has columns too.
        first = min(first, *(c.column for c in top.filled if _like(own, c, first)))
    starts = [cell.column for cell in top.filled if cell.column >= first]
    ends = [*starts[1:], len(header.cells)]
    owners = {i: a for a, b in zip(starts, ends, strict=True) for i in range(a, b)} if own else {}
    owners |= {i: span.start for span in across.spans.values() for i in span}
    common = [cell for cell in header.filled if cell.column not in owners]
    if not table.line:
        named = plain_columns(common, ["line"]) | named
    shared = {k: found[0].column for k, h in named.items() if (found := matches(h, common))}
    shared.pop("price", None)
    if "line" not in shared and not table.line:
        raise no_column(sheet, named.get("line", "Item"), common)
    layout.columns = {named[key]: column for key, column in shared.items()}
    _check_pages(layout, across)
    blocks = _blocks(layout, table, across, shared, named, own)
    return Grid(layout, shared, list(blocks), first, owners, top=top)


def _check_pages(layout: Layout, across: Across) -> None:
    """Where the headings come again, the same suppliers must stand above them."""
    rows, header = {row.number: row for row in layout.sheet.rows}, layout.header
    for column in list(layout.columns.values())[:1]:
        for again in (r for r in rows.values() if r.at(column).text == header.at(column).text):
            names = rows.get(again.number - header.at(column).row + across.row.number, again)
            for span in across.spans.values() if again.number > header.number else ():
                cell, known = names.at(span.start), across.row.at(span.start).text
                if cell.text and cell.text not in (known, header.at(span.start).text):
                    problem = f"starts a table with other suppliers than {quoted(known)}."
                    raise layout.error(cell, f"{problem} Move it to a sheet of its own.")


def _header(across: Across, named: Mapping[str, str]) -> tuple[Row, Row | None]:
    """All headings as one row, and the row of those beneath each supplier's name, if any."""
    top, span = across.row, next(iter(across.spans.values()))
    rows = across.sheet.rows[:ROWS_SEARCHED]
    below = [row for row in rows if row.number > top.number]

    def has(row: Row, key: str, cells: Sequence[Cell]) -> bool:
        cells = [cell for cell in cells if cell.text and cell.row == row.number]
        return bool(matches(named[key], cells) if key in named else plain_columns(cells, [key]))

    near = [top, *below[:10], *reversed([row for row in rows if row.number < top.number][-2:])]
    lines = next((row for row in near if has(row, "line", row.cells)), top)
    between = [row for row in below if row.number < lines.number] + [lines] * (lines in below)
    between += [row for row in below if row.number > lines.number][:1]
    own = next((r for r in between if has(r, "price", r.cells[span.start : span.stop])), None)
    own = own or next((r for r in between if _is_paired(r.cells[span.start : span.stop])), None)
    upper, lower = sorted((lines, own or top), key=lambda row: row.number)
    header = stacked(upper, lower)
    return header if own else stacked(header, top)._replace(number=header.number), own


def _is_paired(cells: Sequence[Cell]) -> bool:
    """Whether these are the headings of a total, and of a price by any name."""
    return bool(cells[1:]) and _total(cells) is not None and not any(c.stored for c in cells)


def _like(own: Row, cell: Cell, first: int) -> bool:
    """Whether a name stands above the same heading as the first supplier's does."""
    return own.at(cell.column).text == own.at(first).text


def _blocks(
    layout: Layout,
    table: WideTable,
    across: Across,
    shared: dict[str, int],
    named: Mapping[str, str],
    own: Row | None,
) -> Iterator[Block]:
    first = min(span.start for span in across.spans.values())
    labelled = [
        (row, label)
        for row in (layout.sheet.rows if isinstance(table, BidTable) else ())
        if row.number > across.row.number and row is not own
        if _OF_UNITS.fullmatch(label := " ".join(c.text for c in row.cells[:first]).strip())
    ]
    for supplier, span in across.spans.items():
        cell = across.row.at(span.start)
        if cell.is_struck:
            layout.remark(cell, f"{cell.fault}, so its bids are left out.")
            continue
        name, unit = after_name(layout.unmarked(cell)[0])
        unit = unit or "".join(filter(is_unit, re.findall(r"\([^()]*\)", name)))
        if heading_key(given := after_name(table.across[supplier])[0]) != heading_key(name):
            name = given
        if is_estimate(name) or is_withdrawn(one_line(cell.text)):
            layout.remark(cell, f"{quoted(cell.text)} is no bidder, so it is left out.")
            continue
        cells = [each for each in own.cells[span.start : span.stop] if each.text] if own else []
        plain = NUMBERS if named.keys() <= {"line"} else ("price", "fee", *BOUNDS)
        keys = [key for key in plain if key not in table.model_fields_set]
        columns = {"price": span.start} | shared
        for key, heading in (plain_columns(cells, keys) | dict(named)).items():
            if found := matches(heading, cells):
                columns[key] = found[0].column
            elif key not in shared and (own or key != "price"):
                raise no_column(layout.sheet, heading, cells or layout.header.filled)
        is_plain = "price" in named or "price" in plain_columns(cells, ["price"])
        if own and not is_plain and (not cells or EXTENDED.search(own.at(span.start).text)):
            raise layout.error(
                cell,
                f"{quoted(name)} does not stand above a unit price. Move it there, or name that "
                "heading, as in `columns: {price: HEADING}`.",
            )
        for row, label in labelled:
            text = row.at(columns["price"]).text
            text = f"per {text}" if label and text[:1].isdigit() else text
            unit += f" ({text})" if is_unit(text) and not text[:1].isdigit() else ""
        headings = {i: f"{layout.heading(i) if own else ''} {unit}" for i in span}
        yield Block(supplier, columns, name, span, headings, _total(cells))
