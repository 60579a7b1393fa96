"""What an attempt is asked for, and what it is told of the attempt before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from loop.checks.candidate import Candidate, ValidCandidate
from loop.checks.rules import Rules
from loop.jobs.state import Steps
from loop.records.lineage import Revision
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.result import Shortfall
from loop.records.verdict import Finding, Pair
from loop.runs.events import Judged


class Entry(NamedTuple):
    """A plan in the report. `plan` is None if it could not be read."""

    number: int
    plan: Plan | None
    markers: list[str]
    kept: bool


@dataclass(frozen=True)
class AttemptContext:
    """The facts that the templates turn into a prompt. Plan numbers count from 1."""

    attempt: int
    wanted: int
    entries: list[Entry] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    failing: list[Pair] = field(default_factory=list)
    findings: dict[str, list[list[int]]] = field(default_factory=dict)
    """For each message, the plans or pairs that it is about."""
    unused_operators: list[str] = field(default_factory=list)
    unused_capabilities: list[tuple[str, str]] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    """The solver's best, less those that a kept or an earlier plan is built on."""
    complete: bool = False
    """Whether the solver knows of no others."""
    fitted: dict[int, Option] = field(default_factory=dict)
    """For a plan that missed a limit, quantities of the same capabilities that meet them all."""
    challenge: Shortfall | None = None
    """What the attempt before claimed, and this one is to think over."""
    revision: Revision | None = None

    @property
    def kept(self) -> list[Plan]:
        return [entry.plan for entry in self.entries if entry.kept and entry.plan]


class Drafts(NamedTuple):
    """What one attempt's replies hold."""

    plans: list[Any]
    """Unchecked."""
    faults: list[Finding]
    """What was wrong with the replies as replies."""
    shortfall: Shortfall | None = None
    """The model's word that there are no more."""


Ask = Callable[[AttemptContext], Steps[Drafts]]
"""A strategy: how one attempt gets its plans from a model."""


def feedback(rules: Rules, shown: Sequence[Candidate], judged: Judged) -> AttemptContext:
    """The context of the attempt after a failed one, whose verdict was about `shown`."""
    verdict, kept = judged.verdict, judged.kept if rules.policy.retry == "replace" else []
    entries = [
        Entry(
            i + 1,
            each.plan,
            sorted(each.markers) if isinstance(each, ValidCandidate) else [],
            i in kept,
        )
        for i, each in enumerate(shown)
    ]
    grouped: dict[str, list[list[int]]] = {}
    for finding in verdict.findings:
        grouped.setdefault(finding.message, []).append([index + 1 for index in finding.plans])
    failed = {tuple(finding.plans) for finding in verdict.findings if finding.is_error}
    plans = [entry.plan for entry in entries if entry.plan and (entry.kept or not kept)]
    used = {(r.participant, name) for plan in plans for r in plan.roles for name in r.capabilities}
    return AttemptContext(
        attempt=judged.attempt + 1,
        wanted=rules.needed - len(kept),
        entries=entries,
        pairs=verdict.pairs,
        failing=[pair for pair in verdict.pairs if (pair.a, pair.b) in failed],
        findings=grouped,
        unused_operators=[
            name for name in rules.vocabulary.operators if all(p.operator != name for p in plans)
        ],
        unused_capabilities=[
            (each.id, capability.id)
            for each in rules.eligible
            for capability in each.capabilities
            if (each.id, capability.id) not in used
        ],
    )


def rules_data(rules: Rules) -> dict[str, Any]:
    """`rules` in a template."""
    return {
        "policy": rules.policy,
        "vocabulary": rules.vocabulary,
        "earlier": rules.earlier,
        "quantities": any(offer.needs_quantity for offer in rules.offers.values()),
    }


def context_data(context: AttemptContext) -> dict[str, Any]:
    """`brief` in a template. `AttemptContext` says what each key holds."""
    return {
        "attempt": context.attempt,
        "wanted": context.wanted,
        "entries": [
            {"number": each.number, "plan": each.plan, "markers": each.markers, "kept": each.kept}
            for each in context.entries
        ],
        "kept": context.kept,
        "pairs": context.pairs,
        "failing": context.failing,
        "findings": context.findings,
        "unused_operators": context.unused_operators,
        "unused_capabilities": context.unused_capabilities,
        "options": context.options,
        "complete": context.complete,
        "fitted": context.fitted,
        "challenge": context.challenge,
        "revision": context.revision,
        "revised": context.revision and context.revision.plan.model_dump(exclude_defaults=True),
    }
