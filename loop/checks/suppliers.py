"""Do two plans buy from different suppliers?"""

from collections import defaultdict

from loop.checks.candidate import ValidCandidate
from loop.checks.rules import Rules

SUPPLIERS = "suppliers"
"""What a pair's `decided_by` says of it."""


def other_suppliers(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> list[str]:
    """A supplier is one that a measure counts or, with no measures, one that has a rival."""
    if not rules.policy.decisive_suppliers or a.arrangement.uses == b.arrangement.uses:
        return []
    if rules.request and rules.request.measures:
        differ = _counted(a, rules) != _counted(b, rules)
    else:
        differ = not _rivals(a, b).isdisjoint(a.arrangement.cast ^ b.arrangement.cast)
    return [SUPPLIERS] if differ else []


def _counted(plan: ValidCandidate, rules: Rules) -> set[str]:
    return {who for who, name in plan.taken if rules.offers[who, name].terms}


def _rivals(a: ValidCandidate, b: ValidCandidate) -> set[str]:
    """Those who cite a capability and give what another does: the same edge to the same party."""
    givers: dict[tuple[str, str], set[str]] = defaultdict(set)
    for plan in (a.plan, b.plan):
        able = {who for who, _ in plan.cited}
        for source, kind, target in {(edge.from_, edge.type, edge.to) for edge in plan.edges}:
            sources = plan.holders(source)
            for taker in plan.holders(target):
                givers[kind, taker] |= able.intersection(sources)
    return {who for rivals in givers.values() if len(rivals) > 1 for who in rivals}
