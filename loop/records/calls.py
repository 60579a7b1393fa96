"""What passes between the loop and a model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from pydantic import Field, FiniteFloat
from typing_extensions import TypedDict

from loop.records.base import OutputModel
from loop.records.budget import Budget

Strategy = Literal["batch", "steps"]
Stop = Literal["complete", "cut_off", "refused"]
Purpose = Literal["write", "review", "draft"]
Key = tuple[int, int | None, str]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Usage(OutputModel):
    """Tokens and US dollars. `cost` is None when a price or a token count is unknown."""

    input_tokens: int = 0
    """Cached tokens included."""
    cached_tokens: int = 0
    """Input tokens that were read from the service's cache."""
    cache_write_tokens: int = Field(default=0, exclude_if=lambda tokens: not tokens)
    """Input tokens that were written to that cache."""
    output_tokens: int = 0
    """Thinking included."""
    cost: FiniteFloat | None = None
    """In US dollars."""
    estimated: bool = Field(default=False, exclude_if=lambda estimated: not estimated)
    """Whether a try broke off before its counts came, so that they rest on its length and time."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def total(usages: list[Usage]) -> Usage:
    """The sum. One unknown cost makes the whole cost unknown."""
    costs = [usage.cost for usage in usages if usage.cost is not None]
    return Usage(
        input_tokens=sum(usage.input_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        cache_write_tokens=sum(usage.cache_write_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cost=round(sum(costs), 9) if len(costs) == len(usages) else None,
        estimated=any(usage.estimated for usage in usages),
    )


@dataclass(frozen=True, kw_only=True)
class Call:
    """One question for a model, whose answer should be JSON that fits `schema`."""

    messages: list[Message]
    """The prompt: a system message, then the conversation."""
    schema: dict[str, Any]
    """The JSON Schema of a good answer."""
    attempt: int = 1
    """The attempt that it belongs to, from 1."""
    plan: int | None = None
    """The plan that it is about, from 1, if it is about one."""
    step: str = "plans"
    """Which question this is."""
    purpose: Purpose = "write"
    """What it is for, which picks the model and so the price."""
    expected_tokens: int | None = None
    """About how long a good answer is, where that may be long. Not logged."""

    @property
    def key(self) -> Key:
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
    """All that the model said."""
    usage: Usage = field(default_factory=Usage)
    """Leave out `cost` to have it worked out from the prices."""
    stop: Stop = "complete"
    """Why the text ends."""
    model: str | None = None
    """The model that was really served."""
    request_id: str | None = None
    """The service's id for the request."""


class ReviewerConfig(OutputModel):
    """How the reviewer was reached."""

    model: str
    own_address: bool


class ModelConfig(OutputModel):
    """How the model was reached. Addresses, keys and option values are left out."""

    model: str
    own_address: bool
    max_tokens: int | None
    options: list[str]
    budget: Budget
    deferred: bool = False
    """Whether calls go to the vendor's batch service, where they stay open across a resume."""
    reviewer: ReviewerConfig | None = Field(default=None, exclude_if=lambda given: not given)

    def of(self, purpose: Purpose) -> "ModelConfig":
        """For the model that takes such calls. The user's own prices are for the writer's model."""
        if purpose != "review" or not self.reviewer:
            return self
        others = () if self.reviewer.model == self.model else ("input_price", "output_price")
        budget = self.budget.model_copy(update=dict.fromkeys(others))
        own: dict[str, Any] = {
            "max_tokens": None,
            "options": [],
            "budget": budget,
            "reviewer": None,
        }
        return self.model_copy(update=dict(self.reviewer) | own)

    @property
    def provider(self) -> str:
        return split_model(self.model)[0]


LOCAL, OWN, NO_MODEL = "local", "python", "none"
"""The providers that are no service: the embedded model, a user's own object, and none at all."""


def split_model(model: str) -> tuple[str, str]:
    """The provider and the model's own name, from `provider:name`."""
    provider, _, name = model.partition(":")
    return provider.strip().lower(), name.strip()


@dataclass(frozen=True)
class Watch:
    """How a run follows a built-in model's work on one call. Any thread may call back."""

    on_billed: Callable[[Usage], None]
    """Takes a try that failed and was billed. Raises BudgetExceeded if no other may follow."""
    on_text: Callable[[str], None]
    """Takes all the text that the current try has streamed so far; none when another begins."""
    seconds: float | None
    """What is left of the run's time."""


class Model(Protocol):
    """Anything that answers calls. `arun` uses an `async acomplete(call)` too, if there is one."""

    def complete(self, call: Call) -> Reply:
        """Answer one call. An exception ends the run as a `ModelError`."""
