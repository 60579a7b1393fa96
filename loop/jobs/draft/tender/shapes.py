"""Tell what a sheet is: a list of lines, a supplier's quote, a bid tab or a table of terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from loop.jobs.draft.questions import OTHER, Desk, Question, keyed, labelling, labels
from loop.jobs.state import Steps
from loop.readers.figures import amount_in
from loop.readers.tables.cells import ROWS_SEARCHED, Cell, Row, Sheet
from loop.readers.tables.columns import is_numeric
from loop.readers.tables.layout import stacked
from loop.readers.tables.standing import is_estimate
from loop.readers.tables.stated import after_name, is_unit
from loop.readers.tender.headings import plain_columns
from loop.readers.tender.terms import Wording
from loop.readers.tender.written import NUMBERS
from loop.records.text import quoted

LINE_KEYS = ("line", "name", "quantity", "unit", "baseline")
BID_KEYS = ("supplier", "line", *NUMBERS)
TERM_KEYS = ("currency", "fee", "min_order", "capacity", "rebate", "days")
CERTIFICATES = "certificates"

_DERIVED = re.compile(
    r"(?i)\b(total|ext(ended|ension)?|amount|value|spend|sum|gesamt\w*|low(est)?|best|high(est)?"
    r"|average|avg|mean|median|savings?|diff(erence)?|variance|rank|score|award(ed)?|winner|budget"
    r"|target|estimate[ds]?|last|previous|prior|current|baseline|weight|mass|length|width|height"
    r"|size|rev(ision)?|drawing|page|year|date|notes?|remarks?|comments?|no|nr|code|pos|line)\b"
    r"|^(min|max|#)\W*$"
)
_OF_A_PRICE = re.compile(
    r"(?i)[\s:–-]*\b(?:(?:unit|net|quoted) )?(?:price|cost|bid|quote|rate)\b:?"
)
_NUMBERED = re.compile(r"(?i)((bidder|vendor|supplier|contractor|bid|rank) ?(no\.?|#)? ?)?\d+\b")
_LABELS = {
    "item": "line",
    "item_description": "name",
    "supplier_name": "supplier",
    "quantity_needed": "quantity",
    "earlier_price": "baseline",
    "unit_price": "price",
    "one_off_fee": "fee",
    "lead_time": "days",
    "smallest_order": "min_quantity",
    "most_available": "max_quantity",
    "order_multiple": "step",
}
_OF_TEXT, _BIDDER = ("item", "item_description", "supplier_name"), "bidders_price"
_MOST_COLUMNS = 60


class Shape(NamedTuple):
    """A sheet, and what its headings mean."""

    sheet: Sheet
    header: Row
    columns: dict[str, str]
    """By the keys of a tender's tables."""
    across: dict[str, str]
    """The name and the heading of each supplier that has columns of its own."""
    unread: list[str]
    """The headings of other columns of numbers, but for totals and the like."""

    @property
    def has_lines(self) -> bool:
        return {"line", "quantity"} <= self.columns.keys()

    @property
    def has_bids(self) -> bool:
        return "line" in self.columns and bool(self.across or "price" in self.columns)

    @property
    def has_terms(self) -> bool:
        """Whether it has a supplier in each row, and nothing of lines."""
        stated = self.columns.keys() & {*TERM_KEYS, CERTIFICATES}
        return "supplier" in self.columns and "line" not in self.columns and bool(stated)

    @property
    def is_plain(self) -> bool:
        return self.has_lines or self.has_bids or self.has_terms


def is_tender(shapes: Sequence[Shape]) -> bool:
    """Whether the sheets say both what is needed and who bids what."""
    return any(each.has_lines for each in shapes) and any(each.has_bids for each in shapes)


def shape_of(sheet: Sheet) -> Shape:
    """As its headings plainly have it. They may stand on two rows."""
    rows = [row for row in sheet.rows[:ROWS_SEARCHED] if not row.remark and row.filled]
    if not (found := [(_plain(row), i) for i, row in enumerate(rows)]):
        return Shape(sheet, Row(0, []), {}, {}, [])
    columns, at = max(found, key=lambda each: ("line" in each[0], len(each[0])))
    header = rows[at]
    for own in range(at, min(at + 2, len(rows))):
        if across := _above_prices(rows[:own], rows[own]):
            first = min(cell.column for cell in across)
            left = Row(header.number, stacked(header, rows[own]).cells[:first])
            columns = {k: v for k, v in _plain(left).items() if k in LINE_KEYS}
            return Shape(sheet, rows[own], columns, {_name(c.text): c.text for c in across}, [])
    return _with_others(sheet, header, columns)


def labelled(desk: Desk, shapes: Sequence[Shape], headers: Sequence[Row]) -> Steps[list[Shape]]:
    """The shapes, with a model's labels for the sheets of files that have no plain one."""
    known = {each.sheet.file for each in shapes if each.is_plain}
    asked = {
        i: _question(desk, i, each.sheet, headers[i])
        for i, each in enumerate(shapes)
        if each.sheet.file not in known
    }
    answers = dict(zip(asked, (yield from desk.ask(list(asked.values()))), strict=True))
    return [answers.get(i, each) for i, each in enumerate(shapes)]


def _plain(row: Row) -> dict[str, str]:
    cells = [cell for cell in row.filled if not cell.stored]
    if len(cells) < len(row.filled) / 2:
        return {}
    found = plain_columns(cells, list(dict.fromkeys((*LINE_KEYS, *BID_KEYS, *TERM_KEYS))))
    if "line" not in found and "name" in found and found.keys() & {"quantity", "price"}:
        found["line"] = found.pop("name")
    elif "name" not in found and "line" in found:  # "Item no." beside "Item".
        rest = [cell for cell in cells if cell.text != found["line"]]
        second = plain_columns(rest, ["line"]).get("line", "")
        if re.fullmatch(r"(?i)item|part|product|material", second):
            found["name"] = second
    wording = Wording({}, ())
    held = (cell.text for cell in cells if wording.kind(cell.text).endswith("certified"))
    return found | ({CERTIFICATES: heading} if (heading := next(held, "")) else {})


