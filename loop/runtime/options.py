"""The best ways to meet a request's limits, with no model: as it is, and with changes."""

import time
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import ROUND_FLOOR, Decimal
from typing import TypedDict, Unpack

from loop.errors import InputError
from loop.problem.changes import changed, scenario, scenarios
from loop.problem.problem import Problem
from loop.readers.files import FileOrData, document, parse
from loop.readers.request import Request, load_request
from loop.records.facts import written
from loop.records.options import UNSOLVED, Options
from loop.records.policy import Policy
from loop.records.request import Changes, LoadedRequest
from loop.records.text import spaced
from loop.runs.references import RUNS
from loop.runtime.evaluate import rules_for

SECONDS = 30.0
_CENT = Decimal("0.01")


class ChangeOptions(TypedDict, total=False):
    """Keywords that alter a request."""

    require: Iterable[str]
    """Participants or capabilities that must be used."""
    exclude: Iterable[str]
    """Those that may not be."""
    limits: Mapping[str, object] | None
    """New limits, such as `{"cost": 110000}` or `{"cost.at_most": 110000}`."""
    set: Mapping[str, object] | None
    """New facts, such as `{"rhein.price": "+8%"}` or `{"P-102.quantity": 15000}`."""
    scenario: str | None
    """The name of one of the request's scenarios, whose changes come first."""


def options(
    request: Request | FileOrData,
    n: int = 5,
    *,
    seconds: float = SECONDS,
    policy: Policy | FileOrData | None = None,
    **changes: Unpack[ChangeOptions],
) -> Options:
    """The best different options within a request's limits, or why there is none.

    Calls no model and writes nothing. Needs the `solver` extra or, for stages, `schedule`.

    Args:
        request: A request with `measures`, a `tender` or `done_when`: a file or its content.
        n: How many options to find.
        seconds: The time limit. The request's scenarios get as much again.
        policy: In place of the request's. Only its `require_source` counts here.
        **changes: `require`, `exclude`, `limits`, `set` and `scenario`, as for `revise`.
    """
    if isinstance(n, bool) or not isinstance(n, int) or n < 1:
        raise InputError(f"n: should be a whole number from 1, not {n!r}.")
    return explore(problem_of(load_request(request), policy, changes), n, seconds)


def problem_of(
    request: LoadedRequest, policy: Policy | FileOrData | None, flags: ChangeOptions
) -> Problem:
    """What a request means under these flags."""
    for each in changes_of(request, flags):
        request = changed(request, each)
    scenarios = {} if flags.get("scenario") else request.scenarios
    apart: dict[str, object] = {"differ_from": [], "plans": None, "scenarios": scenarios}
    problem = rules_for(request.model_copy(update=apart), policy, None, RUNS).problem
    assert problem
    return problem


def changes_of(request: LoadedRequest, flags: ChangeOptions) -> list[Changes]:
    """Those of any scenario that is named, and then those of the other flags."""
    for name in flags.keys() - ChangeOptions.__optional_keys__:
        raise TypeError(f"Unexpected keyword argument {name!r}.")
    given = {
        key: list(value) if isinstance(value, Iterator | Set) else value
        for key, value in flags.items()
        if key != "scenario" and value
    }
    named = [scenario(request, str(name))] if (name := flags.get("scenario") or "") else []
    return named + ([parse(Changes, document(given, "changes"))] if given else [])


def explore(problem: Problem, count: int, seconds: float) -> Options:
    """The options, with what each limit costs as far as time allows, and the scenarios."""
    deadline = time.monotonic() + checked_seconds(seconds)
    found = solve(problem, count, seconds)
    if not problem.has_calls:  # A schedule's solver has done so, with bounded work.
        found = _with_worth(problem, found, deadline)
    variants, deadline, answers = scenarios(problem.request), time.monotonic() + seconds, {}
    for done, (name, request) in enumerate(variants.items()):
        share = (deadline - time.monotonic()) / (len(variants) - done)
        answers[name] = best_of(variant(problem, request), share, explained=True)
    return found.model_copy(update={"scenarios": answers})


def solve(problem: Problem, count: int, seconds: float, *, explain: bool = True) -> Options:
    """By the solver that suits the problem. Raises InputError if none does."""
    if problem.unsolvable:
        raise InputError(f"request: no options can be worked out, as {problem.unsolvable}.")
    from loop.solver import schedules, search

    solver = schedules.solve if problem.has_calls else search.solve
    return solver(problem, count, seconds, explain=explain)


def best_of(problem: Problem, seconds: float, *, explained: bool = False) -> Options:
    """The best option alone. If `explained`, also why there is none."""
    found = solve(problem, 1, max(seconds, 0.001), explain=False)
    if explained and found.status == "infeasible":
        return solve(problem, 1, max(seconds, 0.001))
    return found


def variant(problem: Problem, request: LoadedRequest) -> Problem:
    """A changed request, under the same policy. How its files were read has been said."""
    said = set(problem.request.remarks)
    remarks = [each for each in request.remarks if each not in said]
    return Problem(request.model_copy(update={"remarks": remarks}), problem.require_source)


def worse_by(problem: Problem, found: Options, other: Options) -> Decimal | None:
    """How much worse the other's first option is on the ranking total, proven or not."""
    name, firsts = problem.request.ranking, [*found.options[:1], *other.options[:1]]
    totals = [each.totals[name] for each in firsts] if name else []
    if not name or len(totals) < 2 or totals[0] is None or totals[1] is None:
        return None
    return (totals[1] - totals[0]) * (1 if problem.measures[name].prefer == "low" else -1)


def is_proven(*answers: Options) -> bool:
    """Whether each has a best option that nothing betters, or is known to have none."""
    return all(
        each.options[0].gap is None if each.options else each.status == "infeasible"
        for each in answers
    )


def checked_seconds(seconds: float) -> float:
    """Raises InputError unless it is a time limit."""
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError(f"seconds: should be a number above 0, not {seconds!r}.")
    return seconds


def _with_worth(problem: Problem, found: Options, deadline: float) -> Options:
    """A limit that is not in `worth` costs nothing, unless a note says that this is open."""
    measures, ranking = problem.measures, problem.request.ranking
    if not ranking or worse_by(problem, found, found) is None:
        return found
    worth, notes = {}, []
    limited = _may_cost(problem, ranking)
    for done, name in enumerate(limited):
        seconds = (deadline - time.monotonic()) / (len(limited) - done)
        free = measures[name].model_copy(update={"at_least": None, "at_most": None})
        without = problem.request.model_copy(update={"measures": measures | {name: free}})
        other, limit = UNSOLVED, f"the limit on {spaced(name)}"
        try:
            if seconds > 0 and is_proven(found):
                other = best_of(variant(problem, without), seconds)
        except InputError:  # Without it, the ranking improves without end.
            continue
        gain = max(worse_by(problem, other, found) or Decimal(), Decimal())
        if not is_proven(other):
            least = written(gain.quantize(_CENT, ROUND_FLOOR), measures[ranking].unit)
            amount = f": at least {least}" if gain >= _CENT else ""
            notes.append(f"What {limit} costs was not proven in the time{amount}.")
        elif gain:
            worth[name] = gain
    return found.model_copy(update={"worth": worth, "notes": [*notes, *found.notes]})


def _may_cost(problem: Problem, ranking: str) -> list[str]:
    """The measures with limits. A budget on what is minimised anyway costs nothing."""
    idle = (ranking, "at_most" if problem.measures[ranking].prefer == "low" else "at_least")
    return [
        name
        for name, measure in problem.measures.items()
        if any((name, side) != idle for side, _ in measure.limits())
    ]
