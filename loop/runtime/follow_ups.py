"""Runs that follow from a logged one: `revise`, `more` and `choose`. None needs a request file."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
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
from loop.records.result import JobResult, Result
from loop.records.text import fold, listed, quoted, suggestion, well_formed
from loop.runs.events import Ended, Started
from loop.runs.folder import RUNS, find_run
from loop.runs.numbering import numbered
from loop.runs.store import FolderStore
from loop.runs.threads import results, sibling
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import Launcher, started
from loop.runtime.live import LiveRun
from loop.runtime.user_checks import check_name
from loop.verify.replay import examine, with_ancestors

RunRef = JobResult | str | os.PathLike[str]
"""A result, a run's folder, the start of its id, or `last`."""
_SIDES = ("at_least", "at_most")


class Amendments(NamedTuple):
    """`PlanLoop.revise` describes these."""

    require: Iterable[str] = ()
    exclude: Iterable[str] = ()
    limits: Mapping[str, object] | None = None


class Logged(NamedTuple):
    """A run that verified, and so can be followed."""

    folder: Path
    start: Started
    inputs: PlanInputs
    config: ModelConfig
    result: Result
    digest: str

    def parent(self, plan: int | None) -> Parent:
        return Parent(run_id=self.start.run_id, digest=self.digest, plan=plan)

    def rules(self, request: LoadedRequest) -> Rules:
        return Rules(self.inputs.policy, self.inputs.vocabulary, request)

    def home(self, runs: Path) -> Path:
        """Where a child goes: beside its parent, unless another runs folder was named."""
        return self.folder.parent if runs == RUNS and self.folder.name else runs


def folder_of(run: RunRef, runs: Path) -> Path:
    """The folder that is meant."""
    return find_run(run.path if isinstance(run, JobResult) else run, runs)


def read_parent(run: RunRef, runs: Path, *, past_choices: bool = False) -> Logged:
    """`last`, and with `past_choices` any choice, stands for the run that was chosen from."""
    folder = folder_of(run, runs)
    found, events, retraced = with_ancestors(examine(folder))
    if found.status != "verified" or not retraced:
        raise InputError(
            f"{folder}: is {found.status} ({found.difference}), so nothing can follow from it."
        )
    start, job, end = retraced.start, retraced.state.job, events[-1]
    if start.job == "choose" and start.parent and (past_choices or run == "last"):
        return read_parent(sibling(folder, start.parent.run_id) or folder, runs)
    if not (isinstance(job, PlanJob) and isinstance(end, Ended) and isinstance(end.result, Result)):
        raise InputError(f"{folder}: is a `{start.job}` run. Name the run that made the plans.")
    config = retraced.state.resumed_with or start.setup
    return Logged(folder, start, job.inputs, config, end.result, str(found.digest))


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
    for result in results(parent.folder):
        earlier += [plan for plan in getattr(result, "plans", []) if plan not in earlier]
    request = parent.inputs.request.model_copy(update={"plans": count, "differ_from": earlier})
    return _begin(launcher, parent, request, hooks, parent=parent.parent(None))


def _begin(
    launcher: Launcher, logged: Logged, request: LoadedRequest, hooks: Hooks, **lineage: Any
) -> LiveRun:
    """Under the parent's policy, vocabulary and checks, and by default with its models."""
    if missing := set(logged.inputs.checks) - set(map(check_name, hooks.checks)):
        raise InputError(
            f"{logged.folder}: was held to the user checks [{listed(sorted(missing))}]. "
            "Follow it from Python, with the same checks= and details=."
        )
    config = launcher.config_as_before(logged.config.model_copy(update={"budget": Budget()}), hooks)
    inputs = launcher.plan_inputs(logged.rules(request), config, hooks).model_copy(update=lineage)
    start = started("plan", inputs, config, logged.start.provenance)
    folder = logged.home(launcher.runs) / start.run_id
    return launcher.launch(start, hooks, partial(FolderStore, folder))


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
