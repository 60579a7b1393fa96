"""A request as a whole: what may be used, and what any plan or option comes to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from loop.problem.offers import ONE, ZERO, Cited, Offer, Taken, Term, offer
from loop.problem.schedules import Span, Task, deciding, placed
from loop.problem.states import Step, step
from loop.problem.tenders import Awarded, Market, unknown_money
from loop.records.facts import as_decimal, includes, written
from loop.records.options import Option
from loop.records.plan import Plan, Quantity, Stage
from loop.records.request import Capability, LoadedRequest, Participant
from loop.records.tender import Award
from loop.records.text import fold, quoted, spaced
from loop.records.verdict import Slot, Totals

_REMEMBERED = 50
"""Awards, since several checks ask for each plan's."""


class Use(NamedTuple):
    """All of a plan, or of an option, that its totals rest on."""

    taken: Taken
    steps: Sequence[Step] = ()


class Bar(NamedTuple):
    """Why no plan may use a capability, in whatever quantity."""

    code: str
    cause: str
    """Completes "left out, as ..."."""
    measure: str | None = None
    """The one whose limit is to blame, if any."""


class Problem:
    """The checks evaluate this, and each solver translates it."""

    def __init__(self, request: LoadedRequest, require_source: bool = False) -> None:
        self.request, self.measures = request, request.measures
        self.require_source = require_source
        self._awards: dict[object, Awarded | None] = {}

    @cached_property
    def capabilities(self) -> dict[Cited, Capability]:
        """All that are on record."""
        return {(p.id, each.id): each for p in self.request.participants for each in p.capabilities}

    @cached_property
    def usable(self) -> list[Participant]:
        """The participants and capabilities that are not excluded, and have any source needed."""
        return self.request.usable(require_source=self.require_source)

    @cached_property
    def eligible(self) -> list[Participant]:
        """`usable`, less all that is barred: what a model is shown."""
        required, left = set(map(fold, self.request.require)), []
        for each in self.usable:
            free = [c for c in each.capabilities if not any(self.bars((each.id, c.id)))]
            if free or not each.capabilities or fold(each.id) in required:
                left.append(each.model_copy(update={"capabilities": free}))
        return left

    @cached_property
    def offers(self) -> dict[Cited, Offer]:
        """What measures count: each capability that has facts, or that a stage can call."""
        tender = self.request.tender
        grains = {line.id: line.grain for line in tender.lines} if tender else {}
        counts_calls = self.has_calls and any(each.count for each in self.measures.values())
        return {
            (p.id, each.id): offer(
                p.id, each, self.measures, grains.get(each.id) if p.terms else None
            )
            for p in self.request.participants
            for each in p.capabilities
            if each.facts or each.breaks or each.is_call or counts_calls
        }

    @cached_property
    def market(self) -> Market | None:
        """The tender, if there is one."""
        return Market(self.request, self.offers) if self.request.tender else None

    @cached_property
    def clock(self) -> str | None:
        """The fact that says how long a stage lasts, if a measure has `finish`."""
        return next((each.finish for each in self.measures.values() if each.finish), None)

    @cached_property
    def has_calls(self) -> bool:
        """Whether a plan's stages must say what they use."""
        calls = (each.is_call for who in self.usable for each in who.capabilities)
        return bool(self.clock or self.request.done_when or any(calls))

    @cached_property
    def unsolvable(self) -> str | None:
        """Why no solver can find its options, if none can. Plans are checked all the same."""
        free = (c for who in self.usable for c in who.capabilities)
        if tool := next(
            (each for each in free if each.parameters is not None or each.removes), None
        ):
            return (
                f"{quoted(tool.id)} has `parameters` or `removes`, and only a model can plan those"
            )
        if self.has_calls and not self.request.done_when:
            return "its stages have nothing to reach. Add `done_when`"
        free_ids = ((who.id, each.id) for who in self.usable for each in who.capabilities)
        counted = (c for c in free_ids if c in self.offers and self.offers[c].needs_quantity)
        if self.has_calls and (cited := next(counted, None)):
            return (
                f"{quoted(cited[1])} comes in quantities, and a schedule uses each capability "
                "once. Give it its total as a fact, and add that with `once` in place of `each`"
            )
        if not (self.measures or self.request.done_when):
            return (
                "it has no measures. Give the capabilities facts, and add one such as "
                "`cost: {each: price, prefer: low}`"
            )
        return None

    def bars(self, cited: Cited) -> Iterator[Bar]:
        """An unknown fact bars a capability only if a rule rests on it."""
        if (offered := self.offers.get(cited)) is None:
            return
        for call in self.request.failed_calls:
            if (call.by, call.uses) == cited and self.capabilities[cited].parameters is None:
                yield Bar("not_eligible", "it has failed before")
        for name, wanted in self.request.only.items():
            if name not in offered.facts or wanted is None:
                continue
            need = f"the request needs {quoted(f'{spaced(name)}: {written(wanted)}')}"
            if (fact := offered.facts[name]) is None:
                yield Bar("unknown_fact", f"{need} and the record does not say")
            elif not includes(fact, wanted):
                shown = quoted(written(fact) or "none")
                yield Bar("not_eligible", f"{need} and the record says {shown}")
        for name, term in offered.terms.items():
            if term.unknown and any(self.measures[name].limits()):
                yield Bar("unknown_fact", f"its {spaced(term.unknown[0])} is unknown", name)
        if offered.needs_quantity and offered.facts.get("max_quantity", 0) is None:
            yield Bar("unknown_fact", "its max quantity is unknown")
        if self.market and cited in self.market.bids and (money := unknown_money(offered)):
            yield Bar("unknown_fact", f"its {money} is unknown")

    def is_call(self, cited: Cited) -> bool:
        """Whether it is on record, and only a stage can use it."""
        capability = self.capabilities.get(cited)
        return bool(capability and (capability.is_call or self.clock in capability.facts))

    def use(self, plan: Plan) -> Use:
        """What a plan takes, and its stages as steps. Beside its calls, a cited one is not made."""
        steps = [self._step(i, s, plan.user(s)) for i, s in enumerate(plan.stages)]
        taken = self._taken(plan.cited, plan.quantities)
        if called := {each.cited for each in steps if each.cited}:
            taken = {c: n for c, n in taken.items() if c in called or not self.is_call(c)}
        return Use(taken, steps)

    def use_of(self, option: Option) -> Use:
        """The same for one of a solver's options."""
        steps = [
            step(cited, self.capabilities[cited], {}, tuple(n - 1 for n in each.after))
            for each in option.stages
            for cited in [(each.by, each.uses)]
        ]
        return Use(self._taken(option.cited, option.quantities), steps)

    def exact(self, use: Use) -> dict[str, Fraction | None]:
        """The total on each measure. None if it rests on an unknown fact or a missing quantity."""
        awarded = self.awarded(use)
        return {name: self._total(name, use, awarded) for name in self.measures}

    def totals(self, use: Use) -> Totals:
        """As `exact`, for a record. Only a fraction that never ends is cut short."""
        return {name: n if n is None else as_decimal(n) for name, n in self.exact(use).items()}

    def awarded(self, use: Use) -> Awarded | None:
        """None without a tender, or if the cost is unknown."""
        if not self.market:
            return None
        if (key := tuple(use.taken.items())) not in (known := self._awards):
            known = {} if len(known) > _REMEMBERED else known
            known[key], self._awards = self.market.award(use.taken), known
        return known[key]

    def award(self, use: Use) -> Award | None:
        """As `awarded`, for a record."""
        return awarded.record() if (awarded := self.awarded(use)) else None

    def schedule(self, use: Use) -> list[Slot]:
        """When each stage starts and ends. Empty if no measure has `finish`, or it is unknown."""
        if not self.clock or not (timed := self._timed(use, self.clock)):
            return []
        tasks, spans = timed
        decisive = deciding(tasks, spans)
        return [
            Slot(number=i + 1, start=as_decimal(start), end=as_decimal(end), decides=i in decisive)
            for i, (start, end) in enumerate(spans)
        ]

    def length(self, cited: Cited | None, use: Use, fact: str) -> Decimal | None:
        """How long a stage that uses this capability lasts, if that is known."""
        offered = self.offers.get(cited) if cited else None
        return offered.band(use.taken.get(cited)).number(fact) if offered and cited else None

    def _taken(self, cited: list[Cited], stated: list[Quantity]) -> Taken:
        quantities = {(each.participant, each.capability): each.quantity for each in stated}
        return {
            each: quantities.get(each) if self.offers[each].needs_quantity else ONE
            for each in cited
            if each in self.offers
        }

    def _step(self, index: int, stage: Stage, user: str) -> Step:
        numbers = [index] if stage.after is None else stage.after
        after = tuple(number - 1 for number in numbers if 1 <= number <= index)
        if capability := self.capabilities.get((user, stage.uses)):
            return step((user, stage.uses), capability, stage.arguments, after)
        return Step(None, after)

    def _total(self, name: str, use: Use, awarded: Awarded | None) -> Fraction | None:
        measure = self.measures[name]
        if measure.award:
            return awarded.total(measure.award) if awarded else None
        if measure.finish:
            timed = self._timed(use, measure.finish)
            return max(span.end for span in timed[1]) if timed else None
        terms: dict[Cited, Term] = {}
        for cited, quantity in use.taken.items():
            if (term := self.offers[cited].band(quantity).terms.get(name)) is not None:
                if term.unknown or (quantity is None and term.each is not None):
                    return None
                terms[cited] = term
        if measure.count:
            return Fraction(len({measure.member(*cited) for cited in terms}))
        if measure.highest:
            return Fraction(max((term.highest or ZERO for term in terms.values()), default=ZERO))
        calls = Counter(each.cited for each in use.steps)
        added = (
            Fraction(term.each or 0) * Fraction(use.taken[cited] or 0)
            + Fraction(term.once or 0) * (calls[cited] or 1)
            for cited, term in terms.items()
        )
        return sum(added, Fraction())

    def _timed(self, use: Use, fact: str) -> tuple[list[Task], list[Span]] | None:
        tasks = []
        for each in use.steps:
            if not each.cited or (length := self.length(each.cited, use, fact)) is None:
                return None
            holds = self.capabilities[each.cited].holds
            held = {name: Fraction(amount) for name, amount in holds.items() if amount}
            tasks.append(Task(Fraction(length), each.after, held))
        resources = {name: Fraction(amount) for name, amount in self.request.resources.items()}
        return (tasks, spans) if (spans := placed(tasks, resources)) else None
