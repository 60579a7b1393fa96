"""`choose`: put a decision on record."""

import os
from contextlib import closing
from typing import Any

from loop.checks.exact.limits import plan_totals
from loop.checks.judged.mapping import Mapper
from loop.errors import InputError
from loop.jobs.kinds import job_of
from loop.jobs.state import RunState
from loop.records.budget import Budget
from loop.records.calls import ModelConfig
from loop.records.choice import Choice, ChoiceInputs
from loop.records.text import quoted, well_formed
from loop.runs.chain import thread_results
from loop.runs.references import RUNS, RunRef, numbered
from loop.runs.store import Address, Runs
from loop.runs.writer import Writer
from loop.runtime.drivers import drive
from loop.runtime.follow_ups import read_parent
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import started
from loop.runtime.live import Afterwards, LiveRun

_NO_MODEL = ModelConfig(
    model="none", own_address=False, max_tokens=None, options=[], budget=Budget()
)


def choose(
    run: RunRef,
    plan: int,
    *,
    by: str,
    reason: str,
    force: bool = False,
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
        runs: The runs folder.
        db: A SQLite file or PostgreSQL URL, on whose board the plan becomes a task.
        learn: Whether the reason also becomes a lesson in `db`.
    """
    for name, text in (("by", by), ("reason", reason)):
        if not text.strip():
            raise InputError(f"{name}: is empty. A choice needs who made it, and why.")
    if learn and db is None:
        raise InputError("Learning needs a database to keep its lessons in. Add --db.")
    parent = read_parent(run, runs)
    chosen, failed = numbered(parent.result, plan)
    if failed and not force:
        raise InputError(
            f"Plan {plan}, {quoted(chosen.title)}, did not pass. {failed[0]} "
            "To choose it all the same, add --force."
        )
    choices = [each for each in thread_results(parent.run) if isinstance(each, Choice)]
    request, before = parent.inputs.request, choices[-1] if choices else None
    rules = parent.rules(request)
    inputs = ChoiceInputs(
        goal=request.goal,
        metadata=request.metadata,
        parent=parent.parent(plan),
        plans=[chosen],
        totals=plan_totals(Mapper(rules).apply(chosen), rules),
        by=well_formed(by).strip(),
        reason=well_formed(reason).strip(),
        despite=failed,
        supersedes=before.run_id if before else None,
    )
    if db is None:
        return _record(inputs, parent.run.runs)
    from loop.runtime.memory import Memory

    with closing(Memory(db, learn)) as memory:  # Opened first, so that a wrong one records nothing.

        def on_board(_job: object, choice: Any) -> Choice:
            return memory.record_choice(choice, request)

        return _record(inputs, parent.run.runs, on_board)


def _record(inputs: ChoiceInputs, runs: Runs, afterwards: Afterwards | None = None) -> Choice:
    start = started("choose", inputs, _NO_MODEL)
    with closing(runs.open(start.run_id)) as store:
        log = Writer(store, None)
        log.write(start)
        run = LiveRun(
            log, start, RunState(job_of(start)), _NO_MODEL, None, None, Hooks(), afterwards
        )
        choice = drive(run)
    assert isinstance(choice, Choice)
    return choice
