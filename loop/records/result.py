"""How a run ended."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import Field, JsonValue

from loop.records.base import OutputModel
from loop.records.calls import Usage
from loop.records.plan import Plan
from loop.records.verdict import Verdict

Outcome = Literal["passed", "exhausted", "budget", "model_error", "interrupted"]
STOPPED: tuple[Outcome, ...] = ("budget", "model_error", "interrupted")
"""Outcomes of a run that has more to ask, and so can be resumed."""


class Rejected(OutputModel):
    """A plan that the model wrote and the run did not return."""

    attempt: int
    """The attempt that wrote it."""
    plan: JsonValue
    """As the model wrote it."""
    reasons: list[str]
    """Its faults, and its clashes with the plans that were kept."""


class AttemptSummary(OutputModel):
    """One attempt in brief. An attempt that was cut short has only its usage."""

    usage: Usage
    """What its calls spent."""
    closest: float | None = None
    """The distance of its closest pair."""
    findings: list[str] = []
    """As `check/code`."""
    strays: list[str] = []
    """Labels that were mapped or rejected, as `kind:label`."""


class JobResult(OutputModel):
    """What the result of every kind of job has."""

    run_id: str
    """Unique, and sorts by time."""
    path: Path
    """The run's folder."""
    passed: bool
    """Whether `outcome` is `passed`."""
    outcome: Outcome
    """How it ended."""
    error: str | None
    """Why the run did not pass."""
    model: str
    """The model that it last used."""
    started: datetime
    """When it began, in UTC."""
    usage: Usage
    """What all its calls spent, failed ones included."""
    digest: str = Field(default="", exclude_if=lambda digest: not digest)
    """The SHA-256 of the log's last line, which depends on every line before it."""


class Result(JobResult):
    """The plans of a run, or its best batch if it failed, and the way to its log."""

    goal: str
    """The request's goal."""
    metadata: dict[str, JsonValue]
    """The request's metadata."""
    attempts: int
    """How many were begun."""
    plans: list[Plan]
    """With their labels mapped."""
    rejected: list[Rejected]
    """Every other plan that the model wrote."""
    verdict: Verdict
    """Made for `plans`."""
    unchecked_constraints: list[str]
    """The request's `constraints`, which the model saw and nothing checked."""
    history: list[AttemptSummary]
    """One entry for each attempt."""
    overlaps: list[list[dict[str, JsonValue]]] | None = None
    """With a database: for each plan, the tasks on the board that resemble it."""
