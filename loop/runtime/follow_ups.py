"""Runs that follow from a logged one: `revise`, `more`, `replan` and `update`."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from loop.checks.rules import Rules
from loop.errors import InputError
from loop.problem.changes import changed, differences
from loop.problem.problem import Problem
from loop.problem.remainder import remainder
from loop.readers.files import FileOrData
from loop.readers.request import Request, load_request
from loop.records.budget import Budget
from loop.records.calls import NO_MODEL, ModelConfig
from loop.records.choice import Choice
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent, Replan, Repriced, Revision, ThreadPlan, Update
from loop.records.request import MAX_PLANS_PER_RUN, Changes, LoadedRequest
from loop.records.result import Result
from loop.records.text import counted, listed, well_formed
from loop.runs.chain import read_start, thread_results
from loop.runs.events import Ended, Resumed, Started
from loop.runs.references import RunRef, find_run, numbered
from loop.runs.store import Address, Run
from loop.runtime.evaluate import rules_for
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import WITHOUT_MODEL, Launcher, require_solver, started
from loop.runtime.live import LiveRun
from loop.runtime.options import ChangeOptions, changes_of
from loop.runtime.user_checks import check_name
from loop.verify.audit import examine, with_ancestors
from loop.verify.thread import choice_ids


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


class Basis(NamedTuple):
    """The request that a follow-up starts from, and how it came of its files."""

    request: LoadedRequest
    changes: list[Changes]
    files: dict[str, str]

    def with_changes(self, more: Sequence[Changes]) -> "Basis":
        request = self.request
        for each in more:
            request = changed(request, each)
        return Basis(request, [*self.changes, *more], self.files)


def read_parent(run: RunRef, runs: Address, *, past_choices: bool = True) -> Logged:
    """`last`, and with `past_choices` any choice, stands for the run that was chosen from."""
    kept = find_run(run, runs)
    examined = with_ancestors(examine(kept), kept)
    found, events = examined.replay, examined.events
    if found.status != "verified":
        raise InputError(
            f"{kept}: is {found.status} ({found.difference}), so nothing can follow from it."
        )
    start, end = events[0], events[-1]
    assert isinstance(start, Started)
    assert isinstance(end, Ended)
    if start.job == "choose" and start.parent and (past_choices or run == "last"):
        return read_parent(kept.runs.get(start.parent.run_id) or kept, runs)
    if not (isinstance(start.inputs, PlanInputs) and isinstance(end.result, Result)):
        raise InputError(f"{kept}: is a `{start.job}` run. Name the run that made the plans.")
    config = [each.setup for each in events if isinstance(each, Started | Resumed)][-1]
    return Logged(kept, start, start.inputs, config, end.result, str(found.digest))


def read_plan(run: RunRef, number: int, runs: Address) -> tuple[Logged, int]:
    """The run that made a plan, and its number there. A choice has one: the plan that it chose."""
    start = None if run == "last" else read_start(kept := find_run(run, runs))
    if start and start.job == "choose" and start.parent and start.parent.plan:
        if number not in (1, start.parent.plan):
            raise InputError(
                f"{kept}: is a choice, whose one plan is 1. For another, name its run."
            )
        number = start.parent.plan
    return read_parent(run, runs), number


def later_update(logged: Logged) -> Logged | None:
    """The thread's latest update, if it came after this run."""
    for link in reversed(logged.run.thread()):
        if link.run_id == logged.start.run_id:
            break
        if link.job == "plan" and getattr(read_start(link.run).inputs, "update", None):
            return read_parent(link.run, link.run.runs)
    return None


def basis(logged: Logged, *, logged_facts: bool) -> Basis:
    """The run's request, on the facts of any later update. Refused if the files have moved on."""
    own, update = logged.inputs, later_update(logged)
    source = update.inputs if update else own
    if not logged_facts:
        refuse_if_stale(source, logged.run)
    others = [each for each in own.changes if each not in source.changes]
    return Basis(source.request, source.changes, source.files).with_changes(others)


def priced_now(
    logged: Logged, number: int, *, logged_facts: bool
) -> tuple[Logged, Repriced] | None:
    """For `choose`: a later update, and what it made of this plan. Refuses as `basis` does."""
    update = later_update(logged)
    if not logged_facts:
        refuse_if_stale((update or logged).inputs, logged.run)
    if not (update and update.inputs.update):
        return None
    for each, now in zip(update.inputs.update.plans, update.result.repriced or [], strict=True):
        if (each.run_id, each.number) == (logged.start.run_id, number):
            return update, now
    raise InputError(
        f"{logged.run}:{number}: was set aside, so the later update did not price it. "
        "Revise it first, and choose the revision."
    )


