"""Fill in what a model need not write twice: an option's orders, and the roles of its callers."""

from collections.abc import Sequence

from loop.checks.rules import Rules
from loop.records.options import Option
from loop.records.plan import Plan, Role, Stage
from loop.records.text import capital, fold, spaced


def completed(plan: Plan, rules: Rules, options: Sequence[Option]) -> Plan:
    """The plan, whose labels are mapped, with a role that cites all that it takes or calls."""
    if plan.option is None and not any(stage.uses for stage in plan.stages):
        return plan
    if plan.option is not None and not any(stage.uses for stage in plan.stages):
        plan = _with_stages_of(options[plan.option - 1], plan, rules)
    stages = [_with_caller(stage, plan, rules) if stage.uses else stage for stage in plan.stages]
    taken = [
        (s.by, s.uses) for s in stages if s.uses in rules.record.get(s.by, [s.uses]) and s.uses
    ]
    quantities = plan.quantities
    if plan.option is not None:
        option = options[plan.option - 1]
        quantities, taken = option.quantities, [*option.cited, *taken]
    roles = {role.participant: role for role in plan.roles}
    if len(roles) < len(plan.roles):  # The `coherence` check objects to that.
        return plan
    cited = {who: dict.fromkeys(role.capabilities) for who, role in roles.items()}
    for who, name in taken:
        if who and who not in roles and not plan.holders(who):
            roles[who], cited[who] = Role(participant=who, role=_acting_role(rules)), {}
        cited.get(who, {})[name] = None
    citing = [
        role.model_copy(update={"capabilities": [*cited[who]]}) for who, role in roles.items()
    ]
    return plan.model_copy(update={"roles": citing, "stages": stages, "quantities": quantities})


def _with_stages_of(option: Option, plan: Plan, rules: Rules) -> Plan:
    """A schedule's stages take the place of any that call nothing."""
    action = next(iter(rules.vocabulary.actions))
    stages = [
        Stage(
            **each.model_dump(include={"number", "by", "uses", "after"}),
            action=action,
            description=capability.description
            or f"{capital(capability.name or spaced(each.uses))}.",
        )
        for each in option.stages
        for capability in [rules.record[each.by][each.uses]]
    ]
    return plan.model_copy(update={"stages": stages or plan.stages})


def _with_caller(stage: Stage, plan: Plan, rules: Rules) -> Stage:
    """With `by` and `uses` as the record spells them, if just one participant can be meant."""
    named = plan.holders(stage.by) or [rules.participant_ids.get(fold(stage.by), stage.by)]
    able = [
        (who, name)
        for who in (named if stage.by else rules.record)
        for name in rules.record.get(who, {})
        if fold(name) == fold(stage.uses)
    ]
    who, name = able[0] if len(able) == 1 else (stage.by if named[1:] else named[0], stage.uses)
    return stage.model_copy(update={"by": who, "uses": name})


def _acting_role(rules: Rules) -> str:
    """The vocabulary's first role that cites capabilities, or else its first."""
    roles = rules.vocabulary.roles
    return next((name for name, role in roles.items() if role.needs_capability), next(iter(roles)))
