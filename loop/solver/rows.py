"""Sums and rows over numbered columns, in whole numbers, and what can go wrong in solving them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor, gcd, inf, lcm
from typing import NamedTuple, Self

from loop.records.measure import Side

Linear = Mapping[int, int]
"""A whole-number coefficient for each column that has one."""
Amounts = Mapping[int, Fraction | int]
Bounds = Mapping[int, tuple[int, float]]
"""The least and the greatest value of each column. One that is left out is zero."""
Values = Mapping[int, float | Fraction]
"""A solver's answer, before it is rounded and checked."""
Point = dict[int, int]
"""The value of each column that is not zero."""

NEARLY = 1e-6
"""How far a solver's value may be from a whole number."""
SIGN = {"at_most": 1, "at_least": -1}


class Undecided(Exception):
    """There is no answer that can be relied on. The text says why."""


class OutOfTime(Undecided):
    """With the best that was found by then, if any, and a cost that nothing is below."""

    def __init__(self, best: Values | None = None, bound: float = -inf) -> None:
        super().__init__("Time ran out")
        self.best, self.bound = best, bound


class TooHard(Exception):
    """The search needs more nodes than it was given."""


class Unbounded(Exception):
    """The cost can fall without end."""


class Row(NamedTuple):
    """A sum that must be at most `bound`."""

    terms: Linear
    bound: int


class Question(NamedTuple):
    """Which values within the bounds meet the rows at the least cost?"""

    bounds: Bounds
    rows: Sequence[Row]
    cost: Linear
    fractional: Collection[int] = ()
    """Columns that need not be whole."""
    near_enough: float = 0.0
    """The share by which the answer's cost may be above the least."""
    ceiling: float = inf
    """An answer that costs more is as good as none."""


class Sum(NamedTuple):
    """A total that is `offset`, and a whole multiple of `unit`."""

    terms: Linear
    unit: Fraction = Fraction(1)
    offset: Fraction = Fraction()

    @classmethod
    def of(cls, amounts: Amounts) -> Self:
        """The sum of each column times its amount."""
        above = gcd(*(a.numerator for a in amounts.values())) or 1
        below = lcm(*{a.denominator for a in amounts.values()})
        terms = {
            c: a.numerator // above * (below // a.denominator) for c, a in amounts.items() if a
        }
        return cls(terms, Fraction(above, below))

    def toward(self, side: Side) -> Linear:
        """What to minimise for the lowest total, or with `at_least` for the highest."""
        return self.terms if side == "at_most" else {c: -a for c, a in self.terms.items()}

    def limit(self, side: Side, value: Decimal | Fraction | int) -> Row:
        """The total is on this side of the value, or at it."""
        return Row(
            self.toward(side), floor(SIGN[side] * (Fraction(value) - self.offset) / self.unit)
        )

    def below(self, value: Fraction) -> Row:
        """The total is less than the value."""
        return Row(self.terms, -self.limit("at_least", value).bound - 1)


def at_most(count: int, columns: Iterable[int]) -> Row:
    """These columns add up to no more than this."""
    return Row(dict.fromkeys(columns, 1), count)


def at_least(count: int, columns: Iterable[int]) -> Row:
    """These columns add up to no less than this."""
    return Row(dict.fromkeys(columns, -1), -count)


def scaled_by(switch: int, row: Row) -> Row:
    """The row if `switch` is one. Its columns must be zero otherwise."""
    return Row({**row.terms, switch: row.terms.get(switch, 0) - row.bound}, 0)


def value_of(terms: Linear, point: Mapping[int, int]) -> int:
    """The sum at a point."""
    return sum(terms[column] * point[column] for column in terms.keys() & point.keys())
