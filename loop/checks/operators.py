"""Does a plan have the parts that its operator needs, as dual-sourcing needs two suppliers?"""

from collections.abc import Iterator, Sequence

from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import listed
from loop.records.verdict import Finding
from loop.records.vocabulary import OperatorLabel


def operators(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Each role is held by as many participants as the vocabulary asks for this operator."""
    known = rules.vocabulary.operators
    if (label := known.get(plan.operator)) is None:
        return
    held = [role for _, role in {(each.participant, each.role) for each in plan.roles}]
    for role, need in label.needs.items():
        if need.allows(count := held.count(role)):
            continue
        fitting = [name for name, other in known.items() if allows(other, held)]
        instead = f", or use an operator that fits: {listed(fitting)}" if fitting else ""
        yield Finding(
            check="operator",
            code="too_few" if count < need.at_least else "too_many",
            message=f"The operator {plan.operator} needs {need} in the role {role}, and the plan "
            f"has {count}. Change who takes part{instead}.",
        )


def allows(operator: OperatorLabel, roles: Sequence[str]) -> bool:
    """Whether a cast meets the operator's needs. `roles` has each participant's role."""
    return all(need.allows(roles.count(role)) for role, need in operator.needs.items())
