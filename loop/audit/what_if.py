"""What another policy would have made of a run's replies."""

from collections.abc import Generator, Sequence

from loop.checks.batch import at
from loop.engine.attempts import Review, Ruling
from loop.engine.brief import Brief, Drafts
from loop.engine.course import Course
from loop.log.events import AnyEvent, Checked, Inputs, Origin
from loop.records.base import Frozen
from loop.records.calls import Call, Reply
from loop.records.policy import Policy
from loop.records.verdict import Finding


class WhatIf(Frozen):
    """The model cannot be asked again, so a failure means: not with the replies that it gave."""

    passed: bool
    turned: bool
    attempts: int
    closest: float | None
    findings: list[Finding]
    """The errors of the last attempt, if it did not pass."""


def what_if(inputs: Inputs, real: Course, events: Sequence[AnyEvent], policy: Policy) -> WhatIf:
    """Put the logged plans through the loop again, under `policy`."""
    drafts = list(zip(real.pool.origins, real.pool.candidates, strict=True))

    def ask(brief: Brief) -> Generator[Call, Reply, Drafts]:
        yield from ()
        return [each.raw for (attempt, _), each in drafts if attempt == brief.attempt], []

    asked = inputs.request.plans or 0
    wanted = max(policy.min_candidates, asked if asked > inputs.policy.min_candidates else 0)
    attempts = max(1, min(policy.max_attempts, len(real.rulings)))
    changed = {
        "request": inputs.request.model_copy(update={"plans": wanted}),
        "policy": policy.model_copy(update={"max_attempts": attempts}),
    }
    course = Course(inputs.model_copy(update=changed), ask)
    while step := course.step:
        if isinstance(step, Ruling):
            course.take_verdict(step.verdict)
        elif isinstance(step, Review):
            course.answer(_logged_findings(step.origins, events))
    passed, best = course.outcome == "passed", course.pool.best
    return WhatIf(
        passed=passed,
        turned=passed != (real.outcome == "passed"),
        attempts=len(course.rulings),
        closest=best.closest if len(best.chosen) > 1 else None,
        findings=[f for f in course.rulings[-1].verdict.findings if f.is_error and not passed],
    )


def _logged_findings(shown: list[Origin], events: Sequence[AnyEvent]) -> list[Finding]:
    """What the user's checks said about these plans when they really ran."""
    return [
        at(finding, *map(shown.index, named))
        for event in events
        if isinstance(event, Checked)
        for finding in event.findings
        for named in [[event.plans[index] for index in finding.plans]]
        if (set(named) <= set(shown) if named else event.plans == shown)
    ]
