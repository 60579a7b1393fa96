"""A plan's structure as a set of markers, and the distance between two such sets."""

from collections.abc import Collection, Hashable, Iterator
from collections.abc import Set as AbstractSet
from itertools import product

from loop.records.plan import Plan


def markers(
    plan: Plan, symmetric: Collection[str] = (), extra: Collection[str] = ()
) -> frozenset[str]:
    """The four standard kinds of marker, and the `extra` kinds that a policy asks for."""
    return frozenset(
        ":".join(part.replace("\\", "\\\\").replace(":", "\\:") for part in parts)
        for parts in _parts(plan, symmetric, extra)
    )


def jaccard_distance(a: AbstractSet[Hashable], b: AbstractSet[Hashable]) -> float:
    """Markers that differ, divided by all distinct markers. Two empty sets are 0 apart."""
    a, b = frozenset(a), frozenset(b)
    return len(a ^ b) / len(a | b) if a or b else 0.0


def _parts(
    plan: Plan, symmetric: Collection[str], extra: Collection[str]
) -> Iterator[tuple[str, ...]]:
    def joined(source: str, kind: str, target: str) -> tuple[str, str, str]:
        swap = kind in symmetric and target < source
        return (target, kind, source) if swap else (source, kind, target)

    role_of = {role.participant: role.role for role in plan.roles}
    yield "operator", plan.operator
    for role in plan.roles:
        yield "role", role.participant, role.role
        if "uses" in extra:
            yield from (("uses", role.participant, name) for name in role.capabilities)
    for edge in {(e.from_, e.type, e.to): e for e in plan.edges}.values():
        source, target = (role_of.get(end, end) for end in (edge.from_, edge.to))
        yield "edge", *joined(source, edge.type, target)
        if "link" in extra:
            pairs = list(product(plan.holders(edge.from_), plan.holders(edge.to)))
            # An edge from a role to itself joins its holders to each other, not each to itself.
            others = [(a, b) for a, b in pairs if a != b]
            yield from (("link", *joined(a, edge.type, b)) for a, b in others or pairs)
    for stage in plan.stages:
        yield "stage", str(stage.number), stage.action
