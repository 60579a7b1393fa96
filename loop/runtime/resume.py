"""Find where a logged run stands, to go on with it.

A run of this release goes on in its own log. No job of today would have written the log of an
earlier release, so a follow-up goes on in its place, and takes over all that was paid for.
"""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from loop.errors import InputError
from loop.jobs.state import RunState, Steps, question
from loop.providers.prices import cost
from loop.records.calls import Key, Reply, total
from loop.records.draft import DraftInputs
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent
from loop.records.result import STOPPED, Outcome
from loop.records.text import listed
from loop.runs.chain import Chain, Mismatch, read_chain, read_start
from loop.runs.events import FORMAT, Called, Carried, Ended, Paid, Replied, Resumed, Started
from loop.runs.provenance import libraries, release
from loop.runs.store import Run, new_run_id
from loop.runs.writer import Writer
from loop.runtime.hooks import Hooks
from loop.runtime.live import DEFERRED_PRICE
from loop.runtime.user_checks import check_name
from loop.verify.audit import read_log
from loop.verify.kernel.record import Record
from loop.verify.retrace import Retraced

if TYPE_CHECKING:
    from loop.runtime.launcher import Launcher

_MARK = 6
"""A follow-up's id ends in this much of the stopped run's digest, so that it is quick to find."""


def going_on(
    launcher: "Launcher", run: Run, hooks: Hooks, late: Mapping[Key, Reply] | None = None
) -> Run:
    """The run to reopen for this one: itself, or the follow-up of one that a release left stopped.

    The follow-up is begun if there is none yet, and never twice. `late` has what a batch service
    has answered to the run's `deferred_calls`. Without it, a run that has any is refused.
    """
    with suppress(InputError):  # Reading all of it will say what is wrong.
        if read_start(run).release == release():
            return run
    with run.runs.holding(run.name), closing(run.open()) as store:
        chain, record, _ = _read(Writer(store, None))
        if _has_ended(record):
            return run
        if not (successor := _successor(run, chain.digest)):
            if late is None:
                refuse_if_deferred(run)
            _verify_checks(run, record.start, list(map(check_name, hooks.checks)))
            start = _follow_up(launcher, record, chain.digest, hooks, late or {})
            with closing(run.runs.open(start.run_id)) as new:
                Writer(new, hooks.listener).write(start)
                _copy_tables(start, run, new.run)
                return new.run
    return going_on(launcher, successor, hooks, late)


def read_resumable(log: Writer, checks: Sequence[str]) -> tuple[Chain, Retraced]:
    """A logged run as it stands, if these checks can go on with it."""
    chain, record, run = _read(log)
    if not run:
        if not (record.result and _has_ended(record)) or chain.torn:
            raise InputError(
                f"{log.store.run}: was left unfinished by PlanLoop {record.release}. "
                f"`planloop resume {log.store.run.arguments}` goes on with it."
            )
        run = Retraced(record.start, RunState(_Over(record.result.outcome)))
    if not run.state.outcome:
        _verify_checks(log.store.run, run.start, checks)
    return chain, run


def refuse_if_deferred(run: Run) -> None:
    """Raise InputError if going on with a run in the ordinary way would pay for a call twice."""
    with suppress(Mismatch):  # Reopening it will say what is wrong.
        if deferred_calls(run):
            raise InputError(
                f"{run}: waits for a batch service, and its calls would be paid for twice. "
                "Give its `planloop batch --deferred` command again."
            )


def deferred_calls(run: Run) -> set[Key]:
    """The calls that the log shows as meant for a batch service, and as still open."""
    keys: set[Key] = set()
    deferred = False
    for event in read_chain(run).events:
        match event:
            case Started() | Resumed():
                deferred = event.setup.deferred
                keys = keys if deferred else set()
            case Called() if deferred:
                keys.add(event.key)
            case Replied():
                keys.discard(event.key)
            case Ended() if event.result.outcome == "model_error":
                keys.clear()
    return keys


