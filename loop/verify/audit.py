"""Examine one run: its log by itself, and then against the runs that it names."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.records.choice import Choice, ChoiceInputs
from loop.records.data import difference
from loop.records.text import quoted
from loop.runs.chain import Chain, Erased, Mismatch, Tombstone, read_chain, sealed_result, too_new
from loop.runs.events import FORMAT, AnyEvent, Called, Ended, Provenance, Resumed, Started
from loop.runs.provenance import is_later, release
from loop.runs.store import EVENTS, RESULT, Run
from loop.verify.kernel.lineage import NOT_RECORDED, misfit
from loop.verify.kernel.record import Record, read_record
from loop.verify.retrace import Retraced, retrace
from loop.verify.signatures import Signature, signing_key
from loop.verify.trust import on_trust, worked_out
from loop.verify.what_if import WhatIf

Status = Literal["verified", "unsigned", "incomplete", "erased", "tampered"]
"""From best to worst."""
Fault = tuple[Status, str]


class Precedence(Provenance):
    """Where a setting came from, and whether its commit is older than the first model call."""

    precedes_first_call: bool | None


class Replay(OutputModel):
    """What a replay found."""

    path: Path
    """The run's folder."""
    status: Status
    """Only `verified` vouches for the log."""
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
    release: str | None = None
    """The release that wrote the log, and that can retrace it whole."""
    retraced: bool = False
    """Whether that is this release, so that prompts and judged findings were worked out too."""
    worked_out: list[str] = []
    """All that was worked out again, in words."""
    on_trust: dict[str, list[int]] = {}
    """All that could not be, with the lines that hold it."""
    provenance: dict[str, Precedence] = {}
    """Where the policy and the vocabulary came from."""
    ancestors: dict[str, Status | Literal["missing"]] = {}
    """The runs that it follows from, by id, nearest first. Each must verify too."""
    superseded_by: str | None = None
    """For a choice that no longer stands: the id of the thread's latest."""
    signatures: list[Signature] = []
    """That of a signed choice. With `signers`, those of all the thread's choices."""
    what_if: WhatIf | None = None
    """What another policy would have decided, if one was given."""


@dataclass(frozen=True)
class Examined:
    """A replay, with as much of the run as could be read for it."""

    replay: Replay
    events: list[AnyEvent] = field(default_factory=list)
    """Empty if the hash chain is broken."""
    record: Record | None = None
    """What the kernel read. None if the log does not hold."""
    run: Retraced | None = None
    """None for that too, and for the log of an earlier release."""
    tombstone: Tombstone | None = None
    misfit: str | None = None
    """Where it and a run that it names contradict each other, though each log holds by itself."""

    @cached_property
    def lines(self) -> dict[str | None, AnyEvent]:
        """Each event by the hash of its line."""
        hashes = [*(event.prev for event in self.events[1:]), self.replay.digest]
        return dict(zip(hashes, self.events, strict=False))

    def noting(self, **found: object) -> "Examined":
        """With these fields of its replay changed."""
        return replace(self, replay=self.replay.model_copy(update=found))

    def faulted(self, fault: Fault | None) -> "Examined":
        """With this fault, unless it already has one that is as bad."""
        order = get_args(Status)
        if not fault or order.index(fault[0]) <= order.index(self.replay.status):
            return self
        return self.noting(status=fault[0], difference=fault[1], worked_out=[])

    def against(self, other: "Examined | None", fault: Fault | None) -> "Examined":
        """As `faulted`, for a fault in a run that this one names."""
        found = self.faulted(fault)
        if fault and other and fault[0] == "tampered" and other.replay.status != "tampered":
            return replace(found, misfit=self.misfit or fault[1])
        return found


def examine(kept: Run, expect: str | None = None) -> Examined:
    """A run's own log, with no regard for other runs."""
    path, expected = kept.path, expect and expect.strip().lower()
    try:
        chain = read_chain(kept)
    except Mismatch as mismatch:
        return Examined(_tampered(path, mismatch))
    except Erased as erased:
        stone, what = erased.tombstone, str(erased).removeprefix(f"{path}: ")
        found = Replay(path=path, status="erased", difference=f"it {what}", digest=stone.digest)
        return Examined(found, tombstone=stone).faulted(_unexpected(stone.digest, expected))
    status, problem = _sealed(kept, chain, expected)
    found = Replay(path=path, digest=chain.digest, status=status, difference=problem)
    if not (events := chain.events):
        return Examined(found)
    try:
        record, run = read_log(events, path)
        signatures = _signatures(kept, record)
    except Mismatch as mismatch:
        return Examined(_tampered(path, mismatch, chain.digest), events)
    called = next((event.time for event in events if isinstance(event, Called)), None)
    return Examined(found, events, record, run).noting(
        line=len(events) if problem else None,
        outcome=record.result and record.result.outcome,
        verdicts=len(record.planning.verdicts) if record.planning else 0,
        release=record.release,
        retraced=bool(run),
        worked_out=[] if problem else worked_out(record, bool(run)),
        on_trust=on_trust(record, bool(run)),
        provenance={kind: _precedence(of, called) for kind, of in record.start.provenance.items()},
        signatures=signatures,
    )


def read_log(events: list[AnyEvent], path: Path) -> tuple[Record, Retraced | None]:
    """Put a log through the kernel and, if this release wrote it, its job. Raises Mismatch."""
    writers = [event for event in events if isinstance(event, Started | Resumed)]
    for event in writers:
        if is_later(event.release):
            raise too_new(path, f"release {quoted(event.release)}")
    is_ours = any(event.release == release() and event.v == FORMAT for event in writers)
    try:
        record = read_record(events)
    except Mismatch as mismatch:
        if is_ours:
            retrace(events[: mismatch.line])  # It may find an earlier difference.
        raise
    return record, retrace(events) if is_ours else None


