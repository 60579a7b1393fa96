"""`choose`: put a decision on record."""

import os
from contextlib import ExitStack, closing
from typing import Any

from loop.errors import InputError
from loop.jobs.kinds import job_of
from loop.jobs.state import RunState
from loop.records.choice import Choice, ChoiceInputs
from loop.records.text import quoted, well_formed
from loop.runs.events import Started
from loop.runs.references import RUNS, RunRef, numbered
from loop.runs.store import Address, Runs, Unwritable
from loop.runs.writer import Listener, Writer, first_line
from loop.runtime.drivers import drive
from loop.runtime.follow_ups import Logged, priced_now, read_plan
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import WITHOUT_MODEL, started
from loop.runtime.live import Afterwards, LiveRun
from loop.verify import signatures
from loop.verify.kernel.lineage import failures
from loop.verify.kernel.plans import Worked
from loop.verify.thread import Thread, read_thread


def choose(
    run: RunRef,
    plan: int,
    *,
    by: str,
    reason: str,
    force: bool = False,
    sign: str | os.PathLike[str] | None = None,
    logged_facts: bool = False,
    on_event: Listener | None = None,
    runs: Address = RUNS,
    db: str | os.PathLike[str] | None = None,
    learn: bool = False,
) -> Choice:
    """Record a decision as a run of its own. It supersedes the thread's earlier ones.

    Args:
        run: A result, a run's folder, the start of its id, or `last`. It must verify.
        plan: Its number, from 1. Plans that were set aside follow those that were returned.
        by: Who chose.
        reason: Why.
        force: Take a plan although it, or its run, failed. The record then says so.
        sign: The file of an SSH key, to sign the decision and the thread's digests with.
        logged_facts: Go on although the request's files have changed since they were read.
        on_event: Called with each line of the choice's log.
        runs: The runs folder, or a database's URL.
        db: A SQLite file or PostgreSQL URL, on whose board the plan becomes a task.
        learn: Whether the reason also becomes a lesson in `db`.
    """
    for name, text in (("by", by), ("reason", reason)):
        if not text.strip():
            raise InputError(f"{name}: is empty. A choice needs who made it, and why.")
    if learn and db is None:
        raise InputError("Learning needs a database to keep its lessons in. Add --db.")
    hooks = Hooks().plus(on_event=on_event)
    parent, plan = read_plan(run, plan, runs)
    with ExitStack() as stack:
        memory = None
        if db is not None:  # Opened first, so that a wrong one records nothing.
            from loop.runtime.memory import Memory

            memory = stack.enter_context(closing(Memory(db, learn)))
        stack.enter_context(parent.run.runs.holding(parent.run.name))
        inputs = _decision(parent, plan, by, reason, logged_facts)
        if inputs.despite and not force:
            raise InputError(
                f"Plan {plan}, {quoted(inputs.plans[0].title)}, did not pass. {inputs.despite[0]} "
                "To choose it all the same, add --force."
            )
        start = started("choose", inputs, WITHOUT_MODEL)
        signature = None if sign is None else signatures.sign(first_line(start), sign)

        def afterwards(_job: object, choice: Any) -> Choice:
            signed: Choice = choice.model_copy(update={"signature": signature})
            return memory.record_choice(signed, parent.inputs.request) if memory else signed

        return _record(start, parent.run.runs, hooks, afterwards)


def _decision(
    parent: Logged, number: int, by: str, reason: str, logged_facts: bool
) -> ChoiceInputs:
    thread, request = read_thread(parent.run), parent.inputs.request
    digests, worked = _digests(thread), _plan(thread, parent, number)
    assert worked.plan
    totals, despite, priced_by = worked.totals, failures(parent.result, number), None
    if priced := priced_now(parent, number, logged_facts=logged_facts):
        update, now = priced
        totals, despite, priced_by = now.totals, [*despite, *now.reasons], update.start.run_id
        digests[priced_by] = update.digest  # It may have ended since the thread was read.
    return ChoiceInputs(
        goal=request.goal,
        metadata=request.metadata,
        parent=parent.parent(number),
        plans=[worked.plan],
        totals=totals,
        by=well_formed(by).strip(),
        reason=well_formed(reason).strip(),
        despite=despite,
        supersedes=thread.choices[-1].link.run_id if thread.choices else None,
        thread=digests,
        priced_by=priced_by,
    )


def _digests(thread: Thread) -> dict[str, str]:
    """A choice vouches for these, so none may be in doubt."""
    for link, examined, _ in thread.members:
        if examined.replay.status == "tampered":
            raise InputError(
                f"{link.run}: belongs to this thread, and is tampered "
                f"({examined.replay.difference}). Restore it or move it away, and choose again."
            )
    return {
        link.run_id: str(examined.replay.digest)
        for link, examined, _ in thread.members
        if examined.record
    }


def _plan(thread: Thread, parent: Logged, number: int) -> Worked:
    """As its run judged it, with its labels mapped."""
    [found] = (each.examined for each in thread.members if each.link.run == parent.run)
    assert found.record
    assert found.record.planning
    plans = found.record.planning.numbered[found.lines[parent.digest].seq]
    if 1 <= number <= len(plans) and plans[number - 1].plan:
        return plans[number - 1]
    _, reasons = numbered(parent.result, number)
    raise InputError(f"Plan {number} could not be read, so it cannot be chosen. {reasons[0]}")


def _record(start: Started, runs: Runs, hooks: Hooks, afterwards: Afterwards) -> Choice:
    """A choice is on record whole, or not at all."""
    with closing(runs.open(start.run_id)) as store:
        try:
            log = Writer(store, hooks.listener)
            log.write(start)
            state = RunState(job_of(start))
            choice = drive(LiveRun(log, start, state, WITHOUT_MODEL, None, None, hooks, afterwards))
        except BaseException as error:
            store.discard()
            if isinstance(error, Unwritable) and isinstance(cause := error.__cause__, OSError):
                raise Unwritable(
                    f"{runs}: the choice cannot be written ({cause.strerror}), so nothing was "
                    "recorded. Free some space and choose again."
                ) from cause
            raise
    assert isinstance(choice, Choice)
    return choice
