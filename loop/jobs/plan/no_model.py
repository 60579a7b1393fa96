"""The `none` strategy: each of the solver's options becomes a plan, in PlanLoop's own words."""

from collections.abc import Sequence
from typing import Any

from loop.checks.exact.coherence import allows
from loop.checks.rules import Rules
from loop.jobs.plan.feedback import Ask, AttemptContext, Drafts
from loop.jobs.state import Steps
from loop.records.options import Option
from loop.records.request import LoadedRequest
from loop.records.text import capital, joined, listed
from loop.records.vocabulary import Outline, Part

CROWD = 6
"""Parties who are too many to have a stage each, or to be named in a title."""


def no_model(rules: Rules) -> Ask:
    """It asks nobody."""

    def attempt(context: AttemptContext) -> Steps[Drafts]:
        yield from ()
        numbers = list(context.options)[: context.wanted]
        return Drafts([plan_of(number, context, rules) for number in numbers], [])

    return attempt


def plan_of(number: int, context: AttemptContext, rules: Rules) -> dict[str, Any]:
    """An unchecked plan that names its option, and so takes its quantities and any stages."""
    assert rules.request
    request, option = rules.request, context.options[number]
    leads = list(dict.fromkeys(who for who, _ in option.cited))
    operator, outline = _outline(rules, len(leads))
    plan = {
        "title": title(option, context.solved, request),
        "summary": summary(option, request),
        "operator": operator,
        "option": number,
    }
    if option.stages:
        return plan
    return plan | _cast(outline, leads, rules)


def title(option: Option, among: Sequence[Option], request: LoadedRequest) -> str:
    """Its parties or, where another option has the same, what it takes that some other does not."""
    parties = dict.fromkeys(who for who, _ in option.cited)
    rivals = [set(other.cited) for other in among if other is not option]
    if option.stages or any({who for who, _ in cited} == parties.keys() for cited in rivals):
        own = [cited for cited in option.cited if not all(cited in other for other in rivals)]
        names = [f"{request.name_of(*cited)} by {request.name_of(cited[0])}" for cited in own]
        if names:
            return capital(_few(names))
    return capital(_few([request.name_of(who) for who in parties])) if parties else "Nothing"


def summary(option: Option, request: LoadedRequest) -> str:
    """Who is used for what. Amounts are left to the plan's quantities."""
    taken: dict[str, list[str]] = {}
    for who, name in option.cited:
        taken.setdefault(who, []).append(name if request.tender else request.name_of(who, name))
    shares = [f"{request.name_of(who)} for {_few(names)}" for who, names in taken.items()]
    return f"Use {'; '.join(shares[:20])}{'; and others' * bool(shares[20:])}." if shares else ""


def _few(names: list[str]) -> str:
    return joined(names) if len(names) < CROWD else f"{listed(names[:3])} and others"


def _outline(rules: Rules, leads: int) -> tuple[str, Outline | None]:
    """The first operator that needs no particular words, and that fits so many parties."""
    operators = rules.vocabulary.operators
    for name, label in operators.items():
        if (outline := label.outline) and not outline.cues:
            first, lead = _parts(outline)
            roles = [outline.parts[lead].role] * leads + [outline.parts[first].role] * (
                first != lead
            )
            if allows(label, roles):
                return name, outline
    return next(iter(operators)), None


def _parts(outline: Outline) -> tuple[str, str]:
    """The part of whoever has the need, and that of the option's parties."""
    first, *others = outline.parts
    return first, next((name for name in others if outline.parts[name].cites), first)


def _cast(outline: Outline | None, leads: list[str], rules: Rules) -> dict[str, Any]:
    assert rules.request
    name_of = rules.request.name_of
    if outline is None:
        role = next(iter(rules.vocabulary.roles))
        outline = Outline(parts={role: Part(role=role, who="takes part")})
    first, lead = _parts(outline)
    offering = {who for who, _ in rules.offers}
    others = [each.id for each in rules.usable if each.id not in offering and each.id not in leads]
    holders = {first: others[:1]} | ({lead: leads} if leads else {})
    stages = [
        (move, who)
        for move in outline.stages
        for held in [holders.get(move.by, [])]
        for who in (held if len(held) < CROWD else [outline.parts[move.by].role])
    ]
    return {
        "roles": [
            {"participant": who, "role": outline.parts[part].role}
            for part, held in holders.items()
            for who in held
        ],
        "edges": [
            {"from": giver, "type": tie.type, "to": taker, "what": tie.what}
            for tie in outline.edges
            for giver in holders.get(tie.from_, [])
            for taker in holders.get(tie.to, [])
        ],
        "stages": [
            {
                "number": number,
                "action": move.action,
                "by": who,
                "description": f"{capital(name_of(who))} will {move.does}." * bool(move.does),
            }
            for number, (move, who) in enumerate(stages, 1)
        ],
    }
