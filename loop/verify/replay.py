"""Verify a run from its logs alone: no model, key or network, and no code named in a log."""

import os

from loop.readers.files import FileOrData
from loop.readers.policy import frozen_policy
from loop.records.policy import Policy
from loop.records.text import quoted
from loop.runs.links import choice_ids
from loop.runs.references import RUNS, RunRef, find_run
from loop.runs.store import Address, Run
from loop.verify.audit import Examined, Replay, examine, with_ancestors
from loop.verify.thread import read_thread
from loop.verify.what_if import what_if

__all__ = ["Replay", "examine", "replay"]


def replay(
    run: RunRef,
    *,
    expect: str | None = None,
    signers: str | os.PathLike[str] | None = None,
    policy: Policy | FileOrData | None = None,
    runs: Address = RUNS,
) -> Replay:
    """Verify the hash chain, the plans' origin and the exact verdicts. Writes nothing.

    Args:
        run: A run's folder, the start of its id, or `last`.
        expect: The digest that was noted when the run ended.
        signers: An allowed-signers file. Each choice of the thread must be signed by its `by`.
        policy: Also say what this policy would have made of the same replies.
        runs: Where an id or `last` is looked up.
    """
    kept = find_run(run, runs)
    other = None if policy is None else frozen_policy(policy)
    found = with_ancestors(examine(kept, expect), kept)
    if signers is not None:
        found = _signed(found, kept, signers)
    if not (record := found.record):
        return found.replay
    if record.start.job == "choose":
        latest = next(reversed(choice_ids(kept.thread())), None)
        found = found.noting(superseded_by=None if latest == record.start.run_id else latest)
    if other and record.start.job == "plan" and record.planning and record.result:
        found = found.noting(what_if=what_if(record.planning, record.result.passed, other))
    return found.replay


def _signed(found: Examined, kept: Run, signers: str | os.PathLike[str]) -> Examined:
    choices = read_thread(kept, signers=signers).choices
    for link, examined, _ in choices:
        status, why = examined.replay.status, examined.replay.difference
        whose = (
            "" if link.run == kept else f"its thread's choice {quoted(link.run_id)} is {status}: "
        )
        found = found.faulted((status, f"{whose}{why}"))
    return found.noting(signatures=[s for each in choices for s in each.examined.replay.signatures])
