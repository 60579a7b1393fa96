"""Are two plans far enough apart, by their markers or by what the policy lets decide?"""

from loop.checks.candidate import ValidCandidate
from loop.checks.judged.facets import deciding_facets
from loop.checks.judged.means import CALLS, other_means, other_suppliers, trade_off
from loop.checks.rules import Rules
from loop.records.markers import jaccard_distance
from loop.records.policy import Policy
from loop.records.verdict import Finding, Pair

REARRANGE = "Change who does what, with which capability, or how the need is met; not the names."
OTHER_CALLS = "Reach the goal with other calls. A new order or an extra call changes nothing."


def distance(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    """The finding for a pair whose markers are too alike."""
    apart = jaccard_distance(a.markers, b.markers)
    if not is_close(apart, rules.policy):
        return None
    advice = OTHER_CALLS if are_calls(a, b, rules) else REARRANGE
    if apart == 0:
        message = f"The markers are identical. {advice}"
        return Finding(check="diversity", code="identical", message=message)
    # Rounded down, so that a failing distance never shows as the threshold itself.
    shown = int(apart * 100 + 1e-9) / 100
    message = f"Only {shown:.2f} apart, and {rules.policy.min_distance:g} is needed. {advice}"
    return Finding(check="diversity", code="too_close", message=message)


def is_close(apart: float, policy: Policy) -> bool:
    """Exactly the threshold passes, but identical markers never do."""
    return apart < policy.min_distance or apart == 0


def decided_by(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> list[str]:
    """What makes two plans different whatever their distance and their wording."""
    policy = rules.policy
    return (
        deciding_facets(a, b, rules)
        or trade_off(a.means, b.means, policy.trade_off)
        or (other_suppliers(a.plan, b.plan, rules) if policy.decisive_suppliers else [])
        or (other_means(a.means, b.means) if policy.decisive_uses else [])
    )


def are_calls(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> bool:
    """Whether they are told apart by their calls, so that no distance makes them different."""
    return rules.policy.decisive_uses and a.means.kind == b.means.kind == CALLS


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
