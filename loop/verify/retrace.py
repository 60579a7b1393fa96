"""Drive a job with a log's answers, holding every logged step to what the job does today.

Only a log of the running release can pass. The kernel has already held it to itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

from loop.jobs.kinds import job_of
from loop.jobs.state import Objection, RunState, expect_same, out_of_turn
from loop.records.result import STOPPED
from loop.records.text import quoted
from loop.runs.chain import Mismatch
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied, Resumed, Started, Trimmed

_ADDED = {"overlaps", "task", "lesson", "output", "signature", "listener_errors"}
"""What a result gains once its job is done."""


class Retraced(NamedTuple):
    """A run as it stood after its events."""

    start: Started
    state: RunState


def retrace(events: Sequence[AnyEvent]) -> Retraced:
    """Raises Mismatch at the first event that does not follow."""
    start = events[0]
    if not isinstance(start, Started):
        raise Mismatch(1, "should be the start event")
    event: AnyEvent = start
    try:
        run = Retraced(start, RunState(job_of(start), start.carried))
        for event in events[1:]:
            _verify(run, event)
            run.state.take(event)
    except Objection as objection:
        raise Mismatch(event.seq + 1, str(objection)) from None
    except Exception as error:  # A forged template or input can fail in any way.
        raise Mismatch(event.seq + 1, f"cannot be replayed: {quoted(error, 200)}") from error
    return run


def _verify(run: Retraced, event: AnyEvent) -> None:
    """Raise Objection unless the event can be the next."""
    state = run.state
    match event:
        case Replied() | Billed() | Resumed() | Trimmed():
            pass
        case Called() if call := state.calls.get(event.key):
            expect_same(
                {"purpose": event.purpose, "prompt": event.messages, "schema": event.schema_},
                {"purpose": call.purpose, "prompt": call.messages, "schema": call.schema},
            )
        case Ended(result=logged):
            if not state.outcome and logged.outcome not in STOPPED:
                raise Objection(f"ends the run as {logged.outcome} while the loop has more to ask")
            outcome = state.outcome or logged.outcome
            error = logged.error
            if state.outcome:
                error = None if outcome == "passed" else state.job.failure()
            expected = state.result(run.start, logged.path, outcome, error)
            dumps = [each.model_dump(exclude=_ADDED) for each in (logged, expected)]
            expect_same(dumps[0], dumps[1], ("result",))
        case _ if state.task:
            state.task.verify(event)
        case _:
            raise out_of_turn(event)
