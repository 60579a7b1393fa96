"""Runs that follow from a logged one: `revise`, `more` and `choose`. None needs a request file."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from loop.checks.rules import Rules
from loop.errors import InputError
from loop.jobs.plan.job import PlanJob
from loop.readers.files import document, parse
from loop.readers.request import Request
from loop.records.budget import Budget
from loop.records.calls import ModelConfig
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent, Revision
from loop.records.measure import Measure
from loop.records.request import MAX_PLANS_PER_RUN, LoadedRequest
from loop.records.result import Result
from loop.records.text import fold, listed, quoted, suggestion, well_formed
from loop.runs.chain import thread_results
from loop.runs.events import Ended, Started
from loop.runs.references import RunRef, find_run, numbered
from loop.runs.store import Address, Run
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import Launcher, started
from loop.runtime.live import LiveRun
from loop.runtime.user_checks import check_name
from loop.verify.replay import examine, with_ancestors

_SIDES = ("at_least", "at_most")


class Amendments(NamedTuple):
    """`PlanLoop.revise` describes these."""

    require: Iterable[str] = ()
    exclude: Iterable[str] = ()
    limits: Mapping[str, object] | None = None


class Logged(NamedTuple):
    """A run that verified, and so can be followed."""

    run: Run
    start: Started
    inputs: PlanInputs
    config: ModelConfig
    result: Result
    digest: str

    def parent(self, plan: int | None) -> Parent:
        return Parent(run_id=self.start.run_id, digest=self.digest, plan=plan)

    def rules(self, request: LoadedRequest) -> Rules:
        return Rules(self.inputs.policy, self.inputs.vocabulary, request)


def read_parent(run: RunRef, runs: Address, *, past_choices: bool = False) -> Logged:
    """`last`, and with `past_choices` any choice, stands for the run that was chosen from."""
    kept = find_run(run, runs)
    found, events, retraced = with_ancestors(examine(kept), kept)
    if found.status != "verified" or not retraced:
        raise InputError(
            f"{kept}: is {found.status} ({found.difference}), so nothing can follow from it."
        )
    start, job, end = retraced.start, retraced.state.job, events[-1]
    if start.job == "choose" and start.parent and (past_choices or run == "last"):
        return read_parent(kept.runs.get(start.parent.run_id) or kept, runs)
    if not (isinstance(job, PlanJob) and isinstance(end, Ended) and isinstance(end.result, Result)):
        raise InputError(f"{kept}: is a `{start.job}` run. Name the run that made the plans.")
    config = retraced.state.resumed_with or start.setup
    return Logged(kept, start, job.inputs, config, end.result, str(found.digest))


def begin_revision(
    launcher: Launcher,
    run: RunRef,
    number: int,
    instruction: str,
    changes: Amendments,
    hooks: Hooks,
) -> LiveRun:
    """One plan: the parent's, changed as asked."""
    if not instruction.strip():
        raise InputError('instruction: is empty. Say what should change, such as "cheaper".')
    parent = read_parent(run, launcher.runs)
    plan, _ = numbered(parent.result, number)
    revision = Revision(plan=plan, instruction=well_formed(instruction))
    request = amended(parent.inputs.request, changes).model_copy(update={"plans": 1})
    return _begin(launcher, parent, request, hooks, parent=parent.parent(number), revision=revision)


def begin_more(launcher: Launcher, run: RunRef, count: int, hooks: Hooks) -> LiveRun:
    """Plans unlike every plan of the thread so far."""
    if not 1 <= count <= MAX_PLANS_PER_RUN:
        raise InputError(f"more: ask for 1 to {MAX_PLANS_PER_RUN} plans, not {count}.")
    parent = read_parent(run, launcher.runs, past_choices=True)
    earlier = list(parent.inputs.request.differ_from)
    for result in thread_results(parent.run):
        earlier += [plan for plan in getattr(result, "plans", []) if plan not in earlier]
    request = parent.inputs.request.model_copy(update={"plans": count, "differ_from": earlier})
    return _begin(launcher, parent, request, hooks, parent=parent.parent(None))


def _begin(
    launcher: Launcher, logged: Logged, request: LoadedRequest, hooks: Hooks, **lineage: Any
) -> LiveRun:
    """Under the parent's policy, vocabulary and checks, and by default with its models."""
    if missing := set(logged.inputs.checks) - set(map(check_name, hooks.checks)):
        raise InputError(
            f"{logged.run}: was held to the user checks [{listed(sorted(missing))}]. "
            "Follow it from Python, with the same checks= and details=."
        )
    config = launcher.config_as_before(logged.config.model_copy(update={"budget": Budget()}), hooks)
    inputs = launcher.plan_inputs(logged.rules(request), config, hooks).model_copy(update=lineage)
    start = started("plan", inputs, config, logged.start.provenance)
    return launcher.launch(start, hooks, partial(logged.run.runs.open, start.run_id))


def amended(request: LoadedRequest, changes: Amendments) -> LoadedRequest:
    """What is now required is no longer excluded, and the other way round."""
    require, exclude = (
        [n] if isinstance(n, str) else list(n) for n in (changes.require, changes.exclude)
    )
    if not (require or exclude or changes.limits):
        return request
    data = request.model_dump(exclude_defaults=True)
    data["require"] = [*_without(request.require, exclude), *require]
    data["exclude"] = [*_without(request.exclude, require), *exclude]
    for key, value in (changes.limits or {}).items():
        name, side = _limit(key, request.measures)
        data["measures"][name][side] = value
    return parse(Request, document(data, "revise"))


def _without(names: list[str], dropped: list[str]) -> list[str]:
    return [name for name in names if fold(name) not in map(fold, dropped)]


def _limit(key: str, measures: Mapping[str, Measure]) -> tuple[str, str]:
    """The measure and the side that `cost` or `cost.at_most` means."""
    typed, _, side = key.rpartition(".")
    typed, side = (typed, fold(side)) if fold(side) in _SIDES else (key, "")
    name = next((name for name in measures if fold(name) == fold(typed)), None)
    if name is None:
        advice = suggestion(typed, measures)
        raise InputError(f"--limit: no measure is called {quoted(typed)}. {advice}")
    measure = measures[name]
    by_preference = {"low": ["at_most"], "high": ["at_least"]}.get(measure.prefer or "", [])
    sides = [side] if side else [each for each, _ in measure.limits()] or by_preference
    if len(sides) != 1:
        raise InputError(f"--limit: say which limit, as {name}.at_most=N or {name}.at_least=N.")
    return name, sides[0]
