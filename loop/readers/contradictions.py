"""Whether a quote gives another figure for a fact than the request does.

A figure speaks of a fact if it is of the fact's kind (money, time or a count) and the words beside
it fit the fact's name. It must then come to the fact's value, if need be by plain arithmetic.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import ceil
from typing import NamedTuple

from loop.readers.figures import Figure, figures
from loop.readers.units import WORKING, Unit, factor, may_be, unit_of
from loop.records.data import Place
from loop.records.facts import Value, as_decimal

Facts = Mapping[str, Value | None]

_MAX_FIGURES = 60  # A longer quote is a whole price list, in which anything can be found.
_CLAUSE = re.compile(r"[;\n()]|[,.!?](?:\s|$)|\s(?:and|or|but|plus)\s(?!more|above|up|not)")
_ASIDE = re.compile(r"\b(?:incl\w*|excl\w*|with|without|before|after)\b\.? (?:of )?\w+")
_TAIL = re.compile(r"\b(?:each|apiece|per|a|an|at|in|on|to|from|incl\w*|excl\w*|with)\b.*")
_LINK = r"(?: (?:charge|fee|cost|price|quantity|order|size)){0,2}s?\W*(?:(?:is|are|of|at)\W*)?"
_FEES = "fee|tooling|set-?up|freight|shipping|carriage|postage|delivery|handling|mou?ld|one-off"
_OTHER_MONEY = (
    f"{_FEES}|minimum|orders? (?:of|over|above|from)|over|above|total|budget|deposit|rebate|off\\b"
    "|discount|surcharge|insur|liabil|turnover|revenue|sales of|sav|penalt|credit|sample"
    "|extra|worth|grant|fund"
)
_OTHER_TIME = (
    r"valid|pay|paid|net\b|invoice|warrant|guarantee|notice|ago\b|old\b|experience|sample|trial"
    "|shelf|tooling|return|cancel|repl|respon|firm|hold|held|every|last|past|closed|open|credit"
)
_PLAIN_MONEY = {"price", "cost", "unit", "each", "per", "rate", "charge", "piece", "net"}
_PLAIN_TIME = {
    "lead",
    "time",
    "leadtime",
    "delivery",
    "duration",
    "turnaround",
    "eta",
    "working",
    "business",
}
_MONEY = {"price", "cost", "fee", "charge", "tooling", "freight", "wage", "rent"}
# The words before a count, and those after it, that say which bound it is.
_BOUNDS = {
    "min_quantity": (r"minimum|min\b|moq|at least|[>≥]=?", r"\+|(?:\w+ )?(?:or more|minimum)"),
    "max_quantity": (r"maximum|max\b|at most|up to|capacity|stock", r"(?:\w+ )?(?:in stock|avail)"),
    "step": ("(?:multiple|pack|box|lot|step|increment|reel|carton)e?s of", "per (?:pack|box|reel)"),
}
_PER_MANY = re.compile(
    r"(?:(?:per|pro|je|por|pour|a) |/ ?)"
    r"(?:(100|c|hundred)|(1[,. ]?000|m|thousand)|(dozen))\b(?![,.]\d)"
)
_FOR_MANY = re.compile(r"(?:\b(?:for|per|of|x|all|over)|[/×])(?: an?| the)?$")
_FOR_ONE = re.compile(r"each|apiece|(?:an?|per) (?!\w+ of)\w+ ")
_A_PERIOD = re.compile(r"(?:\w+ )?(?:(?:per|a|an|each|every) |/ ?)(?:day|week|month|year)")
_PACK = r"(?:pack|box|bag|reel|carton|case|lot|set)(?:e?s)?"
_SPELT = {
    r"\b(in|within|takes|about|is) an? (?=hour|day|week|month|year)": r"\1 1 ",
    r"\ba fortnight": "2 weeks",
    r"\bbetween (\S+) and ": r"\1 to ",
}
_BARE = re.compile(r"(?:^|\b(?:is|now|at)|[:|])#(?:$|\W|instead|not|per|for|now)")
_CHANGED = re.compile(
    r"\b(?:not|was|instead of|(?:ris|rais|reduc|chang|correct|down)\w* from"
    r"|(?:can ?not|can['’]t|unable to) (?:do|offer|accept|match|meet|hold))$"
)
_APIECE = r"each|apiece|(?:per |a |/ ?)(?:unit|piece|pc)\b"
_DAYS = {"months": (28, 31), "years": (365, 366)}


class Fact(NamedTuple):
    """A number of a capability, or of one of its breaks."""

    place: Place
    name: str
    value: Fraction
    unit: Unit
    """As its name and the request give it."""

    @property
    def kind(self) -> str:
        words = set(self.name.split("_"))
        if self.name in _BOUNDS:
            return "bound"
        if self.unit.currencies or words & _MONEY:
            return "money"
        return "time" if self.unit.times or words & {"lead", "leadtime", "duration"} else "other"

    @property
    def subject(self) -> str:
        """A pattern for what sets it apart from the plain price or time, such as `tooling`."""
        plain = {"money": _PLAIN_MONEY, "time": _PLAIN_TIME}.get(self.kind, set())
        words = [
            re.escape(word.removesuffix("s"))
            for word in self.name.split("_")
            if word not in plain and not (unit := unit_of(word)).times and not unit.currencies
            if len(word) > 2
        ]
        return _FEES if words == ["fee"] else "|".join(word for word in words if word != "fee")


class Said(NamedTuple):
    """A figure in a quote, with the words around it in its clause."""

    figure: Figure
    text: str
    clause: int
    before: str
    after: str
    unit: Unit
    upper: Fraction | None
    """The other end, if it begins a range."""
    is_priced: bool = False
    """Whether its clause has an amount of money."""

    @property
    def values(self) -> list[Fraction]:
        is_sure = self.figure.currency in ("$", "GBP") and "," in self.text  # No decimal comma.
        return [Fraction(value) for value in self.figure.values[: 1 if is_sure else None]]

    @property
    def kind(self) -> str:
        if self.figure.kind != "plain":
            return "money" if self.figure.kind == "money" else "share"
        if self.unit.times:
            return "time"
        is_price = self.is_beside("price|cost", _APIECE) and not self.unit.words - {"apiece"}
        is_cell = re.search(r"\| [\d,]+\.\d\d (\||$)", f"{self.before} {self.text} {self.after}")
        return "money" if is_price or is_cell else "count"

    def is_beside(self, before: str, after: str) -> bool:
        return bool(
            re.search(rf"(?<![a-z])(?:{before}){_LINK}$", self.before)
            or re.match(rf"(?:for )?(?:{after})", self.after)
        )

    def is_about(self, subject: str) -> bool:
        words = f"{_ASIDE.sub('', self.before)} {_TAIL.sub('', self.after)}"
        return bool(re.search(rf"\b(?:{subject})", words))


def contradiction(
    quote: str, facts: Facts, breaks: Sequence[Facts], units: Mapping[str, str]
) -> tuple[Place, Decimal, str] | None:
    """A fact's place and value, and what the quote says instead. `units` are by fact."""
    said = _said(quote)
    if len(said) > _MAX_FIGURES:
        return None
    per = facts.get("per")
    reading = _Reading(said, Fraction(per) if isinstance(per, Decimal) and per else None)
    bands = [_numbers(("facts",), facts, units)]
    bands += [_numbers(("breaks", i), each, units) for i, each in enumerate(breaks)]
    every = [fact for band in bands for fact in band]
    # Where a quote lists price breaks, each clause belongs to the quantity that it names.
    clauses = [reading.clauses(band) for band in bands]
    for i, band in enumerate(bands):
        for fact in band:
            about = [each for each in said if _speaks_of(each, fact)]
            paired = [each for each in about if each.clause in clauses[i]]
            if paired and breaks and fact.kind != "bound":
                against, able = paired, [each for each in said if each.clause in clauses[i]]
            elif i and not clauses[i] and not _is_priced(band, fact, reading):
                continue  # The quote says nothing of this break.
            else:
                theirs = set().union(*clauses[1:i], *clauses[i + 1 :]) - clauses[i]
                against = [
                    each
                    for each in about
                    if each.clause not in theirs
                    and not any(reading.explains(each, other) for other in every if other != fact)
                ]
                able = said
            if against and not reading.bears_out(able, fact):
                words = " and ".join(each.text for each in against[:3])
                return fact.place, as_decimal(fact.value), words
    return None


