"""An integer program: columns, rows, and the bounds within which its best point lies."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Self

from loop.solver.rows import Linear, Row


@dataclass
class Effort:
    """What the programs of one request share."""

    deadline: float
    """By `time.monotonic`."""
    near_enough: float = 0.0
    """The share by which a cost may be above the least. Only a guess has any."""
    loose_first: bool = True
    """Whether to ask without whole lots first. False once that has proved to be no short cut."""


@dataclass(frozen=True)
class Program:
    """Columns that are whole and not below zero, and rows to meet."""

    upper: Mapping[int, float]
    """The greatest value of each column: whole, or infinite."""
    rows: tuple[Row, ...]
    switches: Mapping[int, int]
    """For a column of lots that no row ties to it, the column without which it must be zero."""
    means: Mapping[int, tuple[Linear, int]]
    """Columns that stand for a long sum divided by a number, so that rows with it stay short."""
    first: Collection[int]
    """Columns to branch on before all others. With none, the search is left to HiGHS."""
    effort: Effort

    def meeting(self, *rows: Row) -> Self:
        """With more rows."""
        return replace(self, rows=(*self.rows, *rows))

    def without(self, columns: Collection[int]) -> Self:
        """With these columns zero."""
        return replace(self, upper={c: most for c, most in self.upper.items() if c not in columns})

    def tightened(self, cost: Linear) -> Self | None:
        """Without what cannot matter to the least cost. None if a row plainly cannot be met."""
        upper = _upper_bounds(self, cost)
        kept = upper.keys()
        rows = [
            row if row.terms.keys() <= kept else Row(_among(row.terms, upper), row.bound)
            for row in self.rows
        ]
        if any(row.bound < 0 and not row.terms for row in rows):
            return None
        rows = list(filter(_can_fail, rows))
        means = {
            column: (_among(terms, upper), divisor)
            for column, (terms, divisor) in self.means.items()
            if any(column in row.terms for row in rows)
        }
        upper = {c: most for c, most in upper.items() if c in means or c not in self.means}
        return replace(self, upper=upper, rows=tuple(rows), means=means)


def _upper_bounds(program: Program, cost: Linear) -> dict[int, float]:
    """Bounds within which some best point lies. Columns that must be zero are left out."""
    upper = dict(program.upper)
    for terms, bound in program.rows:
        if bound == 0 and min(terms.values(), default=0) > 0:
            upper |= dict.fromkeys(terms, 0)
    switches = {lots: switch for lots, switch in program.switches.items() if lots in upper}
    rows = [
        Row(_among(terms, upper), bound)
        for terms, bound in (program.rows if switches else ())
        if not switches.keys().isdisjoint(terms)
    ]
    endless = None
    while switches and endless != (endless := sum(most == inf for most in upper.values())):
        needed: dict[int, float] = dict.fromkeys(switches, 0)
        for terms, bound in rows:
            lowest = sum(a * upper[column] for column, a in terms.items() if a < 0)
            highest = sum(a * upper[column] for column, a in terms.items() if a > 0)
            for column, a in terms.items():
                if a > 0 and lowest > -inf:  # More would break this row, whatever the rest do.
                    upper[column] = min(upper[column], max(0, (bound - lowest) // a))
                elif a < 0 and column in needed:  # So many meet this row, whatever the rest do.
                    enough = inf if highest == inf else -((highest - bound) // a)
                    needed[column] = max(needed[column], enough)
        for lots, switch in switches.items():
            if not upper.get(switch):
                upper[lots] = 0
            elif cost.get(lots, 0) >= 0:
                upper[lots] = min(upper[lots], needed[lots])
    return {column: most for column, most in upper.items() if most}


def _can_fail(row: Row) -> bool:
    return row.bound < 0 or max(row.terms.values(), default=0) > 0


def _among(terms: Linear, columns: Mapping[int, float]) -> Linear:
    return {column: a for column, a in terms.items() if column in columns}
