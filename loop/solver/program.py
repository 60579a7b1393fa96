"""An integer program, and its exact minimum.

Each capability has two columns: whether it is used, and how many lots it gives beyond its smallest
order. The second must be zero unless the first is one. HiGHS is told so where the lots have a bound
that is known or can be proven. No bound is ever invented: where there is none, or a tolerance of
HiGHS lets a wrong point through, the search splits in two and asks again.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Self

from loop.solver.highs import Bounds, Linear, Row, TooHard, Unbounded, Values, run

Point = dict[int, int]
"""The value of each column that is not zero."""

_WIDEST_LINK = 10**9  # HiGHS cannot tell a smaller share of "used" from zero.
_NEARLY = 1e-6  # Its own tolerance for a whole number.


def used(item: int) -> int:
    """The column that says whether a capability is used."""
    return 2 * item


def extra(item: int) -> int:
    """The column of its lots beyond the smallest order."""
    return 2 * item + 1


def items(columns: Iterable[int]) -> list[int]:
    """The capabilities of these columns, in order. Those of a point are the ones that it uses."""
    return sorted({column // 2 for column in columns})


def at_most(count: int, among: Iterable[int]) -> Row:
    """No more than so many of these capabilities are used."""
    return Row({used(item): 1 for item in among}, count)


def at_least(count: int, among: Iterable[int]) -> Row:
    """No fewer than so many of these capabilities are used."""
    return Row({used(item): -1 for item in among}, -count)


@dataclass
class Effort:
    """What the programs of one problem share."""

    deadline: float
    """By `time.monotonic`."""
    relax_first: bool = True
    """False once that has proved to be no short cut."""


@dataclass(frozen=True)
class Program:
    """Capabilities to choose from, and rows to meet."""

    room: Mapping[int, float]
    """For each capability, the most lots beyond its smallest order: whole, or infinite."""
    rows: tuple[Row, ...]
    effort: Effort

    def meeting(self, *rows: Row) -> Self:
        """With more rows."""
        return replace(self, rows=(*self.rows, *rows))

    def within(self, chosen: Iterable[int]) -> Self:
        """With only these capabilities to choose from."""
        return replace(self, room={item: self.room[item] for item in chosen})

    def exactly(self, chosen: list[int]) -> Self:
        """With all of these capabilities used, and no other."""
        return self.within(chosen).meeting(at_least(len(chosen), chosen))

    def minimum(self, cost: Linear) -> Point | None:
        """A point of least cost that meets every row exactly, or None if there is no point."""
        upper = _upper_bounds(self, cost)
        rows = [Row(_among(row.terms, upper), row.bound) for row in self.rows]
        if any(row.bound < 0 and not row.terms for row in rows):
            return None
        if not upper:
            return {}
        search = _Search([row for row in rows if row.terms], _among(cost, upper), self.effort)
        return search.minimum(upper)


@dataclass(frozen=True)
class _Search:
    """Branch and bound around HiGHS. Nearly always, its first answer stands."""

    rows: list[Row]
    cost: Linear
    effort: Effort

    def minimum(self, upper: Mapping[int, float]) -> Point | None:
        best, least = None, inf
        pending: list[tuple[float, Bounds]] = [(-inf, {c: (0, most) for c, most in upper.items()})]
        while pending:
            floor, bounds = pending.pop()
            if floor >= least:
                continue
            try:
                values = self._ask(bounds)
            except Unbounded:
                pending += [(-inf, part) for part in self._split_unbounded(bounds)]
                continue
            if values is None:
                continue
            point = {column: round(value) for column, value in values.items() if round(value)}
            cost = _value(self.cost, point)
            if (parts := self._split(bounds, values, point)) is not None:
                pending += [(cost, part) for part in parts]
            elif cost < least:
                best, least = point, cost
        return best

    def _ask(self, bounds: Bounds) -> Values | None:
        """HiGHS's answer.

        Whole lots slow it down many times over, so it is first asked without them. That often
        settles the matter, and else shows which capabilities to start from.
        """
        links = [
            Row({extra(item): 1, used(item): -int(most)}, 0)
            for item, most in _undecided(bounds)
            if most <= _WIDEST_LINK
        ]
        ask = partial(run, rows=[*self.rows, *links], cost=self.cost, deadline=self.effort.deadline)
        if not self.effort.relax_first or all(most <= 1 for _, most in bounds.values()):
            return ask(bounds)
        try:
            loose = ask(bounds, relaxed=True)
        except TooHard:
            self.effort.relax_first = False
            return ask(bounds)
        if loose is None or all(abs(value - round(value)) <= _NEARLY for value in loose.values()):
            return loose
        unused = set(items(bounds)) - set(items(c for c in loose if loose[c] > _NEARLY))
        return ask(bounds, start=ask(_without(bounds, unused)) if unused and self.cost else None)

    def _split(self, bounds: Bounds, values: Values, point: Point) -> list[Bounds] | None:
        """Parts that hold every true point but not this false one. None if the point is true."""
        for item in items(point):
            if used(item) not in point:
                return [_without(bounds, [item]), {**bounds, used(item): (1, 1)}]
        broken = next((row for row in self.rows if _value(row.terms, point) > row.bound), None)
        if broken is None:
            return None
        free = [column for column in broken.terms if bounds[column][0] < bounds[column][1]]
        if not free:
            return []
        column = max(free, key=lambda c: (abs(values[c] - point.get(c, 0)), c in point))
        (low, high), at = bounds[column], point.get(column, 0)
        ranges = [(at, at), (low, at - 1), (at + 1, high)]
        return [{**bounds, column: part} for part in ranges if part[0] <= part[1]]

    def _split_unbounded(self, bounds: Bounds) -> list[Bounds]:
        """Raises Unbounded if that is true, and not just for lack of a link."""
        loose = [item for item, most in _undecided(bounds) if most > _WIDEST_LINK]
        if not loose:
            raise Unbounded
        self._ask(_without(bounds, loose))
        item = min(loose, key=lambda item: self.cost.get(extra(item), 0))
        return [_without(bounds, [item]), {**bounds, used(item): (1, 1)}]


def _undecided(bounds: Bounds) -> Iterator[tuple[int, float]]:
    """Each capability that may have extra lots and may be unused, with the most such lots."""
    for column, (_, most) in bounds.items():
        if column == extra(item := column // 2) and most and not bounds[used(item)][0]:
            yield item, most


def _without(bounds: Bounds, unused: Iterable[int]) -> Bounds:
    columns = (column for item in unused for column in (used(item), extra(item)))
    return {**bounds, **{column: (0, 0) for column in columns if column in bounds}}


def _upper_bounds(program: Program, cost: Linear) -> dict[int, float]:
    """Bounds within which some best point lies. Columns that must be zero are left out."""
    upper: dict[int, float] = {}
    for item, room in program.room.items():
        upper |= {used(item): 1, extra(item): room}
    rows = [Row(_among(row.terms, upper), row.bound) for row in program.rows]
    endless = None
    while endless != (endless := sum(most == inf for most in upper.values())):
        needed: dict[int, float] = dict.fromkeys(map(extra, program.room), 0)
        for terms, bound in rows:
            lowest = sum(a * upper[column] for column, a in terms.items() if a < 0)
            highest = sum(a * upper[column] for column, a in terms.items() if a > 0)
            for column, a in terms.items():
                if a > 0 and lowest > -inf:  # More would break this row, whatever the rest do.
                    upper[column] = min(upper[column], max(0, (bound - lowest) // a))
                elif a < 0 and column in needed:  # So many meet this row, whatever the rest do.
                    enough = inf if highest == inf else -((highest - bound) // a)
                    needed[column] = max(needed[column], enough)
        for item in program.room:
            if not upper[used(item)]:
                upper[extra(item)] = 0
            elif cost.get(extra(item), 0) >= 0:
                upper[extra(item)] = min(upper[extra(item)], needed[extra(item)])
    return {column: most for column, most in upper.items() if most}


def _among(terms: Linear, columns: Mapping[int, float]) -> Linear:
    return {column: a for column, a in terms.items() if column in columns}


def _value(terms: Linear, point: Point) -> int:
    return sum(terms.get(column, 0) * value for column, value in point.items())
