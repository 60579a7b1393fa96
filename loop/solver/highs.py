"""Ask HiGHS, which works in floating point. Each use has its own solver, so threads share none."""

import time
from collections.abc import Mapping
from itertools import chain
from math import inf

import highspy
import numpy as np
from highspy import HighsModelStatus as Status
from numpy.typing import NDArray

from loop.solver.rows import OutOfTime, Question, Row, TooHard, Unbounded, Undecided, Values

Vector = NDArray[np.float64]
"""A number for each column, in the order of a question's bounds."""

# HiGHS's tolerances are absolute, so rows are scaled down to these sizes.
_LARGEST = 2**24  # Of a coefficient.
_LARGEST_TERM = 2**30  # Of a coefficient times the greatest value of its column,
_SMALLEST = 1e-3  # as far as that leaves no coefficient below this.
_FAINTEST_COST = 1e-6  # HiGHS would take less for nothing.
_SLACK = 1e-12  # Of a scaled row's bound, so that rounding cannot cut off a point on the limit.
_MANY = 200  # Columns, above which presolving a relaxed program takes longer than solving it.
_SETTINGS: dict[str, bool | float | str] = {
    "output_flag": False,
    "mip_abs_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,  # Its fixed effort dwarfs a small problem.
}


def run(
    question: Question,
    deadline: float,
    *,
    nodes: int | None = None,
    start: Values | None = None,
) -> Values | None:
    """Nearly whole values that nearly meet the rows at the least cost, or None if there are none.

    `deadline` is by `time.monotonic`.
    """
    many = len(question.bounds) > _MANY
    limit = {"mip_max_nodes": nodes, "presolve": "off" if many else "on"} if nodes else {}
    solver, scale = _loaded(question, limit)
    solver.setOptionValue("objective_bound", question.ceiling / scale)
    if start:
        solution = highspy.HighsSolution()
        solution.col_value = [float(start.get(column, 0)) for column in question.bounds]
        solver.setSolution(solution)
    status, found = _run(solver, deadline), None
    if solver.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible:
        found = dict(zip(question.bounds, solver.getSolution().col_value, strict=True))
    match status:
        case Status.kOptimal if found:
            return found
        case Status.kInfeasible | Status.kObjectiveBound:
            return None
        case Status.kUnbounded | Status.kUnboundedOrInfeasible:
            if question.cost and run(question._replace(cost={}, ceiling=inf), deadline) is not None:
                raise Unbounded
            return None
        case Status.kSolutionLimit:
            raise TooHard
        case Status.kTimeLimit:
            raise OutOfTime(found, solver.getInfo().mip_dual_bound * scale)
    raise Undecided(f"The solver gave up ({solver.modelStatusToString(status)})")


class Relaxed:
    """A question in which nothing need be whole. Each answer starts from the one before."""

    def __init__(self, question: Question, deadline: float) -> None:
        loose = question._replace(fractional=question.bounds)
        self._solver, self._scale = _loaded(loose, {"presolve": "off"})
        self._deadline = deadline
        self.bounds: Vector = np.array(list(question.bounds.values()), float).T
        """The lower and the upper ones, as last asked."""

    def solve(self, bounds: Vector, cutoff: float) -> tuple[float, Vector, Vector] | None:
        """The least cost, its values and their reduced costs. None if it is above `cutoff`."""
        solver = self._solver
        changed = np.flatnonzero((bounds != self.bounds).any(axis=0))
        solver.changeColsBounds(len(changed), changed, *bounds[:, changed])
        self.bounds = bounds
        solver.setOptionValue("objective_bound", cutoff / self._scale)
        match _run(solver, self._deadline, solver.getRunTime()):
            case Status.kOptimal:
                cost, found = solver.getObjectiveValue() * self._scale, solver.getSolution()
                reduced = np.array(found.col_dual) * self._scale
                return None if cost > cutoff else (cost, np.array(found.col_value), reduced)
            case Status.kInfeasible | Status.kObjectiveBound:
                return None
            case Status.kTimeLimit:
                raise OutOfTime
        raise TooHard


def _run(solver: highspy.Highs, deadline: float, spent: float = 0) -> Status:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise OutOfTime
    solver.setOptionValue("time_limit", spent + seconds)
    solver.run()
    return solver.getModelStatus()


def _loaded(
    question: Question, settings: Mapping[str, bool | float | str]
) -> tuple[highspy.Highs, float]:
    """A solver that holds the question, and what its cost was divided by."""
    bounds, rows, cost, fractional, *_ = question
    rows = [*rows, Row(cost, 0)]
    index = {column: i for i, column in enumerate(bounds)}
    lower, upper = np.array(list(bounds.values()), float).T
    sizes = [len(row.terms) for row in rows]
    starts, row_of = np.cumsum([0, *sizes]), np.repeat(np.arange(len(rows)), sizes)
    columns = np.array([index[column] for row in rows for column in row.terms], np.int32)
    values = np.array(list(chain.from_iterable(row.terms.values() for row in rows)), float)
    limits = np.array([row.bound for row in rows], float)

    scales = _scales(abs(values), np.where(upper < inf, upper, 1)[columns], row_of, len(rows))
    values /= scales[row_of]
    limits = (limits + np.where(scales > 1, abs(limits) * _SLACK, 0)) / scales

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {**_SETTINGS, "mip_rel_gap": question.near_enough, **settings}.items():
        solver.setOptionValue(name, value)
    count, end = len(rows) - 1, starts[-2]
    costs = np.zeros(len(index))
    costs[columns[end:]] = values[end:]
    whole = np.array([column not in fractional for column in bounds], np.int32)
    status = solver.passModel(
        *(len(index), count, end, int(highspy.MatrixFormat.kRowwise), 1, 0.0),
        *(costs, lower, upper, np.full(count, -inf), limits[:-1]),
        *(starts[:-1], columns[:end], values[:end], whole),
    )
    if status != highspy.HighsStatus.kOk or (abs(values[end:]) < _FAINTEST_COST).any():
        raise Undecided("The facts differ too much in size for the solver")
    return solver, float(scales[-1])


def _scales(sizes: Vector, reach: Vector, row_of: NDArray[np.intp], count: int) -> Vector:
    """For each row a power of two, by which floats divide without loss."""
    largest, longest, smallest = np.zeros(count), np.zeros(count), np.full(count, inf)
    np.maximum.at(largest, row_of, sizes / _LARGEST)
    np.maximum.at(longest, row_of, sizes * reach / _LARGEST_TERM)
    np.minimum.at(smallest, row_of, np.where(sizes, sizes, inf) / _SMALLEST)
    _, powers = np.frexp(np.maximum(largest, np.minimum(longest, smallest)))
    scales: Vector = np.ldexp(1.0, np.maximum(0, powers))
    return scales
