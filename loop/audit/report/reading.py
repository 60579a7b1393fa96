"""Read as much of a run as its folder allows, whether it ended, stopped or was changed."""

from dataclasses import dataclass
from pathlib import Path

from loop.audit.replay import Replay, replay
from loop.engine.pool import Pool
from loop.engine.retrace import retrace
from loop.errors import InputError
from loop.log.chain import Mismatch, read_chain, read_start
from loop.log.events import AnyEvent, Ended, Started
from loop.log.folder import read_result
from loop.records.result import Ending


@dataclass(frozen=True)
class Reading:
    """A run, with what its replay found."""

    replay: Replay
    start: Started
    events: list[AnyEvent]
    """Empty if the hash chain is broken."""
    ending: Ending | None
    """The result, or for a run that has not ended, the result were it to end here."""
    ended: bool
    pool: Pool | None = None
    """None if the loop does not do what the log says."""


def read_run(run: Path) -> Reading:
    """The log is preferred to `result.json`, which is read only when the chain is broken."""
    # First, so that a run which ends meanwhile is called incomplete rather than verified.
    found = replay(run)
    start = read_start(run)
    try:
        events = read_chain(run).events
    except Mismatch:
        return Reading(found, start, [], _stored(run), ended=True)
    if not events:
        raise InputError(f"{run}: stopped before its first event, so there is nothing to show.")
    logged = events[-1].result if isinstance(events[-1], Ended) else None
    try:
        _, course = retrace(events)
    except Mismatch:
        return Reading(found, start, events, logged, ended=bool(logged))
    ending = logged or course.ending(start, run, "interrupted", None)
    return Reading(found, start, events, ending, ended=bool(logged), pool=course.pool)


def _stored(run: Path) -> Ending | None:
    try:
        return read_result(run)
    except InputError:
        return None
