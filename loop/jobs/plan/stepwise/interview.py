"""Ask a model one small question at a time, each under a schema that allows only a sound answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from loop.jobs.prompts import Render
from loop.jobs.replies import fault, read_answer, unusable
from loop.log.state import Steps, ask
from loop.records.calls import Call, Message, Reply
from loop.records.text import fold, listed, quoted
from loop.records.verdict import Finding

# A small model rambles, and a cap on length makes it cram words together. So its text is ended at
# the first comma after a few words, or the first full stop, whichever comes first.
_ANY = r'[^."\\\n]'
_CLAUSE = r'[^.,;"\\\n]'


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
    _asked: int = 0
    _story: list[Message] = field(default_factory=list)

    def choose(self, step: str, options: Iterable[str], **facts: Any) -> Steps[str]:
        """One of the options. Each choice is asked afresh, since small models repeat themselves."""
        allowed = list(options)
        if len(allowed) == 1:
            return allowed[0]
        question = self.render(step, options=allowed, **facts)
        if (key := (self.system, question, *allowed)) not in self.settled:
            reply = yield from self.ask(step, question, {"type": "string", "enum": allowed})
            answer = read_answer(reply)
            matches = [option for option in allowed if fold(option) == fold(answer.rstrip("."))]
            if not matches:
                advice = f"Give one of: {listed(allowed)}."
                raise Unanswered(fault("bad_answer", f"{quoted(answer)} is no option. {advice}"))
            self.settled[key] = matches[0]
        return self.settled[key]

    def sentence(self, step: str, opening: str = "", **facts: Any) -> Steps[str]:
        """A short sentence that starts with `opening`."""
        start = re.sub(r"([\\^$.|?*+()\[\]{}])", r"\\\1", f"{opening} ").lstrip()
        text = yield from self._write(
            step, f"^{start}{_ANY}{{10,110}}{_CLAUSE}{{0,150}}[.,;]$", facts
        )
        return f"{text}."

    def phrase(self, step: str, *, small: bool = False, **facts: Any) -> Steps[str]:
        """A few words. A `small` first letter keeps the model from starting a sentence."""
        first = r'[^A-Z .,;"\\\n]' if small else _CLAUSE
        return self._write(step, f"^{first}{_CLAUSE}{{2,100}}[.,;]?$", facts)

    def ask(
        self, step: str, question: str, schema: dict[str, Any], before: Iterable[Message] = ()
    ) -> Steps[Reply]:
        """A whole reply to one question."""
        self._asked += 1
        call = Call(
            attempt=self.attempt,
            plan=self.plan,
            step=f"{self._asked}.{step}",
            messages=[
                {"role": "system", "content": self.system},
                *before,
                {"role": "user", "content": question},
            ],
            schema=schema,
        )
        reply = yield from ask(call)
        if finding := unusable(reply):
            raise Unanswered(finding)
        return reply

    def _write(self, step: str, pattern: str, facts: dict[str, Any]) -> Steps[str]:
        """The plan's earlier text stays in view, so that its parts fit together."""
        question = self.render(step, **facts)
        reply = yield from self.ask(
            step, question, {"type": "string", "pattern": pattern}, self._story
        )
        self._story += [
            {"role": "user", "content": question},
            {"role": "assistant", "content": reply.text},
        ]
        return read_answer(reply).rstrip(".,;。 ")
