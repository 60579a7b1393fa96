"""Drive a job with a log's answers, holding every logged step to what the job does today."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from loop.jobs.kinds import job_of
from loop.jobs.state import Objection, RunState, expect_same, out_of_turn
from loop.records.calls import Key
from loop.records.result import STOPPED
from loop.records.text import quoted
from loop.runs.chain import Mismatch
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied, Resumed, Started, Trimmed


class Retraced(NamedTuple):
    """A run as it stood after its events."""

    start: Started
    state: RunState
    trusted: dict[str, list[int]]
    """What could not be worked out again, and the lines that hold it."""


def retrace(events: Sequence[AnyEvent]) -> Retraced:
    """Raises Mismatch at the first event that does not follow."""
    start = events[0]
    if not isinstance(start, Started):
        raise Mismatch(1, "should be the start event")
    event: AnyEvent = start
    asked: set[Key] = set()
    try:
        run = Retraced(start, RunState(job_of(start)), {})
        for before, event in pairwise(events):
            _verify_place(before, event, asked)
            if on_trust := _verify(run, event):
                run.trusted.setdefault(on_trust, []).append(event.seq + 1)
            run.state.take(event)
    except Objection as objection:
        raise Mismatch(event.seq + 1, str(objection)) from None
    except Exception as error:  # A forged template or input can fail in any way.
        raise Mismatch(event.seq + 1, f"cannot be replayed: {quoted(error, 200)}") from error
    return run


def _verify_place(before: AnyEvent, event: AnyEvent, asked: set[Key]) -> None:
    """`asked` has the calls that are on their way, and is kept up to date here."""
    reopens = isinstance(event, Resumed | Trimmed)
    # A later release that resumes a run goes on in its own format.
    if event.v != before.v and not (reopens and event.v > before.v):
        raise Objection(f"has format {event.v} in a log of format {before.v}")
    if isinstance(before, Ended) and not reopens:
        raise Objection("follows the end of the run")
    if isinstance(event, Replied | Billed) and event.key not in asked:
        raise Objection("is a reply that follows no call of its own")
    match event:
        case Called():
            asked.add(event.key)
        case Replied():
            asked.remove(event.key)
        case Resumed() if not event.setup.deferred:
            asked.clear()


def _verify(run: Retraced, event: AnyEvent) -> str | None:
    """Raise Objection unless the event can be the next. Returns what is taken on trust."""
    state = run.state
    match event:
        case Replied() | Billed() | Resumed() | Trimmed():
            return None
        case Called() if call := state.calls.get(event.key):
            expect_same(
                {"purpose": event.purpose, "prompt": event.messages, "schema": event.schema_},
                {"purpose": call.purpose, "prompt": call.messages, "schema": call.schema},
            )
            return None
        case Ended(result=logged):
            if not state.outcome and logged.outcome not in STOPPED:
                raise Objection(f"ends the run as {logged.outcome} while the loop has more to ask")
            outcome = state.outcome or logged.outcome
            expected = state.result(run.start, logged.path, outcome, logged.error)
            return state.job.verify(logged, expected)
        case _ if state.task:
            return state.task.verify(event)
    raise out_of_turn(event)
