"""A capability as the measures see it: its bounds, its price breaks, and what it brings to each."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from loop.records.facts import Value, includes
from loop.records.measure import COUNT, Measure
from loop.records.request import Capability

Cited = tuple[str, str]
"""A participant's id, and the id of one of its capabilities."""
Taken = Mapping[Cited, Decimal | None]
"""How much is taken of each offer. None where a plan should say and does not."""
Facts = Mapping[str, Value | None]

ZERO, ONE = Decimal(0), Decimal(1)


class Term(NamedTuple):
    """What one capability brings to one measure. None where that does not apply.

    For a `count`, to have a term at all is to be counted.
    """

    each: Decimal | None = None
    once: Decimal | None = None
    highest: Decimal | None = None
    unknown: tuple[str, ...] = ()
    """Facts that the measure needs of it and that are empty. They make the total unknown."""


class Band(NamedTuple):
    """What holds for the whole of an order of at least `least`, up to the next band."""

    least: Decimal
    facts: Facts
    terms: dict[str, Term]
    """By measure, for those that apply."""

    def number(self, fact: str) -> Decimal | None:
        """A fact, if it is a known number."""
        return value if isinstance(value := self.facts.get(fact), Decimal) else None


class Offer(NamedTuple):
    """A capability that measures count. With no price break, it has one band."""

    bands: tuple[Band, ...]
    """Lowest first."""
    needs_quantity: bool
    """False if it is no bid and no `each` applies to it, so that it is simply used or not."""
    step: Decimal = ONE
    """Its quantity is a multiple of this."""

    @property
    def facts(self) -> Facts:
        """Those of its smallest order."""
        return self.bands[0].facts

    @property
    def terms(self) -> dict[str, Term]:
        """Those of its smallest order."""
        return self.bands[0].terms

    def bound(self, name: str) -> Decimal | None:
        """One of `facts.BOUNDS`, if it is known."""
        return self.bands[0].number(name)

    def band(self, quantity: Decimal | None) -> Band:
        """The highest that the quantity reaches."""
        reached = (band for band in reversed(self.bands) if band.least <= (quantity or ZERO))
        return next(reached, self.bands[0])

    def is_on_step(self, quantity: Decimal) -> bool:
        return not Fraction(quantity) % Fraction(self.step)


def offer(
    who: str, capability: Capability, measures: Mapping[str, Measure], grain: Decimal | None = None
) -> Offer:
    """`grain` is given for a bid: the step of its line."""
    measures = {
        name: of
        for name, of in measures.items()
        if not (
            of.award or of.finish or (of.counted and of.member(who, capability.id) in of.counted)
        )
    }
    bands = tuple(_band(facts, measures) for facts in _facts_by_band(capability))
    first = bands[0]
    counted = any(measures[name].each in (COUNT, *first.facts) for name in first.terms)
    return Offer(bands, counted or bool(grain), first.number("step") or grain or ONE)


def _facts_by_band(capability: Capability) -> Iterator[Facts]:
    """Below its first break, nothing is on offer unless the facts give all that a break does."""
    facts = capability.facts
    if not capability.breaks:
        yield facts
        return
    floor = _least(facts)
    breaks = sorted(capability.breaks, key=_least)
    priced = all(facts.get(name) is not None for name in breaks[0] if name != "min_quantity")
    reached = [each for each in breaks if _least(each) <= floor]
    if reached:
        yield {**facts, **reached[-1], "min_quantity": floor}
    elif priced:
        yield facts
    yield from ({**facts, **each} for each in breaks[len(reached) :])


def _least(facts: Facts) -> Decimal:
    return value if isinstance(value := facts.get("min_quantity"), Decimal) else ZERO


def _band(facts: Facts, measures: Mapping[str, Measure]) -> Band:
    terms = {name: term for name, of in measures.items() if (term := _term(facts, of)) is not None}
    return Band(_least(facts), facts, terms)


def _term(facts: Facts, measure: Measure) -> Term | None:
    for name, wanted in measure.where.items():
        if name not in facts or not _may_include(facts[name], wanted):
            return None
    names = (measure.each, measure.once, measure.highest)
    used = [name for name in names if name == COUNT or (name and name in facts)]
    if not (used or measure.count):
        return None
    each, once, highest = (_number(facts, name) for name in names)
    unknown = (name for name in (*measure.where, *used) if facts.get(name, ONE) is None)
    return Term(each, once, highest, tuple(unknown))


def _number(facts: Facts, name: str | None) -> Decimal | None:
    value = ONE if name == COUNT else facts.get(name or "")
    return value if isinstance(value, Decimal) else None


def _may_include(fact: Value | None, wanted: Value | None) -> bool:
    return fact is None or wanted is None or includes(fact, wanted)
