"""Numbers sorted by what they are of, so that 14 days on record do not bear out $14."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from loop.checks.judged.claims.prose import any_of
from loop.readers.figures import Figure, currency_of, figures
from loop.records.measure import COUNT, Measure
from loop.records.text import words

Sort = Literal["money", "share", "days", "count", "bare"]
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
_TIME = re.compile(
    r"(?:\s?(?:[-–]|to|or)\s?\d+)?[ -]?(?:(?:working|business|calendar|more|further) )?"
    r"(hour|day|week|month|year)s?\b",
    re.I,
)
DAYS_IN = {"hour": Decimal(1) / 24, "day": Decimal(1), "week": Decimal(7), "month": Decimal(30)}
DAYS_IN |= {"year": Decimal(365)}


class Amount(NamedTuple):
    """A number with its sort. Time is in days, and a share in percent."""

    sort: Sort
    value: Decimal


class Unit(NamedTuple):
    """What a measure or a fact is in."""

    sort: Sort
    size: Decimal = Decimal(1)

    def of(self, number: Decimal) -> Amount:
        return Amount(self.sort, abs(number) * self.size)


class Amounts:
    """A set of amounts, to be searched by range."""

    def __init__(self, amounts: Iterable[Amount]) -> None:
        found: dict[Sort, set[Decimal]] = defaultdict(set)
        for sort, value in amounts:
            found[sort].add(value)
        self._sorted = {sort: sorted(values) for sort, values in found.items()}

    def has(self, sort: Sort, low: Decimal, high: Decimal) -> bool:
        """Whether one that can be of this sort lies between the two."""
        sorts: list[Sort] = [sort] if sort == "share" else [sort, "bare"]
        for values in (self._sorted.get(each, []) for each in sorts):
            if (at := bisect_left(values, low)) < len(values) and values[at] <= high:
                return True
        return False


def unit_named(*names: str) -> Unit:
    """The unit that the first telling name suggests: `USD`, `lead_days`, `unit price`."""
    for name in names:
        parts = [word.removesuffix("s") for word in words(name)]
        head = re.split(r"/| per ", name)[0].strip()
        if "%" in name or {"percent", "pct"} & set(parts):
            return Unit("share")
        if currency_of(head) or PRICE.search(" ".join(words(name))):
            return Unit("money")
        if size := next(filter(None, map(DAYS_IN.get, parts)), None):
            return Unit("days", size)
    return Unit("bare")


def unit_of(name: str, measure: Measure) -> Unit:
    """A measure's unit, as it states it or else as its names suggest."""
    unit = unit_named(measure.unit) if measure.unit else unit_named(name, *measure.summed)
    counts = measure.unit or COUNT in (measure.each, measure.once)
    return Unit("count") if unit.sort == "bare" and counts else unit


def unit_after(text: str, figure: Figure) -> Unit:
    """A figure's unit, by its sign or by the word that follows it."""
    if figure.kind != "plain":
        return Unit("share" if figure.is_share else "money")
    if time := _TIME.match(text, figure.end):
        return Unit("days", DAYS_IN.get(time[1].casefold(), Decimal(1)))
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
        if unit.sort == "days":  # Sixty hours of work are also a count.
            yield Amount("count", figure.values[0])
