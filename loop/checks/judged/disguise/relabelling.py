"""How far apart two plans would be if what they say alike were also labelled alike."""

from itertools import product

from loop.checks.candidate import ValidCandidate
from loop.checks.judged.disguise.arrangement import content
from loop.checks.judged.disguise.comparison import INTACT
from loop.checks.rules import Rules
from loop.records.markers import jaccard_distance, markers
from loop.records.plan import Edge, Plan, Stage

Twins = list[tuple[Stage, Stage]]


def distance_but_for_labels(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> float | None:
    """The lesser of the two distances, with either plan's labels. None if no stage has a twin."""
    if not (twins := _twins(a, b, rules)):
        return None
    kinds = rules.vocabulary.symmetric, rules.policy.extra_markers
    return min(
        jaccard_distance(one.markers, markers(_relabelled(one.plan, other.plan, pairs), *kinds))
        for one, other, pairs in ((a, b, twins), (b, a, [(y, x) for x, y in twins]))
    )


def _twins(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Twins:
    """Stages with the same words, but for the names of those who are not in both plans."""
    ours, theirs = a.arrangement.sentences, b.arrangement.sentences
    if swapped := a.arrangement.cast ^ b.arrangement.cast:
        called = map(rules.request.name_of, swapped) if rules.request else []
        names = content(" ".join([*swapped, *called]), rules)
        ours, theirs = (tuple(said - names for said in each) for each in (ours, theirs))
    free, twins = dict(enumerate(theirs)), []
    for stage, said in zip(a.plan.stages, ours, strict=True):
        if not said or len(said & b.arrangement.wording) < INTACT * len(said):
            continue
        alike = (i for i, s in free.items() if len(said & s) >= INTACT * max(len(said), len(s)))
        if (at := next(alike, None)) is not None:
            twins.append((stage, b.plan.stages[at]))
            del free[at]
    return twins


def _relabelled(a: Plan, b: Plan, twins: Twins) -> Plan:
    """A stage of `b` takes its twin's action. If all of `a` has twins, `b` takes all its labels."""
    if len(twins) == len(a.stages):
        return _labelled_like(a, b, twins)
    actions = {theirs.number: ours.action for ours, theirs in twins}
    stages = [s.model_copy(update={"action": actions.get(s.number, s.action)}) for s in b.stages]
    return b.model_copy(update={"stages": stages})


def _labelled_like(a: Plan, b: Plan, twins: Twins) -> Plan:
    """With its own participants and links, each labelled as the one that it stands in for."""
    stands_for = _counterparts(a, b, twins)
    role_of = {role.participant: role.role for role in a.roles}
    types = {(source, target): kind for source, kind, target in _links(a)}
    roles = [
        role.model_copy(
            update={"role": role_of.get(stands_for.get(role.participant, ""), role.role)}
        )
        for role in b.roles
    ]
    edges = [
        Edge(from_=x, type=types.get((stands_for.get(x, x), stands_for.get(y, y)), kind), to=y)
        for x, kind, y in _links(b)
    ]
    update = {"operator": a.operator, "roles": roles, "edges": edges, "stages": a.stages}
    return b.model_copy(update=update)


def _counterparts(a: Plan, b: Plan, twins: Twins) -> dict[str, str]:
    """For each of `b`'s participants: who in `a` does its stages, or itself, or one left over."""
    ours, theirs = ([role.participant for role in plan.roles] for plan in (a, b))
    found: dict[str, str] = {}
    acting = [(b.user(twin), a.user(stage)) for stage, twin in twins]
    for who, other in (*acting, *((each, each) for each in theirs if each in ours)):
        if who and other and who not in found and other not in found.values():
            found[who] = other
    spare = [each for each in ours if each not in found.values()]
    return found | dict(zip((each for each in theirs if each not in found), spare, strict=False))


def _links(plan: Plan) -> list[tuple[str, str, str]]:
    return [
        (source, kind, target)
        for start, kind, end in dict.fromkeys((e.from_, e.type, e.to) for e in plan.edges)
        for source, target in product(plan.holders(start), plan.holders(end))
    ]
