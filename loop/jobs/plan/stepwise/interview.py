"""Ask a model small questions, each under a schema that allows only a sound answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from loop.jobs.prompts import Render
from loop.jobs.replies import fault, read_answer, read_object, unusable
from loop.jobs.schemas import Schema, choice, record
from loop.jobs.state import Steps, ask
from loop.records.calls import Call, Message, Reply
from loop.records.text import fold, listed, quoted
from loop.records.verdict import Finding

T = TypeVar("T")


class Unanswered(Exception):
    """A step got no usable answer, so its plan cannot be finished."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


@dataclass
class Interview:
    """The questions for one plan. A step is named after the template macro that words it."""

    render: Render
    system: str
    attempt: int
    plan: int
    settled: dict[tuple[str, ...], str]
    """Choices already made in this attempt, so that the same question is not paid for twice."""
    _asked: int = field(default=0, init=False)

    def choose(self, step: str, options: Mapping[str, T], **facts: Any) -> Steps[T]:
        """The value of the option that the model names. A sole option is taken unasked."""
        if len(options) == 1:
            return next(iter(options.values()))
        question = self.render(step, options=list(options), **facts)
        if (key := (question, *options)) not in self.settled:
            reply = yield from self.ask(step, question, choice(options))
            self.settled[key] = _among(options, read_answer(reply))
        return options[self.settled[key]]

    def fill(
        self, step: str, fields: dict[str, Schema], story: list[Message], **facts: Any
    ) -> Steps[dict[str, str]]:
        """A text for each field. `story` is the conversation so far, which this extends."""
        question = self.render(step, **facts)
        reply = yield from self.ask(step, question, record(fields), story)
        given, answers = read_object(reply), {}
        for name, kind in fields.items():
            if not (isinstance(text := given.get(name), str) and text.strip()):
                advice = f"Answer with a JSON object that has a text for each of: {listed(fields)}."
                raise Unanswered(fault("bad_answer", f"The reply has no {name}. {advice}"))
            answers[name] = _among(kind["enum"], text) if "enum" in kind else text
        story += [
            {"role": "user", "content": question},
            {"role": "assistant", "content": reply.text},
        ]
        return answers

    def ask(
        self, step: str, question: str, schema: Schema, story: Iterable[Message] = ()
    ) -> Steps[Reply]:
        """A whole reply to one question."""
        self._asked += 1
        call = Call(
            attempt=self.attempt,
            plan=self.plan,
            step=f"{self._asked}.{step}",
            messages=[
                {"role": "system", "content": self.system},
                *story,
                {"role": "user", "content": question},
            ],
            schema=schema,
        )
        reply = yield from ask(call)
        if finding := unusable(reply):
            raise Unanswered(finding)
        return reply


def _among(options: Iterable[str], answer: str) -> str:
    for option in options:
        if fold(option.rstrip(".")) == fold(answer.rstrip(".")):
            return option
    advice = f"Give one of: {listed(map(quoted, options))}."
    raise Unanswered(fault("bad_answer", f"{quoted(answer)} is no option. {advice}"))
