"""`compare`: whether one set of runs is better than another on the same requests."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from loop.batch.identity import digest, first_inputs, request_digest
from loop.database import is_url
from loop.errors import InputError
from loop.records.calls import total
from loop.records.comparison import Change, Comparison, Figure, Side
from loop.records.inputs import PlanInputs
from loop.records.result import DECIDED, Result
from loop.records.text import counted
from loop.runs.chain import Erased, read_result, read_start
from loop.runs.events import Started
from loop.runs.references import open_runs
from loop.runs.store import Address, Run

CONFIDENCE = 0.99
"""High, as each of eight figures is a chance to be fooled."""


class Kind(NamedTuple):
    """What a figure is like."""

    better: int
    """1 if more is better, and -1 if less is."""
    step: int = 0
    """1 for a count, which could have differed by so much even where it never did."""


FIGURES = {
    "pass_rate": Kind(1, step=1),
    "first_try_rate": Kind(1, step=1),
    "attempts": Kind(-1, step=1),
    "closest": Kind(1),
    "gap": Kind(-1),
    "findings": Kind(-1, step=1),
    "tokens": Kind(-1),
    "cost": Kind(-1),
}
_TELLING = ("pass_rate", "attempts", "findings", "gap")


class _Scored(NamedTuple):
    """All that is kept of a run."""

    run_id: str
    goal: str
    request: str
    bare: str
    """As `request`, a digest, but without the metadata."""
    rules: str
    """A digest of what judged its plans."""
    version: str
    """A digest of that, and of what wrote them."""
    outcome: str
    figures: dict[str, float]


_Requests = dict[str, list[_Scored]]


def compare(a: Address, b: Address) -> Comparison:
    """Pair two sets of runs by request, and say how the second differs. It verifies nothing.

    Args:
        a: The runs to compare with: a folder, a SQLite file or a database's URL.
        b: The runs of the new prompt, model or release.
    """
    notes: list[str] = []
    (name_a, first), (name_b, second) = _read(a, notes), _read(b, notes)
    first, second = _regrouped(first, second), _regrouped(second, first)
    pairs = [(runs, second[key]) for key, runs in first.items() if key in second]
    if not pairs:
        raise InputError(
            f"{name_a} and {name_b} have no request in common. "
            "`planloop batch A --runs B` runs the requests of one again into the other."
        )
    if unlike := sum(x[0].rules != y[0].rules for x, y in pairs):
        notes.append(
            f"The policy, vocabulary, reviewer or checks differ for {counted(unlike, 'request')}. "
            "Laxer rules pass more plans, so a gain may be theirs alone."
        )
    sides = [Change(goal=x[0].goal, a=_side(x), b=_side(y)) for x, y in pairs]
    if lopsided := sum(bool(each.a.figures) != bool(each.b.figures) for each in sides):
        notes.append(
            f"The figures leave out {counted(lopsided, 'request')} with no finished attempt at "
            "plans on one side. Resume what stopped, as the hardest requests may be among them."
        )
    return Comparison(
        a=name_a,
        b=name_b,
        paired=len(pairs),
        only_a=len(first) - len(pairs),
        only_b=len(second) - len(pairs),
        figures={name: _figure(name, sides) for name in FIGURES},
        changed=sorted(filter(_has_changed, sides), key=_gain),
        notes=list(dict.fromkeys(notes)),
    )


def interval(differences: Sequence[float], step: float) -> tuple[float, float]:
    """Student's interval for their mean, with one more of the largest size in each direction.

    Without those two, a few requests that happen to agree would give an interval of no width.
    """
    largest = max(step, *map(abs, differences))
    padded = [*differences, largest, -largest]
    freedom, z = len(padded) - 1, NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    # Within 2% of Student's quantile from 3 degrees of freedom on.
    t = math.sqrt(freedom * math.expm1(z * z * (freedom - 1.5) / (freedom - 1) ** 2))
    middle, half = fmean(padded), t * stdev(padded) / math.sqrt(len(padded))
    return middle - half, middle + half


def _read(address: Address, notes: list[str]) -> tuple[str, _Requests]:
    """A place's name, and for each request the runs of the version that ran it last."""
    is_path = isinstance(address, str | os.PathLike) and not is_url(os.fspath(address))
    if is_path and not os.path.exists(os.path.expanduser(str(address))):
        raise InputError(f"{address}: does not exist. Name a folder of runs, or a database.")
    place = open_runs(address, create=False)
    scored, left_out = dict[str, _Scored](), Counter[str]()
    for run in place.all():
        try:
            if inputs := first_inputs(start := read_start(run)):
                scored[start.run_id] = _scored(run, start, inputs)
                if start.carried:
                    scored.pop(start.carried.run_id, None)
        except InputError as error:
            left_out["erased" if isinstance(error, Erased) else "unreadable"] += 1
    if not scored:
        raise InputError(f"{place}: holds no run of a request. Name the place that --runs named.")
    newest, found = {each.request: each.version for each in scored.values()}, defaultdict(list)
    for each in scored.values():
        if each.version == newest[each.request]:
            found[each.request].append(each)
        else:
            left_out["run again since with another model, prompt or rules"] += 1
    notes += (f"{place}: left out {counted(n, 'run')}, {why}." for why, n in left_out.items())
    return str(place), found


