"""Judge plans from elsewhere as a logged run, which a reviewer's calls need."""

from contextlib import suppress
from pathlib import Path

from pydantic_core import to_jsonable_python

from loop.errors import AttemptsExhausted
from loop.jobs.plan.job import CheckJob
from loop.records.data import typed
from loop.records.inputs import CheckInputs
from loop.records.request import LoadedRequest
from loop.records.verdict import Verdict
from loop.runtime.drivers import drive
from loop.runtime.evaluate import Plans, plan_items
from loop.runtime.hooks import Hooks
from loop.runtime.launcher import Launcher, started


def check_plans(
    launcher: Launcher, plans: Plans, request: LoadedRequest, hooks: Hooks
) -> tuple[Verdict, CheckJob, Path]:
    """The verdict on all the plans, the job that made it, and the run's folder."""
    planned = launcher.prepare(request, hooks)
    given = to_jsonable_python(typed(plan_items(plans), exact=True))
    inputs = CheckInputs(**dict(planned.inputs), plans=given)
    config = planned.setup
    if config.reviewer:  # No other model is called, so the log names no other.
        config = config.model_copy(update={"model": config.reviewer.model, "own_address": False})
    run = launcher.launch(started("check", inputs, config, planned.provenance), hooks)
    with suppress(AttemptsExhausted):
        drive(run)
    job = run.state.job
    assert isinstance(job, CheckJob)
    return job.attempts.verdicts[0].verdict, job, run.log.store.run.path
