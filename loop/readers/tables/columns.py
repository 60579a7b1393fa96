"""The values in a table's columns. How numbers are written is decided from the whole table."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from loop.readers.figures import Amount, Mark, amount_in, figures
from loop.readers.tables.cells import Cell, Row
from loop.readers.tables.conversion import CENTS, Agreed, Conversion, Goods, Role, Way, is_lot
from loop.readers.tables.layout import Layout, Unusable
from loop.readers.tables.stated import Beside, Notes, Stated, in_heading, is_unit
from loop.readers.units import basis_of, days_in, is_known, is_time
from loop.records.facts import DIGITS, Value, as_decimal, written
from loop.records.text import one_line, quoted, words

UNKNOWN = re.compile(r"[-–—?]+|n[/.]a\.?|n/?a|k\.a\.|tb[acd]|unknown|null|nan", re.IGNORECASE)
FREE = re.compile(r"free( of charge)?|f\.?o\.?c\.?|no charge|n/c|incl(uded|\.)?|waived", re.I)
NONE = re.compile(r"no(ne)?|nil|no (min(imum)?|moq|fee)", re.IGNORECASE)
_NO_PRICE = re.compile(
    r"no[ -]?(bid|quote|offer|price)\w*|n/?[bq]|p\.?o\.?[ar]\.?|not \w+|declined?|withdrawn|x"
    r"|(price )?(up)?on (request|application)|call.*|auf anfrage|out of stock|incl(uded|\.)?|n/c",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*")
UNLIMITED = re.compile(r"(?i)unlimited|no (limit|max(imum)?)|any|∞")
_RANGE = re.compile(
    r"(?i)(?:\d+ ?(?:[-–]|to) ?|up to |within |under |less than |max\.? ?|≤ ?|<=? ?)(\d+\D*)"
)
_AT_ONCE = re.compile(r"(?i)((in|ex|from)[ -])?stock|immediate(ly)?|same[ -]day|ab lager|sofort")
_OVER = re.compile(r"(?i)^(>=?|≥|over|more than) ?|(?<=[\dk])\+(?= \D+$|$)")
_BAND = re.compile(
    r"(?i)(?:(?P<start>\d[\d.,]*k?) ?(?:\+|(?:[-–]|to) ?\d[\d.,]*k?|and (?:up|over)|or more)"
    r"|(?:≥|>=|from|ab|min\.?) ?(?P<from>\d[\d.,]*k?))(?P<unit> ?[^\W\d]+)?"
)
_NOW = re.compile(
    r"(?i)(?:\b(?:now|should (?:be|read)|actually|(?:new|revised|correct(?:ed)?|updated|actual) "
    r"(?:unit )?(?:price|bid|cost|moq|stock|lead time)|(?:revis|correct|chang|updat|increas|rais"
    r"|reduc|lower|amend|dropp|rose|went|gone|re-?quot)[^;]{0,50}? to)|->|→)(?: is| only)?:? ?$"
)
_NO_MARKS: frozenset[str] = frozenset()
_MARKS = {".": "point", ",": "comma"}


class Read(NamedTuple):
    """A cell's number, which is None if it is unknown. The rest is as in `Way`."""

    value: Decimal | None = None
    per: Fraction = Fraction(1)
    currency: str = ""
    is_pack: bool = False


