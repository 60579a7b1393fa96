"""One plan with all that is known of it alone: what it takes, what that comes to, and when."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from pydantic import JsonValue

from loop.checks.rules import Rules
from loop.problem.offers import Cited
from loop.problem.problem import Problem, Use
from loop.records.facts import written
from loop.records.measure import COUNT, Measure
from loop.records.options import OptionStage
from loop.records.plan import Plan, Stage
from loop.records.request import Capability, Condition
from loop.records.text import joined, spaced
from loop.records.verdict import Finding, Slot, Totals
from loop.report.award import Awards, Sheet
from loop.report.tables import Table, Value, number, price, shown


class Sum(NamedTuple):
    """What one capability adds to one measure."""

    name: str
    measure: Measure
    quantity: Decimal | None
    each: Decimal | None
    once: Decimal | None
    calls: int

    @property
    def total(self) -> Decimal:
        return (self.quantity or 0) * (self.each or Decimal(0)) + (self.once or 0) * self.calls

    @property
    def working(self) -> str:
        """The arithmetic, or nothing if there is only one number."""
        parts = [] if self.each is None else [f"{written(self.quantity)} × {price(self.each)}"]
        if self.once and (parts or self.calls > 1):
            times = f"{self.calls} × " * (self.calls > 1)
            parts.append(f"{times}{written(self.once)} {spaced(self.measure.once or '')}")
        return " + ".join(parts)

    @property
    def text(self) -> str:
        return " = ".join(filter(None, (self.working, shown(self.total, self.measure))))


class Item(NamedTuple):
    """A capability that a plan cites. It has no quantity if it is simply used or not."""

    participant: str
    name: str
    capability: Capability | None
    quantity: Decimal | None
    sums: list[Sum]

    @property
    def working(self) -> str:
        """Each of its sums, by measure."""
        return "; ".join(f"{spaced(each.name)}: {each.text}" for each in self.sums)

    @property
    def evidence(self) -> str:
        """'survey: "I mend kettles"', or 'asserted'. A tool needs none."""
        if not (self.capability and self.capability.source):
            return "" if self.capability and self.capability.is_call else "asserted"
        quote = self.capability.quote
        return self.capability.source + (f': "{quote}"' if quote else "")


class Step(NamedTuple):
    """A stage, and its place in time if that is known."""

    stage: Stage
    slot: Slot | None
    has_calls: bool = True
    """Whether the request has any. Otherwise a stage's `uses` only cites a capability."""

    @property
    def arguments(self) -> str:
        pairs = self.stage.arguments.items()
        return ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in pairs)

    @property
    def call(self) -> str:
        """'rewrite_table(table="orders")'."""
        return (self.stage.uses + f"({self.arguments})" * bool(self.arguments)) * self.has_calls

    @property
    def after(self) -> list[int]:
        stage = self.stage
        return [stage.number - 1] * (stage.number > 1) if stage.after is None else stage.after

    @property
    def order(self) -> str:
        """'after 1 and 2'. Nothing for a stage of prose that simply follows the one before."""
        if self.stage.after is None and not self.call:
            return ""
        return f"after {joined(self.after)}" if self.after else "from the start"


class Schedule(NamedTuple):
    """Steps that all have a slot."""

    steps: list[tuple[Step, Slot]]
    unit: str
    doers: Mapping[str, str]
    """Their names, by id. Empty if one does it all."""

    @property
    def end(self) -> Decimal:
        return max(slot.end for _, slot in self.steps)

    def place(self, time: Decimal) -> float:
        """From 0 to 100."""
        return round(100 * float(time / self.end), 2) if self.end else 0