def _is_priced(band: list[Fact], fact: Fact, reading: "_Reading") -> bool:
    """Whether the fact is a break's quantity, and the quote has that break's price."""
    prices = (each for each in band if each.kind == "money")
    return fact.kind == "bound" and any(reading.bears_out(reading.said, each) for each in prices)


def _numbers(place: Place, facts: Facts, units: Mapping[str, str]) -> list[Fact]:
    return [
        Fact((*place, name), name, abs(Fraction(value)), unit_of(f"{name} {units.get(name, '')}"))
        for name, value in facts.items()
        if isinstance(value, Decimal) and name != "per"
    ]


def _said(quote: str) -> list[Said]:
    """Without the digits of codes such as M18, and the "one" of "one-off"."""
    for pattern, plain in _SPELT.items():
        quote = re.sub(pattern, plain, quote, flags=re.IGNORECASE)
    found = [
        each
        for each in figures(quote)
        if each.kind != "plain"
        or not re.match(r"(?i)[a-z^#]\d|.?one[ -](?!day|week|month|hour)", _around(quote, each))
    ][: _MAX_FIGURES + 1]
    said: list[Said] = []
    for i, figure in reversed(list(enumerate(found))):
        start = found[i - 1].end if i else 0
        end = found[i + 1].start if found[i + 1 :] else len(quote)
        before = " ".join(_CLAUSE.split(quote[start : figure.start].lower())[-1].split())
        after = " ".join(_CLAUSE.split(quote[figure.end : end].lower())[0].split()).lstrip("- ")
        named = re.match(r"(?:(?:working|business|work|calendar|more) ?)?[^\W\d_]+", after)
        unit = unit_of(named[0].replace("more", "") if named else "", beside_number=True)
        text, upper = quote[figure.start : figure.end], None
        is_range = re.fullmatch(r"\s?[-–]\s?| to ", quote[figure.end : end])
        if said and is_range and not _CHANGED.search(before):
            unit, after, upper = said[-1].unit, said[-1].after, said[-1].values[0]
        elif named and unit.times:
            text = f"{text} {named[0]}"
        elif figure.kind == "money" and (
            many := _PER_MANY.match(quote[figure.end :].strip().lower())
        ):
            text = f"{text} {many[0]}"
        clause = len(_CLAUSE.findall(quote.lower(), 0, figure.start + 1))
        said.append(Said(figure, text, clause, before, after, unit, upper))
    priced = {each.clause for each in said if each.kind == "money"}
    return [each._replace(is_priced=each.clause in priced) for each in reversed(said)]


