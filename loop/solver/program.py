"""An integer program, and its exact minimum.

A column of lots must be zero unless its switch is one. HiGHS is told so where the lots have a bound
that is known or can be proven. No bound is ever invented: where there is none, or a tolerance of
HiGHS lets a wrong point through, the search splits in two and asks again.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import Self

from loop.solver.branching import Tree
from loop.solver.highs import Question, TooHard, run
from loop.solver.rows import NEARLY, Bounds, Linear, OutOfTime, Point, Row, Unbounded, Values, value_of

_WIDEST_LINK = 10**9  # HiGHS cannot tell a smaller share of a switch from zero.
_LOOSE_SHARE = 0.85  # Of the time left. The rest is for making the lots whole.


@dataclass
class Effort:
    """What the programs of one request share."""

    deadline: float
    """By `time.monotonic`."""
    nodes: int | None = 100
    """What a search with loose lots may take. Counted, not timed, so that answers repeat."""
    loose_first: bool = True
    """False once that has proved to be no short cut."""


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

    def minimum(self, cost: Linear) -> Point | None:
        """A point of least cost that meets every row exactly, or None if there is no point.

        If time runs out, what OutOfTime holds also meets every row exactly.
        """
        upper = _upper_bounds(self, cost)
        rows = [Row(_among(row.terms, upper), row.bound) for row in self.rows]
        if any(row.bound < 0 and not row.terms for row in rows):
            return None
        rows = list(filter(_can_fail, rows))
        means = {
            column: (_among(terms, upper), divisor)
            for column, (terms, divisor) in self.means.items()
            if any(column in row.terms for row in rows)
        }
        upper = {c: most for c, most in upper.items() if c in means or c not in self.means}
        tight = replace(self, upper=upper, rows=tuple(rows), means=means)
        return _Search(tight, _among(cost, upper)).minimum() if upper else {}


class _Search:
    """Branch and bound around HiGHS. Nearly always, its first answer stands."""

    def __init__(self, program: Program, cost: Linear) -> None:
        self.program, self.cost = program, cost
        self.means, self.effort = program.means, program.effort

    def minimum(self) -> Point | None:
        best, least = None, inf
        whole = {column: (0, most) for column, most in self.program.upper.items()}
        pending: list[tuple[float, Bounds]] = [(-inf, whole)]
        while pending:
            floor, bounds = pending.pop()
            if floor >= least:
                continue
            try:
                values = self._ask(bounds)
            except Unbounded:
                pending += [(-inf, part) for part in self._split_unbounded(bounds)]
                continue
            except OutOfTime as stop:
                if stop.best and self._split(bounds, stop.best) is None:
                    point = self._rounded(stop.best)
                    best = point if value_of(self.cost, point) < least else best
                floors = [least, max(floor, stop.bound), *(floor for floor, _ in pending)]
                raise OutOfTime(best, min(floors)) from None
            if values is None:
                continue
            cost = value_of(self.cost, point := self._rounded(values))
            if (parts := self._split(bounds, values)) is not None:
                pending += [(cost, part) for part in parts]
            elif cost < least:
                best, least = point, cost
        return best

    def _rounded(self, values: Values) -> Point:
        return {c: n for c, value in values.items() if (n := round(value)) and c not in self.means}

    def _ask(self, bounds: Bounds) -> Values | None:
        """The answer in floating point."""
        links = [
            Row({lots: 1, switch: -int(most)}, 0)
            for lots, switch, most in self._undecided(bounds)
            if most <= _WIDEST_LINK
        ]
        means = [
            Row({**{c: -a for c, a in terms.items()}, column: divisor}, 0)
            for column, (terms, divisor) in self.means.items()
        ]
        question = Question(bounds, [*self.program.rows, *links, *means], self.cost, self.means)
        if not self.program.first:
            return self._leave_to_highs(question)
        tree = Tree(question, self.program.first, self.effort.deadline)
        try:
            with suppress(TooHard):
                return tree.search()
            return self._leave_to_highs(question, tree.best)
        except OutOfTime as stop:
            found = (values for values in (stop.best, tree.best) if values)
            best = min(found, key=lambda v: value_of(self.cost, self._rounded(v)), default=None)
            raise OutOfTime(best, max(stop.bound, tree.bound)) from None

    def _leave_to_highs(self, question: Question, start: Values | None = None) -> Values | None:
        """Whole lots slow it down many times over, so it is first asked without them.

        That often settles the matter, and else shows where to start from.
        """
        deadline = self.effort.deadline
        lots = {column for column, (_, most) in question.bounds.items() if most > 1}
        if not self.effort.loose_first or lots <= self.means.keys():
            return run(question, deadline, start=start)
        early = deadline - (deadline - time.monotonic()) * (1 - _LOOSE_SHARE)
        try:
            loose = run(question._replace(fractional=lots), early, nodes=self.effort.nodes, start=start)
        except TooHard:
            self.effort.loose_first = False
            return run(question, deadline)
        except OutOfTime as stop:
            raise OutOfTime(stop.best and self._near(question, stop.best), stop.bound) from None
        if loose is None or self._is_whole(loose):
            return loose
        start = self._near(question, loose) if self.cost else None
        try:
            return run(question, deadline, start=start)
        except OutOfTime as stop:
            bound = sum(a * loose[column] for column, a in self.cost.items())
            raise OutOfTime(stop.best or start, max(stop.bound, bound)) from None

    def _is_whole(self, values: Values) -> bool:
        return all(abs(n - round(n)) <= NEARLY or c in self.means for c, n in values.items())

    def _near(self, question: Question, loose: Values) -> Values | None:
        """Whole values that use only what the loose ones do."""
        if self._is_whole(loose):
            return loose
        switches = self.program.switches
        unused = [c for c, n in loose.items() if n + loose.get(switches.get(c, c), 0) <= NEARLY]
        try:
            return run(
                question._replace(bounds=_without(question.bounds, unused)), self.effort.deadline
            )
        except OutOfTime as stop:
            return stop.best

    def _split(self, bounds: Bounds, values: Values) -> list[Bounds] | None:
        """Parts that hold every true point but not this false one. None if the point is true."""
        point = self._rounded(values)
        for lots, switch in self.program.switches.items():
            if lots in point and switch not in point:
                return self._either_way(bounds, lots)
        if (broken := self._broken(point)) is None:
            return None
        free = [column for column in broken if bounds[column][0] < bounds[column][1]]
        if not free:
            return []
        column = max(free, key=lambda c: (abs(values[c] - point.get(c, 0)), c in point))
        (low, high), at = bounds[column], point.get(column, 0)
        ranges = [(at, at), (low, at - 1), (at + 1, high)]
        return [{**bounds, column: part} for part in ranges if part[0] <= part[1]]

    def _broken(self, point: Point) -> list[int] | None:
        """The columns of the first row that the point does not meet."""
        means = {c: Fraction(value_of(terms, point), n) for c, (terms, n) in self.means.items()}
        for terms, bound in self.program.rows:
            if value_of(terms, point) + sum(terms.get(c, 0) * n for c, n in means.items()) > bound:
                behind = (c for mean in means if mean in terms for c in self.means[mean][0])
                return [column for column in (*terms, *behind) if column not in means]
        return None

    def _split_unbounded(self, bounds: Bounds) -> list[Bounds]:
        """Raises Unbounded if that is true, and not just for lack of a link."""
        unlinked = [lots for lots, _, most in self._undecided(bounds) if most > _WIDEST_LINK]
        if not unlinked:
            raise Unbounded
        with suppress(OutOfTime):
            self._ask(
                _without(bounds, [*unlinked, *map(self.program.switches.__getitem__, unlinked)])
            )
        return self._either_way(bounds, min(unlinked, key=lambda lots: self.cost.get(lots, 0)))

    def _either_way(self, bounds: Bounds, lots: int) -> list[Bounds]:
        switch = self.program.switches[lots]
        return [_without(bounds, [lots, switch]), {**bounds, switch: (1, 1)}]

    def _undecided(self, bounds: Bounds) -> Iterator[tuple[int, int, float]]:
        """Each column of lots whose switch may be off, with the switch and the most lots."""
        for lots, switch in self.program.switches.items():
            if lots in bounds and (most := bounds[lots][1]) and not bounds[switch][0]:
                yield lots, switch, most


def _without(bounds: Bounds, unused: Iterable[int]) -> Bounds:
    return {**bounds, **dict.fromkeys(unused, (0, 0))}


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
    if terms.keys() <= columns.keys():
        return terms
    return {column: a for column, a in terms.items() if column in columns}