class Columns:
    """Reads the cells of a table's rows."""

    def __init__(
        self,
        layout: Layout,
        rows: Sequence[Row],
        numeric: Collection[int],
        mark: Mark | None,
        agreed: Agreed,
        *,
        names: Collection[str] = (),
        owners: Mapping[int, int] | None = None,
        headings: Mapping[int, str] | None = None,
        per: Mapping[int, int] | None = None,
    ) -> None:
        """`names` are the suppliers', and `owners` groups the columns of each where they stand
        across. `headings` replace the layout's in what they say of units. `per` has, for a column
        of prices, that which the request names for their basis.
        """
        self._layout, self._rows, self._agreed = layout, rows, agreed
        self._headings, self._per, self._owners = headings or {}, per or {}, owners or {}
        self.beside = Beside(layout.header, rows, self._owners)
        notes = Notes(layout.sheet.title, filter(self._is_for_all, layout.notes), names)
        if rows and (note := notes.amid(rows[0].number, rows[-1].number)):
            raise layout.error(
                note.filled[0],
                f"{quoted(note.filled[0].text)} may hold for all rows, or only for some. Move it "
                "above the headings, or give each row its unit in a column such as Per.",
            )
        self._noted = cache(notes.of)
        self._marked = self._find_marked(notes.marks)
        self._footnoted = frozenset(self._marked.values())
        self._remarking = cache(self.beside.remarking)
        self.sides, self._heading = cache(self._find_sides), cache(self._find_heading)
        self._amounts: dict[tuple[str, bool], Amount | None] = {}
        self._ways: dict[object, Way] = {}
        self._mark = self._decimal_mark(numeric, mark)

    def number(self, row: Row, column: int, role: Role, goods: Goods, who: str = "") -> Read:
        """A cell's number in the request's units. Raises Unusable, or InputError if ambiguous."""
        cell = row.at(column)
        if not (amount := self._usable(cell, role)):
            is_zero = role.is_money and (FREE.fullmatch(cell.text) or NONE.fullmatch(cell.text))
            return Read(Decimal(0) if is_zero else None)
        if (value := amount.readings.get(self._mark)) is None:
            raise Unusable(cell, f"{quoted(cell.text)} is not one plain number")
        if cell.comment:
            self._check_comment(cell, value)
        if role.is_price and value <= 0:
            raise Unusable(cell, f"{quoted(cell.text)} is no price", is_meant=True)
        if value < 0 and is_time(role.unit):
            raise Unusable(cell, f"{quoted(cell.text)} is a length of time below 0")
        if not value:
            return Read(value)
        way = self._way(row, cell, amount, role, goods, who)
        if way.rough:
            return Read(self._longest(cell, value, way.rough, role))
        if way.said or len(cell.text) > DIGITS:
            value = rounded(Fraction(value) * way.times)
        if abs(value) >= 10**DIGITS:
            raise Unusable(cell, f"{quoted(cell.text)} has more than {DIGITS} digits")
        if way.said:
            self._layout.remark(
                cell, lambda: _converted(cell, value, way, role), role.name + way.said
            )
        return Read(value, way.per, way.currency, way.is_pack)

    def plain(self, cell: Cell) -> Decimal | None:
        """A cell's number as it stands, for a fact that nothing totals."""
        amount = self._amount(cell)
        if amount and self._mark in amount.readings and amount.unit.is_familiar:
            value = rounded(Fraction(amount.readings[self._mark]) * amount.scale)
            return value if abs(value) < 10**DIGITS else None
        return None

    def as_break(
        self, row: Row, above: Row | None, least: int | None, price: int | None
    ) -> Row | None:
        """A row without its names, filled in, if it gives a lower price for a larger order."""
        if not above or least is None or price is None or row.number != above.number + 1:
            return None
        smaller, larger = (self.plain(_start(each.at(least))) or 0 for each in (above, row))
        dearer, cheaper = (self.plain(each.at(price)) or 0 for each in (above, row))
        if not (smaller < larger and 0 < cheaper < dearer):
            return None
        for cell in map(row.at, self._layout.columns.values()):
            if cell.text not in ("", above.at(cell.column).text) and not self._amount(_start(cell)):
                return None
        self._layout.remark(row.at(price), "is read as a price break of the row above.", "break")
        cells = [row.at(i) for i in range(max(len(row.cells), len(above.cells)))]
        return row._replace(cells=[c if c.text else above.at(c.column) for c in cells])

    def order_unit(self, row: Row, column: int) -> str:
        """What the sheet says that a quantity is in."""
        amount, side = self._amount(row.at(column)), self.beside.column("unit", column)
        own = amount and (amount.unit.name or amount.unit.pack)
        text = row.at(side).text if side is not None else ""
        headed = in_heading(self._heading(column)).unit
        return (
            own or ("" if is_lot(basis_of(text)) else text) or ("" if is_time(headed) else headed)
        )

    def _check_comment(self, cell: Cell, value: Decimal) -> None:
        """A comment may give a number in the cell's place. Any other may be private."""
        text = cell.comment
        new = [
            each
            for each in figures(text)
            if _NOW.search(text[: each.start]) and not re.match(r"[-/.]\d", text[each.end :])
        ]
        if new and value not in new[-1].values:
            raise self._layout.error(
                cell,
                f"is {quoted(cell.text)}, and its comment says {quoted(text, 120)}. Put the number "
                "that holds in the cell, and delete the comment.",
            )
        if not new and not self.beside.remarked(cell._replace(text=text)):
            self._layout.remark(cell, "has a comment, which was not applied.", "comment")

    def _longest(self, cell: Cell, count: Decimal, unit: str, role: Role) -> Decimal:
        """In days, where a shorter reading would meet just the same limits."""
        fewest, most = days_in(count, unit) or (0, 0)
        text = f"{quoted(cell.text)} is in {unit}"
        for limit in (each for each in role.limits or () if fewest <= each < most):
            raise self._layout.error(
                cell,
                f"units are mixed: {text}, and may be {fewest} to {most} days against a limit of "
                f"{written(limit)}. Write it in calendar days.",
            )
        self._layout.remark(cell, f"{text}, and is read as {most} days, the longest.", unit)
        return Decimal(most)

    def _find_marked(self, marks: Collection[str]) -> dict[tuple[int, int | None], str]:
        """Which of these footnotes' marks there are, by row and by the supplier's column.

        The row is 0 for a mark in a supplier's heading.
        """
        top = [row for row in self._layout.sheet.rows if row.number <= self._layout.header.number]
        return {
            (0 if is_top else row.number, self._owners.get(cell.column)): mark
            for is_top, rows in ((True, top), (False, self._rows))
            for row in (rows if marks else ())
            for cell in row.filled
            if not is_top or cell.column in self._owners
            if (mark := cell.text[len(self._layout.unmarked(cell)[0]) :].strip()) in marks
        }

    def _notes_on(self, row: Row, column: int, who: str) -> Stated:
        if not self._marked:
            return self._noted(who, _NO_MARKS, _NO_MARKS)
        owner = self._owners.get(column)
        places = ((0, owner), (row.number, owner), (row.number, None))
        has = frozenset(self._marked[each] for each in places if each in self._marked)
        return self._noted(who, has, self._footnoted - has)

    def _is_for_all(self, note: Row) -> bool:
        """What stands beneath one supplier's prices says nothing of the others'."""
        is_below = note.number > self._layout.header.number
        return not (is_below and any(cell.column in self._owners for cell in note.filled))

    def _amount(self, cell: Cell) -> Amount | None:
        if (key := (cell.text, cell.stored)) not in self._amounts:
            self._amounts[key] = amount_in(self._layout.unmarked(cell)[0], stored=cell.stored)
        return self._amounts[key]

    def _usable(self, cell: Cell, role: Role) -> Amount | None:
        """None if the cell is empty, or has words for unknown or for nothing."""
        if cell.text == "=" and cell.fault:
            raise self._layout.error(cell, f"{cell.fault}. Open the workbook in Excel and save it.")
        if cell.is_struck and not role.is_price:
            self._layout.remark(cell, f"{cell.fault}, so it is unknown.", "struck")
            return None
        if cell.fault:
            raise Unusable(cell, cell.fault, is_meant=cell.is_struck)
        if not cell.text:
            return None
        if amount := self._amount(_bare(cell, role)):
            self._layout.check_footnote(cell)
            return amount
        text = quoted(cell.text)
        if UNKNOWN.fullmatch(cell.text):
            self._layout.remark(cell, f"{text} is read as unknown.", "unknown")
            return None
        if role.is_price and (_NO_PRICE.fullmatch(cell.text) or NONE.fullmatch(cell.text)):
            raise Unusable(cell, f"{text} is no price", is_meant=True)
        if NONE.fullmatch(cell.text) or (role.is_money and FREE.fullmatch(cell.text)):
            return None
        if role.name == "max_quantity" and UNLIMITED.fullmatch(cell.text):
            return None
        if role.name == "step" and cell.text.lower() in ("bulk", "loose", "each", "ea", "single"):
            return amount_in("1")
        if is_time(role.unit):
            time = _in_digits(cell.text)
            upper = _RANGE.fullmatch(time)
            if amount := amount_in(upper[1] if upper else time):
                said = f"{upper[1]}, the longest" if upper else time
                self._layout.remark(cell, f"{text} is read as {said}.", "range" if upper else time)
                return amount
        what = "a date, not a number" if _DATE.fullmatch(cell.text) else "not one plain number"
        raise Unusable(cell, f"{text} is {what}")

    def _way(self, row: Row, cell: Cell, amount: Amount, role: Role, goods: Goods, who: str) -> Way:
        columns, noted = self.sides(cell.column, role), self._notes_on(row, cell.column, who)
        texts = tuple([row.at(i).text for kind, i in columns.items() if kind != "is_size"])
        remarks = [row.at(i) for i in self._remarking(cell.column)] if role.is_price else []
        commented = (self._layout.header.at(cell.column), cell) if role.is_price else ()
        remarks += [each._replace(text=each.comment) for each in commented if each.comment]
        texts += tuple([each.text for each in remarks])
        is_one = role.is_bound and cell.text == "1"
        key = (self._heading(cell.column), role, goods, texts, amount[1:], noted, is_one)
        if key not in self._ways:
            self._check_words(cell, amount, role, goods)
            sides = {k: c for each in remarks for k, c in self.beside.remarked(each).items()}
            sides |= {kind: row.at(i) for kind, i in columns.items() if text_in(row.at(i))}
            self._ways[key] = Conversion(
                self._layout,
                cell,
                amount,
                in_heading(key[0]),
                noted,
                sides,
                role,
                goods,
                self._agreed,
                lambda: any(r.at(i).text == "C" for i in columns.values() for r in self._rows),
            ).way()
        return self._ways[key]

    def _find_sides(self, column: int, role: Role) -> dict[str, int]:
        """The other columns that bear on one, by kind."""
        kinds: tuple[str, ...]
        if role.is_money:
            kinds = ("currency", "unit", "pack", "per") if role.is_each else ("currency",)
        else:
            kinds = ("unit", "pack") if role.is_bound else ("own",)
        found = {kind: i for kind in kinds if (i := self.beside.column(kind, column)) is not None}
        if column in self._per:
            found["per"] = self._per[column]
        if role.is_bound and self.beside.is_size(column):
            found["is_size"] = column
        return found

    def _find_heading(self, column: int) -> str:
        """With a unit that stands right above it."""
        above = [row for row in self._layout.notes if row.number == self._layout.header.number - 1]
        over = above[0].at(column).text if above else ""
        own = self._headings.get(column, self._layout.heading(column))
        return f"{own} ({over})" if over and is_unit(over) and over not in own else own

    def _check_words(self, cell: Cell, amount: Amount, role: Role, goods: Goods) -> None:
        """Words that are no unit may name the goods, or stand in every cell."""
        if amount.unit.is_familiar or (role.is_money and amount.unit.words <= CENTS.keys()):
            return
        if is_known(role.unit) and not amount.unit.name:
            raise Unusable(cell, f"{quoted(cell.text)} is in no unit that converts to {role.unit}")
        named = {word.removesuffix("s") for word in words(f"{goods.name} {goods.unit.unit}")}
        others = (self._amount(row.at(cell.column)) for row in self._rows)
        if not {word.removesuffix("s") for word in amount.unit.words} <= named and any(
            each and each.unit.words != amount.unit.words for each in others
        ):
            raise Unusable(cell, f"{quoted(cell.text)} is not one plain number")

    def _decimal_mark(self, numeric: Collection[int], given: Mark | None) -> Mark:
        """The mark that the numbers in use show, or failing that those in the other columns."""
        cells = (row.cells[i] for row in self._rows for i in numeric if i < len(row.cells))
        typed = {cell.text: cell for cell in cells if cell.text and not cell.stored}.values()
        amounts = [(cell, each.readings) for cell in typed if (each := self._amount(cell))]
        telling = [(cell, min(readings)) for cell, readings in amounts if len(readings) == 1]
        usual = given or next(iter(Counter(mark for _, mark in telling).most_common(1)), [None])[0]
        if odd := next(((cell, mark) for cell, mark in telling if mark != usual), None):
            other = "`decimal`" if given else next(c.cited for c, m in telling if m == usual)
            raise self._layout.error(
                odd[0],
                f"{quoted(odd[0].text)} has a decimal {_MARKS[odd[1]]}, but {other} has a decimal "
                f"{_MARKS[str(usual)]}. Write all numbers one way.",
            )
        unclear = [(cell, each) for cell, each in amounts if len(set(each.values())) > 1]
        if usual or not unclear:
            return usual or "."
        others = (cell.column for cell in self._layout.header.filled if cell.column not in numeric)
        if len(marks := {mark for column in others for mark in self._marks(column)}) == 1:
            return marks.pop()
        if not marks and any(re.match(r"[$£] ?\d+,", cell.text) for cell, _ in unclear):
            return "."
        cell, readings = unclear[0]
        low, high = sorted(number.normalize() for number in readings.values())
        raise self._layout.error(
            cell,
            f"{quoted(cell.text)} is ambiguous: it may be {high:f} or {low:f}, and no other number "
            'tells which. Add `decimal: "."` or `decimal: ","` to the table in the request.',
        )

    def _marks(self, column: int) -> set[Mark]:
        """Those that a column shows, if it holds nothing but amounts."""
        amounts = [self._amount(cell) for row in self._rows if (cell := row.at(column)).text]
        if not all(each and each.unit.is_familiar for each in amounts):
            return set()
        return {min(each.readings) for each in amounts if each and len(each.readings) == 1}