class Audit:
    """Examines each run once, however many others name it."""

    def __init__(self) -> None:
        self._seen: dict[Run, Examined] = {}

    def own(self, kept: Run) -> Examined:
        """As `examine`, but a log that cannot be opened is incomplete."""
        if kept not in self._seen:
            try:
                self._seen[kept] = examine(kept)
            except InputError as error:
                why = str(error).removeprefix(f"{kept.path / EVENTS}: ").rstrip(".")
                found = Replay(path=kept.path, status="incomplete", difference=f"its log {why}")
                self._seen[kept] = Examined(found)
        return self._seen[kept]

    def linked(self, kept: Run, own: Examined | None = None) -> Examined:
        """A run is no better than those that it follows from, nor a choice than those it covers."""
        own = own or self.own(kept)
        if not own.record:
            return own
        covered = list(self._covered(own.record, kept))
        update = _latest_update(own.record, [other for other, _ in covered if other])
        priced_by = getattr(own.record.start.inputs, "priced_by", None)
        # Without the update that priced it, a choice's totals are unproven, but not wrong.
        lost = priced_by and any(fault for _, fault in covered)
        ancestors: dict[str, str] = {}
        child: Record | None = own.record
        while child and (link := child.start.parent) and link.run_id not in ancestors:
            parent, fault = self._named(kept, link.run_id, link.digest)
            if parent and parent.record and not fault:
                at, found = parent.lines[link.digest], parent.replay
                wrong = misfit(child, parent.record, at, update)
                if wrong and not (lost and child is own.record):
                    fault = "tampered", wrong
                elif found.status != "verified" and not child.start.carried:
                    fault = found.status, f"is {found.status}: {found.difference}"
            ancestors[link.run_id] = "verified" if not fault else fault[0] if parent else "missing"
            blamed = _blamed("follows from", link.run_id, fault)
            own = own.against(parent, blamed) if child is own.record else own.faulted(blamed)
            child = parent.record if parent and not fault else None
        for other, fault in covered:
            own = own.against(other, fault)
        return own.noting(ancestors=ancestors)

    def _covered(self, record: Record, kept: Run) -> Iterator[tuple[Examined | None, Fault | None]]:
        """The runs whose digests a choice holds, and the choice that it supersedes."""
        if isinstance(choice := record.start.inputs, ChoiceInputs):
            for run_id, digest in choice.thread.items():
                other, fault = self._named(kept, run_id, digest)
                yield other, _blamed("holds the digest of", run_id, fault)
            if choice.supersedes and not kept.runs.get(choice.supersedes):
                yield None, _blamed("supersedes", choice.supersedes, _MISSING)

    def _named(self, kept: Run, run_id: str, digest: str) -> tuple[Examined | None, Fault | None]:
        """Another run, and its fault unless its log holds and has that digest."""
        if not (other := kept.runs.get(run_id)):
            return None, _MISSING
        found = self.own(other)
        if stone := found.tombstone:
            is_it = digest in (stone.digest, *stone.ends)
            return found, ("erased", "was erased") if is_it else ("tampered", NOT_RECORDED)
        status, why = found.replay.status, found.replay.difference
        if status == "tampered" or not found.replay.digest:
            return found, (status, f"is {status}: {why}")
        return found, None if digest in found.lines else ("tampered", NOT_RECORDED)


def with_ancestors(own: Examined, kept: Run) -> Examined:
    """A run that was examined, held to the runs that it names."""
    return Audit().linked(kept, own)


_MISSING: Fault = "incomplete", "is missing from these runs"


def _blamed(relation: str, run_id: str, fault: Fault | None) -> Fault | None:
    return fault and (fault[0], f"it {relation} run {quoted(run_id)}, which {fault[1]}")


def _latest_update(record: Record, covered: list[Examined]) -> tuple[Started, Ended] | None:
    """Of those that had ended before a choice, and came after the run that it chose from."""
    choice = record.start.inputs
    for other in reversed(covered):
        if other.record and isinstance(choice, ChoiceInputs):
            start = other.record.start
            if start.run_id == choice.parent.run_id:
                break
            end = other.lines.get(choice.thread.get(start.run_id))
            if getattr(start.inputs, "update", None) and isinstance(end, Ended):
                return start, end
    return None


def _signatures(kept: Run, record: Record) -> list[Signature]:
    """With no ssh-keygen, a choice counts as unsigned."""
    choice = record.result
    if not (isinstance(choice, Choice) and choice.signature):
        return []
    try:
        key = signing_key(kept.first_line(), choice.signature)
    except InputError:
        return []
    if not key:
        raise Mismatch(len(record.events), "has a signature that is not one of line 1")
    return [Signature(run_id=choice.run_id, by=choice.by, key=key)]


def _tampered(path: Path, mismatch: Mismatch, digest: str | None = None) -> Replay:
    what = f"{EVENTS}, line {mismatch.line}: {mismatch}"
    return Replay(path=path, digest=digest, status="tampered", line=mismatch.line, difference=what)


def _unexpected(digest: str, expected: str | None) -> Fault | None:
    if expected in (None, digest):
        return None
    return "tampered", f"the log's digest is {digest}, not the one expected"


def _sealed(kept: Run, chain: Chain, expected: str | None) -> tuple[Status, str | None]:
    """No line follows the last to hold its hash, so `result.json` and `expect` stand in."""
    last = chain.events[-1] if chain.events else None
    stored = kept.result()
    if not isinstance(last, Ended):
        cut = f", though {RESULT} says that the run ended" if stored is not None else ""
        return "incomplete", f"{EVENTS} stops after line {len(chain.events)} with no end event{cut}"
    if fault := _unexpected(chain.digest, expected):
        return fault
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
