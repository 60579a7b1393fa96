"""For `update`: a thread's plans under the facts as they are now."""

from loop.checks.exact.grounding import constraints, grounding
from loop.checks.exact.limits import limits, plan_totals
from loop.checks.exact.stages import stages
from loop.checks.rules import Rules
from loop.records.lineage import Repriced, Standing, Update
from loop.records.options import Options
from loop.records.plan import Plan
from loop.records.request import LoadedRequest


def repriced(update: Update, rules: Rules) -> list[Repriced]:
    """Only the exact checks are made again: a plan's sentences may well quote an old price."""
    return [_repriced(each.label, each.plan, rules) for each in update.plans]


def standing(
    update: Update, plans: list[Repriced], solved: Options | None, request: LoadedRequest
) -> Standing | None:
    """Whether the plan that was chosen still meets the limits, and is still the best."""
    if not (chosen := next((each for each in plans if each.plan == update.chosen), None)):
        return None
    best, behind = None if chosen.passed else False, None
    if (name := request.ranking) and solved and solved.options:
        first = solved.options[0]
        ours, theirs = chosen.totals[name], first.totals[name]
        if ours is not None and theirs is not None:
            behind = (ours - theirs) * (1 if request.measures[name].prefer == "low" else -1)
            if chosen.passed and (behind > 0 or first.gap is None):
                best = behind <= 0
            behind = behind if behind >= 0 else None  # As when it now buys too little.
    return Standing(plan=chosen.plan, passed=chosen.passed, best=best, behind=behind)


def _repriced(label: str, plan: Plan, rules: Rules) -> Repriced:
    """A plan that takes what is no longer on offer has no total: the rest would look cheap."""
    assert rules.problem
    findings = (f for check in (grounding, constraints, stages, limits) for f in check(plan, rules))
    reasons = [finding.message for finding in findings if finding.is_error]
    whole = rules.problem.capabilities.keys() >= set(plan.cited)
    return Repriced(
        plan=label,
        totals=plan_totals(plan if whole else None, rules),
        passed=not reasons,
        reasons=reasons[:20],
        award=rules.problem.award(rules.problem.use(plan)) if whole else None,
    )