def refuse_if_stale(inputs: PlanInputs, run: Run) -> None:
    """Raise InputError if one of the request's files is there and is not what was read."""
    for path, digest in inputs.files.items():
        with suppress(OSError, ValueError):
            if Path(path).is_file() and _sha256(path) != digest:
                raise InputError(
                    f"{path}: has changed since the run read it. `planloop update {run}` prices "
                    "the plans anew. To go on with the facts as they were, add --logged-facts."
                )


def begin_revision(
    launcher: Launcher,
    run: RunRef,
    number: int,
    instruction: str,
    flags: ChangeOptions,
    logged_facts: bool,
    hooks: Hooks,
) -> LiveRun:
    """One plan: the parent's, changed as asked."""
    parent, number = read_plan(run, number, launcher.runs)
    plan, _ = numbered(parent.result, number)
    before = basis(parent, logged_facts=logged_facts)
    changes = changes_of(before.request, flags)
    if not (instruction.strip() or changes):
        raise InputError('instruction: is empty. Say what should change, such as "cheaper".')
    after, config = before.with_changes(changes), _config(launcher, parent, hooks)
    if config.model == NO_MODEL and not changes:
        raise InputError(
            "With no model, nothing reads an instruction. Say what must hold with --require, "
            "--exclude, --limit, --set or --scenario, or name a --model."
        )
    named = f"As in the scenario {flags['scenario']}." if flags.get("scenario") else ""
    words = well_formed(instruction).strip() or named or "Meet the request as it now stands."
    lineage = {
        "parent": parent.parent(number),
        "revision": Revision(plan=plan, instruction=words),
        "turned_down": [each.revision.plan for each in _ancestry(parent) if each.revision],
    }
    return _begin(launcher, parent, after, 1, config, hooks, lineage)


def begin_more(
    launcher: Launcher, run: RunRef, count: int, logged_facts: bool, hooks: Hooks
) -> LiveRun:
    """Plans unlike every plan of the thread so far."""
    if not 1 <= count <= MAX_PLANS_PER_RUN:
        raise InputError(f"more: ask for 1 to {MAX_PLANS_PER_RUN} plans, not {count}.")
    parent = read_parent(run, launcher.runs)
    before = basis(parent, logged_facts=logged_facts)
    earlier = list(before.request.differ_from)
    for result in thread_results(parent.run):
        earlier += [plan for plan in getattr(result, "plans", []) if plan not in earlier]
    before = before._replace(request=before.request.model_copy(update={"differ_from": earlier}))
    config, lineage = _config(launcher, parent, hooks), {"parent": parent.parent(None)}
    return _begin(launcher, parent, before, count, config, hooks, lineage)


class HowFar(NamedTuple):
    """How far a plan got. `PlanLoop.replan` describes these."""

    done: Collection[int]
    failed: int | None
    note: str
    may_repeat: bool


def begin_replan(
    launcher: Launcher, run: RunRef, number: int, progress: HowFar, count: int, hooks: Hooks
) -> LiveRun:
    """Plans for what is left of one that was being carried out."""
    if not 1 <= count <= MAX_PLANS_PER_RUN:
        raise InputError(f"replan: ask for 1 to {MAX_PLANS_PER_RUN} plans, not {count}.")
    parent, number = read_plan(run, number, launcher.runs)
    plan, _ = numbered(parent.result, number)
    done, failed, note, may_repeat = sorted(set(progress.done)), *progress[1:]
    problem = Problem(basis(parent, logged_facts=True).request)
    if problem.market:
        raise InputError("A tender has no calls to replan. Use `revise` with --exclude or --set.")
    for stage in (*done, *([] if failed is None else [failed])):
        if not 1 <= stage <= len(plan.stages):
            has = counted(len(plan.stages), "stage")
            raise InputError(f"replan: there is no stage {stage}. The plan has {has}, from 1.")
    if failed in done:
        raise InputError(f"replan: stage {failed} is both done and failed. Name it once.")
    request, spent = remainder(problem, plan, done, failed, may_repeat)
    replan = Replan(
        plan=plan,
        done=done,
        failed=failed,
        note=well_formed(note).strip(),
        may_repeat=may_repeat,
        spent=spent,
    )
    config, lineage = _config(launcher, parent, hooks), {"parent": parent.parent(number)}
    rest = Basis(request, [], {})  # No file says what is left.
    return _begin(launcher, parent, rest, count, config, hooks, lineage | {"replan": replan})


