"""A log of any job and release, held to itself: its order, its sums, and its result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from loop.records.calls import Key, ModelConfig, Usage, total
from loop.records.choice import Choice, ChoiceInputs
from loop.records.draft import Draft, DraftInputs
from loop.records.inputs import PlanInputs
from loop.records.kinds import AnyResult
from loop.records.result import Result
from loop.records.text import quoted, words
from loop.runs.chain import Mismatch
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied, Resumed, Started, Trimmed
from loop.verify.kernel.planning import Planning, at_line_of
from loop.verify.kernel.verdicts import Wrong, same


@dataclass
class Record:
    """What a log that holds has on record."""

    events: Sequence[AnyEvent]
    start: Started
    release: str
    """The last that wrote to it."""
    config: ModelConfig
    """The last models that it used."""
    planning: Planning | None
    """For a job that makes or checks plans."""
    result: AnyResult | None = None
    """If its last line ends it."""
    spent: list[Usage] = field(default_factory=list)
    open_calls: set[Key] = field(default_factory=set)


def read_record(events: Sequence[AnyEvent]) -> Record:
    """Raises Mismatch at the first event that does not follow."""
    start = events[0]
    if not isinstance(start, Started):
        raise Mismatch(1, "should be the start event")
    with at_line_of(start):
        planning = Planning(start, start.inputs) if isinstance(start.inputs, PlanInputs) else None
    record = Record(events, start, start.release, start.setup, planning)
    record.spent += [p.usage for p in start.carried.replies if p.usage] if start.carried else []
    for before, event in pairwise(events):
        with at_line_of(event):
            _verify_place(before, event, record)
            _take(event, record)
    return record


def _verify_place(before: AnyEvent, event: AnyEvent, record: Record) -> None:
    reopens = isinstance(event, Resumed | Trimmed)
    # A later release that resumed a run went on in its own format.
    if event.v != before.v and not (reopens and event.v > before.v):
        raise Wrong(f"has format {event.v} in a log of format {before.v}")
    if isinstance(before, Ended) and not reopens:
        raise Wrong("follows the end of the run")
    if isinstance(event, Started):
        raise Wrong("starts the run a second time")
    if isinstance(event, Replied | Billed) and event.key not in record.open_calls:
        raise Wrong("is a reply that follows no call of its own")


def _take(event: AnyEvent, record: Record) -> None:
    record.result = None
    match event:
        case Called():
            record.open_calls.add(event.key)
        case Billed():
            record.spent.append(event.usage)
        case Replied():
            record.open_calls.remove(event.key)
            record.spent.append(event.usage)
        case Resumed():
            record.release, record.config = event.release, event.setup
            if not event.setup.deferred:
                record.open_calls.clear()
        case Ended():
            _verify_result(event, record)
            record.result = event.result
    if record.planning:
        record.planning.take(event)


def _verify_result(event: Ended, record: Record) -> None:
    start, result = record.start, event.result
    right: dict[str, Any] = {
        "run_id": start.run_id,
        "started": start.time,
        "model": record.config.model,
        "passed": result.outcome == "passed",
    }
    same({key: getattr(result, key) for key in right}, right, "result")
    _verify_usage(result.usage, total(record.spent))
    match result, start.inputs:
        case Result(), _ if record.planning:
            record.planning.verify(result, event.seq)
        case Choice(), ChoiceInputs() as inputs:
            decided = inputs.model_dump()
            same(result.model_dump(include=set(ChoiceInputs.model_fields)), decided, "result")
        case Draft(), DraftInputs() as inputs:
            same(result.goal, inputs.goal, "result", "goal")
            texts = {each.id: " ".join(words(each.text)) for each in inputs.documents}
            _verify_quotes(result.request, texts)
        case _:
            raise Wrong(f"ends a {start.job} run with the result of another job")


def _verify_usage(logged: Usage, right: Usage) -> None:
    """A sum of prices depends, in its last place, on the order of adding."""
    is_near = logged.cost and right.cost and abs(logged.cost - right.cost) < 1e-8
    right = right.model_copy(update={"cost": logged.cost}) if is_near else right
    same(logged.model_dump(), right.model_dump(), "result", "usage")


def _verify_quotes(data: Any, texts: dict[str, str]) -> None:
    """Each quote of a drafted request is in the document that it names."""
    match data:
        case {"source": str(source), "quote": str(quote)} if source in texts:
            if " ".join(words(quote)) not in texts[source]:
                raise Wrong(f"quotes {quoted(quote)}, which is not in {quoted(source)}")
        case dict() | list():
            for part in data.values() if isinstance(data, dict) else data:
                _verify_quotes(part, texts)
