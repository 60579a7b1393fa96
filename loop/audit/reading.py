"""Read as much of a run as its folder allows, whether it ended, stopped or was changed."""

from dataclasses import dataclass
from pathlib import Path

from loop.audit.replay import Replay, examine
from loop.errors import InputError
from loop.jobs.plan.job import PlanJob
from loop.log.chain import read_start
from loop.log.events import AnyEvent, Ended, Started
from loop.log.folder import read_result
from loop.records.result import Result


@dataclass(frozen=True)
class Reading:
    """A run, with what its replay found."""

    replay: Replay
    start: Started
    events: list[AnyEvent]
    """Empty if the hash chain is broken."""
    result: Result | None
    """The result, or for a run that has not ended, the result were it to end here."""
    ended: bool
    job: PlanJob | None = None
    """None if the loop does not do what the log says."""


def read_run(run: Path) -> Reading:
    """The log is preferred to `result.json`, which is read only when the chain is broken."""
    found, events, retraced = examine(run)
    if not events:
        return Reading(found, read_start(run), [], _stored(run), ended=True)
    logged = events[-1].result if isinstance(events[-1], Ended) else None
    if not retraced:
        return Reading(found, read_start(run), events, logged, ended=bool(logged))
    start, state, _ = retraced
    assert isinstance(state.job, PlanJob)
    result = logged or state.result(start, run, "interrupted", None)
    return Reading(found, start, events, result, ended=bool(logged), job=state.job)


def _stored(run: Path) -> Result | None:
    try:
        return read_result(run)
    except InputError:
        return None
