"""The figures that follow from a plan's quantities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice

from loop.checks.judged.claims.amounts import Amount, Amounts, Unit
from loop.checks.judged.claims.record import Record
from loop.problem.totals import ONE, ZERO, Cited, Offer, Term, amounts, totals
from loop.records.plan import Plan

MOST_COMPARISONS = 100_000


class Derived:
    """Totals, line totals, averages, shares and the room left to each limit."""

    def __init__(self, plan: Plan, record: Record, offered: Mapping[Cited, Offer]) -> None:
        self._plan, self._record, self._offered = plan, record, offered
        self._taken = amounts(plan, offered)
        self.cast = {role.participant for role in plan.roles}

    @cached_property
    def totals(self) -> dict[str, Decimal]:
        """The plan's total on each measure where it is known."""
        found = totals(self._taken, self._offered, self._record.units)
        return {name: total for name, total in found.items() if total is not None}

    @cached_property
    def amounts(self) -> Amounts:
        measured = (amount for name in self._record.units for amount in self._of_measure(name))
        return Amounts([*self._of_quantities(), *measured])

    @cached_property
    def differences(self) -> Amounts:
        """By how much the plan's capabilities differ from any other, for "cheaper than"."""
        return Amounts(
            islice(chain(self._to_sole_sources(), self._differences()), MOST_COMPARISONS)
        )

    def _of_quantities(self) -> Iterator[Amount]:
        quantities = [each.quantity for each in self._plan.quantities]
        yield from _parts(quantities, sum(quantities, ZERO), Unit("count"))
        yield Amount("count", Decimal(len(self._plan.roles)))
        yield Amount("count", Decimal(len(self._taken)))
        for cited, quantity in self._taken.items():
            if quantity and (most := self._offered[cited].bound("max_quantity")):
                yield from _parts([quantity], most, Unit("count"))

    def _of_measure(self, name: str) -> Iterator[Amount]:
        unit, total = self._record.units[name], self.totals.get(name)
        running, fees, peaks = [], [], []
        by_participant: dict[str, Decimal] = defaultdict(Decimal)
        for cited, quantity in self._taken.items():
            term = self._offered[cited].terms.get(name, Term())
            running.append((term.each or ZERO) * (quantity or ZERO))
            fees.append(term.once or ZERO)
            peaks.append(term.highest or ZERO)
            by_participant[cited[0]] += running[-1] + fees[-1]
            if quantity:  # What a unit comes to with the fee spread over it.
                yield unit.of((running[-1] + fees[-1]) / quantity)
        lines = [a + b for a, b in zip(running, fees, strict=True)]
        sums = [sum(running, ZERO), sum(fees, ZERO)]
        yield from map(unit.of, [*running, *fees])
        yield from _parts([*lines, *by_participant.values(), *sums], sum(lines, ZERO), unit)
        if total is None:
            return
        for _, limit in self._record.request.measures[name].limits():
            yield from _parts([total, *filter(None, peaks)], limit, unit)
        counts = [n for of, n in self.totals.items() if self._record.units[of].sort == "count"]
        counts.append(sum((each.quantity for each in self._plan.quantities), ZERO))
        yield from (unit.of(whole / n) for n in (ONE, *counts) if n for whole in (total, sums[0]))

    def _to_sole_sources(self) -> Iterator[Amount]:
        """How far the plan, and each limit, is from taking everything from one capability."""
        whole = sum((each.quantity for each in self._plan.quantities), ZERO)
        for cited in self._offered:
            for name, theirs in totals({cited: whole}, self._offered, self._record.units).items():
                limits = (limit for _, limit in self._record.request.measures[name].limits())
                for ours in filter(None, (self.totals.get(name), *limits)) if theirs else ():
                    yield from _gap(ours, theirs or ZERO, self._record.units[name])

    def _differences(self) -> Iterator[Amount]:
        for cited, quantity in self._taken.items():
            for name, ours in self._offered[cited].terms.items():
                unit = self._record.units[name]
                for theirs in filter(None, (o.terms.get(name) for o in self._offered.values())):
                    for a, b in zip(ours[:3], theirs[:3], strict=True):
                        if isinstance(a, Decimal) and isinstance(b, Decimal) and a != b:
                            yield from _gap(a, b, unit)
                    if quantity and ours.each and theirs.each:
                        yield unit.of((ours.each - theirs.each) * quantity)


def _gap(a: Decimal, b: Decimal, unit: Unit) -> Iterator[Amount]:
    yield unit.of(a - b)
    yield from (Amount("share", abs(a - b) * 100 / n) for n in (a, b) if n)


def _parts(parts: list[Decimal], whole: Decimal, unit: Unit) -> Iterator[Amount]:
    """The whole, each part and what is left without it, as amounts and as shares."""
    for part in (whole, *parts):
        for number in filter(None, (part, whole - part)):
            yield unit.of(number)
            if whole:
                yield Amount("share", abs(number * 100 / whole))
