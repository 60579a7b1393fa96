"""Read a log, verifying that each line holds the hash of the one before."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from loop.errors import InputError
from loop.records.base import OutputModel, mistakes
from loop.records.data import dotted
from loop.records.kinds import RESULT_TYPE, AnyResult
from loop.records.lineage import Parent
from loop.runs.events import EVENT, FORMAT, AnyEvent, Started
from loop.runs.links import read_object
from loop.runs.store import EVENTS, RESULT, Link, Run

GENESIS = "0" * 64


class Mismatch(Exception):
    """A log is not what its run would have written. `line` counts from 1."""

    def __init__(self, line: int, what: str) -> None:
        super().__init__(what)
        self.line = line


class Tombstone(OutputModel):
    """The one line that is left of an erased run: ids, times and digests."""

    erased: datetime
    run_id: str
    job: str
    started: datetime | None
    parent: Parent | None
    related: list[str]
    """The other runs that it named."""
    digest: str
    """The hash of its log's last line."""
    ends: list[str]
    """Each digest with which it ever ended, and which another run may have recorded."""


class Erased(InputError):
    """A run's content is gone."""

    tombstone: Tombstone


@dataclass(frozen=True)
class Chain:
    """The whole lines of a log, and the length of a half-written one after them."""

    events: list[AnyEvent]
    digest: str
    torn: int
    last_line: bytes


def sha256(line: bytes) -> str:
    """The hash of a line, without its line feed."""
    return hashlib.sha256(line).hexdigest()


def sealed_result(last_line: bytes) -> dict[str, Any]:
    """What `result.json` holds: the end event's result just as it was written, and the digest."""
    return {**json.loads(last_line)["result"], "digest": sha256(last_line)}


def read_chain(run: Run) -> Chain:
    """A run's log."""
    return parse_chain(run.log(), run.path)


def parse_chain(log: bytes, run: Path) -> Chain:
    """Raises Mismatch at the first line that was edited, dropped, added or moved."""
    _refuse_if_erased(log, run)
    *lines, torn = log.split(b"\n")
    events, digest = [], GENESIS
    for seq, line in enumerate(lines):
        events.append(_event(run / EVENTS, line, seq, digest))
        digest = sha256(line)
    return Chain(events, digest, len(torn), lines[-1] if lines else b"")


def read_start(run: Run) -> Started:
    """A run's first event, without verifying the rest."""
    path, line = run.path / EVENTS, run.first_line()
    _refuse_if_erased(line, run.path)
    with suppress(Mismatch):
        if isinstance(start := _event(path, line.rstrip(b"\r\n"), 0, GENESIS), Started):
            return start
    raise InputError(f"{path}: does not start as a run's log does. `planloop replay` says more.")


def read_result(run: Run) -> AnyResult:
    """A run's stored result, unverified, pointing at where the run lies now."""
    if (stored := run.result()) is None:
        _refuse_if_erased(run.first_line(), run.path)
        raise InputError(
            f"{run}: has no result, as it is still going or was killed. `planloop resume` ends it."
        )
    try:
        return RESULT_TYPE.validate_json(stored).model_copy(update={"path": run.path})
    except ValidationError as error:
        raise InputError(
            f"{run.path / RESULT}: is damaged, or from a newer PlanLoop. "
            f"`planloop replay {run.arguments}` says which."
        ) from error


def thread_results(run: Run) -> list[AnyResult]:
    """The stored results of a run's thread, oldest first."""
    found = []
    for link in run.thread():
        with suppress(InputError):
            found.append(read_result(link.run))
    return found


def too_new(path: Path, what: str) -> InputError:
    """For a log that only a later release, or a forger, could have written."""
    return InputError(
        f"{path}: claims {what}, which this release does not know, so none of it is verified. "
        "Upgrade PlanLoop to open it. If there is no later release, the log was changed."
    )


def last_digest(log: bytes) -> str:
    """The hash of the last whole line, whether or not the chain holds."""
    *lines, _ = log.rsplit(b"\n", 2)
    return sha256(lines[-1]) if lines else GENESIS


def tombstone_for(link: Link, log: bytes) -> bytes:
    """The line that takes the place of a log, which may be damaged, when it is erased."""
    if tombstone_in(log):
        return log
    *lines, _ = log.split(b"\n")
    stone = Tombstone(
        erased=datetime.now(UTC),
        run_id=link.run_id,
        job=link.job,
        started=None,
        parent=None,
        related=list(link.related),
        digest=last_digest(log),
        ends=[sha256(line) for line in lines if read_object(line).get("event") == "end"],
    )
    with suppress(ValidationError, LookupError, AttributeError):
        start = read_object(lines[0])
        known = {"started": start["time"], "parent": start["inputs"].get("parent")}
        stone = Tombstone.model_validate(dict(stone) | known)
    return stone.model_dump_json().encode() + b"\n"


def tombstone_in(log: bytes) -> Tombstone | None:
    """If the log is that of an erased run."""
    with suppress(ValidationError):
        return Tombstone.model_validate_json(log) if log.startswith(b'{"erased":') else None
    return None


def _refuse_if_erased(log: bytes, run: Path) -> None:
    if stone := tombstone_in(log):
        day = f"{stone.erased:%Y-%m-%d}"
        error = Erased(f"{run}: was erased on {day}. Only its id, times and digests are left.")
        error.tombstone = stone
        raise error


def _event(path: Path, line: bytes, seq: int, prev: str) -> AnyEvent:
    try:
        data = json.loads(line)
        version, number, link = data["v"], data["seq"], data["prev"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Mismatch(seq + 1, "is not an event") from None
    opens = seq == 0 or data.get("event") in ("resume", "trim")
    if opens and link == prev and isinstance(version, int) and version > FORMAT:
        raise too_new(path, f"log format {version}")
    if number != seq:
        raise Mismatch(seq + 1, f"should be event {seq}: an event was dropped, added or moved")
    if link != prev:
        hint = f" (or line {seq + 1} has a changed `prev`)" if seq else ""
        raise Mismatch(max(seq, 1), f"was changed: its hash is not the one recorded{hint}")
    if line.endswith(b"\r"):
        raise Mismatch(seq + 1, "ends in CRLF, so a tool rewrote it. Restore its LF line ends")
    try:
        return EVENT.validate_python(data)
    except ValidationError as error:
        place, what = mistakes(error)[0]
        raise Mismatch(seq + 1, f"is malformed: {dotted(place)} {what.rstrip('.')}") from None