def is_numeric(cells: Iterable[Cell]) -> bool:
    """Whether at least half of what is known in these cells is numbers, and not codes."""
    known = [cell for cell in cells if cell.text and not UNKNOWN.fullmatch(cell.text)]
    numbers = [
        cell
        for cell in known
        if (amount := amount_in(cell.text, stored=cell.stored)) and amount.unit.is_familiar
        if not re.match(rf"0\d|\d{{{DIGITS + 1}}}", cell.text)
    ]
    return 2 * len(numbers) >= len(known) > 0


def text_in(cell: Cell, *, whole: bool = False) -> Value | None:
    """A cell's text. Unless it is to stay `whole`, one with commas or line breaks is a list."""
    if not cell.text or cell.fault or UNKNOWN.fullmatch(cell.text):
        return None
    items = [] if whole else [item.strip() for item in re.split(r"[,;\n，；、]", cell.text)]
    return [item for item in items if item] if len(items) > 1 else one_line(cell.text)


def rounded(number: Fraction) -> Decimal:
    """To the digits that a fact may have."""
    return Decimal(f"{Decimal(f'{as_decimal(number):.{DIGITS}g}').normalize():f}")


def _start(cell: Cell) -> Cell:
    """Of a band such as `100-499` or `500+`."""
    band = _BAND.fullmatch(cell.text)
    return cell._replace(text=band.expand(r"\g<start>\g<from>\g<unit>")) if band else cell


def _bare(cell: Cell, role: Role) -> Cell:
    """A bound without the words around it. Of a stock of `500+`, 500 are sure."""
    if role.name == "max_quantity":
        return cell._replace(text=_OVER.sub("", cell.text))
    return _start(cell) if role.name == "min_quantity" else cell


def _in_digits(time: str) -> str:
    """Such as `two weeks`, `next day` or `in stock`."""
    if _AT_ONCE.fullmatch(time):
        return "0 days"
    for each in reversed(figures(time := re.sub(r"(?i)^next[ -](?=(\w+ )?day$)", "1 ", time))):
        if each.kind == "plain" and time[each.start].isalpha():
            time = f"{time[: each.start]}{each.values[0]}{time[each.end :]}"
    return time


def _converted(cell: Cell, value: Decimal, way: Way, role: Role) -> str:
    result = written(rounded(Fraction(value) / way.per), "for one" if way.per != 1 else role.unit)
    return f"{quoted(cell.text)} is {way.said}, and is read as {result}."
