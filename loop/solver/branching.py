"""Branch and bound on the yes-or-no columns of a tender, suppliers first.

Once it is known who is used, little is left to decide, and a few dozen small steps of the simplex
method settle what HiGHS's own search spends its cuts and heuristics on. What is still open at a
leaf, such as whole lots, is left to HiGHS within the bounds that the reduced costs allow.
"""

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from itertools import count
from math import inf

import numpy as np

from loop.solver.highs import Relaxed, Vector
from loop.solver.rows import NEARLY, OutOfTime, Question, TooHard, Values

_NODES = 600  # Counted, not timed, so that answers repeat.
_LEAF = 40  # Nodes that a call of HiGHS counts for.
_FEW = 6  # Open columns. With more, the lines' doubts would multiply, so only suppliers are split.
_DIGITS = 1e-12  # Of a cost, that the simplex method may be off by.


class Tree:
    """The search for one question's answer."""

    def __init__(
        self,
        question: Question,
        first: Collection[int],
        deadline: float,
        leaf: Callable[[Question], Values | None],
    ) -> None:
        ceilings = [row.bound for row in question.rows if row.terms == question.cost]
        rows = [row for row in question.rows if row.terms != question.cost]
        self.question = question = question._replace(rows=rows)
        self.leaf = leaf
        self.relaxed = Relaxed(question, deadline)
        self.whole = np.array([column not in question.fractional for column in question.bounds])
        self.yes_or_no = self.whole & (self.relaxed.bounds[1] <= 1)
        self.first = np.array([column in first for column in question.bounds])
        self.free = np.array([column not in question.cost for column in question.bounds])
        self.best: Values | None = None
        self.cutoff = _just_above(min(ceilings, default=inf))
        """No point that costs more is wanted: there is a better one, or a row forbids it."""
        self.open: list[tuple[float, int, Vector]] = [(-inf, 0, self.relaxed.bounds)]
        """Each part that is left, with a cost that it cannot go below."""
        self._order, self._effort, self._least = count(-1, -1), 0, inf

    @property
    def bound(self) -> float:
        """A cost that nothing is below."""
        return min([self.cutoff, *(floor for floor, _, _ in self.open)])

    def search(self) -> Values | None:
        """The answer. If TooHard or OutOfTime is raised, `best` and `bound` still hold."""
        while self.open and self.open[0][0] <= self.cutoff:
            floor, _, bounds = heappop(self.open)
            node: tuple[float, Vector] | None = floor, bounds
            while node:
                floor, bounds = node
                try:
                    node = self._step(bounds)
                except (OutOfTime, TooHard) as stop:
                    heappush(self.open, (floor, next(self._order), bounds))
                    raise (stop if isinstance(stop, TooHard) else OutOfTime()) from None
        return self.best

    def _step(self, bounds: Vector) -> tuple[float, Vector] | None:
        """Solve one part. If it must be split, the half to go on with."""
        self._effort += 1
        if self._effort > _NODES:
            raise TooHard
        if (solved := self.relaxed.solve(bounds, self.cutoff)) is None:
            return None
        cost, values, _ = solved
        off = abs(values - values.round()) * self.whole
        if off.max() <= NEARLY:
            self._keep(dict(zip(self.question.bounds, values.tolist(), strict=True)))
            return None
        undecided = (off > NEARLY) & self.yes_or_no
        if undecided.sum() > _FEW:
            unsettled = self.first & (values > NEARLY) & (bounds[0] < bounds[1])
            undecided = undecided & self.first if (undecided & self.first).any() else unsettled
        elif not undecided.any():
            self._leave_to_highs(np.where((values > NEARLY) | self.free, bounds, 0))
        if undecided.any():
            column = np.argmax(undecided * (1 + off + self.first))
            far = (near := self._narrowed(bounds, *solved)).copy()
            near[:, column], far[:, column] = (1, 0) if values[column] >= 0.5 else (0, 1)
            heappush(self.open, (cost, next(self._order), far))
            return cost, near
        if cost <= self.cutoff:
            self._leave_to_highs(self._narrowed(bounds, *solved))
        return None

    def _narrowed(self, bounds: Vector, cost: float, values: Vector, reduced: Vector) -> Vector:
        """Without the values at which one column alone would lift the cost above the cutoff."""
        lower, upper = bounds
        room = np.floor((self.cutoff - cost) / np.maximum(abs(reduced), NEARLY) + NEARLY)
        least = np.where(self.whole & (reduced < -NEARLY), values.round() - room, lower)
        most = np.where(self.whole & (reduced > NEARLY), values.round() + room, upper)
        return np.clip([least, most], lower, upper)

    def _leave_to_highs(self, bounds: Vector) -> None:
        self._effort += _LEAF
        pairs = ((int(low), high) for low, high in bounds.T.tolist())
        part = self.question._replace(bounds=dict(zip(self.question.bounds, pairs, strict=True)))
        try:
            self._keep(self.leaf(part._replace(ceiling=self.cutoff)))
        except OutOfTime as stop:
            self._keep(stop.best)
            raise

    def _keep(self, values: Values | None) -> None:
        if values is not None:
            cost = sum(a * round(values[column]) for column, a in self.question.cost.items())
            if cost <= min(self.cutoff, self._least - 1):
                self._least = cost
                gain = max(1, abs(cost) * self.question.near_enough)
                self.best, self.cutoff = values, _just_above(cost - gain)


def _just_above(cost: float) -> float:
    return cost + 0.01 + abs(cost) * _DIGITS
