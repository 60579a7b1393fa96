"""What another policy would have made of a run's replies."""

from loop.jobs.plan.job import PlanJob
from loop.jobs.plan.tasks import AttemptVerdict, FitQuantities, RunUserChecks
from loop.jobs.state import RunState
from loop.records.base import OutputModel
from loop.records.options import UNSOLVED
from loop.records.policy import Policy
from loop.records.verdict import Finding, at
from loop.runs.events import Checked, Fitted, Origin, Solved
from loop.verify.kernel.planning import Planning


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


def what_if(real: Planning, passed: bool, policy: Policy) -> WhatIf:
    """Put the logged plans through today's loop, under `policy`. `passed` is what happened."""
    inputs, drafts = real.inputs, real.finished()

    asked, is_stated = inputs.request.plans or 0, "min_candidates" in policy.model_fields_set
    wanted = max(policy.min_candidates, asked if asked > inputs.policy.min_candidates else 0)
    # A follow-up asks for as many as it was told to, and so may a request if the policy lets it.
    if inputs.parent or (asked and asked < inputs.policy.min_candidates and not is_stated):
        wanted, policy = asked, policy.model_copy(update={"min_candidates": asked})
    attempts = max(1, min(policy.max_attempts, len(real.verdicts)))
    changed = {
        "request": inputs.request.model_copy(update={"plans": wanted}),
        "strategy": "batch",
        "review": "off",
        "checks": ["as logged"],
        "policy": policy.model_copy(update={"max_attempts": attempts}),
    }
    job = PlanJob(inputs.model_copy(update=changed), [*drafts, *[[]] * attempts])
    job.rules.checked()
    state = RunState(job)
    while task := state.task:
        if isinstance(task, AttemptVerdict):
            state.take(task.event)
        elif isinstance(task, RunUserChecks):
            state.take(Checked(plans=task.origins, findings=_as_logged(task.origins, real)))
        elif isinstance(task, FitQuantities):
            state.take(Fitted(plans=task.origins, options=[None] * len(task.origins)))
        else:
            state.take(Solved(answer=real.options or UNSOLVED))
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


def _as_logged(shown: list[Origin], real: Planning) -> list[Finding]:
    """What the user's checks and the reviewer said about these plans when they really ran."""
    said = [(event.plans, finding) for event in real.checked for finding in event.findings]
    said += [(j.plans, f) for j in real.verdicts for f in j.verdict.findings if f.check == "review"]
    return [
        at(finding, *map(shown.index, named))
        for seen, finding in said
        for named in [[seen[index] for index in finding.plans]]
        if ({*named} <= {*shown} if named else seen == shown)
    ]
