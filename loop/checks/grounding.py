"""Does a plan rest on what the request has on record, and keep to its constraints?"""

from collections.abc import Iterator

from loop.checks.rules import Rules
from loop.records.plan import Plan, Role
from loop.records.text import fold, listed, quoted, suggestion
from loop.records.verdict import Finding


def grounding(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Every participant is in the request, and cites only its own capabilities."""
    for role in plan.roles if rules.request else []:
        for code, message in _faults(role, rules):
            yield Finding(check="grounding", code=code, message=message)


def _faults(role: Role, rules: Rules) -> Iterator[tuple[str, str]]:
    who = quoted(role.participant)
    if (owned := rules.record.get(role.participant)) is None:
        advice = suggestion(role.participant, rules.record)
        yield "unknown_participant", f"{who} is not in the request. {advice}"
        return
    for name in dict.fromkeys(role.capabilities):
        if name not in owned:
            yield (
                "unknown_capability",
                f"{who} has no capability {quoted(name)} on record. It has: {listed(owned)}.",
            )
        elif rules.policy.require_source and not owned[name].source:
            yield (
                "no_source",
                f"The capability {quoted(name)} of {who} has no source. Cite one that has.",
            )
    label = rules.vocabulary.roles.get(role.role)
    if label and label.needs_capability and not role.capabilities:
        fix = f"Cite one of: {listed(owned)}." if owned else "It has none: give it another role."
        yield "no_capability", f"{who} cites no capability for the role {role.role}. {fix}"


def constraints(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """The plan uses all that is required and nothing that is excluded."""
    if not (request := rules.request) or not (request.require or request.exclude):
        return
    used = {fold(name) for role in plan.roles for name in (role.participant, *role.capabilities)}
    for name in request.require:
        if fold(name) not in used:
            message = f"Every plan must use {quoted(name)}. Give it a real part."
            yield Finding(check="constraints", code="required", message=message)
    for name in request.exclude:
        if fold(name) in used:
            message = f"No plan may use {quoted(name)}. Do without it."
            yield Finding(check="constraints", code="excluded", message=message)
