"""A plan from outside, with what is known of it alone."""

from dataclasses import dataclass, field
from typing import Any

from loop.checks.judged.disguise.arrangement import Arrangement, arrangement
from loop.checks.judged.disguise.comparison import Evidence
from loop.checks.judged.means import Means, means
from loop.checks.rules import Rules
from loop.records.markers import markers
from loop.records.plan import Plan
from loop.records.verdict import Finding, Mapped


@dataclass(frozen=True, eq=False)
class Candidate:
    """A plan with what is wrong with it alone. Its findings and mappings have no index yet."""

    raw: Any
    plan: Plan | None
    """With labels mapped. None if `raw` is not a plan at all."""
    findings: list[Finding]
    mapped: list[Mapped] = field(default_factory=list)
    strays: list[tuple[str, str]] = field(default_factory=list)
    """The kind and text of each rejected label."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidCandidate(Candidate):
    """A candidate with no error of its own, ready to be compared."""

    plan: Plan
    markers: frozenset[str]
    arrangement: Arrangement
    means: Means
    weighed: "dict[ValidCandidate, Evidence]" = field(default_factory=dict)
    clashes: "dict[ValidCandidate, Finding | None]" = field(default_factory=dict)
    """Beside each earlier plan, as a run looks at a pair many times."""


def as_valid(candidate: Candidate, rules: Rules) -> ValidCandidate:
    """A mapped plan made ready for comparison."""
    plan = candidate.plan
    assert plan
    return ValidCandidate(
        raw=candidate.raw,
        plan=plan,
        means=means(plan, rules),
        findings=candidate.findings,
        mapped=candidate.mapped,
        markers=markers(plan, rules.vocabulary.symmetric, rules.policy.extra_markers),
        arrangement=arrangement(plan, rules),
    )
