"""How a run ended."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from loop.records.base import Frozen
from loop.records.calls import Usage
from loop.records.plan import Plan
from loop.records.verdict import Verdict

Outcome = Literal["passed", "exhausted", "budget", "model_error", "interrupted"]


class Rejected(Frozen):
    """A plan that the model wrote and the run did not return."""

    attempt: int
    plan: JsonValue
    reasons: list[str]


class AttemptSummary(Frozen):
    """One attempt in brief. An attempt that was cut short has only its usage."""

    usage: Usage
    closest: float | None = None
    findings: list[str] = []
    """As `check/code`."""
    strays: list[str] = []
    """Labels that were mapped or rejected, as `kind:label`."""


class Ending(Frozen):
    """A result as the log's last line holds it, which is without the hash of that line."""

    run_id: str
    path: Path
    passed: bool
    outcome: Outcome
    error: str | None
    """Why the run did not pass."""
    goal: str
    model: str
    started: datetime
    metadata: dict[str, JsonValue]
    attempts: int
    plans: list[Plan]
    rejected: list[Rejected]
    verdict: Verdict
    """Made for `plans`."""
    unchecked_constraints: list[str]
    """The request's `constraints`, which the model saw and nothing checked."""
    usage: Usage
    history: list[AttemptSummary]
    overlaps: list[list[dict[str, JsonValue]]] | None = None
    """With a database: for each plan, the tasks on the board that resemble it."""


class Result(Ending):
    """The plans of a run, or its best batch if it failed, and the way to its log."""

    digest: str
    """The SHA-256 of the log's last line, which depends on every line before it."""
