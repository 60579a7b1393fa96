"""The events of a run log, format 1. `docs/log.md` describes them."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue, TypeAdapter
from pydantic_core import to_json

from loop.records.base import Frozen
from loop.records.calls import Message, Setup, Stop, Strategy, Usage
from loop.records.policy import Policy
from loop.records.request import Request
from loop.records.result import Ending
from loop.records.text import fold
from loop.records.verdict import Finding, Verdict
from loop.records.vocabulary import Vocabulary

FORMAT = 1

Origin = tuple[int, int]
"""A plan's attempt, from 1, and its index in that attempt's reply, from 0."""


@lru_cache(maxsize=16)
def _parsed(vocabulary: bytes) -> Vocabulary:
    return Vocabulary.model_validate_json(vocabulary)


def _shared(vocabulary: Any) -> Any:
    """Most runs have the same vocabulary, so replaying many parses and indexes it once."""
    return _parsed(to_json(vocabulary)) if isinstance(vocabulary, dict) else vocabulary


def _whole(request: Any) -> Any:
    """A log holds its sources' text. Reading one must not open a file that it names."""
    if isinstance(request, dict):
        listed = [sources for key, sources in request.items() if fold(key) == "sources"]
        sources = [each for sources in listed if isinstance(sources, list) for each in sources]
        if any(
            fold(key) == "path" and each[key]
            for each in sources
            if isinstance(each, dict)
            for key in each
        ):
            raise ValueError("names a source by its path.")
    return request


class Advice(Frozen):
    """A lesson, as the prompt showed it."""

    title: str
    text: str


class Inputs(Frozen):
    """All that the course of a run depends on, apart from the answers it gets."""

    request: Annotated[Request, BeforeValidator(_whole)]
    policy: Policy
    vocabulary: Annotated[Vocabulary, BeforeValidator(_shared)]
    strategy: Strategy
    templates: dict[str, str]
    lessons: list[Advice]
    checks: list[str]
    """The names of the user's checks. They are never used to find code."""


class Provenance(Frozen):
    """Where a policy or vocabulary came from."""

    kind: Literal["git", "package", "unproven"]
    commit: str | None = None
    committed: datetime | None = None


class Event(Frozen):
    """What every line has. The writer fills these in."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    v: int = FORMAT
    seq: int = 0
    prev: str = ""
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Started(Event):
    event: Literal["start"] = "start"
    run_id: str
    release: str
    rules: int
    setup: Setup
    provenance: dict[Literal["policy", "vocabulary"], Provenance]
    inputs: Inputs
    scan: dict[str, JsonValue] | None


class Keyed(Event):
    """An event about one call."""

    attempt: int
    plan: int | None
    step: str

    @property
    def key(self) -> tuple[int, int | None, str]:
        return self.attempt, self.plan, self.step


class Called(Keyed):
    event: Literal["call"] = "call"
    messages: list[Message]
    schema_: dict[str, Any] = Field(alias="schema")


class Replied(Keyed):
    event: Literal["reply"] = "reply"
    text: str
    stop: Stop
    model: str | None
    request_id: str | None
    usage: Usage
    seconds: float


class Checked(Event):
    event: Literal["checks"] = "checks"
    plans: list[Origin]
    findings: list[Finding]


class Judged(Event):
    event: Literal["verdict"] = "verdict"
    attempt: int
    plans: list[Origin]
    kept: list[int]
    """The best set so far, as indexes into `plans`."""
    verdict: Verdict


class Resumed(Event):
    event: Literal["resume"] = "resume"
    release: str
    setup: Setup


class Trimmed(Event):
    event: Literal["trim"] = "trim"
    bytes: int


class Ended(Event):
    event: Literal["end"] = "end"
    result: Ending


AnyEvent = Started | Called | Replied | Checked | Judged | Resumed | Trimmed | Ended
EVENT = TypeAdapter[AnyEvent](
    Annotated[AnyEvent, Field(discriminator="event")], config={"defer_build": True}
)
