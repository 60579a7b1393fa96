"""How a run ended."""

from datetime import datetime
from pathlib import Path
from typing import Generic, Literal

from pydantic import Field, JsonValue

from loop.records.base import OutputModel, optional
from loop.records.calls import Usage
from loop.records.lineage import Difference, FactChange, Parent, Repriced, Standing
from loop.records.options import Options, Relaxation
from loop.records.plan import Details, Plan
from loop.records.verdict import Verdict

Outcome = Literal[
    "passed", "exhausted", "infeasible", "fewer", "budget", "model_error", "interrupted"
]
STOPPED: tuple[Outcome, ...] = ("budget", "model_error", "interrupted")
"""Outcomes of a run that has more to ask, and so can be resumed."""
DECIDED: tuple[Outcome, ...] = ("passed", "exhausted", "fewer")
"""Those that say something of the model: it was asked, and was not stopped."""


class Rejected(OutputModel):
    """A plan that the model wrote and the run did not return."""

    attempt: int
    """The attempt that wrote it."""
    plan: JsonValue
    """As the model wrote it."""
    reasons: list[str]
    """Its faults, and its clashes with the plans that were kept."""


class Shortfall(OutputModel):
    """Why no more real options exist."""

    reason: str
    """In the model's words."""
    would_need: str
    """What would make another possible."""


class Constraint(OutputModel):
    """One of the request's rules, and what held the plans to it."""

    rule: str
    """In words."""
    checked_by: Literal["arithmetic", "reviewer", "nothing"]
    """A reviewer is a model, and can be wrong. The embedded model counts as nothing."""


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
    listener_errors: list[str] = optional([])
    """What `on_event` raised, and at which kind of event. The run went on."""
    digest: str = Field(default="", exclude_if=lambda digest: not digest)
    """The SHA-256 of the log's last line, which depends on every line before it."""


class Result(JobResult, Generic[Details]):
    """The plans of a run, or its best batch if it failed, and the way to its log."""

    job: Literal["plan"] = "plan"
    """The kind of result."""
    goal: str
    """The request's goal."""
    metadata: dict[str, JsonValue]
    """The request's metadata."""
    attempts: int
    """How many were begun."""
    plans: list[Plan[Details]]
    """With their labels mapped."""
    rejected: list[Rejected]
    """Every other plan that the model wrote."""
    verdict: Verdict
    """Made for `plans`."""
    unchecked_constraints: list[str]
    """The request's `constraints`, which the model saw and nothing checked."""
    constraints: list[Constraint] = []
    """Every limit and rule of the request, with what checked it."""
    options: Options | None = None
    """What the solver found, if the request has measures."""
    conflict: list[str] = []
    """When `infeasible`: the measures whose limits cannot hold together."""
    relax: list[Relaxation] = []
    """When `infeasible`: each change of one limit that would be enough."""
    shortfall: Shortfall | None = None
    """When `fewer`: why there are no more."""
    parent: Parent | None = None
    """The run that `revise` or `more` began from."""
    instruction: str | None = None
    """What `revise` was asked."""
    difference: Difference | None = None
    """What the revision changed, if it passed."""
    changes: list[FactChange] | None = optional(None)
    """For `update`: all that the files now say otherwise."""
    repriced: list[Repriced] | None = optional(None)
    """For `update`: each earlier plan of the thread, under those facts."""
    choice: Standing | None = optional(None)
    """For `update`: how the thread's choice stands now."""
    history: list[AttemptSummary]
    """One entry for each attempt."""
    overlaps: list[list[dict[str, JsonValue]]] | None = None
    """With a database: for each plan, the tasks on the board that resemble it."""
