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
        advice = suggestion(role.participant, (each.id for each in rules.eligible))
        yield "unknown_participant", f"{who} is not in the request. {advice}"
        return
    for name in dict.fromkeys(role.capabilities):
        if name not in owned:
            yield (
                "unknown_capability",
                f"{who} has no capability {quoted(name)} on record. "
                f"It has: {listed(_citable(role, rules))}.",
            )
        elif rules.policy.require_source and not owned[name].source:
            yield (
                "no_source",
                f"The capability {quoted(name)} of {who} has no source. Cite one that has.",
            )
    label = rules.vocabulary.roles.get(role.role)
    if label and label.needs_capability and not role.capabilities:
        names = _citable(role, rules)
        fix = f"Cite one of: {listed(names)}." if names else "It has none: give it another role."
        yield "no_capability", f"{who} cites no capability for the role {role.role}. {fix}"


def _citable(role: Role, rules: Rules) -> list[str]:
    return [c.id for p in rules.eligible if p.id == role.participant for c in p.capabilities]


def substance(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Somebody uses some capability, if there is any to use."""
    idle = rules.policy.require_capability and not plan.cited
    if idle and any(each.capabilities for each in rules.usable):
        message = "Nobody in this plan uses any capability, so it is no option. Cite what is used."
        yield Finding(check="grounding", code="nothing_used", message=message)


def constraints(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """The plan uses all that is required and nothing that is excluded."""
    if not (request := rules.request) or not (request.require or request.exclude):
        return
    used = {fold(role.participant) for role in plan.roles} | {fold(name) for _, name in plan.cited}
    for name in request.require:
        if fold(name) not in used:
            message = f"Every plan must use {quoted(name)}. Give it a real part."
            yield Finding(check="constraints", code="required", message=message)
    for name in request.exclude:
        if fold(name) in used:
            message = f"No plan may use {quoted(name)}. Do without it."
            yield Finding(check="constraints", code="excluded", message=message)
