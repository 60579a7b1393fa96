"""What `PlanLoop.astream` yields, in the order in which it happens."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal

from loop.records.calls import Purpose, Usage
from loop.records.options import Options
from loop.records.plan import Details, Plan
from loop.records.result import Result
from loop.records.verdict import Verdict

__all__ = [
    "AttemptJudged",
    "CallSent",
    "OptionsFound",
    "PlanArrived",
    "Progress",
    "ReplyReceived",
    "RunEnded",
    "RunStarted",
]


@dataclass(frozen=True)
class RunStarted:
    """The run has a folder and the first line of its log."""

    run_id: str
    path: Path
    model: str


@dataclass(frozen=True)
class OptionsFound:
    """The solver has answered. Only a request with measures has this event."""

    options: Options


@dataclass(frozen=True)
class CallSent:
    """A question is on its way to a model."""

    attempt: int
    purpose: Purpose
    step: str
    model: str


@dataclass(frozen=True)
class PlanArrived:
    """A whole plan, as the model wrote it. It may yet fail, and its `details` are plain data."""

    attempt: int
    plan: Plan
    checked: Literal[False] = False


@dataclass(frozen=True)
class ReplyReceived:
    """A model's answer is in the log."""

    attempt: int
    step: str
    usage: Usage
    seconds: float


@dataclass(frozen=True)
class AttemptJudged:
    """The verdict on the plans kept so far and the attempt's new ones."""

    attempt: int
    verdict: Verdict
    kept: list[int]
    """The best set so far, as the verdict counts plans."""


@dataclass(frozen=True)
class RunEnded(Generic[Details]):
    """Always the last. If the run did not pass, its `RunError` is raised next."""

    result: Result[Details]


Progress = RunStarted | OptionsFound | CallSent | PlanArrived | ReplyReceived | AttemptJudged
"""Any event but the last."""
