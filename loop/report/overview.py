"""A run as its reader needs it. The terminal, the report and the export all start from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from pydantic import JsonValue

from loop.checks.rules import Rules
from loop.records.calls import Usage
from loop.records.inputs import CheckInputs
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.policy import Policy
from loop.records.request import Capability, Condition
from loop.records.text import joined
from loop.records.verdict import Finding, Pair, Totals
from loop.report.comparison import Entry
from loop.report.ending import Ending, ending
from loop.report.lineage import Lineage, Place, lineage
from loop.report.reading import Reading
from loop.report.scope import Point, scope
from loop.report.words import gist, plainly
from loop.runs.events import Resumed, Started
from loop.verify.replay import Replay


class Use(NamedTuple):
    """A capability that a plan cites. It has no quantity if it is simply used or not."""

    participant: str
    name: str
    capability: Capability | None
    quantity: Decimal | None

    @property
    def evidence(self) -> str:
        """'survey: "I mend kettles"', or 'asserted'."""
        if not (self.capability and self.capability.source):
            return "asserted"
        quote = self.capability.quote
        return self.capability.source + (f': "{quote}"' if quote else "")


@dataclass(frozen=True)
class Card:
    """A plan, with all that is known of it alone."""

    label: str
    """Its number: `2`, or in a thread `3.2`, for the second plan of the third round."""
    plan: Plan
    means: str
    uses: list[Use]
    totals: Totals
    findings: list[Finding]
    conditions: dict[str, list[Condition]]
    overlaps: list[dict[str, JsonValue]]

    @property
    def details(self) -> dict[str, JsonValue]:
        """Its facets and details together."""
        return {**self.plan.facets, **(self.plan.details or {})}

    @property
    def quotes(self) -> list[str]:
        """The words at fault."""
        return [finding.quote for finding in self.findings if finding.quote]


@dataclass(frozen=True)
class Overview:
    """Without `private`, it holds no text that can quote a prompt, a reply or the request."""

    private: Reading | None
    prefix: str
    """What stands before the number of each plan."""
    run_id: str
    started: datetime
    release: str
    goal: str
    models: list[str]
    policy: Policy
    vocabulary: str
    symmetric: frozenset[str]
    name_of: Callable[..., str]
    needed: int
    measures: Mapping[str, Measure]
    best: Mapping[str, Decimal]
    notes: list[str]
    """The solver's, such as on capabilities that no plan can use."""
    replay: Replay
    lineage: Lineage
    ending: Ending
    attempts: int
    usage: Usage
    cards: list[Card]
    pairs: list[Pair]
    findings: list[Finding]
    """Those that are not about one plan alone."""
    scope: list[Point]

    @property
    def entries(self) -> list[Entry]:
        return [Entry(c.label, c.plan.title, c.totals, self.measures) for c in self.cards]

    def remark(self, finding: Finding) -> str:
        """A finding in one line, with the words at fault, and the plans if they are several."""
        plans = joined(f"{self.prefix}{index + 1}" for index in finding.plans)
        unquoted = finding.quote and finding.quote not in finding.message
        head = f"Plans {plans}: " * bool(finding.plans[1:]) + f"“{finding.quote}”. " * bool(
            unquoted
        )
        return head + finding.message


def overview(reading: Reading, *, private: bool = True, place: Place | None = None) -> Overview:
    """The overview of a run that was to make plans. `place` is its place in a thread."""
    start, result, inputs = reading.start, reading.result, reading.inputs
    request, prefix = inputs.request, f"{place.round}." if place else ""
    rules = Rules(inputs.policy, inputs.vocabulary, request)
    needed = len(inputs.plans) if isinstance(inputs, CheckInputs) else request.plans or rules.needed
    setups = [e.setup for e in (start, *reading.events) if isinstance(e, Started | Resumed)]
    plans, solved = (result.plans, result.options) if result else ([], None)
    findings = [
        finding.model_copy(update={"message": plainly(finding) if private else gist(finding)})
        for finding in (result.verdict.findings if result else [])
        if (finding.check, finding.code) != ("diversity", "too_few")
    ]
    return Overview(
        private=reading if private else None,
        prefix=prefix,
        run_id=start.run_id,
        started=start.time,
        release=start.release,
        goal=request.goal,
        models=list(dict.fromkeys(setup.model for setup in setups)),
        policy=inputs.policy,
        vocabulary=inputs.vocabulary.name,
        symmetric=inputs.vocabulary.symmetric,
        name_of=request.name_of,
        needed=needed,
        measures=request.measures,
        best=solved.best if solved else {},
        notes=solved.notes if solved and private else [],
        replay=reading.replay.model_copy(update={} if private else {"difference": None}),
        lineage=lineage(reading, place, private),
        ending=ending(reading, needed, private),
        attempts=result.attempts if result else 0,
        usage=result.usage if result else Usage(),
        cards=[_card(reading, rules, i, prefix, findings, private) for i in range(len(plans))],
        pairs=result.verdict.pairs if result else [],
        findings=[finding for finding in findings if len(finding.plans) != 1],
        scope=scope(rules, plans, inputs.review, inputs.checks, private) if plans else [],
    )


def _card(
    reading: Reading, rules: Rules, at: int, prefix: str, findings: Sequence[Finding], private: bool
) -> Card:
    result, request = reading.result, reading.inputs.request
    assert result
    plan, operator = result.plans[at], rules.vocabulary.operators.get(result.plans[at].operator)
    taken = rules.problem.use(plan).taken if rules.problem else {}
    counted = {key: amount for key, amount in taken.items() if rules.offers[key].needs_quantity}
    tasks = next(iter((result.overlaps or [])[at:]), []) if private else []
    return Card(
        label=f"{prefix}{at + 1}",
        plan=plan,
        means=operator.means if operator else "",
        uses=[
            Use(key[0], request.name_of(*key), request.capability(*key), counted.get(key))
            for key in plan.cited
        ],
        totals=next(iter(result.verdict.totals[at:]), {}),
        findings=[finding for finding in findings if finding.plans == [at]],
        conditions={each.id: each.conditions for each in request.participants if private},
        overlaps=[task for task in tasks if task.get("suggested_action", "proceed") != "proceed"],
    )
