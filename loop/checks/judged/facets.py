"""When does a facet, such as the means of transport, make two plans different?"""

from collections.abc import Iterator
from functools import lru_cache

from loop.checks.candidate import ValidCandidate
from loop.checks.rules import Rules
from loop.records.facts import written
from loop.records.languages import stem
from loop.records.plan import Plan
from loop.records.text import listed, words


def deciding_facets(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> list[str]:
    """The decisive facets on which they differ, as far as the policy believes them."""
    on_trust = not rules.policy.facets_need_evidence
    return [name for name in _differing(a, b, rules) if on_trust or _borne_out(name, a, b, rules)]


def unproven_facets(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> str:
    """For a pair that no facet separates: advice, if they claimed that one does."""
    names = _differing(a, b, rules)
    return f" Their {listed(names)} counts only if each plan's stages say it." if names else ""


def _differing(a: ValidCandidate, b: ValidCandidate, rules: Rules) -> list[str]:
    ours, theirs = a.plan.facets, b.plan.facets
    stated = (name for name in rules.policy.decisive_facets if name in ours and name in theirs)
    return [name for name in stated if ours[name] != theirs[name]]


def _borne_out(name: str, a: ValidCandidate, b: ValidCandidate, rules: Rules) -> bool:
    """Each plan names its own value, and they do not both name both."""
    values = a.plan.facets[name], b.plan.facets[name]
    if a.arrangement.uses == b.arrangement.uses and _said(a.plan) == _said(b.plan):
        return False
    known = all(value in rules.vocabulary.facet_words for value in values)
    if not known or a.arrangement.is_foreign or b.arrangement.is_foreign:
        return True  # With no words to look for, it is enough that the plans say different things.
    (a_own, a_other), (b_other, b_own) = (
        [_names(each.plan, value, rules) for value in values] for each in (a, b)
    )
    return a_own and b_own and not (a_other and b_other)


def _said(plan: Plan) -> set[str]:
    """Titles and summaries are left out: they are as cheap as a label."""
    return {stage.description for stage in plan.stages} | {edge.what for edge in plan.edges}


def _cited(plan: Plan, rules: Rules) -> Iterator[str]:
    for participant, name in plan.cited:
        yield name
        if capability := rules.record.get(participant, {}).get(name):
            yield from (capability.description, *map(written, capability.facts.values()))


def _names(plan: Plan, value: str, rules: Rules) -> bool:
    phrases = [_stems(each) for each in (value, *rules.vocabulary.facet_words[value])]
    texts = map(_stems, (*_said(plan), *_cited(plan, rules)))
    return any(phrase in text for text in texts for phrase in phrases)


@lru_cache(maxsize=2048)
def _stems(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
