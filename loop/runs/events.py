"""The events of a run log. `docs/log.md` describes them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, TypeAdapter, ValidationInfo, field_validator

from loop.records.base import OutputModel, optional
from loop.records.calls import Key, Message, ModelConfig, Purpose, Stop, Usage
from loop.records.kinds import INPUTS, AnyInputs, AnyResult, Kind
from loop.records.lineage import Parent
from loop.records.logged import inputs_as_meant
from loop.records.options import Option, Options
from loop.records.verdict import Finding, Verdict

FORMAT = 3
"""Raised when an event gains a field or a new kind of event appears. Older ones are still read."""

Origin = tuple[int, int]
"""A plan's attempt, from 1, and its index in that attempt's reply, from 0."""


class Provenance(OutputModel):
    """Where a policy or vocabulary came from."""

    kind: Literal["git", "package", "unproven"]
    commit: str | None = None
    committed: datetime | None = None


class Paid(OutputModel):
    """A reply that a stopped run of an earlier release was given."""

    key: Key
    question: str | None
    """The hash of what it answers. None for a whole batch of plans, which suits any wording."""
    text: str
    stop: Stop
    usage: Usage | None = optional(None)
    """Only for one that came from a batch service after that run's last line."""


class Carried(OutputModel):
    """What a run takes over from the stopped run of an earlier release that it goes on with."""

    run_id: str
    digest: str
    spent: Usage
    """It counts against the budget, and stays in that run's totals."""
    replies: list[Paid]
    plans: list[list[JsonValue]]
    """By attempt, those that `steps` had finished."""


class Event(OutputModel):
    """What every line has. The writer fills these in."""

    v: int = FORMAT
    seq: int = 0
    prev: str = ""
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Started(Event):
    event: Literal["start"] = "start"
    job: Kind = "plan"
    run_id: str
    release: str
    libraries: dict[str, str] = {}
    """The releases of the libraries that a verdict rests on."""
    setup: ModelConfig
    provenance: dict[Literal["policy", "vocabulary"], Provenance]
    inputs: AnyInputs
    scan: dict[str, JsonValue] | None
    carried: Carried | None = optional(None)

    @property
    def checks(self) -> list[str]:
        """The names of the user's checks, for a job that has any."""
        return getattr(self.inputs, "checks", [])

    @property
    def parent(self) -> Parent | None:
        """The run that this one follows from."""
        if self.carried:
            return Parent(run_id=self.carried.run_id, digest=self.carried.digest, plan=None)
        return getattr(self.inputs, "parent", None)

    @field_validator("inputs", mode="before")
    @classmethod
    def _of_this_job(cls, inputs: object, info: ValidationInfo) -> AnyInputs:
        meant = inputs_as_meant(inputs, info.data.get("v", FORMAT))
        return INPUTS[info.data.get("job", "plan")].model_validate(meant)


class Keyed(Event):
    """An event about one call."""

    attempt: int
    plan: int | None
    step: str

    @property
    def key(self) -> Key:
        return self.attempt, self.plan, self.step


class Called(Keyed):
    event: Literal["call"] = "call"
    purpose: Purpose = "write"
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


class Billed(Keyed):
    """A try that gave no reply, and was or may have been paid for all the same."""

    event: Literal["billed"] = "billed"
    usage: Usage


class Solved(Event):
    """The solver's answer to the request."""

    event: Literal["options"] = "options"
    answer: Options


class Fitted(Event):
    """For plans that missed a limit: other quantities of their capabilities that meet them all."""

    event: Literal["quantities"] = "quantities"
    plans: list[Origin]
    options: list[Option | None]


class Mended(Event):
    """The parts of the last reply that were not valid JSON, as a library mended them."""

    event: Literal["mend"] = "mend"
    texts: list[str]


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
    setup: ModelConfig


class Trimmed(Event):
    event: Literal["trim"] = "trim"
    bytes: int


class Ended(Event):
    event: Literal["end"] = "end"
    result: AnyResult


AnyEvent = (
    Started
    | Called
    | Replied
    | Billed
    | Solved
    | Fitted
    | Mended
    | Checked
    | Judged
    | Resumed
    | Trimmed
    | Ended
)
EVENT = TypeAdapter[AnyEvent](
    Annotated[AnyEvent, Field(discriminator="event")], config={"defer_build": True}
)
