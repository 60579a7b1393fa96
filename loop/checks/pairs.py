"""Compare two valid plans: by the distance between their markers, then for disguise."""

from loop.checks import disguise
from loop.checks.candidate import Valid
from loop.checks.disguise import Evidence, Strength
from loop.records.markers import jaccard_distance
from loop.records.policy import Policy
from loop.records.verdict import Finding, Pair

REARRANGE = "Change who does what, with which capability, or how the need is met; not the names."


def compare(a: Valid, b: Valid, policy: Policy) -> list[Finding]:
    """What is wrong with having both plans. The findings have no indexes yet."""
    if decided_by(a, b, policy):
        return []
    distance = jaccard_distance(a.markers, b.markers)
    if is_close(distance, policy):
        # Both findings would ask for the same change, so the second would only be noise.
        return [too_close(distance, policy)]
    if policy.disguise_check:
        evidence = weighed(a, b)
        return [disguised(evidence, a, b)] if evidence.strength else []
    return []


def weighed(a: Valid, b: Valid) -> Evidence:
    """The evidence of disguise, worked out once for a pair that a run looks at many times."""
    if a not in b.weighed:
        b.weighed[a] = disguise.weigh(a.arrangement, b.arrangement)
    return b.weighed[a]


def decided_by(a: Valid, b: Valid, policy: Policy) -> list[str]:
    """The decisive facets that both plans state, and on which they differ."""
    ours, theirs = a.plan.facets, b.plan.facets
    stated = (name for name in policy.decisive_facets if name in ours and name in theirs)
    return [name for name in stated if ours[name] != theirs[name]]


def is_close(distance: float, policy: Policy) -> bool:
    """Exactly the threshold passes, but identical markers never do."""
    return distance < policy.min_distance or distance == 0


def too_close(distance: float, policy: Policy) -> Finding:
    """The finding for a pair whose markers are too alike."""
    if distance == 0:
        return Finding(
            check="diversity", code="identical", message=f"The markers are identical. {REARRANGE}"
        )
    # Rounded down, so that a failing distance never shows as the threshold itself.
    shown = int(distance * 100 + 1e-9) / 100
    message = f"Only {shown:.2f} apart, and {policy.min_distance:g} is needed. {REARRANGE}"
    return Finding(check="diversity", code="too_close", message=message)


def disguised(evidence: Evidence, a: Valid, b: Valid) -> Finding:
    """The finding for a pair that is, or may be, one arrangement."""
    reason = disguise.explain(evidence, a.arrangement, b.arrangement)
    if evidence.strength is Strength.COPY:
        message = f"One arrangement under different labels: {reason}. {REARRANGE}"
        return Finding(check="disguise", code="same_arrangement", message=message)
    message = f"Perhaps one arrangement: {reason}. The evidence cannot decide, so read both."
    return Finding(check="disguise", code="maybe_same", severity="warning", message=message)


def pair(i: int, j: int, a: Valid, b: Valid, policy: Policy) -> Pair:
    """A line of the distance report."""
    return Pair(
        a=i,
        b=j,
        distance=jaccard_distance(a.markers, b.markers),
        shared=sorted(a.markers & b.markers),
        only_a=sorted(a.markers - b.markers),
        only_b=sorted(b.markers - a.markers),
        decided_by=decided_by(a, b, policy),
    )
