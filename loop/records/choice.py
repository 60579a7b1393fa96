"""A decision, as the `choose` job takes it and as it is recorded."""

from typing import Annotated, Literal

from pydantic import JsonValue

from loop.records.base import OutputModel, optional
from loop.records.lineage import Parent
from loop.records.logged import as_logged
from loop.records.plan import Plan
from loop.records.result import JobResult
from loop.records.verdict import Totals


class _Decision(OutputModel):
    goal: str
    """The request's goal."""
    metadata: dict[str, JsonValue]
    """The request's metadata."""
    parent: Parent
    """The run and the number of the plan that was chosen."""
    plans: list[Annotated[Plan, as_logged(Plan)]]
    """That plan alone."""
    totals: Totals
    """Its totals."""
    by: str
    """Who chose. Only a signature bears the name out."""
    reason: str
    """Why."""
    despite: list[str]
    """What had failed, if the choice was forced."""
    supersedes: str | None
    """The id of the thread's choice before this one."""
    thread: dict[str, str] = optional({})
    """The digest of every run of the thread so far, by id."""
    priced_by: str | None = optional(None)
    """The id of the `update` that gave its totals, if the plan is older than that."""


class ChoiceInputs(_Decision):
    """The inputs of the `choose` job."""


class Choice(_Decision, JobResult):
    """A recorded decision. The latest in a thread is the one that stands."""

    job: Literal["choose"] = "choose"
    """The kind of run."""
    signature: str | None = optional(None)
    """If it was signed: what `ssh-keygen -Y sign` made of the log's first line."""
    task: int | None = None
    """With a database: the id of the task that it became on the board."""
    lesson: int | None = None
    """With a database and `learn`: the id of the lesson that its reason became."""
