"""What the board returns."""

from datetime import datetime
from typing import Literal

from pydantic import JsonValue

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.records.plan import Plan

Status = Literal["ready", "claimed", "in_progress", "finished", "failed", "cancelled"]
ENDED = ("finished", "failed", "cancelled")
Action = Literal["reference", "review", "proceed"]


class Conflict(InputError):
    """The task's state rules this out: another agent holds it, a lease ran out, or it has ended."""


class Task(OutputModel):
    """A piece of work. Once its lease has run out, it is ready again and has no holder."""

    id: int
    title: str
    description: str
    mission_id: str | None
    domain_id: str | None
    plan: Plan | None
    status: Status
    claimed_by_agent_id: str | None
    lease_expires_at: datetime | None
    replaced_by_task_id: int | None
    output: JsonValue
    created_at: datetime


class Suggestion(OutputModel):
    """A task that may be the same work. `task_id` is None for work that is not yet a task."""

    id: int
    task_id: int | None
    candidate_task_id: int
    similarity_score: float
    evidence: str
    suggested_action: Action
    candidate_title: str
    candidate_status: Status
    candidate_claimed_by_agent_id: str | None


class Message(OutputModel):
    """A note from one agent to another, perhaps about a task."""

    id: int
    agent_id: str
    recipient_agent_id: str
    text: str
    task_id: int | None
    created_at: datetime
