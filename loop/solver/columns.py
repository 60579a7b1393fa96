"""A request in whole numbers: capabilities become columns, and limits become rows."""

import time
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import ceil, floor, gcd, inf, lcm

from loop.checks.exact.limits import breaches
from loop.checks.exact.options import option_of
from loop.problem.offers import ONE, ZERO, Band, Cited, Offer, Term
from loop.problem.problem import Problem as Meaning
from loop.problem.problem import Use
from loop.records.facts import as_number
from loop.records.measure import Side
from loop.records.options import Option
from loop.records.text import fold
from loop.solver.highs import Linear, Row, Undecided
from loop.solver.program import Effort, Point, Program, at_least, at_most, extra, items, used

_NO_FACTS = Offer((Band(ZERO, {}, {}),), needs_quantity=False)
_SIGN = {"at_most": 1, "at_least": -1}


class Problem:
    """What a request lets an option use, and the rows that its parts come to."""

    def __init__(self, rules: Meaning, seconds: float) -> None:
        self.meaning = rules = getattr(rules, "problem", rules)
        self.request = self.meaning.request
        self.measures = self.request.measures
        usable = [(each.id, c.id) for each in rules.usable for c in each.capabilities]
        wanted = [named for name in self.request.require if (named := named_by(name, usable))]
        plain = [cited for cited in usable if cited not in rules.offers]
        # Capabilities without facts count for nothing, so one for each `require` stands for all.
        stand_ins = {next((c for c in named if c not in rules.offers), None) for named in wanted}
        self.offers = {
            cited: rules.offers.get(cited, _NO_FACTS)
            for cited in usable
            if cited in rules.offers or cited in stand_ins
        }
        self.cited = list(self.offers)
        self.item = {cited: item for item, cited in enumerate(self.cited)}
        self.may_be_empty = bool(plain)
        """Whether a plan could do with capabilities that have no facts."""
        self.required = [
            at_least(1, (self.item[c] for c in named if c in self.item)) for named in wanted
        ]
        self._lots = [lots(offer) for offer in self.offers.values()]
        self._sum = cache(self._whole_sum)

        # An unknown fact bars a capability only while a limit rests on it, so `limit` sees to that.
        room = {
            item: most - least
            for item, (cited, (least, most)) in enumerate(zip(self.cited, self._lots, strict=True))
            if least <= most and all(bar.measure for bar in self.meaning.bars(cited))
        }
        self.free = Program(room, (), Effort(time.monotonic() + seconds))
        """Every capability that `only` allows, with no limit yet."""

    def limit(self, name: str, side: Side, value: Decimal) -> list[Row]:
        """The rows by which a measure's total is known, and on the right side of a value."""
        known = at_most(0, self.unknown(name))
        if self.measures[name].highest:
            peaks = self._peaks(name)
            rows = [known, at_most(0, (item for item, peak in peaks.items() if peak > value))]
            return [*rows, at_least(1, peaks)] if value < 0 else rows  # With no peak, it is zero.
        terms, unit = self._sum(name, side)
        return [known, Row(terms, floor(_SIGN[side] * Fraction(value) / unit))]

    def limits(self, names: Iterable[str]) -> list[Row]:
        """The rows of the request's limits on these measures."""
        return [
            row
            for name in names
            for side, value in self.measures[name].limits()
            for row in self.limit(name, side, value)
        ]

    def unknown(self, name: str) -> list[int]:
        """The capabilities that would make a measure's total unknown."""
        return [item for item, term in self._terms(name) if term.unknown]

    def extreme(self, program: Program, name: str, side: Side) -> Point | None:
        """A point with the lowest known total for `at_most`, or the highest for `at_least`."""
        program = program.meeting(at_most(0, self.unknown(name)))
        if not self.measures[name].highest:
            return program.minimum(self._sum(name, side)[0])
        if (point := program.minimum({})) is None:
            return None
        levels = sorted({ZERO, *self._peaks(name).values()})
        low = 0
        while low < (high := bisect_left(levels, self.total(point, name) or ZERO)):
            middle = (low + high) // 2
            lower = program.meeting(*self.limit(name, side, levels[middle])).minimum({})
            point, low = (point, middle + 1) if lower is None else (lower, low)
        return point

    def total(self, point: Point, name: str) -> Decimal | None:
        """As the `limits` check would work it out."""
        return self.meaning.totals(self._use(point))[name]

    def option(self, point: Point) -> Option:
        """The point in the request's terms, once the `limits` check has passed it."""
        taken = self._taken(point)
        if any(found.is_error for found in breaches(self._use(point), self.meaning)):
            raise Undecided("An answer of the solver failed the exact check")
        if any(as_number(quantity) is None for quantity in taken.values()):
            raise Undecided("A quantity has too many digits to be written down")
        return option_of(self.meaning, taken)

    def _use(self, point: Point) -> Use:
        return Use({c: n for c, n in self._taken(point).items() if c in self.meaning.offers})

    def _taken(self, point: Point) -> dict[Cited, Decimal]:
        taken = {}
        for item in items(point):
            offer = self.offers[cited := self.cited[item]]
            count = self._lots[item][0] + point.get(extra(item), 0)
            taken[cited] = count * offer.step if offer.needs_quantity else ONE
        return taken

    def _terms(self, name: str) -> list[tuple[int, Term]]:
        offers = enumerate(self.offers.values())
        return [(item, offer.terms[name]) for item, offer in offers if name in offer.terms]

    def _peaks(self, name: str) -> dict[int, Decimal]:
        return {item: term.highest for item, term in self._terms(name) if term.highest is not None}

    def _whole_sum(self, name: str, side: Side) -> tuple[Linear, Fraction]:
        """A measure's total, or for `at_least` its negative, as whole multiples of a unit."""
        terms = {}
        for item, term in self._terms(name):
            lot = Fraction(term.each or 0) * Fraction(self.offers[self.cited[item]].step)
            terms[used(item)] = lot * self._lots[item][0] + Fraction(term.once or 0)
            terms[extra(item)] = lot
        unit = _common_unit(terms)
        return {column: _SIGN[side] * int(a / unit) for column, a in terms.items() if a}, unit


def named_by(name: str, capabilities: Iterable[Cited]) -> list[Cited]:
    """The capabilities of which a `require` wants one: those of that id, or that participant's."""
    return [cited for cited in capabilities if fold(name) in map(fold, cited)]


def lots(offer: Offer) -> tuple[int, float]:
    """The fewest and the most steps in which a capability can be used."""
    if not offer.needs_quantity:
        return 1, 1
    step, most = Fraction(offer.step), offer.bound("max_quantity")
    least = max(1, ceil(Fraction(offer.bound("min_quantity") or 0) / step))
    return least, inf if most is None else floor(Fraction(most) / step)


def _common_unit(terms: Mapping[int, Fraction]) -> Fraction:
    numerators = gcd(*(a.numerator for a in terms.values()))
    return Fraction(numerators or 1, lcm(*(a.denominator for a in terms.values())))
