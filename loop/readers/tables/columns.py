"""The values in a table's columns. How numbers are written is decided from the whole table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from loop.readers.figures import Mark
from loop.readers.tables.cells import Cell, Row, heading_key
from loop.readers.tables.layout import Layout
from loop.readers.tables.numbers import Amount, amount_in, may_mean
from loop.readers.units import WORKING, Unit, unit_of
from loop.records.facts import DIGITS, Value, as_number, written
from loop.records.text import listed, quoted

_UNKNOWN = re.compile(r"[-–—?]+|n[/.]a\.?|n/?a|k\.a\.|tb[acd]|unknown|null|nan", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*")
_PRICE_BASES = {"per", "priceper", "priceunit", "pricebasis", "preiseinheit"}
_MARKS = {".": "point", ",": "comma"}


class Use(NamedTuple):
    """What the request does with a fact."""

    number: bool = False
    """It is totalled, or bounds a quantity."""
    text: bool = False
    """`where` or `only` compares it with a text."""
    unit: str = ""
    """That of the measures which total it."""


class Column(NamedTuple):
    """One fact of every row."""

    values: list[Value | None]
    unit: Unit
    """The currency or unit of time, as far as the cells or the heading tell."""


def read_columns(
    layout: Layout,
    rows: Sequence[Row],
    facts: Mapping[str, int],
    uses: Mapping[str, Use],
    mark: Mark | None,
) -> dict[str, Column]:
    """Each fact's values. `facts` has their columns, and `mark` is the decimal mark, if given."""
    used = {fact: uses.get(fact, Use()) for fact in facts}
    cells = {fact: [row.at(column) for row in rows] for fact, column in facts.items()}
    amounts = {fact: _amounts(layout, cells[fact], used[fact]) for fact in facts}
    others = [
        [cell for row in rows if (cell := row.at(heading.column)).text]
        for heading in layout.header.filled
        if heading.column not in layout.columns.values()
    ]
    if any(use.number for use in used.values()):
        _check_unit_columns(layout, others)
    every = [amount for found in amounts.values() for amount in found]
    mark = _decimal_mark(layout, every, others, mark)
    columns = {}
    for fact, column in facts.items():
        numbers = {each.cell.row: _number(layout, each, mark) for each in amounts[fact]}
        values = [numbers[c.row] if c.row in numbers else _text(c) for c in cells[fact]]
        unit = _unit(layout, column, amounts[fact], unit_of(f"{fact} {used[fact].unit}"))
        columns[fact] = Column(values, unit)
    return columns


def is_numeric(cells: Iterable[Cell]) -> bool:
    """Whether at least half of what is known in these cells is numbers, and not codes."""
    known = [cell for cell in cells if cell.text and not _UNKNOWN.fullmatch(cell.text)]
    numbers = [
        cell
        for cell in known
        if (amount := amount_in(cell)) and amount.unit.is_familiar
        if not re.match(rf"0\d|\d{{{DIGITS + 1}}}", cell.text)
    ]
    return 2 * len(numbers) >= len(known) > 0


def _amounts(layout: Layout, cells: list[Cell], use: Use) -> list[Amount]:
    """The cells that are read as numbers."""
    if faulty := next((cell for cell in cells if cell.fault), None):
        raise layout.error(faulty, faulty.fault)
    if unknown := [cell for cell in cells if _UNKNOWN.fullmatch(cell.text)]:
        place = layout.sheet.place(unknown[0], layout.heading(unknown[0].column))
        also = f", as in {listed((c.address for c in unknown[1:]), 5)}" if unknown[1:] else ""
        layout.warnings.append(f"{place}: {quoted(unknown[0].text)} is read as unknown{also}.")
    if not use.number and (use.text or not is_numeric(cells)):
        return []
    found = []
    for cell in cells:
        if amount := amount_in(cell):
            found.append(amount)
        elif use.number and _text(cell) is not None:
            what = "a date, not a number" if _DATE.fullmatch(cell.text) else "not one plain number"
            raise layout.error(
                cell,
                f"{quoted(cell.text)} is {what}. Write one number in full, "
                "or empty the cell if it is unknown.",
            )
    return found


def _text(cell: Cell) -> Value | None:
    if not cell.text or _UNKNOWN.fullmatch(cell.text):
        return None
    items = [item.strip() for item in re.split(r"[,;\n，；、]", cell.text)]
    return [item for item in items if item] if len(items) > 1 else cell.text


def _decimal_mark(
    layout: Layout, amounts: list[Amount], others: list[list[Cell]], given: Mark | None
) -> Mark:
    """The mark that the numbers in use show, or failing that those in the other columns."""
    telling = [each for each in amounts if len(each.readings) == 1]
    if given:
        if odd := next((each for each in telling if given not in each.readings), None):
            problem = f"is no number with a decimal {_MARKS[given]}. Correct it, or `decimal`."
            raise layout.error(odd.cell, f"{quoted(odd.cell.text)} {problem}")
        return given
    if clash := _odd_one(telling, lambda each: frozenset(each.readings)):
        odd, usual = clash
        raise layout.error(
            odd.cell,
            f"{quoted(odd.cell.text)} has a decimal {_MARKS[min(odd.readings)]}, but "
            f"{usual.cell.cited} has a decimal {_MARKS[min(usual.readings)]}. "
            "Write all numbers one way.",
        )
    if telling:
        return min(telling[0].readings)
    unclear = [each for each in amounts if each.readings["."] != each.readings[","]]
    if not unclear:
        return "."
    if len(marks := _marks_in(others)) == 1:
        return marks.pop()
    if not marks and any(re.match(r"[$£] ?\d+,", each.cell.text) for each in unclear):
        return "."
    cell, readings = unclear[0].cell, unclear[0].readings
    low, high = sorted(number.normalize() for number in readings.values())
    raise layout.error(
        cell,
        f"{quoted(cell.text)} is ambiguous: it may be {high:f} or {low:f}, and no other number "
        'tells which. Add `decimal: "."` or `decimal: ","` to the table in the request.',
    )


