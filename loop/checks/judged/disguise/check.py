"""The disguise check's verdict on a pair of plans."""

from collections.abc import Iterable

from loop.checks.candidate import ValidCandidate
from loop.checks.distance import OTHER_CALLS, REARRANGE, are_calls, decided_by, is_close
from loop.checks.judged.disguise import evidence
from loop.checks.judged.disguise.arrangement import Arrangement
from loop.checks.judged.disguise.comparison import (
    DIFFERENT,
    ECHO,
    Comparison,
    Evidence,
    Strength,
    copy,
)
from loop.checks.judged.disguise.relabelling import distance_but_for_labels
from loop.checks.rules import Rules
from loop.records.markers import jaccard_distance
from loop.records.text import listed
from loop.records.verdict import Finding


def disguise(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Finding | None:
    """The finding for a pair that is, or may be, one arrangement."""
    if not rules.policy.disguise_check or not (found := _weighed(a, b, rules)).strength:
        return None
    if found.ground == "uses":
        message = f"Both reach the goal by the same calls. {OTHER_CALLS}"
        return Finding(check="disguise", code="same_arrangement", message=message)
    if found.ground == "labels":
        message = (
            f"Their stages say the same, and only labels set them far enough apart. {REARRANGE}"
        )
        return Finding(check="disguise", code="same_arrangement", message=message)
    reason = _explain(found, a.arrangement, b.arrangement)
    if found.strength is Strength.COPY:
        message = f"One arrangement under different labels: {reason}. {REARRANGE}"
        return Finding(check="disguise", code="same_arrangement", message=message)
    message = f"Perhaps one arrangement: {reason}. The evidence cannot decide, so read both."
    return Finding(check="disguise", code="maybe_same", severity="warning", message=message)


def is_copy(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> bool:
    """Whether the later plan, `b`, is surely `a` again, under the same labels or others."""
    return _weighed(a, b, rules).strength is Strength.COPY and not decided_by(a, b, rules)


def _weighed(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> Evidence:
    """Worked out once for a pair, which a run looks at many times."""
    if a not in b.weighed:
        found = copy("uses") if are_calls(a, b, rules) else _weigh(a.arrangement, b.arrangement)
        if found.strength is not Strength.COPY and _only_labels_differ(a, b, rules):
            found = copy("labels")
        b.weighed[a] = found
    return b.weighed[a]


def _only_labels_differ(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> bool:
    """Whether their distance passes, and would not with one's labels on the other's words."""
    if is_close(jaccard_distance(a.markers, b.markers), rules.policy):
        return False
    apart = distance_but_for_labels(a, b, rules)
    return apart is not None and is_close(apart, rules.policy)


def _weigh(a: Arrangement, b: Arrangement) -> Evidence:
    """The evidence that either plan is the other with padding and new labels."""
    if a.cast.isdisjoint(b.cast):
        return DIFFERENT
    either_way = (
        next(filter(None, (rule(pair) for rule in evidence.RULES)), DIFFERENT)
        for pair in (Comparison(a, b), Comparison(b, a))
    )
    found = max(either_way, key=lambda each: (each.strength, each.ground == "twins"))
    if found.strength and (_tells(a, b) or _tells(b, a)):
        return Evidence(Strength(found.strength - 1), found.ground)
    return found


def _explain(found: Evidence, a: Arrangement, b: Arrangement) -> str:
    cast = []
    for who in sorted(a.cast & b.cast):
        cited = sorted(name for user, name in a.uses & b.uses if user == who)
        cast.append(f"{who} ({listed(cited, 3)})" if cited else who)
    order = min(a.actors, b.actors, key=len)
    ground = {
        "twins": "each stage of one is repeated in the other, in much the same words",
        "wording": "their stages are worded alike",
        "order": f"they act in much the same order ({listed(order, 8)})",
        "links": "the same ones are linked",
    }[found.ground]
    padding = sorted(a.cast ^ b.cast)
    extras = f"; the rest is padding ({listed(padding, 4)})" if padding else ""
    return f"both use {listed(cast, 6)}, and {ground}{extras}"


def _tells(one: Arrangement, other: Arrangement) -> bool:
    """Whether only the one has a telling action, as teaching is to repairing.

    A label is cheap, so it counts only if the plan's words bear it out. The vocabulary may lack
    the words of another language. There, any new word will do.
    """
    own = one.telling.keys() - other.telling.keys() - other.hinted
    if Comparison(one, other).overlap < ECHO:
        own -= other.cited_for  # Rewritten without the word, but resting on "Teaches setup".
    return bool(own & one.hinted) or (one.is_foreign and _says_more(one, own, other))


def _says_more(one: Arrangement, actions: Iterable[str], other: Arrangement) -> bool:
    return any(one.telling[action] - other.wording for action in actions)
