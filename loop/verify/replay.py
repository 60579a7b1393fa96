"""Verify a run from its folder alone: no model, key or network, and no code named in the log."""

import json
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from loop.jobs.plan.job import PlanJob
from loop.readers.files import FileOrData
from loop.readers.policy import frozen_policy
from loop.records.base import OutputModel
from loop.records.data import difference
from loop.records.policy import Policy
from loop.records.text import quoted
from loop.runs.chain import Chain, Mismatch, read_chain, sealed_result
from loop.runs.events import AnyEvent, Called, Checked, Ended, Judged, Provenance
from loop.runs.references import RUNS, RunRef, find_run
from loop.runs.store import EVENTS, RESULT, Address, Run
from loop.verify.ancestry import misfit
from loop.verify.retrace import Retraced, retrace
from loop.verify.what_if import WhatIf, what_if

Status = Literal["verified", "tampered", "incomplete", "rules_changed"]


class Precedence(Provenance):
    """Where a setting came from, and whether its commit is older than the first model call."""

    precedes_first_call: bool | None


class Replay(OutputModel):
    """What a replay found."""

    path: Path
    """The run's folder."""
    status: Status
    """Only `verified` vouches for the log. `rules_changed` is never given any more."""
    difference: str | None = None
    """The first thing that is wrong."""
    line: int | None = None
    """Where that is in the log, from 1."""
    digest: str | None = None
    """The hash of the log's last line."""
    outcome: str | None = None
    """How the run ended, if it did."""
    verdicts: int = 0
    """How many were worked out again."""
    provenance: dict[str, Precedence] = {}
    """Where the policy and the vocabulary came from."""
    trusted_checks: list[str] = []
    """The user's checks, whose logged findings were taken on trust."""
    trusted_lines: list[int] = []
    """The lines that hold those findings."""
    on_trust: dict[str, list[int]] = {}
    """All that could not be worked out again, with the lines that hold it."""
    ancestors: dict[str, Status | Literal["missing"]] = {}
    """The runs that it follows from, by id, nearest first. Each must verify too."""
    what_if: WhatIf | None = None
    """What another policy would have decided, if one was given."""


class Examined(NamedTuple):
    """A replay, with as much of the run as could be read for it."""

    replay: Replay
    events: list[AnyEvent]
    """Empty if the hash chain is broken."""
    run: Retraced | None = None
    """None if the job does not do what the log says."""


def replay(
    run: RunRef,
    *,
    expect: str | None = None,
    policy: Policy | FileOrData | None = None,
    runs: Address = RUNS,
) -> Replay:
    """Verify the hash chain, then recompute every prompt and verdict. Writes nothing.

    Args:
        run: A run's folder, the start of its id, or `last`.
        expect: The digest that was noted when the run ended.
        policy: Also say what this policy would have made of the same replies.
        runs: Where an id or `last` is looked up.
    """
    kept = find_run(run, runs)
    other = None if policy is None else frozen_policy(policy)
    found, _, retraced = with_ancestors(examine(kept, expect), kept)
    if other and retraced and type(job := retraced.state.job) is PlanJob:
        passed = retraced.state.outcome == "passed"
        return found.model_copy(update={"what_if": what_if(job, passed, other)})
    return found


def examine(kept: Run, expect: str | None = None) -> Examined:
    """Read and retrace a run, once."""
    path = kept.path
    try:
        chain = read_chain(kept)
    except Mismatch as mismatch:
        return Examined(_tampered(path, mismatch), [])
    status, problem = _sealed(kept, chain, expect)
    found = Replay(path=path, digest=chain.digest, status=status, difference=problem)
    if not (events := chain.events):
        return Examined(found, [])
    try:
        run = retrace(chain.events)
    except Mismatch as mismatch:
        return Examined(_tampered(path, mismatch, chain.digest), events)
    called = next((event.time for event in events if isinstance(event, Called)), None)
    more = {
        "line": len(events) if problem else None,
        "outcome": events[-1].result.outcome if isinstance(events[-1], Ended) else None,
        "verdicts": sum(isinstance(event, Judged) for event in events),
        "provenance": {kind: _precedence(of, called) for kind, of in run.start.provenance.items()},
        "trusted_checks": run.start.checks,
        "trusted_lines": [event.seq + 1 for event in events if isinstance(event, Checked)],
        "on_trust": run.trusted,
    }
    return Examined(found.model_copy(update=more), events, run)


def with_ancestors(own: Examined, kept: Run) -> Examined:
    """A run is no better than those that it follows from."""
    ancestors: dict[str, str] = {}
    child, update = own, {}
    while child.run and (parent := child.run.start.parent) and parent.run_id not in ancestors:
        if not (folder := kept.runs.get(parent.run_id)):
            ancestors[parent.run_id] = "missing"
            update = _blamed("incomplete", parent.run_id, "is missing from this runs folder")
            break
        start, child = child.run.start, examine(folder)
        found = child.replay
        wrong = found.status != "tampered" and misfit(start, child.events, found.digest)
        ancestors[parent.run_id] = status = "tampered" if wrong else found.status
        if status != "verified":
            update = _blamed(status, parent.run_id, wrong or f"is {status}: {found.difference}")
            break
    update = {} if own.replay.status == "tampered" else update
    return own._replace(replay=own.replay.model_copy(update={"ancestors": ancestors, **update}))


def _blamed(status: str, run_id: str, what: str) -> dict[str, str]:
    return {"status": status, "difference": f"it follows from run {quoted(run_id)}, which {what}"}


def _tampered(path: Path, mismatch: Mismatch, digest: str | None = None) -> Replay:
    what = f"{EVENTS}, line {mismatch.line}: {mismatch}"
    return Replay(path=path, digest=digest, status="tampered", line=mismatch.line, difference=what)


def _sealed(kept: Run, chain: Chain, expect: str | None) -> tuple[Status, str | None]:
    """No line follows the last to hold its hash, so `result.json` and `expect` stand in."""
    last = chain.events[-1] if chain.events else None
    stored = kept.result()
    if not isinstance(last, Ended):
        cut = f", though {RESULT} says that the run ended" if stored is not None else ""
        return "incomplete", f"{EVENTS} stops after line {len(chain.events)} with no end event{cut}"
    if expect is not None and expect.strip().lower() != chain.digest:
        return "tampered", f"the log's digest is {chain.digest}, not the one expected"
    if stored is None:
        return "incomplete", f"{RESULT} is missing; `planloop resume` writes it again"
    try:
        result = json.loads(stored)
    except (ValueError, RecursionError):
        return "tampered", f"{RESULT} is not readable JSON"
    if chain.torn:
        return "tampered", f"{EVENTS} has text after its end event"
    if found := difference(result, sealed_result(chain.last_line)):
        return "tampered", f"{RESULT} and line {len(chain.events)} of {EVENTS} disagree: {found}"
    return "verified", None


def _precedence(origin: Provenance, called: datetime | None) -> Precedence:
    committed = origin.committed
    precedes = committed.timestamp() <= called.timestamp() if committed and called else None
    return Precedence(**dict(origin), precedes_first_call=precedes)