def _around(quote: str, figure: Figure) -> str:
    return f" {quote}"[figure.start : figure.end + 8]


def _speaks_of(said: Said, fact: Fact) -> bool:
    if fact.kind == "bound":
        is_rate = _A_PERIOD.match(said.after) or (said.unit.is_familiar and said.unit.words)
        before, after = _BOUNDS[fact.name]
        if said.is_priced:  # In "$2 for up to 999, $1.70 from 1,000" both are breaks.
            before = before.replace("up to|", "").replace("moq", "moq|from")
        return said.kind == "count" and not is_rate and said.is_beside(before, after)
    if fact.kind == "other":
        name = re.escape(fact.name.replace("_", " ").removesuffix("s"))
        return said.is_beside(name, rf"{name}s?\b" if said.kind == "count" else "$^")
    if _CHANGED.search(said.before):
        return False
    if said.kind != fact.kind or (fact.kind == "time" and not _is_comparable(said, fact)):
        return False
    if _is_foreign(said, fact) and fact.value not in said.values:
        return False  # It was converted, at a rate that the quote does not give.
    if fact.subject:
        return said.is_about(fact.subject) and not said.is_about("included|free|waived")
    return not said.is_about(_OTHER_MONEY if fact.kind == "money" else _OTHER_TIME)


def _is_foreign(said: Said, fact: Fact) -> bool:
    own, currency = fact.unit.currencies, said.figure.currency
    return bool(own and currency) and not any(may_be(currency, each) for each in own)


def _is_comparable(said: Said, fact: Fact) -> bool:
    """Opening hours and years in business say nothing of a lead time in days."""
    if _A_PERIOD.match(said.after.partition(" ")[2]):
        return False
    families = ({"minutes", "hours"}, {"days", "weeks", "months"}, {"months", "years"})
    own = fact.unit.times or {"days"}
    return any(own & each and said.unit.times & each for each in families)


