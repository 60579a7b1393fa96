"""Read as much of a run as its folder allows, whether it ended, stopped or was changed."""

from dataclasses import dataclass

from loop.errors import InputError
from loop.jobs.plan.job import PlanJob
from loop.records.inputs import PlanInputs
from loop.records.result import Result
from loop.runs.chain import read_result, read_start
from loop.runs.events import AnyEvent, Ended, Started
from loop.runs.store import Run
from loop.verify.replay import Replay, examine


@dataclass(frozen=True)
class Reading:
    """A run, with what its replay found."""

    replay: Replay
    start: Started
    events: list[AnyEvent]
    """Empty if the hash chain is broken."""
    result: Result | None
    """The result, or for a run that has not ended, the result were it to end here. None for a
    job that makes no plans."""
    ended: bool
    job: PlanJob | None = None
    """None if the loop does not do what the log says."""

    @property
    def inputs(self) -> PlanInputs:
        """Of a run that was to make plans."""
        assert isinstance(self.start.inputs, PlanInputs)
        return self.start.inputs


def read_run(run: Run) -> Reading:
    """The log is preferred to `result.json`, which is read only when the chain is broken."""
    found, events, retraced = examine(run)
    if not events:
        return Reading(found, read_start(run), [], _stored(run), ended=True)
    ended = isinstance(events[-1], Ended)
    result = _of_plans(events[-1].result) if isinstance(events[-1], Ended) else None
    if not retraced:
        return Reading(found, read_start(run), events, result, ended)
    start, state, _ = retraced
    result = result or _of_plans(state.result(start, run.path, "interrupted", None))
    job = state.job if isinstance(state.job, PlanJob) else None
    return Reading(found, start, events, result, ended, job)


def _stored(run: Run) -> Result | None:
    try:
        return _of_plans(read_result(run))
    except InputError:
        return None


def _of_plans(result: object) -> Result | None:
    return result if isinstance(result, Result) else None
