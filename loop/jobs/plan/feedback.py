"""What an attempt is asked for, and what it is told of the attempt before."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from loop.checks.candidate import Candidate
from loop.checks.rules import Rules
from loop.jobs.state import Steps
from loop.records.facts import written
from loop.records.lineage import Replan, Revision
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.result import Shortfall
from loop.records.verdict import Finding, Pair
from loop.runs.events import Judged

_MOST_QUANTITIES = 40


class Entry(NamedTuple):
    """A plan in the report. `plan` is None if it could not be read."""

    number: int
    plan: Plan | None
    kept: bool


@dataclass(frozen=True)
class AttemptContext:
    """The facts that the templates turn into a prompt. Plan numbers count from 1."""

    attempt: int
    wanted: int
    entries: list[Entry] = field(default_factory=list)
    failing: list[Pair] = field(default_factory=list)
    findings: dict[str, list[list[int]]] = field(default_factory=dict)
    """For each error's message, the plans or pairs that it is about."""
    unused_operators: list[str] = field(default_factory=list)
    unused_capabilities: list[tuple[str, str]] = field(default_factory=list)
    warnings: dict[str, list[list[int]]] = field(default_factory=dict)
    """As `findings`, for those that fail nothing."""
    solved: list[Option] = field(default_factory=list)
    """All the solver's options."""
    options: dict[int, Option] = field(default_factory=dict)
    """Those by their numbers, less those that a kept or an earlier plan is built on."""
    complete: bool = False
    """Whether the solver knows of no others."""
    fitted: dict[int, Option] = field(default_factory=dict)
    """For a plan that missed a limit, quantities of the same capabilities that meet them all."""
    challenge: Shortfall | None = None
    """What the attempt before claimed, and this one is to think over."""
    revision: Revision | None = None
    instructions: list[str] = field(default_factory=list)
    """Those of the thread's earlier revisions."""
    replan: Replan | None = None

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
    entries = [Entry(i + 1, each.plan, i in kept) for i, each in enumerate(shown)]
    errors: dict[str, list[list[int]]] = {}
    warnings: dict[str, list[list[int]]] = {}
    for finding in verdict.findings:
        grouped = errors if finding.is_error else warnings
        grouped.setdefault(finding.message, []).append([index + 1 for index in finding.plans])
    failed = {tuple(finding.plans) for finding in verdict.findings if finding.is_error}
    plans = [entry.plan for entry in entries if entry.plan and (entry.kept or not kept)]
    used = {cited for plan in plans for cited in plan.cited}
    return AttemptContext(
        attempt=judged.attempt + 1,
        wanted=rules.needed - len(kept),
        entries=entries,
        failing=[pair for pair in verdict.pairs if (pair.a, pair.b) in failed],
        findings=errors,
        warnings=warnings,
        unused_operators=[
            name for name in rules.vocabulary.operators if all(p.operator != name for p in plans)
        ],
        unused_capabilities=[
            (each.id, capability.id)
            for each in rules.eligible
            for capability in each.capabilities
            if (each.id, capability.id) not in used and not each.terms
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
    revision, replan = context.revision, context.replan
    subject = revision or replan
    return {
        "attempt": context.attempt,
        "wanted": context.wanted,
        "entries": [each._asdict() for each in context.entries],
        "kept": context.kept,
        "failing": [{"a": p.a + 1, "b": p.b + 1, **_shared(p)} for p in context.failing],
        "findings": context.findings,
        "warnings": context.warnings,
        "unused_operators": context.unused_operators,
        "unused_capabilities": context.unused_capabilities,
        "options": {number: _option_data(each) for number, each in context.options.items()},
        "complete": context.complete,
        "fitted": context.fitted,
        "challenge": context.challenge,
        "revision": revision and {"instruction": revision.instruction},
        "instructions": context.instructions,
        "replan": replan and replan.model_dump(mode="json", exclude={"plan"}),
        "plan": subject and _plan_data(subject.plan),
    }


def _shared(pair: Pair) -> dict[str, list[list[str]]]:
    """By kind of marker, the parts of each that the two plans share."""
    kinds: dict[str, list[list[str]]] = {}
    for kind, *parts in (re.split(r"(?<!\\):", marker) for marker in pair.shared):
        kinds.setdefault(kind, []).append(parts)
    return kinds


def _option_data(option: Option) -> dict[str, Any]:
    """Totals are rounded for reading, and an award's orders are given only by their lines."""
    lines: dict[str, list[str]] = {}
    for order in option.award.orders if option.award else []:
        lines.setdefault(order.supplier, []).append(order.line)
    return {
        "totals": {
            name: written(total and round(total, 2)) for name, total in option.totals.items()
        },
        "lines": lines,
        "quantities": [] if option.award or option.stages else option.quantities,
        "stages": [each.model_dump(exclude={"start", "end"}) for each in option.stages],
    }


def _plan_data(plan: Plan) -> dict[str, Any]:
    """Without an option's number, which belongs to its own run, and without a long order."""
    data = plan.model_dump(mode="json", exclude_defaults=True, exclude={"option"})
    if len(plan.quantities) > _MOST_QUANTITIES:
        del data["quantities"]
        data["roles"] = [
            {"participant": each.participant, "role": each.role} for each in plan.roles
        ]
    return data
