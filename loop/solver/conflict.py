"""Why a request is infeasible: the limits that conflict, and the nearest values that would work.

Any solver that can answer the two questions of `Limits` can be asked.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Protocol

from loop.problem.problem import Problem
from loop.problem.wording import limits_of
from loop.records.facts import DIGITS, written
from loop.records.measure import Side
from loop.records.options import Options, Relaxation
from loop.records.text import capital, joined, spaced
from loop.solver.rows import Undecided

_OUTWARD = {"at_most": ROUND_CEILING, "at_least": ROUND_FLOOR}


class Limits(Protocol):
    """What a solver is asked. Both may raise Undecided."""

    def hold(self, names: Collection[str]) -> bool:
        """Whether the request has a solution with only these measures' limits."""

    def nearest(self, name: str, side: Side) -> Fraction | None:
        """Without this one limit, the total that comes closest to it. None if none is possible."""


def diagnose(problem: Problem, limits: Limits, notes: Sequence[str]) -> Options:
    """The answer for a problem that is proven to have no option."""
    conflict = limited(problem)
    relax: list[Relaxation] = []
    doubts = []
    try:
        for smaller in narrowed(conflict, limits.hold):
            conflict = smaller
        for name in conflict:  # A limit that is enough alone is part of every conflict.
            for side, _ in problem.measures[name].limits():
                if (total := limits.nearest(name, side)) is not None:
                    value = Context(DIGITS, _OUTWARD[side]).divide(*total.as_integer_ratio())
                    relax.append(Relaxation.model_validate({"measure": name, side: value}))
    except Undecided as reason:
        doubts = [
            f"{reason}, so the conflict may name too many limits, and other changes may work."
        ]
    said = [_for_a_buyer(problem, each) for each in relax if problem.market]
    notes = [*said, *notes, *doubts]
    return Options(status="infeasible", complete=True, conflict=conflict, relax=relax, notes=notes)


def limited(problem: Problem) -> list[str]:
    """The measures that have limits."""
    return [name for name, measure in problem.measures.items() if any(measure.limits())]


def narrowed(rules: list[str], hold: Callable[[list[str]], bool]) -> Iterator[list[str]]:
    """Ever fewer of these rules that still cannot hold together. In the last, none is needless."""
    size = len(rules)
    while size:
        size = (size + 1) // 2
        for start in reversed(range(0, len(rules), size)):
            if not hold(rest := rules[:start] + rules[start + size :]):
                yield (rules := rest)
        size = size if size > 1 else 0


def _for_a_buyer(problem: Problem, change: Relaxation) -> str:
    """'With at most 2 suppliers, one must take 63%.'"""
    measure = problem.measures[change.measure]
    value = change.at_least if change.at_most is None else change.at_most
    assert value is not None
    if measure.award == "largest_share":
        result = f"one supplier must take {written(Context(4, ROUND_CEILING).plus(value))}%"
    elif measure.award == "suppliers" and change.at_most:
        result = f"{written(value)} suppliers are needed"
    else:
        bound = "below" if change.at_least is None else "above"
        result = f"{spaced(change.measure)} cannot be {bound} {written(value, measure.unit)}"
    others = [_limit(problem, name) for name in limited(problem) if name != change.measure]
    return capital(f"with {joined(others)}, {result}." if others else f"{result}.")


def _limit(problem: Problem, name: str) -> str:
    measure = problem.measures[name]
    if measure.award == "largest_share":
        return f"no supplier above {written(measure.at_most)}%"
    limits = limits_of(measure)
    if measure.award == "suppliers" and not measure.unit:
        return f"{limits} supplier{'' if limits.endswith(' 1') else 's'}"
    return f"{spaced(name)} {limits}"
