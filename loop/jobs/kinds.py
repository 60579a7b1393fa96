"""Every kind of job. A new one gets a line here, and one in `records/kinds.py`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from loop.checks.rules import RULES_VERSION
from loop.jobs.check import CheckJob
from loop.jobs.choose import ChooseJob
from loop.jobs.plan.job import PlanJob
from loop.log.chain import Chain, too_new
from loop.log.events import Started
from loop.log.releases import is_later
from loop.log.retrace import Retraced, retrace
from loop.log.state import Job, Objection


def _draft_job(inputs: Any, version: int) -> Job:
    from loop.jobs.draft.job import DraftJob  # It brings the table reader, which few runs need.

    return DraftJob(inputs, version)


JOBS: dict[str, Callable[[Any, int], Job]] = {
    "plan": PlanJob,
    "check": CheckJob,
    "choose": ChooseJob,
    "draft": _draft_job,
}
"""Each is made from its inputs and a rules version."""


def job_of(start: Started) -> Job:
    """The job that a log's first event describes, under the rules that it began with."""
    if not 1 <= start.rules <= RULES_VERSION:
        raise Objection(f"names rules version {start.rules}, which no release ever had")
    return JOBS[start.job](start.inputs, start.rules)


def retrace_log(chain: Chain, path: Path) -> Retraced:
    """Put a log, which has at least one event, through its job. Raises Mismatch."""
    start = chain.events[0]
    if isinstance(start, Started) and start.rules > RULES_VERSION and is_later(start.release):
        raise too_new(path, f"rules version {start.rules}")
    return retrace(chain.events, job_of)