@dataclass(frozen=True)
class Card:
    """A plan that a run returned, or one that it set aside and that was chosen all the same."""

    label: str
    """Its number: `2`, or in a thread `3.2`, for the second plan of the third round."""
    plan: Plan
    means: str
    items: list[Item]
    """All that it cites, but for the bids that `award` has."""
    award: Sheet | None
    steps: list[Step]
    schedule: Schedule | None
    totals: Totals
    conditions: Mapping[str, list[Condition]]
    findings: Sequence[Finding] = ()
    overlaps: Sequence[dict[str, JsonValue]] = ()
    faults: list[str] = field(default_factory=list)
    """Why it was set aside."""

    @property
    def details(self) -> dict[str, JsonValue]:
        """Its facets and details together."""
        return {**self.plan.facets, **(self.plan.details or {})}

    @property
    def quotes(self) -> list[str]:
        """The words at fault."""
        return [finding.quote for finding in self.findings if finding.quote]

    def stages(self, name_of: Callable[[str], str]) -> Table:
        """Its stages, with what they call and when they run."""
        is_ordered = any(step.order for step in self.steps)
        rows: list[list[Value]] = [
            [
                *(number(stage.number), spaced(stage.action), stage.by and name_of(stage.by)),
                *(stage.uses, step.arguments, ", ".join(map(str, step.after)) * is_ordered),
                *((number(slot.start), number(slot.end)) if slot else ("", "")),
                *("yes" if slot and slot.decides else "", stage.description),
            ]
            for step in self.steps
            for stage, slot, _ in [step]
        ]
        heads = ["Stage", "Action", "By", "Uses", "Arguments", "After", "Start", "End"]
        return Table("Stages", [*heads, "Decides the end", "Description"], rows)

    @property
    def amounts(self) -> list[Item]:
        """The items that have a quantity or add to a total."""
        return [item for item in self.items if item.quantity is not None or item.sums]


class Cards:
    """Works out the plans of one request. Without `private`, a card has no fact or condition."""

    def __init__(self, rules: Rules, private: bool) -> None:
        assert rules.problem
        self._problem, self._private = rules.problem, private
        self._operators = rules.vocabulary.operators
        self._awards = Awards(rules.problem, private) if rules.problem.market else None

    def card(self, label: str, plan: Plan) -> Card:
        """Its figures follow from the plan and the request, whatever a log says of them."""
        problem, operator = self._problem, self._operators.get(plan.operator)
        use = problem.use(plan)
        award = problem.award(use)
        ordered = {(order.supplier, order.line) for order in award.orders} if award else set()
        slots = dict(enumerate(problem.schedule(use)))
        steps = [
            Step(stage, slots.get(at), problem.has_calls) for at, stage in enumerate(plan.stages)
        ]
        participants = problem.request.participants if self._private else []
        return Card(
            label=label,
            plan=plan,
            means=operator.means if operator else "",
            items=items([c for c in plan.cited if c not in ordered], use, problem, self._private),
            award=self._awards.sheet(award) if self._awards and award and ordered else None,
            steps=steps,
            schedule=schedule(steps, problem),
            totals=problem.totals(use),
            conditions={each.id: each.conditions for each in participants},
        )


def items(cited: Sequence[Cited], use: Use, problem: Problem, priced: bool = True) -> list[Item]:
    """What a plan or an option takes of these capabilities, and what each comes to."""
    calls = Counter(step.cited for step in use.steps)
    return [
        Item(
            key[0],
            problem.request.name_of(*key),
            problem.capabilities.get(key),
            use.taken[key] if is_counted and problem.offers[key].needs_quantity else None,
            list(_sums(key, use, calls[key] or 1, problem)) if is_counted and priced else [],
        )
        for key in cited
        for is_counted in [key in use.taken]
    ]


def steps_of(stages: Sequence[OptionStage], slots: Sequence[Slot]) -> list[Step]:
    """Those of a solver's option."""
    timed = dict(enumerate(slots))
    return [
        Step(Stage(number=s.number, action=s.uses, by=s.by, uses=s.uses, after=s.after), slot)
        for at, s in enumerate(stages)
        for slot in [timed.get(at)]
    ]


def schedule(steps: Sequence[Step], problem: Problem) -> Schedule | None:
    """None unless the stages have times."""
    timed = [(step, step.slot) for step in steps if step.slot]
    units = (each.unit or spaced(each.finish) for each in problem.measures.values() if each.finish)
    doers = {
        step.stage.by: problem.request.name_of(step.stage.by) for step in steps if step.stage.by
    }
    return Schedule(timed, next(units), doers if len(doers) > 1 else {}) if timed else None


def _sums(cited: Cited, use: Use, calls: int, problem: Problem) -> Iterator[Sum]:
    quantity = use.taken[cited]
    for name, term in problem.offers[cited].band(quantity).terms.items():
        measure = problem.measures[name]
        is_known = not term.unknown and (term.each is None or quantity is not None)
        adds = measure.each != COUNT if term.each is not None else measure.once != COUNT
        if is_known and adds and (term.each is not None or term.once is not None):
            yield Sum(name, measure, quantity, term.each, term.once, calls)
