"""Numbers sorted by what they are of, so that 14 days on record do not bear out $14."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from loop.checks.judged.claims.prose import any_of
from loop.readers import units
from loop.readers.figures import Figure, figures
from loop.records.measure import COUNT, Measure
from loop.records.text import spaced

Sort = Literal["money", "share", "time", "count", "bare"]
"""A `bare` number says nothing of what it is of, and bears out any figure but a share."""

PRICE_WORDS = (
    r"prices? fees? costs? charges? budgets? grants? funds? funding stipends? salary salaries "
    r"wages? rent deposits? premiums? subsidy subsidies allowances? bonus(?:es)? honorarium "
    r"payments? fares? subscriptions? dues credits? vouchers? rebates? refunds? discounts? "
    r"commissions? surcharges? retainers? tariffs? bursary bursaries levy tuition tooling spend "
    r"(?:flat|hourly|daily|day|standard|usual|going|fixed|trade)_rates?"
)
PRICE = any_of(PRICE_WORDS)
_NO_NOUN = any_of(
    "an? the per each every apiece for to from in on at by with and or but if when once as that "
    "which is are was will left plus towards? (?:hour|dai|week|month|quarter|year|annual)ly "
    "up_?front"
)
_NEXT_WORD = re.compile(r"(?:[ +-]+plus)?[ +-]*([^\W\d_]+)?")
_COUNTED = re.compile(  # "35 member shops", but not "4000 left for grants"
    rf"(?:[ -](?:and|(?!{_NO_NOUN.pattern})[a-z]+)){{0,3}}?[ -](?!{PRICE.pattern})"
    r"(?:[a-z]{2,}[^\Wsu]s|people|staff|children)\b"
)
_MINUTES_IN = {"minute": 1, "min": 1, "hour": 60, "day": 1440, "week": 7 * 1440}
_MINUTES_IN |= {"month": 30 * 1440, "year": 365 * 1440}
DAY, YEAR = _MINUTES_IN["day"], _MINUTES_IN["year"]
TIME = re.compile(
    r"(?:\s?(?:[-–]|to|or)\s?\d+)?[ -]?(?:(?:working|business|calendar|more|further) )?"
    rf"({'|'.join(_MINUTES_IN)})s?\b",
    re.I | re.A,
)


class Amount(NamedTuple):
    """A number with its sort. Time is in minutes, and a share in percent."""

    sort: Sort
    value: Decimal
    currency: str = ""


class Unit(NamedTuple):
    """What a figure, a measure or a fact is in."""

    sort: Sort
    size: int = 1
    currency: str = ""
    is_foreign: bool = False
    """Whether the request's own money is in another currency."""

    def of(self, number: Decimal) -> Amount:
        return Amount(self.sort, abs(number) * self.size, self.currency)

    def fits(self, sort: Sort, currency: str) -> bool:
        """Whether such an amount can bear out a figure in this unit."""
        if sort != self.sort and (sort != "bare" or self.sort == "share"):
            return False
        if currency and self.currency:
            return units.may_be(currency, self.currency)
        return not self.is_foreign


class Amounts:
    """A set of amounts, to be searched by range."""

    def __init__(self, amounts: Iterable[Amount]) -> None:
        found: dict[tuple[Sort, str], set[Decimal]] = defaultdict(set)
        for sort, value, currency in amounts:
            found[sort, currency].add(value)
        self._sorted = {kind: sorted(values) for kind, values in found.items()}

    def has(self, unit: Unit, low: Decimal, high: Decimal) -> bool:
        """Whether one that can be in this unit lies between the two."""
        for (sort, currency), values in self._sorted.items():
            size = min(unit.size, DAY) if sort == "bare" else 1
            at = bisect_left(values, low / size)
            if at < len(values) and values[at] * size <= high and unit.fits(sort, currency):
                return True
        return False


@lru_cache(maxsize=1024)
def unit_named(*names: str) -> Unit:
    """The unit that the first telling name suggests: `USD`, `lead_days`, `unit price`."""
    for name in map(spaced, names):
        unit = units.unit_of(name)
        if units.PERCENT in unit.words:
            return Unit("share")
        if unit.currencies or PRICE.search(name):
            return Unit("money", currency=min(unit.currencies, default=""))
        if size := _MINUTES_IN.get(min(unit.times, default="").removesuffix("s")):
            return Unit("time", size)
    return Unit("bare")


def unit_of(name: str, measure: Measure) -> Unit:
    """A measure's unit, as it states it or else as its names suggest. Not a tender's money."""
    if measure.award:
        return Unit("count" if measure.award == "suppliers" else "share")
    unit = unit_named(measure.unit) if measure.unit else unit_named(name, *measure.summed)
    counts = measure.unit or measure.count or COUNT in (measure.each, measure.once)
    return Unit("count") if unit.sort == "bare" and counts else unit


def unit_after(text: str, figure: Figure) -> Unit:
    """A figure's unit, by its sign or by the word that follows it."""
    if figure.kind != "plain":
        return Unit("share") if figure.is_share else Unit("money", currency=figure.currency)
    if time := TIME.match(text, figure.end):
        return Unit("time", _MINUTES_IN[time[1].lower()])
    word = next_word(text, figure.end)
    return Unit("count" if word and not _NO_NOUN.match(word) and not PRICE.match(word) else "bare")


def next_word(text: str, at: int) -> str:
    """The word that starts here, in lower case. Empty if a sign or a number comes first."""
    found = _NEXT_WORD.match(text, at)
    return (found and found[1] and found[1].casefold()) or ""


def amounts_in(text: str, *, english: bool) -> Iterator[Amount]:
    """Every reading of every figure in a text. Only in English do its words tell the sort."""
    for figure in figures(text):
        unit = unit_after(text, figure)
        if unit.sort == "count" and not (english and _COUNTED.match(text, figure.end)):
            unit = Unit("bare")
        yield from map(unit.of, figure.values)
        if unit.sort == "time":  # Sixty hours of work are also a count.
            yield Amount("count", figure.values[0])
