"""How a question is put to CP-SAT: which search it gets, and for how long."""

import time
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple

from ortools.sat.python import cp_model

from loop.solver.rows import Linear, OutOfTime, Row, Undecided, value_of
from loop.solver.schedules.network import Network
from loop.solver.schedules.project import Choice

_SIDE_SHARE = 1 / 120  # Of the time limit.


class Solution(NamedTuple):
    """One answer of CP-SAT's."""

    choice: Choice
    values: Sequence[int]
    cost: int
    bound: float
    """No cost is lower."""
    is_proven: bool


class Question(NamedTuple):
    """Which schedule meets these rows at the least cost?"""

    network: Network
    rows: list[Row]
    cost: Linear = {}
    start: Solution | None = None
    """One to try first."""


class Solver:
    """Questions that share a deadline. Work is in CP-SAT's own seconds, the same on any machine."""

    def __init__(self, seconds: float) -> None:
        self._deadline, self._spent = time.monotonic() + seconds, 0.0
        self.side_work = seconds * _SIDE_SHARE
        """For a question that no option's rank rests on."""

    def turn_to_explaining(self) -> None:
        """The harder the options were to find, the more work each explanation gets."""
        self.side_work = max(self.side_work, self._spent / 4)

    def solved(self, question: Question, work: float = inf, share: float = 1) -> Solution | None:
        """None if it is proven that there is no solution. It has a share of the time left.

        One search proves soonest. Where that is out of reach, CP-SAT's several searches in turn
        find better schedules and closer bounds.
        """
        end = self._deadline - (self._deadline - time.monotonic()) * (1 - share)
        if not question.network.is_large or work < inf:
            return self._run(question, work, end)
        found = None
        with suppress(OutOfTime):
            if (found := self._run(question, self.side_work, end)) is None or found.is_proven:
                return found
        try:
            return self._run(
                question._replace(start=found or question.start), work, end, in_turn=True
            )
        except OutOfTime:
            if found is None:
                raise
            return found

    def _run(
        self, question: Question, work: float, end: float, in_turn: bool = False
    ) -> Solution | None:
        network, rows, cost, start = question
        if (seconds := end - time.monotonic()) <= 0:
            raise OutOfTime
        model, solver = (
            network.asking(rows, cost, start.values if start else ()),
            cp_model.CpSolver(),
        )
        is_timed = network.finish.index in cost
        settings = solver.parameters
        settings.max_time_in_seconds, settings.max_deterministic_time = seconds, work
        settings.num_workers = 1  # So that answers repeat.
        settings.interleave_search = in_turn
        settings.absolute_gap_limit = 0
        settings.catch_sigint_signal = False
        settings.linearization_level = 0 if is_timed or not cost else 1
        if not in_turn:  # These take longer than most searches do.
            settings.cp_model_probing_level = settings.symmetry_level = 0
        status = solver.solve(model)
        self._spent += solver.deterministic_time
        if status == cp_model.INFEASIBLE:
            return None
        if status == cp_model.UNKNOWN:
            raise OutOfTime
        if status == cp_model.MODEL_INVALID:
            raise Undecided("The figures are too large for the solver")
        values = list(solver.response_proto.solution)
        return Solution(
            network.choice(values),
            values,
            value_of(cost, dict(enumerate(values))),
            solver.best_objective_bound,
            status == cp_model.OPTIMAL,
        )