def _marks_in(columns: list[list[Cell]]) -> set[Mark]:
    """The decimal marks shown by those columns that hold nothing but amounts."""
    marks: set[Mark] = set()
    for cells in columns:
        amounts = [each for each in map(amount_in, cells) if each and each.unit.is_familiar]
        if len(amounts) == len(cells):
            marks.update(min(each.readings) for each in amounts if len(each.readings) == 1)
    return marks


def _number(layout: Layout, amount: Amount, mark: Mark) -> Decimal:
    number = as_number(written(amount.readings[mark]).replace(",", ""))
    if number is None:
        problem = f"{quoted(amount.cell.text)} has more than {DIGITS} digits. Round it."
        raise layout.error(amount.cell, problem)
    return number


def _unit(layout: Layout, column: int, amounts: list[Amount], expected: Unit) -> Unit:
    """The column's one unit. `expected` is what the fact's name and its measures suggest."""
    if not amounts:
        return Unit()
    heading = unit_of(layout.heading(column))
    in_cells = [each for each in amounts if WORKING in each.unit.words]
    if expected.times and WORKING not in expected.words and (in_cells or WORKING in heading.words):
        cell = (in_cells or amounts)[0].cell
        raise layout.error(
            cell,
            f"units are mixed: {quoted(cell.text)} is working time, and its measure is in calendar "
            "time. Convert the column, or give the measure and its limit `unit: working days`.",
        )
    amounts = [each for each in amounts if not each.is_zero]
    priced = [each for each in amounts if each.unit.currencies]
    worded = [each for each in amounts if each.unit.words]
    for kind, clash in (
        ("currencies", _odd_one(priced, lambda each: each.unit.currencies)),
        ("units", _odd_one(worded, lambda each: each.unit.words)),
    ):
        if clash:
            raise _mixed(layout, clash[0], kind, clash[1].cell.cited)
    if priced:
        stated = heading.currencies or (expected.currencies if priced != amounts else None)
        if stated and not may_mean(min(priced[0].unit.currencies), stated):
            raise _mixed(layout, priced[0], "currencies", f"amounts in {listed(sorted(stated))}")
    if worded:
        unit, stated = worded[0].unit, heading.times or expected.times
        working = WORKING in unit.words - heading.words - expected.words
        if unit.times and stated and (working or not unit.times & stated) and not unit.currencies:
            raise _mixed(layout, worded[0], "units", f"numbers of {listed(sorted(stated))}")
        bare = next((each for each in amounts if not each.unit.words), None)
        if bare and not unit.words <= heading.words | expected.words:
            raise _mixed(layout, worded[0], "units", f"{bare.cell.cited}, which names none")
    currencies = heading.currencies or (priced[0].unit.currencies if priced else frozenset())
    return Unit(currencies, (worded[0].unit.times if worded else None) or heading.times)


def _mixed(layout: Layout, amount: Amount, kind: str, other: str) -> Exception:
    return layout.error(
        amount.cell,
        f"{kind} are mixed: {quoted(amount.cell.text)} stands with {other}. "
        "Nothing is converted: write the whole column in one, and name it in the heading.",
    )


def _check_unit_columns(layout: Layout, columns: list[list[Cell]]) -> None:
    """Refuse a column such as Currency, if it says that the rows' numbers are not alike."""
    for cells in filter(None, columns):
        if heading_key(layout.heading(cells[0].column)) in _PRICE_BASES and (
            clash := _odd_one([Amount(cell, {}, Unit()) for cell in cells], _basis)
        ):
            raise layout.error(
                clash[0].cell,
                f"prices are per {quoted(clash[0].cell.text)} here, and per {clash[1].cell.cited}. "
                "Nothing is converted: write every price for one unit.",
            )
        if any(re.search(r"\d", cell.text) or len(cell.text) > 12 for cell in cells):
            continue
        units = [Amount(cell, {}, unit_of(cell.text)) for cell in cells]
        money = all(each.unit.currencies and not each.unit.words for each in units)
        if (money or all(each.unit.times for each in units)) and (
            clash := _odd_one(units, lambda each: each.unit)
        ):
            raise _mixed(layout, clash[0], "currencies" if money else "units", clash[1].cell.cited)


def _basis(amount: Amount) -> object:
    """`1`, `each` and `1 pc` are alike."""
    return re.sub(r"\D", "", amount.cell.text) or "1", unit_of(amount.cell.text)


def _odd_one(
    amounts: list[Amount], trait: Callable[[Amount], object]
) -> tuple[Amount, Amount] | None:
    """The first that differs from most, and one of those."""
    counts = Counter(map(trait, amounts))
    if len(counts) < 2:
        return None
    usual = counts.most_common(1)[0][0]
    odd = next(each for each in amounts if trait(each) != usual)
    return odd, next(each for each in amounts if trait(each) == usual)
