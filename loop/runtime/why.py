"""`why`: what keeps someone out of the best option, or what losing them would cost."""

import os
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from math import ceil
from typing import Unpack

from loop.errors import InputError
from loop.problem.changes import changed
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.problem.wording import explain
from loop.readers.files import FileOrData
from loop.readers.request import Request, load_request
from loop.records.options import Option, Options
from loop.records.policy import Policy
from loop.records.request import Changes, LoadedRequest
from loop.records.result import JobResult
from loop.records.text import capital, fold, listed, quoted, suggestion
from loop.records.why import Why
from loop.runs.references import RUNS, RunRef
from loop.runs.store import EVENTS, RESULT, Address, Run
from loop.runtime.follow_ups import basis, read_parent
from loop.runtime.options import (
    SECONDS,
    ChangeOptions,
    best_of,
    checked_seconds,
    is_proven,
    problem_of,
    variant,
    worse_by,
)

_FREE = 1000
"""A price cut is sought in tenths of a percent."""


def why(
    source: Request | FileOrData | RunRef,
    id: str,
    *,
    seconds: float = SECONDS,
    policy: Policy | FileOrData | None = None,
    runs: Address = RUNS,
    **changes: Unpack[ChangeOptions],
) -> Why:
    """Why the best option has a participant or capability, or has not. Calls no model.

    Args:
        source: A request, or a run, whose request is taken as it was logged or last updated.
        id: The participant or capability.
        seconds: The time limit.
        policy: In place of the request's or the run's.
        runs: Where a run's id or `last` is looked up.
        **changes: `require`, `exclude`, `limits`, `set` and `scenario`, as for `options`.
    """
    return why_of(subject(source, policy, runs, changes), id, seconds)


def subject(
    source: Request | FileOrData | RunRef,
    policy: Policy | FileOrData | None,
    runs: Address,
    changes: ChangeOptions,
) -> Problem:
    """The problem of a request, or of a run."""
    if isinstance(source, JobResult | Run) or (
        isinstance(source, str | os.PathLike) and not _is_request(os.fspath(source))
    ):
        logged = read_parent(source, runs)
        request = basis(logged, logged_facts=True).request
        return problem_of(_unnamed(request), policy or logged.inputs.policy, changes)
    return problem_of(load_request(source), policy, changes)


def why_of(problem: Problem, typed: str, seconds: float) -> Why:
    """As `why`, for a problem."""
    request, deadline = problem.request, time.monotonic() + checked_seconds(seconds)
    known = {fold(name): name for each in request.participants for name in each.ids}
    if not (name := known.get(fold(typed))):
        advice = suggestion(typed, known.values())
        raise InputError(f"{quoted(typed)} is no participant or capability. {advice}")
    offers = [cited for cited in problem.offers if fold(name) in map(fold, cited)]
    if not offers:
        raise InputError(f"{quoted(name)} offers nothing that is measured. Name one that does.")
    best = best_of(problem, seconds / 2, explained=True)
    used = any(cited in offers for option in best.options for cited in option.cited)
    turned = variant(
        problem, changed(request, Changes(**{"exclude" if used else "require": [name]}))
    )
    other = best_of(turned, deadline - time.monotonic(), explained=True)
    is_free = fold(name) not in map(fold, (*request.require, *request.exclude))
    if is_free and not is_proven(best) and (worse_by(problem, best, other) or 0) < 0:
        best, other, used = _overtaking(other, best), best, not used
    difference = worse_by(problem, best, other) if is_proven(best, other) else None
    lost_on_price = not used and difference is not None and difference > 0
    return Why(
        id=name,
        used=used,
        best=best,
        other=other,
        measure=request.ranking,
        difference=difference,
        bars=list(_bars(name, [] if used else offers, problem, turned, other)),
        price_cut=_cut(turned, name, best, other.options[0], deadline) if lost_on_price else None,
    )


def _overtaking(better: Options, unproven: Options) -> Options:
    """The second search beat the first, whose gap holds for its option all the more."""
    option = better.options[0].model_copy(update={"gap": unproven.options[0].gap})
    return unproven.model_copy(update={"options": [option]})


def _is_request(path: str) -> bool:
    named = os.path.isfile(path) or path.lower().endswith((".yaml", ".yml", ".json"))
    return named and os.path.basename(path) not in (EVENTS, RESULT)


def _unnamed(request: LoadedRequest) -> LoadedRequest:
    """A log holds its vocabulary, whose file may be gone and which options do not rest on."""
    return request.model_copy(update={"vocabulary": None})


def _bars(
    name: str, offers: list[Cited], problem: Problem, turned: Problem, other: Options
) -> Iterator[str]:
    request = problem.request
    if fold(name) in map(fold, request.exclude):
        yield f"The request excludes {request.name_of(name)}."
    causes: dict[str, list[Cited]] = {}
    for cited in offers:
        if bar := next(problem.bars(cited), None):
            causes.setdefault(bar.cause, []).append(cited)
    for cause, barred in causes.items():
        names = [f"{request.name_of(*each)} from {request.name_of(each[0])}" for each in barred]
        which = request.name_of(name) if barred == offers else listed(names, 5)
        yield f"{capital(which)} cannot be used, as {cause}."
    if other.status == "infeasible" and not 0 < len(offers) == sum(map(len, causes.values())):
        yield explain(other, turned.request)


def _cut(
    required: Problem, name: str, best: Options, theirs: Option, deadline: float
) -> Decimal | None:
    """The cut at which the best option with them is as good as the best without.

    None if no price is what ranks, if no cut is enough, or if time runs out.
    """
    ranking = str(required.request.ranking)
    measure = required.measures[ranking]
    fact = "price" if measure.award in ("cost", "saving") else measure.each or measure.once
    target, now = best.options[0].totals[ranking], theirs.totals[ranking]
    if not fact or target is None or now is None:
        return None

    def cut_by(tenths: int) -> Problem:
        changes = Changes(set={f"{name}.{fact}": f"-{Decimal(tenths) / 10}%"})
        return variant(required, changed(required.request, changes))

    def wins(tenths: int) -> bool:
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        behind = worse_by(required, best, found := best_of(cut_by(tenths), seconds))
        if behind is not None and behind <= 0:
            return True
        if not is_proven(found):
            raise TimeoutError
        return False

    try:
        cheaper = cut_by(1)
        step = now - (cheaper.totals(cheaper.use_of(theirs))[ranking] or 0)
        # At this cut their present option wins, unless it then misses a minimum order or a rebate.
        enough = ceil((now - target) / step) if step and (now - target) / step > 0 else _FREE
        tenths = _least(wins, min(enough, _FREE))
    except (InputError, TimeoutError):  # The first, if they lack the fact.
        return None
    return Decimal(tenths) / 10 if tenths else None


def _least(holds: Callable[[int], bool], guess: int) -> int | None:
    """A number up to `_FREE` at which it holds, and one below which it does not."""
    low, high = 0, guess
    while not holds(high):
        if high == _FREE:
            return None
        low, high = high, min(_FREE, high + high // 4 + 1)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
