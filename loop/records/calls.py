"""What passes between the loop and a model."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pydantic import FiniteFloat
from typing_extensions import TypedDict

from loop.records.base import Frozen
from loop.records.budget import Budget

Strategy = Literal["batch", "steps"]
Stop = Literal["complete", "cut_off", "refused"]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Usage(Frozen):
    """Tokens and US dollars. `cost` is None when a price or a token count is unknown."""

    input_tokens: int = 0
    """Cached tokens included."""
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: FiniteFloat | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def total(usages: list[Usage]) -> Usage:
    """The sum. One unknown cost makes the whole cost unknown."""
    costs = [usage.cost for usage in usages if usage.cost is not None]
    return Usage(
        input_tokens=sum(usage.input_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cost=round(sum(costs), 9) if len(costs) == len(usages) else None,
    )


@dataclass(frozen=True, kw_only=True)
class Call:
    """One question for a model, whose answer should be JSON that fits `schema`."""

    messages: list[Message]
    schema: dict[str, Any]
    attempt: int = 1
    plan: int | None = None
    """Under the `steps` strategy, which plan of the attempt is being built."""
    step: str = "plans"

    @property
    def key(self) -> tuple[int, int | None, str]:
        """What tells this call from every other in its run."""
        return self.attempt, self.plan, self.step

    @property
    def prompt(self) -> str:
        """The messages as one text."""
        return "\n\n".join(message["content"] for message in self.messages)


@dataclass(frozen=True)
class Reply:
    """A model's answer, unparsed."""

    text: str
    usage: Usage = field(default_factory=Usage)
    stop: Stop = "complete"
    model: str | None = None
    """The model that was really served."""
    request_id: str | None = None


class Setup(Frozen):
    """How the model was reached. Addresses, keys and option values are left out."""

    model: str
    own_address: bool
    max_tokens: int | None
    options: list[str]
    budget: Budget


class Model(Protocol):
    """Anything that answers calls. `arun` uses an `async acomplete(call)` too, if there is one."""

    def complete(self, call: Call) -> Reply: ...
