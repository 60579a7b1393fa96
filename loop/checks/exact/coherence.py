"""Does a plan hold together in itself, and have the parts that its operator needs?"""

from collections import Counter
from collections.abc import Iterator, Sequence

from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import listed, quoted
from loop.records.verdict import Finding
from loop.records.vocabulary import OperatorLabel


def coherence(plan: Plan, _rules: Rules) -> Iterator[Finding]:
    """Each participant appears once, everyone named is in the plan, and stages run 1..n."""
    cast = Counter(role.participant for role in plan.roles)
    for name in (name for name, times in cast.items() if times > 1):
        yield _finding("repeated_participant", f"{quoted(name)} appears twice. Give it one role.")
    present = {*cast, *(role.role for role in plan.roles)}
    ends = [end for edge in plan.edges for end in (edge.from_, edge.to)]
    actors = [stage.by for stage in plan.stages if stage.by]
    for where, names in (("An edge", ends), ("A stage", actors)):
        for name in dict.fromkeys(name for name in names if name not in present):
            yield _finding(
                "not_in_plan",
                f"{where} names {quoted(name)}, who is not in the plan. "
                f"Give it a role, or name one of: {listed(map(quoted, cast))}.",
            )
    numbers = [stage.number for stage in plan.stages]
    if numbers != list(range(1, len(numbers) + 1)):
        yield _finding(
            "stage_numbers", f"The stages are numbered {listed(numbers)}. Use 1 to {len(numbers)}."
        )


def _finding(code: str, message: str) -> Finding:
    return Finding(check="coherence", code=code, message=message)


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
