"""Every kind of job. A new one gets a line here, and one in `records/kinds.py`."""

from collections.abc import Callable
from typing import Any

from loop.jobs.choose import ChooseJob
from loop.jobs.plan.job import CheckJob, PlanJob
from loop.jobs.state import Job
from loop.records.inputs import PlanInputs
from loop.runs.events import Started


def _draft_job(inputs: Any) -> Job:
    from loop.jobs.draft.job import DraftJob  # It brings the table reader, which few runs need.

    return DraftJob(inputs)


JOBS: dict[str, Callable[[Any], Job]] = {
    "plan": PlanJob,
    "check": CheckJob,
    "choose": ChooseJob,
    "draft": _draft_job,
}
"""Each is made from its inputs."""


def job_of(start: Started) -> Job:
    """The job that a log's first event describes."""
    if start.carried and start.job == "plan":
        assert isinstance(start.inputs, PlanInputs)
        return PlanJob(start.inputs, written=start.carried.plans)
    return JOBS[start.job](start.inputs)
