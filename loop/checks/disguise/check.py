"""The disguise check's verdict on a pair of plans."""

from loop.checks.candidate import ValidCandidate
from loop.checks.disguise.evidence import Evidence, Strength, explain, weigh
from loop.checks.distance import REARRANGE, decided_by
from loop.checks.rules import Rules
from loop.records.verdict import Finding


def disguise(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    """The finding for a pair that is, or may be, one arrangement."""
    if not rules.policy.disguise_check or not (evidence := _weighed(a, b)).strength:
        return None
    reason = explain(evidence, a.arrangement, b.arrangement)
    if evidence.strength is Strength.COPY:
        message = f"One arrangement under different labels: {reason}. {REARRANGE}"
        return Finding(check="disguise", code="same_arrangement", message=message)
    message = f"Perhaps one arrangement: {reason}. The evidence cannot decide, so read both."
    return Finding(check="disguise", code="maybe_same", severity="warning", message=message)


def is_copy(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> bool:
    """Whether the later plan, `b`, is surely `a` again, under the same labels or others."""
    return _weighed(a, b).strength is Strength.COPY and not decided_by(a, b, rules)


def _weighed(a: ValidCandidate, b: ValidCandidate) -> Evidence:
    """Worked out once for a pair, which a run looks at many times."""
    if a not in b.weighed:
        b.weighed[a] = weigh(a.arrangement, b.arrangement)
    return b.weighed[a]
