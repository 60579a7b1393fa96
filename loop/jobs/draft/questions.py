"""Ask questions side by side, ask again where an answer does not hold, and list what is dropped."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from loop.jobs.prompts import Render
from loop.jobs.replies import whole_object
from loop.jobs.schemas import Schema, choice, record
from loop.jobs.state import Replies, Steps
from loop.records.calls import Call, Message, Reply
from loop.records.text import fold, listed, one_line, quoted

T = TypeVar("T")

OTHER = "other"
"""The label for whatever has no place in the request."""

_LONGEST_ECHO = 8000


@dataclass
class Question(Generic[T]):
    step: str
    """Unique in the run."""
    about: str
    """What a person is told that it was about."""
    prompt: str
    schema: Schema
    read: Callable[[dict[str, Any], list[str]], T]
    """Returns all of an answer that holds, and adds each of its faults to the list."""


@dataclass
class Desk:
    """What all questions of one draft share, and the remarks that they leave."""

    render: Render
    goal: str
    small: bool
    """Whether the model needs small questions."""
    dropped: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)
    """Questions that go into the request, to keep it from running."""
    refused: list[str] = field(default_factory=list)
    """Questions that need no place there, since loading the request raises them."""

    def ask(self, questions: Sequence[Question[T]]) -> Steps[list[T]]:
        """What holds of each answer, after one more try for those with faults."""
        system: Message = {"role": "system", "content": self.render("system", goal=self.goal)}
        calls = [_call(q, 1, [system, {"role": "user", "content": q.prompt}]) for q in questions]
        first: Replies = yield calls
        answers = [_read(q, first[call.key]) for q, call in zip(questions, calls, strict=True)]
        again = {
            i: _call(questions[i], 2, call.messages + self._feedback(first[call.key], faults))
            for i, call in enumerate(calls)
            if (faults := answers[i][1])
        }
        replies: Replies = yield list(again.values())
        for i, call in again.items():
            if whole_object(replies[call.key]):
                answers[i] = _read(questions[i], replies[call.key])
            self.dropped += [f"{questions[i].about}: {fault}" for fault in answers[i][1]]
            if not (whole_object(replies[call.key]) or whole_object(first[calls[i].key])):
                self.unsettled.append(
                    f"{questions[i].about}: the model gave no answer, so part of it is not read. "
                    "Draft again, or write in what it says."
                )
        return [value for value, _ in answers]

    def _feedback(self, reply: Reply, faults: list[str]) -> list[Message]:
        return [
            {"role": "assistant", "content": reply.text[:_LONGEST_ECHO].strip() or "{}"},
            {"role": "user", "content": self.render("again", faults=faults[:20])},
        ]


def keyed(items: Iterable[tuple[str, T]]) -> dict[str, T]:
    """The items under keys that recall their words, and that every service takes in a schema."""
    found: dict[str, T] = {}
    for number, (words, item) in enumerate(items, 1):
        key = re.sub(r"[^A-Za-z0-9.]+", "_", re.sub(r"(?<=\d),(?=\d{3})", "", words))
        key = key[:50].strip("._")
        while not key or key in found:
            key = f"{key}_{number}".lstrip("_")
        found[key] = item
    return found


def chosen(answer: object, options: Iterable[str]) -> str | None:
    """The option that an answer names, in whatever case."""
    return next((each for each in options if fold(each) == fold(text_of(answer))), None)


def labelling(options: Mapping[str, list[str]]) -> Schema:
    """The schema of an answer that gives each key one of its labels."""
    return record({key: choice(allowed) for key, allowed in options.items()})


def labels(answer: object, options: Mapping[str, list[str]], faults: list[str]) -> dict[str, str]:
    """The label that each key was given, but for those that got `OTHER`."""
    given = answer if isinstance(answer, dict) else {}
    faults += [f"{quoted(key)} is not in the text." for key in given if key not in options]
    found = {}
    for key, allowed in options.items():
        if not (label := chosen(given.get(key), allowed)):
            faults.append(f"{quoted(key)} needs one of these labels: {listed(allowed)}.")
        elif label != OTHER:
            found[key] = label
    return found


def text_of(answer: object) -> str:
    """An answer that should be a few words, on one line."""
    return one_line(answer)[:200] if isinstance(answer, str) else ""


def items_of(answer: object) -> list[Any]:
    """An answer that should be a list."""
    return answer[:100] if isinstance(answer, list) else [answer] if answer else []


def _call(question: Question[T], attempt: int, messages: list[Message]) -> Call:
    return Call(
        purpose="draft",
        attempt=attempt,
        step=question.step,
        messages=messages,
        schema=question.schema,
    )


def _read(question: Question[T], reply: Reply) -> tuple[T, list[str]]:
    faults: list[str] = []
    value = question.read(answer := whole_object(reply), faults)
    if not answer:
        said = f" It said: {quoted(reply.text, 160)}" if reply.text.strip() else ""
        what = {"refused": f"The model refused.{said}", "cut_off": "The answer was cut off."}
        faults = [what.get(reply.stop, "The answer held no JSON object.")]
    return value, faults
