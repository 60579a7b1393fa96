"""A job's inputs: all that its course depends on, apart from the answers that it gets."""

from typing import Annotated, Literal

from pydantic import JsonValue

from loop.records.base import OutputModel, optional
from loop.records.calls import Strategy
from loop.records.lineage import Parent, Replan, Revision, Update
from loop.records.logged import as_logged
from loop.records.plan import Plan
from loop.records.policy import Policy
from loop.records.request import Changes, LoadedRequest
from loop.records.vocabulary import Vocabulary


class Advice(OutputModel):
    """A lesson, as the prompt showed it."""

    title: str
    text: str


class PlanInputs(OutputModel):
    """The inputs of the `plan` job."""

    request: Annotated[LoadedRequest, as_logged(LoadedRequest)]
    policy: Annotated[Policy, as_logged(Policy)]
    vocabulary: Annotated[Vocabulary, as_logged(Vocabulary, remember=16)]
    strategy: Strategy | Literal["none"]
    """Under `none`, no model is asked: PlanLoop writes a plan for each of the solver's options."""
    templates: dict[str, str]
    lessons: list[Advice]
    checks: list[str]
    """The names of the user's checks. They are never used to find code."""
    review: Literal["off", "warn", "error"] = "off"
    """What becomes of a reviewer's findings."""
    parent: Parent | None = None
    revision: Annotated[Revision, as_logged(Revision)] | None = None
    instructions: list[str] = optional([])
    """Those of the thread's earlier revisions, which still hold."""
    changes: list[Changes] = optional([])
    """All that flags have altered in the request, in order, since its files were read."""
    turned_down: list[Annotated[Plan, as_logged(Plan)]] = optional([])
    """The plans that the revisions before this one replaced."""
    replan: Annotated[Replan, as_logged(Replan)] | None = optional(None)
    update: Annotated[Update, as_logged(Update)] | None = optional(None)
    files: dict[str, str] = optional({})
    """The SHA-256 of the request's file, and then of each file that it read, by path."""


class CheckInputs(PlanInputs):
    """The inputs of the `check` job."""

    plans: list[JsonValue]
    """Unchecked, as they were given."""