class _Over:
    """The job of a run that an earlier release ended. Its result is the logged one."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    def steps(self) -> Steps[Outcome]:
        yield from ()
        return self._outcome

    def result(self, *_: object) -> NoReturn:
        raise AssertionError("It has a result already.")

    failure = result


def _read(log: Writer) -> tuple[Chain, Record, Retraced | None]:
    run = log.store.run
    try:
        chain = log.follow()
        if not chain.events:
            raise InputError(f"{run}: stopped before its first event. Start a new run.")
        return chain, *read_log(chain.events, run.path)
    except Mismatch as mismatch:
        raise InputError(
            f"{run}: line {mismatch.line} of its log {mismatch}. "
            "A changed log cannot be resumed; start a new run."
        ) from None


def _has_ended(record: Record) -> bool:
    return bool(record.result and record.result.outcome not in STOPPED)


def _verify_checks(run: Run, start: Started, checks: Sequence[str]) -> None:
    if list(checks) != start.checks:
        raise InputError(
            f"{run}: began with the user checks [{listed(start.checks)}], and now has "
            f"[{listed(checks)}]. Resume it from Python with the same checks= and details=."
        )


def _successor(run: Run, digest: str) -> Run | None:
    for name in run.runs.names():
        if name.endswith(digest[:_MARK]):
            with suppress(InputError):
                carried = read_start(other := Run(run.runs, name)).carried
                if carried and carried.digest == digest:
                    return other
    return None


def _follow_up(
    launcher: "Launcher", record: Record, digest: str, hooks: Hooks, late: Mapping[Key, Reply]
) -> Started:
    """The same inputs, with today's prompts. That of a revision still revises the same plan."""
    old = record.start
    if not isinstance(old.inputs, PlanInputs | DraftInputs):
        raise InputError(f"{old.run_id}: is a choice that was never finished. Choose again.")
    changes: dict[str, Any] = {"templates": launcher.templates(*old.inputs.templates)}
    if isinstance(old.inputs, PlanInputs) and not old.inputs.parent:
        changes["parent"] = Parent(run_id=old.run_id, digest=digest, plan=None)
    return old.model_copy(
        update={
            "v": FORMAT,
            "time": datetime.now(UTC),
            "run_id": new_run_id()[:-_MARK] + digest[:_MARK],
            "release": release(),
            "libraries": libraries(),
            "setup": launcher.config_as_before(record.config, hooks),
            "inputs": old.inputs.model_copy(update=changes),
            "carried": _carried(record, digest, late),
        }
    )


def _carried(record: Record, digest: str, late: Mapping[Key, Reply]) -> Carried:
    before, planning = record.start.carried, record.planning
    calls = {event.key: event for event in record.events if isinstance(event, Called)}

    def paid(key: Key, reply: Reply | Replied) -> Paid:
        call, usage = calls[key], None
        if isinstance(reply, Reply):
            config = record.config.of(call.purpose)
            price = cost(config.model, reply.usage, config.budget, reply.model)
            usage = reply.usage.model_copy(update={"cost": price and price * DEFERRED_PRICE})
        asked = question(call.step, call.messages, call.schema_)
        return Paid(key=key, question=asked, text=reply.text, stop=reply.stop, usage=usage)

    replies = [each.model_copy(update={"usage": None}) for each in before.replies] if before else []
    replies += [paid(event.key, event) for event in record.events if isinstance(event, Replied)]
    replies += [paid(key, reply) for key, reply in late.items() if key in record.open_calls]
    is_stepwise = planning and record.start.job == "plan" and planning.inputs.strategy == "steps"
    return Carried(
        run_id=record.start.run_id,
        digest=digest,
        spent=total([*record.spent, *([before.spent] if before else [])]),
        replies=replies,
        plans=planning.finished() if planning and is_stepwise else [],
    )


def _copy_tables(start: Started, old: Run, new: Run) -> None:
    """A draft that is written into its run's folder reads its tables from there."""
    if isinstance(start.inputs, DraftInputs) and not start.inputs.output:
        for name in {Path(sheet.path).name for sheet in start.inputs.sheets}:
            with suppress(OSError):  # Running the request will say which is missing.
                shutil.copyfile(old.path / name, new.path / name)
