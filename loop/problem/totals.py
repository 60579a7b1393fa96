"""The arithmetic of measures, in exact decimals. The `limits` check and the solver share it."""

from collections.abc import Iterable, Mapping
from decimal import Decimal, localcontext
from typing import NamedTuple

from loop.records.facts import Value, includes
from loop.records.measure import COUNT, Measure
from loop.records.plan import Plan
from loop.records.request import Participant

Cited = tuple[str, str]
"""A participant's id, and the id of one of its capabilities."""

ZERO, ONE = Decimal(0), Decimal(1)
_PRECISION = 300  # More digits than sums of products of any two facts can have.


class Term(NamedTuple):
    """What one capability brings to one measure. None where that does not apply."""

    each: Decimal | None = None
    once: Decimal | None = None
    highest: Decimal | None = None
    unknown: tuple[str, ...] = ()
    """Facts that the measure needs of it and that are empty. They make the total unknown."""


class Offer(NamedTuple):
    """A capability with facts, as the measures see it."""

    facts: Mapping[str, Value | None]
    terms: dict[str, Term]
    """By measure, for those that apply to it."""
    needs_quantity: bool
    """False if no `each` applies to it, so that it is simply used or not."""

    def bound(self, name: str) -> Decimal | None:
        """One of `facts.BOUNDS`, if it is known."""
        return value if isinstance(value := self.facts.get(name), Decimal) else None

    @property
    def step(self) -> Decimal:
        return self.bound("step") or ONE


def offers(
    participants: Iterable[Participant], measures: Mapping[str, Measure]
) -> dict[Cited, Offer]:
    """Every capability that has facts."""
    return {
        (each.id, capability.id): _offer(capability.facts, measures)
        for each in participants
        for capability in each.capabilities
        if capability.facts
    }


def amounts(plan: Plan, offered: Mapping[Cited, Offer]) -> dict[Cited, Decimal | None]:
    """How much a plan takes of each offer that it cites. None where it should say and does not."""
    stated = {(each.participant, each.capability): each.quantity for each in plan.quantities}
    return {
        cited: stated.get(cited) if offered[cited].needs_quantity else ONE
        for cited in plan.cited
        if cited in offered
    }


def totals(
    taken: Mapping[Cited, Decimal | None], offered: Mapping[Cited, Offer], measures: Iterable[str]
) -> dict[str, Decimal | None]:
    """The total on each measure. None if it rests on an unknown fact or a missing quantity."""
    with localcontext(prec=_PRECISION):
        return {name: _total(name, taken, offered) for name in measures}


def on_step(quantity: Decimal, step: Decimal) -> bool:
    """Whether the quantity is a multiple of the step."""
    with localcontext(prec=_PRECISION):
        return not quantity % step


def _offer(facts: Mapping[str, Value | None], measures: Mapping[str, Measure]) -> Offer:
    terms = {name: term for name, of in measures.items() if (term := _term(facts, of))}
    counted = any(measures[name].each in (COUNT, *facts) for name in terms)
    return Offer(facts, terms, counted)


def _term(facts: Mapping[str, Value | None], measure: Measure) -> Term | None:
    for name, wanted in measure.where.items():
        if name not in facts or not _may_include(facts[name], wanted):
            return None
    known = {**facts, COUNT: ONE}
    names = (measure.each, measure.once, measure.highest)
    if not (used := [name for name in names if name and name in known]):
        return None
    each, once, highest = (
        v if isinstance(v := known.get(n or ""), Decimal) else None for n in names
    )
    return Term(each, once, highest, tuple(n for n in (*measure.where, *used) if known[n] is None))


def _may_include(fact: Value | None, wanted: Value | None) -> bool:
    return fact is None or wanted is None or includes(fact, wanted)


def _total(
    measure: str, taken: Mapping[Cited, Decimal | None], offered: Mapping[Cited, Offer]
) -> Decimal | None:
    added, peaks = ZERO, []
    for cited, quantity in taken.items():
        term = offered[cited].terms.get(measure, Term())
        if term.unknown or (quantity is None and term.each is not None):
            return None
        added += (term.each or ZERO) * (quantity or ZERO) + (term.once or ZERO)
        peaks += [] if term.highest is None else [term.highest]
    return max(peaks, default=added)
