"""What another policy would have made of a run's replies."""

from loop.jobs.plan.feedback import AttemptContext, Drafts
from loop.jobs.plan.job import PlanJob
from loop.jobs.plan.pool import Pool
from loop.jobs.plan.tasks import AttemptVerdict, FitQuantities, RunUserChecks
from loop.jobs.state import RunState, Steps
from loop.records.base import OutputModel
from loop.records.options import Options
from loop.records.policy import Policy
from loop.records.verdict import Finding, at
from loop.runs.events import Checked, Fitted, Origin, Solved

_UNSOLVED = Options(status="unknown", complete=False)


class WhatIf(OutputModel):
    """The model cannot be asked again, so a failure means: not with the replies that it gave."""

    passed: bool
    """Whether the run would have passed."""
    turned: bool
    """Whether that is not what happened."""
    attempts: int
    """How many it would have used."""
    closest: float | None
    """The distance of the closest pair that it would have kept."""
    findings: list[Finding]
    """The errors of the last attempt, if it did not pass."""


def what_if(real: PlanJob, passed: bool, policy: Policy) -> WhatIf:
    """Put the logged plans through the loop again, under `policy`. `passed` is what happened."""
    inputs, drafts = real.inputs, list(zip(real.pool.origins, real.pool.candidates, strict=True))

    def logged_plans(context: AttemptContext) -> Steps[Drafts]:
        yield from ()
        return Drafts([each.raw for (n, _), each in drafts if n == context.attempt], [])

    asked = inputs.request.plans or 0
    wanted = max(policy.min_candidates, asked if asked > inputs.policy.min_candidates else 0)
    if inputs.parent:  # A follow-up asks for as many as it was told to.
        wanted, policy = asked, policy.model_copy(update={"min_candidates": asked})
    attempts = max(1, min(policy.max_attempts, len(real.attempts.verdicts)))
    changed = {
        "request": inputs.request.model_copy(update={"plans": wanted}),
        "strategy": "batch",
        "review": "off",
        "checks": ["as logged"],
        "policy": policy.model_copy(update={"max_attempts": attempts}),
    }
    job = PlanJob(inputs.model_copy(update=changed), logged_plans)
    job.rules.checked()
    state = RunState(job)
    while task := state.task:
        if isinstance(task, AttemptVerdict):
            state.take(task.event)
        elif isinstance(task, RunUserChecks):
            state.take(Checked(plans=task.origins, findings=_as_logged(task.origins, real.pool)))
        elif isinstance(task, FitQuantities):
            state.take(Fitted(plans=task.origins, options=[None] * len(task.origins)))
        else:
            state.take(Solved(answer=real.attempts.solving.answer or _UNSOLVED))
    passes, best, verdicts = state.outcome == "passed", job.pool.best, job.attempts.verdicts
    return WhatIf(
        passed=passes,
        turned=passes != passed,
        attempts=len(verdicts),
        closest=best.closest if len(best.chosen) > 1 else None,
        findings=[
            f for v in verdicts[-1:] for f in v.verdict.findings if f.is_error and not passes
        ],
    )


def _as_logged(shown: list[Origin], real: Pool) -> list[Finding]:
    """What the user's checks and the reviewer said about these plans when they really ran."""
    return [
        at(note.finding, *(() if note.whole else map(shown.index, named)))
        for note in real.notes
        for named in [[real.origins[number] for number in note.plans]]
        if note.finding.check != "disguise"
        if (named == shown if note.whole else {*named} <= {*shown})
    ]
