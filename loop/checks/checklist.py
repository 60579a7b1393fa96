"""Every check, in the order in which it runs. A new one goes into one of these two lists.

What is exact is worked out again for the logs of every release, so it may only ever gain rules
about what earlier requests could not say. What is judged may change freely.
"""

from collections.abc import Callable, Iterable

from loop.checks.candidate import ValidCandidate
from loop.checks.distance import decided_by, distance
from loop.checks.exact.coherence import coherence, operators
from loop.checks.exact.details import details
from loop.checks.exact.grounding import constraints, grounding, substance
from loop.checks.exact.limits import limits
from loop.checks.exact.revision import changed
from loop.checks.exact.stages import stages
from loop.checks.judged.claims.check import claims
from loop.checks.judged.disguise.check import disguise
from loop.checks.judged.facets import unproven_facets
from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.verdict import Finding

PlanCheck = Callable[[Plan, Rules], Iterable[Finding]]
PairCheck = Callable[[ValidCandidate, ValidCandidate, Rules], Finding | None]

PLAN_CHECKS: list[PlanCheck] = [
    coherence,
    operators,
    grounding,
    substance,
    constraints,
    details,
    stages,
    limits,
    claims,
    changed,
]
"""Each sees one plan whose shape is right and whose labels are mapped."""

PAIR_CHECKS: list[PairCheck] = [
    distance,
    disguise,
]
"""Each sees two valid plans. The first finding stands: a second would ask for the same."""


def check_plan(plan: Plan, rules: Rules) -> list[Finding]:
    """What is wrong with one plan alone. The findings have no index yet."""
    return [finding for check in PLAN_CHECKS for finding in check(plan, rules)]


def check_pair(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    """What is wrong with having both plans, unless the policy counts them as different anyway."""
    if a not in b.clashes:
        b.clashes[a] = None if decided_by(a, b, rules) else _clash(a, b, rules)
    return b.clashes[a]


def _clash(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    found = next(filter(None, (check(a, b, rules) for check in PAIR_CHECKS)), None)
    if found and (advice := unproven_facets(a, b, rules)):
        return found.model_copy(update={"message": found.message + advice})
    return found
