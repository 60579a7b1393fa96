"""Ask HiGHS. Floating point begins and ends here."""

import time
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from loop.errors import needs_extra

if TYPE_CHECKING:
    from highspy import HighsLp

Linear = Mapping[int, int]
"""A whole-number coefficient for each column that has one."""
Bounds = Mapping[int, tuple[int, float]]
"""The least and the greatest value of each column. One that is left out is zero."""
Values = dict[int, float]

_LARGEST = 2**24  # Above this, coefficients are scaled down: HiGHS's tolerances are absolute.
_SLACK = 1e-12  # Of a scaled row's bound, so that rounding cannot cut off a point on the limit.
_NODES = 100  # What a relaxed program may take. Counted, not timed, so that answers repeat.
_MANY = 200  # Columns, above which presolving a relaxed program takes longer than solving it.
_SETTINGS: dict[str, bool | float | str] = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_heuristic_run_feasibility_jump": False,  # Its fixed effort dwarfs a small problem.
}


class Row(NamedTuple):
    """A sum that must be at most `bound`."""

    terms: Linear
    bound: int


class Undecided(Exception):
    """There is no answer that can be relied on. The text says why."""


class TooHard(Exception):
    """A relaxed program turned out to be no short cut."""


class Unbounded(Exception):
    """The cost can fall without end."""


def run(
    bounds: Bounds,
    rows: Sequence[Row],
    cost: Linear,
    deadline: float,
    *,
    relaxed: bool = False,
    start: Values | None = None,
) -> Values | None:
    """Nearly whole values that nearly meet the rows at the least cost, or None if there are none.

    If `relaxed`, only yes-or-no columns are kept whole, and TooHard may be raised. `deadline` is
    by `time.monotonic`. Each call has a solver of its own, so threads share nothing.
    """
    with needs_extra("solver"):
        import highspy

    if (seconds := deadline - time.monotonic()) <= 0:
        raise Undecided("Time ran out")
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    settings = {**_SETTINGS, "time_limit": seconds}
    if relaxed:
        settings |= {"mip_max_nodes": _NODES, "presolve": "off" if len(bounds) > _MANY else "on"}
    for name, value in settings.items():
        solver.setOptionValue(name, value)
    if solver.passModel(_model(bounds, rows, cost, relaxed)) != highspy.HighsStatus.kOk:
        raise Undecided("The facts differ too much in size for the solver")
    if start:
        solution = highspy.HighsSolution()
        solution.col_value = [round(start[column]) for column in bounds]
        solver.setSolution(solution)
    solver.run()
    match solver.getModelStatus():
        case highspy.HighsModelStatus.kOptimal:
            return dict(zip(bounds, solver.getSolution().col_value, strict=True))
        case highspy.HighsModelStatus.kInfeasible:
            return None
        case highspy.HighsModelStatus.kUnbounded | highspy.HighsModelStatus.kUnboundedOrInfeasible:
            if cost and run(bounds, rows, {}, deadline) is not None:
                raise Unbounded
            return None
        case highspy.HighsModelStatus.kSolutionLimit:
            raise TooHard
        case highspy.HighsModelStatus.kTimeLimit:
            raise Undecided("Time ran out")
        case status:
            raise Undecided(f"The solver gave up ({solver.modelStatusToString(status)})")


def _model(bounds: Bounds, rows: Sequence[Row], cost: Linear, relaxed: bool) -> "HighsLp":
    from highspy import HighsLp, HighsVarType, MatrixFormat

    index = {column: i for i, column in enumerate(bounds)}
    cost_scale, scales = _scale(cost), [_scale(row.terms) for row in rows]
    model = HighsLp()
    model.num_col_, model.num_row_ = len(index), len(rows)
    model.integrality_ = [
        HighsVarType.kContinuous if relaxed and most > 1 else HighsVarType.kInteger
        for _, most in bounds.values()
    ]
    model.col_lower_, model.col_upper_ = map(list, zip(*bounds.values(), strict=True))
    model.col_cost_ = [cost.get(column, 0) / cost_scale for column in index]
    model.row_lower_ = [-inf] * len(rows)
    model.row_upper_ = [
        (row.bound + (abs(row.bound) * _SLACK if scale > 1 else 0)) / scale
        for row, scale in zip(rows, scales, strict=True)
    ]
    matrix = model.a_matrix_
    matrix.format_ = MatrixFormat.kRowwise
    matrix.start_ = [0, *accumulate(len(row.terms) for row in rows)]
    matrix.index_ = [index[column] for row in rows for column in row.terms]
    matrix.value_ = [a / s for row, s in zip(rows, scales, strict=True) for a in row.terms.values()]
    return model


def _scale(terms: Linear) -> int:
    """A power of two, by which floats divide without loss."""
    return 1 << (max(map(abs, terms.values()), default=0) // _LARGEST).bit_length()