def _regrouped(own: _Requests, other: _Requests) -> _Requests:
    """A request with no partner is tried without its metadata, which may name the version."""
    found: _Requests = defaultdict(list)
    for key, runs in own.items():
        found[key if key in other else f"bare {runs[0].bare}"] += runs
    return found


def _scored(run: Run, start: Started, inputs: PlanInputs) -> _Scored:
    request, setup = inputs.request, start.setup
    rules = inputs.model_dump(
        mode="json", include={"policy", "vocabulary", "checks", "review"}, exclude_defaults=True
    )
    judge = digest([rules, setup.reviewer and setup.reviewer.model])
    result = None if run.result() is None else read_result(run)
    return _Scored(
        run_id=start.run_id,
        goal=request.goal,
        request=(whole := request_digest(request)),
        bare=request_digest(request.model_copy(update={"metadata": {}}))
        if request.metadata
        else whole,
        rules=judge,
        version=digest([judge, setup.model, setup.max_tokens, setup.options, inputs.templates]),
        outcome=result.outcome if result else "incomplete",
        figures=dict(_figures(result, start, inputs)) if isinstance(result, Result) else {},
    )


def _figures(result: Result, start: Started, inputs: PlanInputs) -> Iterator[tuple[str, float]]:
    """A run that was stopped, or whose limits cannot be met, says nothing of its model."""
    if result.outcome not in DECIDED:
        return
    yield "pass_rate", result.passed
    yield "first_try_rate", result.passed and result.attempts == 1
    yield "attempts", result.attempts
    yield "findings", sum(len(attempt.findings) for attempt in result.history)
    if result.verdict.closest:
        yield "closest", result.verdict.closest.distance
    ranking = inputs.request.ranking or ""
    best = result.options and result.options.best.get(ranking)
    totals = [found for each in result.verdict.totals if (found := each.get(ranking)) is not None]
    if best and totals:
        yield "gap", float(min(abs(each - best) for each in totals) / abs(best))
    usage = total([result.usage, *([start.carried.spent] if start.carried else [])])
    if usage.tokens or inputs.strategy == "none":  # Or the service counted none.
        yield "tokens", usage.tokens
    if usage.cost is not None:
        yield "cost", usage.cost


def _side(runs: list[_Scored]) -> Side:
    values = {name: [r.figures[name] for r in runs if name in r.figures] for name in FIGURES}
    return Side(
        runs=[run.run_id for run in runs],
        outcomes=[run.outcome for run in runs],
        figures={name: round(fmean(each), 9) for name, each in values.items() if each},
    )


def _figure(name: str, sides: list[Change]) -> Figure:
    both = ((each.a.figures, each.b.figures) for each in sides)
    if not (pairs := [(a[name], b[name]) for a, b in both if name in a and name in b]):
        return Figure(requests=0)
    a, b = map(fmean, zip(*pairs, strict=True))
    figure = Figure(requests=len(pairs), a=a, b=b, difference=round(b - a, 9))
    if len(pairs) < 2:
        return figure
    kind = FIGURES[name]
    low, high = interval([b - a for a, b in pairs], kind.step)
    if name.endswith("_rate"):
        low, high = max(low, -1), min(high, 1)
    gain = kind.better * ((low > 0) - (high < 0))
    verdict = {1: "better", -1: "worse", 0: "unclear"}[gain]
    return figure.model_copy(update={"interval": (low, high), "verdict": verdict})


def _has_changed(each: Change) -> bool:
    a, b = each.a, each.b
    return set(a.outcomes) != set(b.outcomes) or any(
        a.figures.get(name) != b.figures.get(name) for name in _TELLING
    )


def _gain(each: Change) -> list[float]:
    a, b = each.a.figures, each.b.figures
    return [FIGURES[name].better * (b.get(name, 0) - a.get(name, 0)) for name in _TELLING]
