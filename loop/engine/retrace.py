"""Drive the loop with a log's answers, holding every logged step to what the loop does today."""

import itertools
from collections.abc import Sequence
from typing import Any

from loop.engine.attempts import Review, Ruling
from loop.engine.course import Course
from loop.log.chain import Mismatch
from loop.log.events import (
    FORMAT,
    AnyEvent,
    Called,
    Checked,
    Ended,
    Judged,
    Replied,
    Resumed,
    Started,
)
from loop.records.calls import Call
from loop.records.files import Place, dotted
from loop.records.text import quoted

# Messages are for people and may be reworded between releases; codes, numbers and plans may not.
_WORDING = {"findings": {"__all__": {"message"}}}
_RESULT_WORDING: dict[str, Any] = {"verdict": _WORDING, "rejected": {"__all__": {"reasons"}}}


class Divergence(Mismatch):
    """The chain is whole, but the loop does not do what the log says that it did."""


def retrace(events: Sequence[AnyEvent]) -> tuple[Started, Course]:
    """The run as it stood after these events. Raises Mismatch at the first that does not follow."""
    start = events[0]
    if not isinstance(start, Started):
        raise Mismatch(1, "should be the start event")
    event: AnyEvent = start
    try:
        course = Course(start.inputs)
        for before, event in itertools.pairwise(events):
            if problem := _misplaced(before, event) or _follow(start, course, event):
                raise Divergence(event.seq + 1, problem)
    except Mismatch:
        raise
    except Exception as error:  # A forged template or input can fail in any way.
        raise Divergence(event.seq + 1, f"cannot be replayed: {quoted(error, 200)}") from error
    return start, course


def difference(logged: Any, expected: Any, place: Place = ()) -> str | None:
    """The first place at which two pieces of data differ, in words."""
    if logged == expected:
        return None
    if isinstance(logged, dict) and isinstance(expected, dict):
        for key in {**logged, **expected}:
            if found := difference(logged.get(key, ...), expected.get(key, ...), (*place, key)):
                return found
    if isinstance(logged, list) and isinstance(expected, list):
        for i, (one, other) in enumerate(zip(logged, expected, strict=False)):
            if found := difference(one, other, (*place, i)):
                return found
        return f"{dotted(place)} has {len(logged)} items, and should have {len(expected)}"
    if isinstance(logged, str) and isinstance(expected, str):
        same = (i for i, (a, b) in enumerate(zip(logged, expected, strict=False)) if a != b)
        start = max(0, next(same, min(len(logged), len(expected))) - 20)
        logged, expected = logged[start:], expected[start:]
    one, other = ("absent" if value is ... else quoted(value) for value in (logged, expected))
    return f"{dotted(place)} is {one}, and should be {other}"


def _misplaced(before: AnyEvent, event: AnyEvent) -> str | None:
    if event.v != FORMAT:
        return f"has format {event.v} in a log of format {FORMAT}"
    if isinstance(event, Replied) and not (isinstance(before, Called) and before.key == event.key):
        return "is a reply that follows no call of its own"
    if isinstance(before, Ended) and event.event not in ("resume", "trim"):
        return "follows the end of the run"
    return None


def _follow(start: Started, course: Course, event: AnyEvent) -> str | None:
    """Take one event, or say why it cannot be the next."""
    match event, course.step:
        case Called(), Call() as call if event.key == call.key:
            logged = {"prompt": event.messages, "schema": event.schema_}
            return difference(logged, {"prompt": call.messages, "schema": call.schema})
        case Replied(), Call():
            course.take_reply(event)
        case Checked(), Review() as review if event.plans == review.origins:
            course.answer(event.findings)
        case Judged(), Ruling() as ruling:
            if problem := difference(
                _ruled(Ruling(event.attempt, event.plans, event.kept, event.verdict)),
                _ruled(ruling),
            ):
                return problem
            course.take_verdict(event.verdict)
        case Ended(), _:
            return _ended(start, course, event)
        case Resumed(), _:
            course.resumed_with = event.setup.model
        case _ if event.event != "trim":
            return f"is a {event.event} event that the loop does not come to here"
    return None


def _ruled(ruling: Ruling) -> dict[str, Any]:
    return {"verdict": ruling.verdict.model_dump(exclude=_WORDING)} | {
        "attempt": ruling.attempt,
        "plans": ruling.origins,
        "kept": ruling.kept,
    }


def _ended(start: Started, course: Course, event: Ended) -> str | None:
    logged = event.result
    outcome = course.outcome or logged.outcome
    if not course.outcome and logged.outcome in ("passed", "exhausted"):
        return f"ends the run as {logged.outcome} while the loop has more to ask"
    expected = course.ending(start, logged.path, outcome, logged.error)
    expected = expected.model_copy(update={"overlaps": logged.overlaps})
    dumps = (each.model_dump(exclude=_RESULT_WORDING) for each in (logged, expected))
    return difference(next(dumps), next(dumps), ("result",))
