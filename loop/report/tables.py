"""Tables that the page, the exports and the terminal all draw, and how their numbers are shown."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from loop.readers.units import currency_of
from loop.records.facts import rounded, written
from loop.records.measure import Measure
from loop.records.text import capital, spaced

_PRICE_PLACES = 8


class Figure(NamedTuple):
    """An exact number, and how it reads."""

    value: Decimal
    text: str

    def __str__(self) -> str:
        return self.text


Value = str | Figure


class Table(NamedTuple):
    """`foot` is a row of totals, or empty."""

    title: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Value]]
    foot: Sequence[Value] = ()
    notes: Sequence[str] = ()

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it has figures."""
        columns = zip(self.heads, *self.rows, strict=True)
        return [any(isinstance(value, Figure) for value in column) for column in columns]

    def first(self, count: int) -> "Table":
        """Its first columns, with no notes."""
        rows = [row[:count] for row in self.rows]
        return Table(self.title, self.heads[:count], rows, self.foot[:count])

    def trimmed(self) -> "Table":
        """Without the columns that are empty in every row."""
        kept = [i for i in range(len(self.heads)) if any(row[i] for row in self.rows)]
        heads, rows = [self.heads[i] for i in kept], [[row[i] for i in kept] for row in self.rows]
        return self._replace(heads=heads, rows=rows, foot=[self.foot[i] for i in kept if self.foot])


def number(value: Decimal | int | None) -> Value:
    """A quantity or a count, with all its digits."""
    return "" if value is None else Figure(Decimal(value), written(Decimal(value)))


def money(value: Decimal) -> Figure:
    """To the cent."""
    return Figure(value, f"{rounded(value):,f}")


def price(value: Decimal | None) -> Value:
    """Of one unit, with the places that it takes to reach a line's total."""
    if value is None:
        return ""
    near = rounded(value, _PRICE_PLACES - min(0, value.adjusted()))
    return money(value) if near == rounded(value) else Figure(value, written(near))


def is_money(measure: Measure) -> bool:
    """Whether its unit is a currency, or it is a tender's cost or saving."""
    return measure.award in ("cost", "saving") or bool(currency_of(measure.unit))


def shown(value: Decimal | None, measure: Measure, *, unit: bool = True) -> str:
    """A total or a difference. Money and shares get two places, but never round to nothing."""
    if value and measure.award:
        value = rounded(value, max(2, -value.adjusted()))
    elif value and abs(value) >= 1 and is_money(measure):
        value = rounded(value)
    return written(value, measure.unit if unit else "")


def total(value: Decimal | None, measure: Measure) -> Value:
    """For a column whose heading has the unit."""
    return "unknown" if value is None else Figure(value, shown(value, measure, unit=False))


def change(before: Decimal | None, after: Decimal | None, measure: Measure) -> Value:
    """The difference, with its sign."""
    if before is None or after is None:
        return ""
    return Figure(after - before, "+" * (after > before) + str(total(after - before, measure)))


def heading(name: str, measure: Measure) -> str:
    """'Lead time (days)'."""
    return capital(spaced(name)) + f" ({measure.unit})" * bool(measure.unit)


def amount(name: str, measure: Measure, value: Decimal | None, bound: str = "") -> str:
    """A total that says what it is of: '55 days', 'at most 3 suppliers', 'cost 9,500 USD'."""
    text = f"{bound} {shown(value, measure)}".strip()
    if not measure.unit and spaced(name).endswith("s"):
        return f"{text} {spaced(name)[: -1 if value == 1 else None]}"
    is_plain = (
        measure.unit.isalpha() and measure.unit.islower() and not (is_money(measure) or bound)
    )
    return text if is_plain else f"{spaced(name)} {text}"
