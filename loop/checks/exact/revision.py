"""A revision beside the plan that it revises."""

from collections.abc import Iterator

from loop.checks.exact.limits import plan_totals
from loop.checks.rules import Rules
from loop.records.lineage import Difference, QuantityChange, TotalChange
from loop.records.markers import markers
from loop.records.plan import Plan
from loop.records.text import quoted, words
from loop.records.verdict import Finding


def changed(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """A revision may stay close to its parent, but a new title or summary alone is none."""
    if rules.revised and _substance(plan) == _substance(rules.revised):
        message = "This is the plan that was to be revised, unchanged. Make the change asked for."
        yield Finding(check="diversity", code="unchanged", message=message)
    for old in rules.turned_down:
        if rules.revised and _frame(plan) == _frame(old) != _frame(rules.revised):
            message = f"This goes back to {quoted(old.title)}, which was turned down. Do otherwise."
            yield Finding(check="diversity", code="turned_down", message=message)


def difference(old: Plan, new: Plan, rules: Rules) -> Difference:
    """What changed, for people."""
    parties = [[role.participant for role in plan.roles] for plan in (old, new)]
    stages = [[stage.description or stage.action for stage in plan.stages] for plan in (old, new)]
    had, has = (
        {(q.participant, q.capability): q.quantity for q in p.quantities} for p in (old, new)
    )
    before, after = plan_totals(old, rules), plan_totals(new, rules)
    return Difference(
        parties_added=_only_in(parties[1], parties[0]),
        parties_removed=_only_in(parties[0], parties[1]),
        quantities=[
            QuantityChange(
                participant=key[0], capability=key[1], before=had.get(key), after=has.get(key)
            )
            for key in had | has
            if had.get(key) != has.get(key)
        ],
        totals=[TotalChange(measure=n, before=before[n], after=after[n]) for n in after],
        stages_added=_only_in(stages[1], stages[0]),
        stages_removed=_only_in(stages[0], stages[1]),
    )


def _only_in(items: list[str], others: list[str]) -> list[str]:
    return [item for item in items if item not in others]


def _frame(plan: Plan) -> object:
    """What it takes and calls or, for a plan that takes no amounts, who does what."""
    calls = [(stage.by, stage.uses, stage.arguments) for stage in plan.stages if stage.uses]
    roles = (
        None if calls or plan.quantities else (plan.operator, {r.participant for r in plan.roles})
    )
    return set(plan.cited), set(plan.quantities), calls, roles


def _substance(plan: Plan) -> object:
    return (
        _frame(plan),
        markers(plan, extra=("uses", "link")),
        [stage.after for stage in plan.stages],
        [(stage.by, words(stage.description)) for stage in plan.stages],
        sorted(words(edge.what) for edge in plan.edges),
        plan.facets,
        plan.details,
    )
