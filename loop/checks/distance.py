"""Are two plans far enough apart, by their markers or by what the policy lets decide?"""

from collections import defaultdict
from decimal import Decimal

from loop.checks.candidate import ValidCandidate
from loop.checks.exact.limits import Taken
from loop.checks.judged.facets import deciding_facets
from loop.checks.rules import Rules
from loop.problem.totals import ZERO, totals
from loop.records.markers import jaccard_distance
from loop.records.policy import Policy
from loop.records.verdict import Finding, Pair

REARRANGE = "Change who does what, with which capability, or how the need is met; not the names."
MOVED = Decimal("0.2")
"""Of the same capabilities, the quantities must change by this share of the larger order.
Moving a tenth of it from one supplier to another does. Ordering a fifth more does not."""
SUPPLIERS = "suppliers"
"""What a pair's `decided_by` says of it."""


def distance(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    """The finding for a pair whose markers are too alike."""
    apart = jaccard_distance(a.markers, b.markers)
    if not is_close(apart, rules.policy):
        return None
    if apart == 0:
        message = f"The markers are identical. {REARRANGE}"
        return Finding(check="diversity", code="identical", message=message)
    # Rounded down, so that a failing distance never shows as the threshold itself.
    shown = int(apart * 100 + 1e-9) / 100
    message = f"Only {shown:.2f} apart, and {rules.policy.min_distance:g} is needed. {REARRANGE}"
    return Finding(check="diversity", code="too_close", message=message)


def is_close(apart: float, policy: Policy) -> bool:
    """Exactly the threshold passes, but identical markers never do."""
    return apart < policy.min_distance or apart == 0


def decided_by(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> list[str]:
    """What makes two plans different whatever their distance: facets, a trade-off or suppliers."""
    return (
        deciding_facets(a, b, rules)
        or trade_off(a.taken, b.taken, rules)
        or other_suppliers(a, b, rules)
    )


def pair_report(i: int, j: int, a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Pair:
    """A line of the distance report."""
    return Pair(
        a=i,
        b=j,
        distance=jaccard_distance(a.markers, b.markers),
        shared=sorted(a.markers & b.markers),
        only_a=sorted(a.markers - b.markers),
        only_b=sorted(b.markers - a.markers),
        decided_by=decided_by(a, b, rules),
    )


def trade_off(a: Taken, b: Taken, rules: Rules) -> list[str]:
    """The measures on which one plan is clearly better, if each plan is on some."""
    if not (rules.policy.trade_off and rules.request and _really_other(a, b)):
        return []
    share = Decimal(str(rules.policy.trade_off))
    preferred = {name: of.prefer for name, of in rules.request.measures.items() if of.prefer}
    ours, theirs = totals(a, rules.offers, preferred), totals(b, rules.offers, preferred)
    a_wins: dict[str, bool] = {}
    for name, prefer in preferred.items():
        x, y = ours[name], theirs[name]
        if x is not None and y is not None and x != y and abs(x - y) >= share * max(abs(x), abs(y)):
            a_wins[name] = (x < y) == (prefer == "low")
    return list(a_wins) if len(set(a_wins.values())) == 2 else []


def _really_other(a: Taken, b: Taken) -> bool:
    if a.keys() != b.keys():
        return True
    pairs = [(a[cited] or ZERO, b[cited] or ZERO) for cited in a]
    larger = max(sum(x for x, _ in pairs), sum(y for _, y in pairs))
    return bool(pairs) and sum(abs(x - y) for x, y in pairs) >= MOVED * larger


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