class _Reading(NamedTuple):
    """What a quote's figures can come to."""

    said: list[Said]
    per: Fraction | None
    """The units that the price is for, if the request says so."""

    def clauses(self, band: list[Fact]) -> set[int]:
        """Those that name the quantity at which a break begins."""
        least = [fact.value for fact in band if fact.name == "min_quantity"]
        counts = (each for each in self.said if each.kind == "count")
        return {each.clause for each in counts if least and least[0] in each.values}

    def explains(self, said: Said, fact: Fact) -> bool:
        return _speaks_of(said, fact) and self.bears_out([said], fact)

    def bears_out(self, able: list[Said], fact: Fact) -> bool:
        spans = {each: list(self._spans(each, fact)) for each in able}
        found = [span for each in able if not _is_of_another(each, fact) for span in spans[each]]
        alike = [spans[each] for each in able if each.kind == fact.kind]
        for first, second in combinations(alike, 2):  # A price and its freight.
            found += [(a + c, b + d) for a, b in first[:2] for c, d in second[:2]]
        cuts = [spans[each] for each in able if each.is_about(r"less|off\b|discount|rebate|minus")]
        found += [
            (x[0][0] - y[0][0], x[0][1] - y[0][0])
            for x in alike
            for y in cuts
            if x and y and x != y
        ]
        places = next((n for n in range(2, 16) if (fact.value * 10**n).denominator == 1), 16)
        slack = Fraction(1, 2 * 10**places)  # $100 for 3 is 33.33 each.
        return any(low - slack <= fact.value <= high + slack for low, high in found)

    def _spans(self, said: Said, fact: Fact) -> Iterator[tuple[Fraction, Fraction]]:
        """The least and the most that it can stand for, in each way of reading it."""
        for low, high in self._factors(said, fact):
            for value in said.values:
                most = max(value, said.upper or value) * high
                yield value * low, Fraction(ceil(most)) if fact.kind == "time" else most
                if fact.kind == "bound" and re.search(r"(over|above|than|>)$", said.before):
                    yield value + 1, value + 1

    def _factors(self, said: Said, fact: Fact) -> Iterator[tuple[Fraction, Fraction]]:
        one = Fraction(1)
        if fact.kind == "time" and said.kind == "time":
            for into in fact.unit.times or ("days", "weeks", "hours", *said.unit.times):
                yield from _times(said.unit, into)
            if WORKING in fact.unit.words and "weeks" in said.unit.times:
                yield one * 5, one * 6
        elif fact.kind == "money" and said.kind == "money":
            if not _is_foreign(said, fact):
                yield from ((each, each) for each in self._prices(said, fact))
        elif fact.kind in ("bound", "other"):
            sizes = (factor(a, b) for a in said.unit.words for b in (*fact.unit.words, "kg"))
            counts = (n for each in self.said if each.kind == "count" for n in each.values[:1])
            shares = [one / 100] if said.kind == "share" else []
            packs = counts if re.match(r"\w+ of$", said.after) else ()  # 5 boxes of 100
            yield from ((each, each) for each in (one, *filter(None, sizes), *shares, *packs))
        elif said.kind == "count" and _BARE.search(f"{said.before}#{said.after}"):
            yield one, one  # A bare number, as in "18 instead of $20".

    def _prices(self, said: Said, fact: Fact) -> Iterator[Fraction]:
        """What an amount may be multiplied by: for one of many, for many, or with a percent."""
        per = self.per if self.per and fact.name == "price" else Fraction(1)
        later = self.said[self.said.index(said) + 1 :][:1]
        many = _PER_MANY.match(
            " ".join([said.after, *(each.text.lower() for each in later)]).strip()
        )
        bases = [per / (100, 1000, 12)[many.lastindex - 1]] if many and many.lastindex else [per]
        if many and not self.per:
            bases.append(per)  # The hundred may itself be the unit.
        yield from bases
        for each in self.said:
            for n in filter(None, each.values[:1]):
                if each.kind == "share" and not each.is_about("deposit|advance|down|defect"):
                    yield from (base * (1 + sign * n / 100) for base in bases for sign in (1, -1))
                elif each.kind == "count" and each.is_beside(_PACK, f"(?:per|a|to a) {_PACK}"):
                    yield from (per * n, per / n)
                elif each.clause != said.clause or each.kind in ("money", "share"):
                    continue
                elif _FOR_MANY.search(each.before) and not (many and each in later):
                    yield per * n if _FOR_ONE.match(said.after) else per / n
                elif each.figure.start < said.figure.start:  # "8 hours at $50", "25 for $500"
                    yield from (per * n, per / n)
        for basis in unit_of(said.after, beside_number=True).words:  # Per kg, or by the week.
            for into in ("grams", "kg", "tonnes", "metres", "litres", *fact.unit.words):
                yield from (per * size for size in [factor(into, basis)] if size)
        if unit_of(said.after).times and said.values[0] and fact.value > said.values[0]:
            yield Fraction(round(fact.value / said.values[0]))  # So many hours at an hourly rate.


def _times(unit: Unit, into: str) -> Iterator[tuple[Fraction, Fraction]]:
    for name in unit.times:
        if exact := factor(name, into):
            yield exact, exact * (Fraction(3, 2) if WORKING in unit.words else 1)
        elif name in _DAYS and (days := factor("days", into)):
            yield _DAYS[name][0] * days, _DAYS[name][1] * days
        elif into in _DAYS and (days := factor(name, "days")):
            yield days / _DAYS[into][1], days / _DAYS[into][0]


def _is_of_another(said: Said, fact: Fact) -> bool:
    """The $400 of "tooling is $400" does not bear out a price of 400, nor does "was $400"."""
    if _CHANGED.search(said.before):
        return True
    if fact.kind != said.kind or fact.subject or _speaks_of(said, fact):
        return False
    if fact.kind == "time":
        return said.is_about(r"valid|pay|net\b|warrant")
    return said.is_beside(_FEES, _FEES)