def begin_update(
    launcher: Launcher, run: RunRef, source: Request | FileOrData | None, hooks: Hooks
) -> LiveRun:
    """The solver's options on the files as they are now, and the thread's plans priced anew."""
    parent = read_parent(run, launcher.runs)
    if any(each.replan for each in _ancestry(parent)):
        raise InputError(f"{parent.run}: plans only what was left. Update the run before `replan`.")
    before, inputs = basis(parent, logged_facts=True), parent.inputs
    loaded = load_request(_request_file(before, parent.run) if source is None else source)
    # A logged policy states every key, so its `min_candidates` would refuse a request for fewer.
    uncounted = loaded.model_copy(update={"plans": None})
    rules = rules_for(uncounted, inputs.policy, inputs.vocabulary, parent.run.runs)
    assert rules.request
    details = {"details": loaded.details or before.request.details}
    read = Basis(rules.request.model_copy(update=details), [], dict(loaded.files))
    now = read.with_changes(before.changes)
    changes = differences(before.request, now.request)
    if any(each.set for each in before.changes):
        supposed = {each.what for each in differences(read.request, now.request)}
        for both in (each.what for each in changes if each.what in supposed):
            raise InputError(
                f"{parent.run}: supposed another {both} with --set, and the files have changed it "
                "too, so it might be counted twice. Update a run from before that --set."
            )
    plans, chosen = _thread_plans(parent.run)
    lineage = {
        "parent": parent.parent(None),
        "update": Update(changes=changes, plans=plans, chosen=chosen),
    }
    return _begin(
        launcher, parent, now, loaded.plans or rules.needed, WITHOUT_MODEL, hooks, lineage
    )


def _begin(
    launcher: Launcher,
    logged: Logged,
    start_from: Basis,
    count: int,
    config: ModelConfig,
    hooks: Hooks,
    lineage: dict[str, Any],
) -> LiveRun:
    """Under the parent's policy, vocabulary and checks."""
    if missing := set(logged.inputs.checks) - set(map(check_name, hooks.checks)):
        raise InputError(
            f"{logged.run}: was held to the user checks [{listed(sorted(missing))}]. "
            "Follow it from Python, with the same checks= and details=."
        )
    rules = logged.rules(start_from.request.model_copy(update={"plans": count}))
    if config.model == NO_MODEL and "update" not in lineage:
        require_solver(rules)
    history = {
        "changes": start_from.changes,
        "files": start_from.files,
        "instructions": _instructions(logged.run),
    }
    inputs = launcher.plan_inputs(rules, config, hooks).model_copy(update=history | lineage)
    start = started("plan", inputs, config, logged.start.provenance)
    return launcher.launch(start, hooks, partial(logged.run.runs.open, start.run_id))


def _config(launcher: Launcher, logged: Logged, hooks: Hooks) -> ModelConfig:
    """By default the parent's models or, as an update has none, those from before it."""
    while logged.inputs.update and logged.start.parent:
        logged = read_parent(logged.start.parent.run_id, logged.run.runs)
    return launcher.config_as_before(logged.config.model_copy(update={"budget": Budget()}), hooks)


def _ancestry(logged: Logged) -> Iterator[PlanInputs]:
    """The inputs of a run, and of each that it follows from."""
    inputs: object = logged.inputs
    while isinstance(inputs, PlanInputs):
        yield inputs
        earlier = inputs.parent and logged.run.runs.get(inputs.parent.run_id)
        inputs = earlier and read_start(earlier).inputs


def _instructions(run: Run) -> list[str]:
    """All that the thread's revisions have asked of a model, oldest first."""
    asked = (each for each in thread_results(run) if isinstance(each, Result))
    said = [each.instruction for each in asked if each.instruction and each.model != NO_MODEL]
    return list(dict.fromkeys(reversed(said)))[::-1]


def _thread_plans(run: Run) -> tuple[list[ThreadPlan], str | None]:
    """The plans that were returned or chosen, and the label of the one whose choice stands."""
    links = [link for link in run.thread() if link.job != "choose"]
    rounds = {link.run_id: number for number, link in enumerate(links, 1)}
    plans: dict[str, ThreadPlan] = {}
    chosen, standing = None, choice_ids(run.thread())[-1:]
    for result in thread_results(run):
        if isinstance(result, Choice):
            run_id, first = result.parent.run_id, result.parent.plan or 1
            chosen = f"{rounds.get(run_id)}.{first}" if result.run_id in standing else chosen
        else:
            run_id, first = result.run_id, 1
        for number, plan in enumerate(getattr(result, "plans", []), first):
            label = f"{rounds.get(run_id)}.{number}"
            plans.setdefault(
                label, ThreadPlan(label=label, run_id=run_id, number=number, plan=plan)
            )
    return list(plans.values()), chosen


def _request_file(before: Basis, run: Run) -> str:
    path = next(iter(before.files), "")
    if Path(path).suffix.lower() not in (".yaml", ".yml", ".json") or not Path(path).is_file():
        known = f"its request, {path}, is gone" if path else "its log names no request file"
        raise InputError(f"{run}: {known}. Name the request, as in `update RUN request.yaml`.")
    return path


def _sha256(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
