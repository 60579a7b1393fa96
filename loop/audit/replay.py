"""Verify a run from its folder alone: no model, key or network, and no code named in the log."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from loop.audit.what_if import WhatIf, what_if
from loop.checks.rules import RULES_VERSION
from loop.engine.retrace import Divergence, difference, retrace
from loop.errors import InputError
from loop.log.chain import Chain, Mismatch, read_chain
from loop.log.events import Called, Checked, Ended, Provenance, Started
from loop.log.folder import EVENTS, RESULT, RUNS, find_run
from loop.records.base import Frozen, Source
from loop.records.policy import Policy, frozen_policy

Status = Literal["verified", "tampered", "incomplete", "rules_changed"]


class Precedence(Provenance):
    """Where a setting came from, and whether its commit is older than the first model call."""

    precedes_first_call: bool | None


class Replay(Frozen):
    """What a replay found. `difference` is the first thing wrong, and `line` its place."""

    path: Path
    status: Status
    difference: str | None = None
    line: int | None = None
    digest: str | None = None
    outcome: str | None = None
    verdicts: int = 0
    provenance: dict[str, Precedence] = {}
    trusted_checks: list[str] = []
    """The user's checks, whose logged findings were taken on trust."""
    trusted_lines: list[int] = []
    what_if: WhatIf | None = None


def replay(
    run: str | os.PathLike[str],
    *,
    expect: str | None = None,
    policy: Policy | Source | None = None,
) -> Replay:
    """Verify the hash chain, then recompute every prompt and verdict. Writes nothing.

    `expect` is the digest that was noted when the run ended. With `policy`, the answer also says
    what that policy would have made of the same replies.
    """
    path = find_run(run, RUNS)
    other = None if policy is None else frozen_policy(policy)
    try:
        chain = read_chain(path)
    except Mismatch as mismatch:
        return Replay(path=path, status="tampered", **_located(mismatch))
    known: dict[str, Any] = {"path": path, "digest": chain.digest}
    first = chain.events[0] if chain.events else None
    if isinstance(first, Started) and first.rules > RULES_VERSION:
        raise InputError(f"{path}: was made by PlanLoop {first.release}. Upgrade to replay it.")
    status, problem = _sealed(path, chain, expect)
    if not first:
        return Replay(**known, status=status, difference=problem)
    try:
        start, course = retrace(chain.events)
    except Mismatch as mismatch:
        older = isinstance(first, Started) and first.rules < RULES_VERSION
        changed = older and isinstance(mismatch, Divergence) and status != "tampered"
        return Replay(
            **known, status="rules_changed" if changed else "tampered", **_located(mismatch)
        )
    last = chain.events[-1]
    called = next((event.time for event in chain.events if isinstance(event, Called)), None)
    return Replay(
        **known,
        status=status,
        difference=problem,
        line=len(chain.events) if problem else None,
        outcome=last.result.outcome if isinstance(last, Ended) else None,
        verdicts=len(course.rulings),
        provenance={kind: _precedence(of, called) for kind, of in start.provenance.items()},
        trusted_checks=start.inputs.checks,
        trusted_lines=[event.seq + 1 for event in chain.events if isinstance(event, Checked)],
        what_if=other and what_if(start.inputs, course, chain.events, other),
    )


def _located(mismatch: Mismatch) -> dict[str, Any]:
    return {"line": mismatch.line, "difference": f"{EVENTS}, line {mismatch.line}: {mismatch}"}


def _sealed(path: Path, chain: Chain, expect: str | None) -> tuple[Status, str | None]:
    """No line follows the last to hold its hash, so `result.json` and `expect` stand in."""
    last = chain.events[-1] if chain.events else None
    stored = path / RESULT
    if not isinstance(last, Ended):
        cut = f", though {RESULT} says that the run ended" if stored.exists() else ""
        return "incomplete", f"{EVENTS} stops after line {len(chain.events)} with no end event{cut}"
    if expect is not None and expect.strip().lower() != chain.digest:
        return "tampered", f"the log's digest is {chain.digest}, not the one expected"
    try:
        result = json.loads(stored.read_bytes())
    except FileNotFoundError:
        return "incomplete", f"{RESULT} is missing; `planloop resume` writes it again"
    except (OSError, ValueError, RecursionError):
        return "tampered", f"{RESULT} is not readable JSON"
    if chain.torn:
        return "tampered", f"{EVENTS} has text after its end event"
    logged = last.result.model_dump(mode="json") | {"digest": chain.digest}
    if found := difference(result, logged):
        return "tampered", f"{RESULT} and line {len(chain.events)} of {EVENTS} disagree: {found}"
    return "verified", None


def _precedence(origin: Provenance, called: datetime | None) -> Precedence:
    committed = origin.committed
    precedes = committed.timestamp() <= called.timestamp() if committed and called else None
    return Precedence(**dict(origin), precedes_first_call=precedes)
