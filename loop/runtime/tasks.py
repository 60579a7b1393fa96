"""Carry out a job's tasks: all that it needs from outside, other than a model's replies."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from loop.jobs.plan.tasks import AttemptVerdict, RunUserChecks
from loop.log.events import AnyEvent, Checked, Started
from loop.log.state import Task
from loop.readers.request import Request
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.text import counted, well_formed
from loop.records.verdict import Finding

Check = Callable[[list[Plan], Request], Iterable[Finding] | None]


def perform(task: Task, start: Started, checks: Sequence[Check]) -> AnyEvent:
    """The event that answers a task."""
    match task:
        case AttemptVerdict():
            return task.event
        case RunUserChecks():
            request = start.inputs.request
            findings = [
                found for check in checks for found in run_check(check, task.plans, request)
            ]
            return Checked(plans=task.origins, findings=findings)
    raise TypeError(f"Nothing carries out a {type(task).__name__}.")


def run_check(check: Check, plans: list[Plan], request: LoadedRequest) -> Iterator[Finding]:
    """A user's check gets copies, because changing a plan would make the run unreplayable."""
    copies = [plan.model_copy(deep=True) for plan in plans]
    for each in check(copies, Request.model_construct(**dict(request.model_copy(deep=True)))) or ():
        finding = Finding.model_validate(each)
        if not all(0 <= index < len(plans) for index in finding.plans):
            raise ValueError(
                f"{check_name(check)} was given {counted(len(plans), 'plan')} and "
                f"returned a finding on {finding.plans}. Indexes start at 0."
            )
        yield finding.model_copy(update={"message": well_formed(finding.message)})


def check_name(check: Check) -> str:
    """What the log calls a user's check."""
    named = getattr(check, "func", check)  # A partial is known by its function.
    return str(getattr(named, "__name__", type(named).__name__))
