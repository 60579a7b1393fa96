"""The exact minimum of a program, from answers in floating point.

A column of lots must be zero unless its switch is one. HiGHS is told so where the lots have a bound
that is known or can be proven. No bound is ever invented: where there is none, or a tolerance of
HiGHS lets a wrong point through, the search splits in two and asks again.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf

from loop.solver.branching import Tree
from loop.solver.delicate import SMALL, coarse, exactly, is_delicate
from loop.solver.highs import run
from loop.solver.program import Program
from loop.solver.rows import (
    NEARLY,
    Bounds,
    Linear,
    OutOfTime,
    Point,
    Question,
    Row,
    TooHard,
    Unbounded,
    Undecided,
    Values,
    value_of,
)

_WIDEST_LINK = 10**9  # HiGHS cannot tell a smaller share of a switch from zero.
_NODES = 100  # What a search with loose lots may take. Counted, not timed, so that answers repeat.
_MOST_FIRST = 300  # Suppliers and their tiers. With more, HiGHS's own search is the quicker.
_LOOSE_SHARE = 0.85  # Of the time left. The rest is for making the lots whole.


def minimum(program: Program, cost: Linear) -> Point | None:
    """A point of least cost that meets every row exactly, or None if there is no point.

    If time runs out, what OutOfTime holds also meets every row exactly.
    """
    if (tight := program.tightened(cost)) is None:
        return None
    return _Search(tight, cost).minimum() if tight.upper else {}


def confirm_empty(program: Program) -> None:
    """Of a program with no minimum: raises Undecided if floating point could be why."""
    if tight := program.tightened({}):
        _Search(tight, {}).confirm_empty()


class _Search:
    """Branch and bound around HiGHS. Nearly always, its first answer stands."""

    def __init__(self, program: Program, cost: Linear) -> None:
        self.program = program
        self.cost = {column: a for column, a in cost.items() if column in program.upper}
        self.bounds = {column: (0, most) for column, most in program.upper.items()}
        self.means, self.effort = program.means, program.effort

    def minimum(self) -> Point | None:
        best, least = None, inf
        pending: list[tuple[float, Bounds]] = [(-inf, self.bounds)]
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

    def confirm_empty(self) -> None:
        if is_delicate(question := self._question(self.bounds, inf)):
            try:
                possible = exactly(question, self.effort.deadline)
            except TooHard:
                possible = run(coarse(question), self.effort.deadline)
            if possible is not None:
                raise Undecided("The numbers are too far apart in size for the solver to be sure")

    def _question(self, bounds: Bounds, widest: float) -> Question:
        links = [
            Row({lots: 1, switch: -int(most)}, 0)
            for lots, switch, most in self._undecided(bounds)
            if most < widest
        ]
        means = [
            Row({**{c: -a for c, a in terms.items()}, column: divisor}, 0)
            for column, (terms, divisor) in self.means.items()
        ]
        rows = [*self.program.rows, *links, *means]
        return Question(bounds, rows, self.cost, self.means, self.effort.near_enough)

    def _ask(self, bounds: Bounds) -> Values | None:
        """The answer of whichever method suits, not yet checked."""
        if len(bounds) <= SMALL and is_delicate(question := self._question(bounds, inf)):
            with suppress(TooHard):
                return exactly(question, self.effort.deadline)
        question = self._question(bounds, _WIDEST_LINK)
        if not 0 < len(self.program.first) <= _MOST_FIRST:
            return self._leave_to_highs(question)
        tree = Tree(question, self.program.first, self.effort.deadline, self._leave_to_highs)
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
        nodes = None if self.program.first else _NODES  # Whole lots never speed up a tender.
        early = deadline - (deadline - time.monotonic()) * (1 - _LOOSE_SHARE)
        try:
            loose = run(question._replace(fractional=lots), early, nodes=nodes, start=start)
        except TooHard:
            self.effort.loose_first = False
            return run(question, deadline)
        except OutOfTime as stop:
            raise OutOfTime(stop.best and self._near(question, stop.best), stop.bound) from None
        if loose is None or self._is_whole(loose):
            return loose
        start = self._near(question, loose) if self.cost else None
        least = sum(a * loose[column] for column, a in self.cost.items())
        allowed = least + abs(least) * question.near_enough
        if start and question.near_enough and value_of(self.cost, self._rounded(start)) <= allowed:
            return start
        try:
            return run(question, deadline, start=start)
        except OutOfTime as stop:
            raise OutOfTime(stop.best or start, max(stop.bound, least)) from None

    def _is_whole(self, values: Values) -> bool:
        off = (float(n - round(n)) for c, n in values.items() if c not in self.means)
        return all(abs(each) <= NEARLY for each in off)

    def _near(self, question: Question, loose: Values) -> Values | None:
        """Whole values that use only what the loose ones do."""
        if self._is_whole(loose):
            return loose
        switches = self.program.switches
        unused = [c for c, n in loose.items() if n + loose.get(switches.get(c, c), 0) <= NEARLY]
        if self.program.first:  # A whole pack may lift a line's ceiling, whose column has no cost.
            unused = [column for column in unused if column in self.cost]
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
        values: dict[int, int | Fraction] = {**point, **means}
        for terms, bound in self.program.rows:
            if sum(terms[column] * values[column] for column in terms.keys() & values) > bound:
                behind = (c for mean in means if mean in terms for c in self.means[mean][0])
                return [column for column in (*terms, *behind) if column not in means]
        return None

    def _split_unbounded(self, bounds: Bounds) -> list[Bounds]:
        """Raises Unbounded if that is true, and not just for lack of a link."""
        unlinked = [lots for lots, _, most in self._undecided(bounds) if most >= _WIDEST_LINK]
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
