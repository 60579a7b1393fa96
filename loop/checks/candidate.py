"""One plan from outside, put through every check that needs no other plan."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from loop.checks.arrangement import Arrangement, arrangement
from loop.checks.coherence import coherence
from loop.checks.disguise import Evidence
from loop.checks.grounding import constraints, grounding
from loop.checks.mapping import Mapper
from loop.checks.rules import Rules
from loop.records.base import mistakes
from loop.records.details import violations
from loop.records.files import dotted
from loop.records.markers import markers
from loop.records.plan import Plan
from loop.records.verdict import Finding, Mapped

MAX_PARTS = 2000
"""Roles, edges and stages in one plan; comparing stages takes time with their square."""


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
class Valid(Candidate):
    """A candidate with no fault of its own, ready to be compared."""

    plan: Plan
    markers: frozenset[str]
    arrangement: Arrangement
    weighed: "dict[Valid, Evidence]" = field(default_factory=dict)


def inspect(raw: Any, rules: Rules, spellings: dict[str, str]) -> Candidate:
    """Check the shape, labels, coherence, grounding and constraints of one plan."""
    try:
        given = Plan.model_validate(raw)
    except ValidationError as error:
        faults = [f"{dotted(place) or 'The plan'} {what}" for place, what in mistakes(error)]
        return Candidate(raw, None, [_schema("wrong_shape", fault) for fault in faults[:8]])
    if len(given.roles) + len(given.edges) + len(given.stages) > MAX_PARTS:
        message = f"The plan has over {MAX_PARTS:,} roles, edges and stages. Use far fewer."
        return Candidate(raw, None, [_schema("too_large", message)])
    mapper = Mapper(rules, spellings)
    plan = mapper.apply(given)
    mapped = list(mapper.mapped.values())
    if findings := [*mapper.rejected.values(), *_faults(plan, rules)]:
        return Candidate(raw, plan, findings, mapped, list(mapper.rejected))
    return as_valid(raw, plan, mapped, rules)


def as_valid(raw: Any, plan: Plan, mapped: list[Mapped], rules: Rules) -> Valid:
    """A mapped plan made ready for comparison."""
    return Valid(
        raw=raw,
        plan=plan,
        findings=[],
        mapped=mapped,
        markers=markers(plan, rules.vocabulary.symmetric, rules.policy.extra_markers),
        arrangement=arrangement(plan, rules.vocabulary),
    )


def _faults(plan: Plan, rules: Rules) -> Iterator[Finding]:
    yield from coherence(plan)
    if request := rules.request:
        yield from grounding(plan, rules)
        yield from constraints(plan, request)
        if request.details is not None:
            for violation in violations(request.details, plan.details or {})[:8]:
                yield _schema("wrong_details", f"{violation}. Follow the schema for details.")


def _schema(code: str, message: str) -> Finding:
    return Finding(check="schema", code=code, message=message)
