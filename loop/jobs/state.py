"""Where a run stands. Live runs, resumed runs and replays all go through `RunState`.

A job is a generator that touches no disk, clock or network. It yields what it needs, and is sent
the answer:

    a list of calls -> the replies, by key, once all have come, in whatever order
    a task          -> the event that logs its outcome
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

from loop.records.calls import Call, Key, Message, ModelConfig, Reply, Usage, total
from loop.records.data import Place, difference
from loop.records.kinds import AnyResult
from loop.records.result import JobResult, Outcome
from loop.runs.events import (
    AnyEvent,
    Billed,
    Called,
    Carried,
    Ended,
    Replied,
    Resumed,
    Started,
    Trimmed,
)

Replies = dict[Key, Reply]
T = TypeVar("T")


class Objection(Exception):
    """A logged event is not what the job comes to. The text completes "line 7 ..."."""


def expect_same(logged: Any, expected: Any, place: Place = ()) -> None:
    """Raise Objection at the first difference."""
    if found := difference(logged, expected, place):
        raise Objection(found)


def out_of_turn(event: AnyEvent) -> Objection:
    """For an event of another kind than the job is waiting for."""
    return Objection(f"is a {event.event} event that the loop does not come to here")


class Task(Protocol):
    """Something that a job needs done, or put on record, without a model."""

    def verify(self, event: AnyEvent) -> None:
        """Raise Objection unless the event can be its outcome."""


Steps = Generator[list[Call] | Task, Any, T]
"""A job, or a part of one that returns a T."""


class Job(Protocol):
    """One run's work. `jobs/kinds.py` lists the kinds."""

    def steps(self) -> Steps[Outcome]:
        """The work, from its beginning."""

    def failure(self) -> str:
        """Why the job, which is done, did not pass."""

    def result(self, common: JobResult, spent: Mapping[int, Usage]) -> AnyResult:
        """The result, were the run to end here. `spent` is by attempt."""


def ask(call: Call) -> Steps[Reply]:
    """For a job that can go on only when this one call is answered."""
    replies: Replies = yield [call]
    return replies[call.key]


def question(step: str, messages: list[Message], schema: dict[str, Any]) -> str | None:
    """What a reply from an earlier release must have been asked, to answer a call today.

    The schema of a numbered step says who acts and what may be chosen, so its wording can differ.
    """
    if step == "plans":
        return None
    asked = schema if step.partition(".")[0].isdigit() else [messages[-1], schema]
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()


class RunState:
    """Offers what a job is waiting for, and takes the events that answer it."""

    def __init__(self, job: Job, carried: Carried | None = None) -> None:
        self.job = job
        self.calls: dict[Key, Call] = {}
        """Those that have no reply yet."""
        self.task: Task | None = None
        self.outcome: Outcome | None = None
        """None while the job has more to ask."""
        self.resumed_with: ModelConfig | None = None
        self.seconds = 0.0
        """Spent waiting for models. Of calls side by side, the longest counts."""
        self._round: Replies = {}
        self._longest = 0.0
        self._spent: dict[int, list[Usage]] = defaultdict(list)
        self._spent_before = [carried.spent] if carried else []
        self._paid = {(p.key, p.question): p for p in carried.replies} if carried else {}
        for paid in self._paid.values():
            if paid.usage:
                self._spent[paid.key[0]].append(paid.usage)
        self._steps = job.steps()
        self._go_on(None)

    @property
    def usage(self) -> Usage:
        """All that counts against the budget."""
        return total([*self._spent_before, *self._own_usages])

    @property
    def _own_usages(self) -> list[Usage]:
        return [usage for usages in self._spent.values() for usage in usages]

    def take(self, event: AnyEvent) -> None:
        """Take an event that has been logged."""
        match event:
            case Billed():
                self._spent[event.attempt].append(event.usage)
            case Replied():
                self._spent[event.attempt].append(event.usage)
                self._round[event.key] = Reply(event.text, stop=event.stop)
                self._longest = max(self._longest, event.seconds)
                del self.calls[event.key]
                if not self.calls:
                    self.seconds, self._longest = self.seconds + self._longest, 0.0
                    self._go_on(self._round)
            case Resumed():
                self.resumed_with = event.setup
            case Started() | Called() | Trimmed() | Ended():
                pass
            case _:
                self._go_on(event)

    def result(self, start: Started, path: Path, outcome: Outcome, error: str | None) -> AnyResult:
        """The result, were the run to end here."""
        common = JobResult(
            run_id=start.run_id,
            path=path,
            passed=outcome == "passed",
            outcome=outcome,
            error=error,
            model=(self.resumed_with or start.setup).model,
            started=start.time,
            usage=total(self._own_usages),
        )
        return self.job.result(common, {key: total(each) for key, each in self._spent.items()})

    def _go_on(self, answer: object) -> None:
        self.task = None
        while True:
            try:
                step = self._steps.send(answer)
            except StopIteration as done:
                self.outcome = done.value
                return
            if not isinstance(step, list):
                self.task = step
                return
            assert len({call.key for call in step}) == len(step), "Each call needs its own key."
            answer = self._round = self._already_paid(step)
            self.calls = {call.key: call for call in step if call.key not in self._round}
            if self.calls:
                return

    def _already_paid(self, calls: list[Call]) -> Replies:
        asked = ((c.key, question(c.step, c.messages, c.schema)) for c in calls if self._paid)
        found = filter(None, map(self._paid.get, asked))
        return {paid.key: Reply(paid.text, stop=paid.stop) for paid in found}
