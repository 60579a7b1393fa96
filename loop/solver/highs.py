"""Ask HiGHS. Floating point begins and ends here."""

import time
from collections.abc import Collection, Sequence
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from loop.errors import needs_extra
from loop.solver.rows import Bounds, Linear, OutOfTime, Row, Unbounded, Undecided, Values

if TYPE_CHECKING:
    from highspy import Highs

# HiGHS's tolerances are absolute, so rows are scaled down to these sizes.
_LARGEST = 2**24  # Of a coefficient.
_LARGEST_TERM = 2**30  # Of a coefficient times the greatest value of its column.
_SLACK = 1e-12  # Of a scaled row's bound, so that rounding cannot cut off a point on the limit.
_MANY = 200  # Columns, above which presolving a relaxed program takes longer than solving it.
_SETTINGS: dict[str, bool | float | str] = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,  # Its fixed effort dwarfs a small problem.
}


class Question(NamedTuple):
    """Which values within the bounds meet the rows at the least cost?"""

    bounds: Bounds
    rows: Sequence[Row]
    cost: Linear
    fractional: Collection[int] = ()
    """Columns that need not be whole."""


class TooHard(Exception):
    """The search needs more nodes than it was given."""


def run(
    question: Question, deadline: float, *, nodes: int | None = None, start: Values | None = None
) -> Values | None:
    """Nearly whole values that nearly meet the rows at the least cost, or None if there are none.

    `deadline` is by `time.monotonic`. Each call has a solver of its own, so threads share nothing.
    """
    with needs_extra("solver"):
        import highspy

    if time.monotonic() >= deadline:
        raise OutOfTime
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    settings = dict(_SETTINGS)
    if nodes:
        settings |= {"mip_max_nodes": nodes}
        settings |= {"presolve": "off" if len(question.bounds) > _MANY else "on"}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    cost_scale = _pass(question, solver)
    if start:
        solution = highspy.HighsSolution()
        solution.col_value = [float(start[column]) for column in question.bounds]
        solver.setSolution(solution)
    solver.setOptionValue("time_limit", max(0.0, deadline - time.monotonic()))
    solver.run()
    found = None
    if solver.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible:
        found = dict(zip(question.bounds, solver.getSolution().col_value, strict=True))
    match solver.getModelStatus():
        case highspy.HighsModelStatus.kOptimal if found:
            return found
        case highspy.HighsModelStatus.kInfeasible:
            return None
        case highspy.HighsModelStatus.kUnbounded | highspy.HighsModelStatus.kUnboundedOrInfeasible:
            if question.cost and run(question._replace(cost={}), deadline) is not None:
                raise Unbounded
            return None
        case highspy.HighsModelStatus.kSolutionLimit:
            raise TooHard
        case highspy.HighsModelStatus.kTimeLimit:
            raise OutOfTime(found, solver.getInfo().mip_dual_bound * cost_scale)
        case status:
            raise Undecided(f"The solver gave up ({solver.modelStatusToString(status)})")


def _pass(question: Question, solver: "Highs") -> float:
    """Hand the question over. Returns what the cost was divided by."""
    import highspy
    import numpy as np

    bounds, rows, cost, fractional = question
    rows = [*rows, Row(cost, 0)]
    index = {column: i for i, column in enumerate(bounds)}
    lower, upper = np.array(list(bounds.values()), float).T
    sizes = [len(row.terms) for row in rows]
    starts, row_of = np.cumsum([0, *sizes]), np.repeat(np.arange(len(rows)), sizes)
    columns = np.array([index[column] for row in rows for column in row.terms], np.int32)
    values = np.array(list(chain.from_iterable(row.terms.values() for row in rows)), float)
    limits = np.array([row.bound for row in rows], float)

    reach = np.where(upper < inf, upper, 1)[columns]
    excess = np.zeros(len(rows))
    np.maximum.at(excess, row_of, abs(values) * np.maximum(1 / _LARGEST, reach / _LARGEST_TERM))
    scales = np.ldexp(1.0, np.maximum(0, np.frexp(excess)[1]))  # Powers of two divide without loss.
    values /= scales[row_of]
    limits = (limits + np.where(scales > 1, abs(limits) * _SLACK, 0)) / scales

    count, end = len(rows) - 1, starts[-2]
    costs = np.zeros(len(index))
    costs[columns[end:]] = values[end:]
    whole = np.array([column not in fractional for column in bounds], np.int32)
    status = solver.passModel(
        *(len(index), count, end, int(highspy.MatrixFormat.kRowwise), 1, 0.0),
        *(costs, lower, upper, np.full(count, -inf), limits[:-1]),
        *(starts[:-1], columns[:end], values[:end], whole),
    )
    if status != highspy.HighsStatus.kOk:
        raise Undecided("The facts differ too much in size for the solver")
    return float(scales[-1])
