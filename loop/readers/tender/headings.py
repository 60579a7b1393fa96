"""Find a tender's columns by their plain headings, and its suppliers where they stand across."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.tables.cells import ROWS_SEARCHED, STRUCK, Cell, Row, Sheet, heading_key
from loop.readers.tables.layout import no_column, several_sheets
from loop.readers.tables.stated import after_name

_NUMBER = r"(no|nr|number|num|#|id|code|ref)"
_QUANTITY = r"(qty|quantity|volume|usage|demand)"
_PLAIN = {
    "line": (
        rf"(bid|pay)?(part|item|article|material|product|sku){_NUMBER}|sku|p/?n|artikelnr",
        rf"(bid|line)?item|part|line{_NUMBER}?|lot{_NUMBER}?|{_NUMBER}|pos(ition)?|product|material",
    ),
    "name": (r"(item|part|product|material)?(description|name)|desc|bezeichnung",),
    "quantity": (rf"(annual|est|estimated|total|order|required|bid)?{_QUANTITY}(required)?|menge",),
    "unit": (r"units?|uo?m|u/m|unitofmeasure|einheit",),
    "baseline": (r"baseline(price)?|(last|prior|previous)year('?s)?(price)?|(current|last)price",),
    "supplier": (r"(supplier|vendor|bidder|company|contractor)(name)?|lieferant",),
    "price": (
        r"(quoted|bid|net)?unit(bid)?(price|cost|rate|bid)|price(each|perunit|/unit)|(einzel|stück)preis",
        r"(quoted|bid|net)?price|rate|preis",
    ),
    "min_quantity": (rf"moq|(min|minimum|from|break)(order)?{_QUANTITY}|{_QUANTITY}(from|break)",),
    "max_quantity": (rf"(max|maximum)(order)?{_QUANTITY}|capacity|stock|{_QUANTITY}available",),
    "step": (r"(order)?multiple|increment|pack(size|qty)",),
    "fee": (r"(tooling|setup|nre|freight|shipping|one(off|time))(cost|fee|charge)?|fee",),
    "days": (r"leadtime|delivery(time|days)|days|lieferzeit",),
    "min_order": (r"min(imum)?(order|spend)(value)?|mov",),
    "capacity": (r"capacity",),
    "rebate": (r"(volume)?rebate",),
    "currency": (r"currency",),
    "notes": (r"notes?|comments?|remarks?",),
}


EXTENDED = re.compile(r"(?i)^(?!.*\bunit\b).*\b(total|amount|ext(ension|ended)?|gesamt\w*)\b")
"""The heading of a quantity times its price."""
LUMP_SUM = re.compile(r"(?i)l\.?s\.?|lump sum|pauschal|psch\.?")


class Across(NamedTuple):
    """A row with suppliers side by side."""

    sheet: Sheet
    row: Row
    spans: dict[str, range]
    """Each supplier's columns: from its heading up to the next."""


def plain_columns(cells: Sequence[Cell], keys: Collection[str]) -> dict[str, str]:
    """For each of these keys of lines, suppliers or bids, the one heading that plainly means it."""
    found: dict[str, str] = {}
    bare = [(_bare(cell.text), cell.text) for cell in cells]
    for key in keys:
        for pattern in _PLAIN.get(key, ()):
            if fitting := [text for own, text in bare if re.fullmatch(pattern, own)]:
                found |= {} if fitting[1:] else {key: fitting[0]}
                break
    return found


def find_columns(sheet: Sheet, keys: Collection[str]) -> dict[str, str]:
    """As `plain_columns`, for the row of a sheet that has the most of them."""
    rows = (row for row in sheet.rows[:ROWS_SEARCHED] if not row.remark)
    headers = (row for row in rows if not any(c.stored or c.text.isdigit() for c in row.cells))
    return max((plain_columns(row.filled, keys) for row in headers), key=len, default={})


def find_across(sheets: Sequence[Sheet], file: str, across: Mapping[str, str]) -> Across:
    """The one sheet with all these suppliers' headings in one row."""
    found, nearest = [], (-1, sheets[0], Row(0, []), "")
    for sheet in sheets:
        for row in sheet.rows[:ROWS_SEARCHED]:
            cells = headed(sheet, row, across)
            if len(cells) == len(across):
                found.append(Across(sheet, row, _spans(sheet, row, cells)))
                break
            missing = next(heading for name, heading in across.items() if name not in cells)
            if len(cells) * 1000 + len(row.filled) > nearest[0]:
                nearest = (len(cells) * 1000 + len(row.filled), sheet, row, missing)
    if len(found) > 1:
        raise several_sheets(file, (each.sheet for each in found))
    if not found:
        raise no_column(nearest[1], nearest[3] or next(iter(across.values())), nearest[2].filled)
    return found[0]


def headed(sheet: Sheet, row: Row, across: Mapping[str, str]) -> dict[str, Cell]:
    """Each supplier's cell. A heading may go on with a unit, as `Rhein (EUR)` does."""
    exact: dict[str, list[Cell]] = defaultdict(list)
    named: dict[str, list[Cell]] = defaultdict(list)
    for cell in row.filled:
        if not cell.stored and re.search(r"[^\W\d]", cell.text):
            for name in {heading_key(each) for each in _names(cell.text)}:
                named[name].append(cell)
        exact[heading_key(cell.text)].append(cell)
    for cell in (each for each in row.cells if each.is_struck):
        named[heading_key(cell.fault.removesuffix(f" is {STRUCK}"))].append(cell)
    keys = {name: heading_key(heading) for name, heading in across.items()}
    found = {name: cells for name, key in keys.items() if (cells := exact[key] or named[key])}
    if len(found) == len(across):
        for first, *others in found.values():
            if others and others[-1].column - first.column != len(others):
                problem = f"is headed like {first.address}. Rename one."
                raise InputError(f"{sheet.place(others[-1])}: {problem}")
    return {name: cells[0] for name, cells in found.items()}


def _names(heading: str) -> Iterator[str]:
    """What a supplier may be called, whose heading has a rank, an address or a remark too."""
    heading = re.sub(r"^\d\d?[.)] ", "", heading)
    for text in (heading, heading.partition("\n")[0]):
        name = after_name(text)[0].rstrip("*^†")
        yield name
        yield re.sub(r"(?i)( \([^()]*\)|,? (- )?(unit )?(price|cost|bid))$", "", name)


def _spans(sheet: Sheet, row: Row, cells: Mapping[str, Cell]) -> dict[str, range]:
    width = max(len(each.cells) for each in sheet.rows[:ROWS_SEARCHED])
    spans = {}
    for name, cell in cells.items():
        rest = (each for each in row.cells[cell.column + 1 :] if each.text or each.is_struck)
        others = (each.column for each in rest if each.is_struck or each.text != cell.text)
        spans[name] = range(cell.column, next(others, width))
    return spans


def _bare(heading: str) -> str:
    """Without its unit, or any other words in brackets."""
    return heading_key(after_name(re.sub(r"[(\[].*?[)\]]", "", heading[:200]))[0].split("/ ")[0])