def _above_prices(above: Sequence[Row], own: Row) -> list[Cell]:
    """The suppliers' names, if each stands above a heading such as `Unit price`."""
    prices = [c.column for c in own.filled if c.row == own.number and plain_columns([c], ["price"])]
    if not (prices := [i for i in prices if not _repeats(own, i, prices)])[1:]:
        return []
    found = []
    for row in above[-8:]:
        names = [next((c for c in reversed(row.cells[1 : i + 1]) if c.text), None) for i in prices]
        cells = [c for c in names if c and not c.stored and not amount_in(_name(c.text))]
        if len({cell.text for cell in cells}) == len(prices):
            found.append(cells)
    best = min(
        found, key=lambda cells: sum(bool(_NUMBERED.match(c.text)) for c in cells), default=[]
    )
    return [cell for cell in best if not (is_estimate(cell.text) or _is_baseline(cell))]


def _repeats(own: Row, column: int, prices: Sequence[int]) -> bool:
    """Whether it is a supplier's second price, as `Price` is after `Unit price`."""
    return own.at(column).text.casefold() != own.at(prices[0]).text.casefold() and (
        after_name(own.at(column).text)[0].casefold()
        != after_name(own.at(prices[0]).text)[0].casefold()
    )


def _is_baseline(cell: Cell) -> bool:
    return bool(plain_columns([cell], ["baseline"]))


def _with_others(sheet: Sheet, header: Row, columns: dict[str, str]) -> Shape:
    """Where no column is the price, several of numbers after the lines' own are suppliers'."""
    below = [row for row in sheet.rows if row.number > header.number and not row.remark][:200]
    own = [cell.column for cell in header.filled if cell.text in columns.values()]
    others = [
        cell
        for cell in header.filled
        if cell.column not in own and not is_estimate(cell.text)
        if any(amount_in(row.at(cell.column).text) for row in below)
        if not _DERIVED.search(after_name(cell.text)[0]) or _is_firm(cell.text)
    ]
    wording = Wording({}, ())
    starts = max((c.column for c in header.filled if c.text == columns.get("line")), default=0)
    bidders = [
        cell
        for cell in others
        if cell.column > starts and _name(cell.text) and "%" not in cell.text
        if not is_unit(cell.text)
        if not wording.kind(cell.text) or _is_firm(cell.text)
        if not re.search(r"(?i)\b(qty|quantity|days|weeks)\b", cell.text)
    ]
    if len(bidders) < 2 or "line" not in columns or columns.keys() & {"price", "supplier"}:
        bidders = []
    price = next((c.column for c in header.filled if c.text == columns.get("price")), None)
    if price is not None and not any(re.search("[1-9]", row.at(price).text) for row in below):
        del columns["price"]  # The form that suppliers were sent.
    unread = [
        cell.text
        for cell in others
        if cell not in bidders and is_numeric(row.at(cell.column) for row in below)
    ]
    return Shape(sheet, header, columns, {_name(c.text): c.text for c in bidders}, unread)


def _is_firm(heading: str) -> bool:
    """Whether a word such as `Best` or `Freight` in it is part of a name."""
    firm = r"\b(inc|llc|ltd|limited|co|corp|plc|gmbh|ag|sa|bv|sons|supply|supplies)\b\.?$"
    return bool(re.search(firm, after_name(heading)[0], re.IGNORECASE))


def _name(heading: str) -> str:
    """`Acme` of `Acme unit price (EUR)`, and without a rank before it or an address below."""
    heading = re.sub(
        r"(?is)^\d\d?[.)] |\n(?:\d|P\.? ?O\.? Box).*| ?\((?:apparent )?low\b[^)]*\)", "", heading
    )
    return _OF_A_PRICE.sub("", after_name(heading)[0]).strip(" *^†:–-")


def _question(desk: Desk, number: int, sheet: Sheet, header: Row) -> Question[Shape]:
    below = [row for row in sheet.rows if row.number > header.number][:50]
    headings = keyed((cell.text, cell) for cell in header.filled[:_MOST_COLUMNS])
    cells = {key: [row.at(cell.column) for row in below] for key, cell in headings.items()}
    of_numbers = ["item", *(label for label in _LABELS if label not in _OF_TEXT), _BIDDER]
    options = {k: [*(of_numbers if is_numeric(c) else _OF_TEXT), OTHER] for k, c in cells.items()}
    shown = {
        key: {"heading": headings[key].text[:100], "examples": [c.text[:60] for c in column[:3]]}
        for key, column in cells.items()
    }

    def read(answer: dict[str, object], faults: list[str]) -> Shape:
        columns: dict[str, str] = {}
        across, given = {}, labels(answer, options, faults)
        for key, label in given.items():
            heading = headings[key].text
            if label == _BIDDER:
                across[_name(heading) or heading] = heading
            elif (first := columns.setdefault(_LABELS[label], heading)) != heading:
                faults.append(f"{quoted(key)} cannot be {label}, since {quoted(first)} is.")
        unread = [
            c.text for key, c in headings.items() if key not in given and _BIDDER in options[key]
        ]
        return Shape(sheet, header, columns, across, [h for h in unread if not _DERIVED.search(h)])

    prompt = desk.render("columns", name=sheet.name, columns=shown, labels=[*_LABELS, _BIDDER])
    return Question(f"headings.{number + 1}", sheet.name, prompt, labelling(options), read)
