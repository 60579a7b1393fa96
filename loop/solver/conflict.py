"""Why a request is infeasible: the limits that conflict, and the nearest values that would work."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

from loop.records.facts import DIGITS
from loop.records.measure import Side
from loop.records.options import Options, Relaxation
from loop.solver.columns import Problem
from loop.solver.highs import Undecided
from loop.solver.program import Program, at_least

_OPPOSITE: dict[Side, Side] = {"at_most": "at_least", "at_least": "at_most"}
_OUTWARD = {"at_most": ROUND_CEILING, "at_least": ROUND_FLOOR}


def diagnose(problem: Problem, notes: list[str]) -> Options:
    """The answer for a problem that is proven to have no option."""
    base = problem.free.meeting(*problem.required)
    if not problem.may_be_empty:
        base = base.meeting(at_least(1, base.room))
    conflict = [name for name, measure in problem.measures.items() if any(measure.limits())]
    relax: list[Relaxation] = []
    try:
        for name in reversed(conflict.copy()):
            rest = [other for other in conflict if other != name]
            if base.meeting(*problem.limits(rest)).minimum({}) is None:
                conflict = rest
        for name in conflict:  # A limit that is enough alone is part of every conflict.
            relax.extend(_relaxations(problem, base, name))
    except Undecided as reason:
        doubt = f"{reason}, so the conflict may name too many limits, and other changes may work."
        notes = [*notes, doubt]
    return Options(status="infeasible", complete=True, conflict=conflict, relax=relax, notes=notes)


def _relaxations(problem: Problem, base: Program, name: str) -> Iterator[Relaxation]:
    others = base.meeting(*problem.limits(other for other in problem.measures if other != name))
    measure = problem.measures[name]
    for side, value in measure.limits():
        # Every point lies beyond this limit or the other one. Saying which keeps the sum bounded.
        beyond = [] if measure.highest else problem.limit(name, _OPPOSITE[side], value)
        program = others.meeting(*beyond)
        point = problem.extreme(program, name, side)
        if point is not None and (total := problem.total(point, name)) is not None:
            writable = Context(DIGITS, _OUTWARD[side]).plus(total)
            yield Relaxation.model_validate({"measure": name, side: writable})
