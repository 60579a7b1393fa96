"""Read a tender's limits and rates in the plain English of its goal. The rest is a question."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from loop.jobs.draft.cues import is_ceiling
from loop.jobs.draft.mentions import Mention, mentions
from loop.jobs.draft.names import naming
from loop.jobs.draft.needs import PARTIES, needs
from loop.readers.figures import figures
from loop.readers.tables.columns import rounded
from loop.readers.units import codes, currency_of, factor
from loop.records.facts import as_json
from loop.records.text import quoted

_MONEY = r"(?:\b[A-Z]{3}(?![A-Za-z])|\b(?i:euros?|(?:US )?dollars?|pounds?|sterling|yen)\b|[€£$¥])"
_RATE = r"(?P<rate>\d+(?:[.,]\d+)?)(?![.,]?\d)"
_AMOUNT = rf"(?:(?P<into>{_MONEY}) ?)?{_RATE}(?: ?(?P<after>{_MONEY}))?"
_RATES = [
    re.compile(rf"{_AMOUNT} ?(?:per|to the|for (?:each|one|1)|/) ?(?P<of>{_MONEY})"),
    re.compile(
        rf"(?P<of>{_MONEY})(?:/| to )(?P<into>{_MONEY})(?: rate| at| of| is| ?[=:])* {_RATE}"
    ),
    re.compile(
        rf"(?:\b(?:1|[Oo]ne) ?)?(?P<of>{_MONEY})(?: ?1(?:\.0+)?)?(?: rate)?"
        rf",?(?: ?[=@]| is worth| is| equals| at| of| costs) ?{_AMOUNT}"
    ),
]
_QUOTES_IN = re.compile(rf"([^.;,(]{{1,80}}) (?:quotes?|bids?|prices(?: are)?) in ({_MONEY})")
_MOST = r"(?:at most|not? more than|up to|max(?:imum|\.)?(?: of)?|≤|only|limit\w* (?:it )?to)"
_WHOLE_LINES = re.compile(
    r"(?i)\b(?:no|not|never|without|don['’]t) (?:be )?split\w*"
    r"(?: (?:any |a |the )?(?:line|item|part)s?)?"
    r"|\b(?:no|not|never) (?:line|item|part)s? (?:may be |is |are |be )?split"
    rf"|(?:one|1|a single) {PARTIES} (?:per|for each|for every) (?:line|item|part|lot)"
    rf"|(?:each|every) (?:line|item|part|lot)(?: \w+){{0,3}} (?:to|from) "
    rf"(?:one|1|a single) {PARTIES}"
)
_ANY_ONE = re.compile(rf"(?i)\b(no|any)(?: one| single)( {PARTIES}| of)?\b")
_SINGLE = re.compile(rf"(?i)\b(?:a )?(?:single|sole)[ -]{PARTIES}|\bsingle[ -]sourc\w+")
_SOFT = re.compile(r"(?i)\b(prefer\w*|ideally|if|unless|except|either|optional|nice|need not)\b")
_DATE = re.compile(
    r"(?i)\b(?:by|before|until|no later than) (?:the )?(?:end of|\d{4}-\d\d|\d\d?[/.]\d|q[1-4]\b"
    r"|(?:\d\d?\w* )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b)[^,;.]*"
)
_CLAUSE = re.compile(r"[.;!](?: |$)|, |,? (?:and|but) ")


class Rate(NamedTuple):
    """What one unit of a currency costs in another, which may go unsaid."""

    of: str
    into: str
    value: Decimal


@dataclass
class Wishes:
    """What a goal asks of an award."""

    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    certificates: list[str] = field(default_factory=list)
    require: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    split: bool = True
    currency: str = ""
    currencies: dict[str, str] = field(default_factory=dict)
    """Those of the suppliers that it says quote in one."""
    as_of: str = ""
    unread: list[str] = field(default_factory=list)
    """Words that set a limit which is none of these."""

    def limit(self, name: str, side: str, value: Decimal) -> bool:
        """False if another has been set."""
        number = as_json(value)
        return bool(self.measures.setdefault(name, {}).setdefault(side, number) == number)


def rates_in(text: str) -> tuple[list[Rate], str]:
    """Those such as `1 EUR = 1.08 USD`, and the text without them."""
    found = []

    def take(match: re.Match[str]) -> str:
        said = match.groupdict()
        of, into = (currency_of(x or "") for x in (said["of"], said["into"] or said.get("after")))
        value = Decimal(said["rate"].replace(",", "."))
        if not (of and value) or of == into or re.search(r",\d{3}$", said["rate"]):
            return match[0]
        if not (into or value % 1 or re.search(r"[=@]|rate", match[0])):  # "in USD of 50000"
            return match[0]
        found.append(Rate(codes(of)[0], codes(into)[0], value))
        return ""

    for pattern in _RATES:
        text = pattern.sub(take, text)
    return found, text


def read_wishes(goal: str, suppliers: Mapping[str, str]) -> Wishes:
    """`suppliers` are their names, by id."""
    wishes, named = Wishes(), naming(suppliers)

    def own_currency(said: re.Match[str]) -> str:
        firms, code = named(said[1]), _code(said[2])
        if not (firms and code) or _way(said[1]) or re.search(r"\d", said[1]):
            return said[0]
        wishes.currencies |= dict.fromkeys(firms, code)
        return f" {said[2]}"

    text = rates_in(_QUOTES_IN.sub(own_currency, goal))[1]
    if day := re.search(r"(?i)\b(?:as (?:of|at)|valid (?:on|at)) (\d{4}-\d\d-\d\d)", text):
        wishes.as_of, text = day[1], text.replace(day[0], "")
    own = map(_code, re.findall(rf"\bin ({_MONEY})(?! ?\d)", text))
    wishes.currency = next(filter(None, own), "")
    wishes.unread += _DATE.findall(text)
    text, whole = _WHOLE_LINES.subn("", _DATE.sub("", text))
    text = _SINGLE.sub("1 supplier", _ANY_ONE.sub(r"\1 supplier", text))
    wishes.split, counted = not whole, {each.mention.start for each in needs(text)}
    said = [each for each in _figures(text) if each.start not in counted]
    way = ""
    cuts = [0, *(cut.end() for cut in _CLAUSE.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        clause, firms = text[start:end], named(text[start:end])
        own_figures = [each for each in said if start <= each.start < end]
        if firms:
            way = _way(clause) or (way if len(clause.split()) < 4 else "")
            is_read = bool(way) and not own_figures and not _SOFT.search(clause)
            if is_read:
                (wishes.require if way == "require" else wishes.exclude).extend(firms)
        else:
            way = ""
            taken = [_take(wishes, text, start, end, each) for each in own_figures]
            is_read = all(taken) if taken else not _is_rule(clause)
        if not is_read:
            wishes.unread.append(re.sub(r"(?:[.;!,]|,? (?:and|but)) ?$", "", clause))
    return wishes


def as_question(words: str) -> str:
    """For words of the goal that nothing holds an award to."""
    return (
        f"The goal says {quoted(words, 120)}, and no limit holds an award to it. Add one under "
        "`measures`, `only`, `require` or `exclude`, unless none is meant."
    )


def _code(money: str) -> str:
    """Empty for three capitals that are no currency, such as PVC."""
    return codes(currency_of(money))[0]


def _figures(text: str) -> Iterator[Mention]:
    yield from mentions(text)
    for each in figures(text):
        if each.is_share:
            yield Mention("count", "%", "", each.values[0], "%", start=each.start, end=each.end)


def _way(clause: str) -> str:
    is_out = r"\b(without|exclud\w+|except|drop\w*|leav\w+ out|not|no|never|barred|is out)\b|n['’]t"
    is_in = (
        r"\b(keep\w*|retain\w*|includ\w+|requir\w+|must (get|win|stay|be (in|one|among|used)))\b"
    )
    out, kept = (re.findall(each, clause, re.IGNORECASE) for each in (is_out, is_in))
    if len(out) + len(kept) != 1 or re.search(r"(?i)\b(for|on|only|than|from)\b", clause):
        return ""
    return "exclude" if out else "require"


def _is_rule(clause: str) -> bool:
    rule = (
        r"\b(must|only|never|without|exclud\w+|certif\w+|approved|dual|fastest|quickest|soonest)\b"
    )
    return bool(re.search(rule, clause, re.IGNORECASE))


def _take(wishes: Wishes, text: str, start: int, end: int, figure: Mention) -> bool:
    """Whether a figure became a limit, or plainly is none."""
    before, after = text[start : figure.start], text[figure.end : end]
    if _SOFT.search(text[start:end]):
        return False
    return _TAKERS["share" if figure.unit == "%" else figure.kind](wishes, before, after, figure)


def _count(wishes: Wishes, before: str, after: str, figure: Mention) -> bool:
    def says(pattern: str) -> bool:
        return bool(re.search(rf"(?i)(?:{pattern}) ?$", before))

    if not (
        noun := re.match(rf"(?i)( or (?:fewer|less|more))?(?: \w+){{0,3}}? {PARTIES}\b", after)
    ):
        return not (says(rf"{_MOST}|at least|than|under|over|within") or is_ceiling(before, after))
    rest, value = (noun[1] or "") + after[noun.end() :], figure.value
    if re.match(r"(?i) (?:per|for (?:each|every))\b", rest) or says(r"\d ?(?:to|or|-|–)"):
        return False
    if says(r"(?<!no )(?<!not )(?:fewer|less) than|under"):
        return wishes.limit("suppliers", "at_most", value - 1)
    if says(r"at least|min(?:imum|\.)?(?: of)?|(?:fewer|less) than|≥") or " or more" in rest:
        return wishes.limit("suppliers", "at_least", value)
    if says(r"than|over") and not is_ceiling(before, after):
        return wishes.limit("suppliers", "at_least", value + 1)
    if says(r"exactly"):
        return all(wishes.limit("suppliers", side, value) for side in ("at_least", "at_most"))
    if says(r"\b(?:the|our|these|all|(?:quotes|bids|offers) (?:from|of))"):
        return True
    return wishes.limit("suppliers", "at_most", value)


def _share(wishes: Wishes, before: str, after: str, figure: Mention) -> bool:
    whole = f"{before} {after}"
    is_of_suppliers = re.search(rf"(?i)\b({PARTIES}|none|nobody|share|each)\b", whole)
    is_of_more = re.search(
        r"(?i)\b(lines?|items?|parts?|units|quantity|volume|price|year)\b", after
    )
    if not is_of_suppliers or is_of_more or not is_ceiling(before, after):
        return False
    return wishes.limit("largest_share", "at_most", figure.value)


def _money(wishes: Wishes, before: str, after: str, figure: Mention) -> bool:
    whole = f"{before} {after}"
    if re.match(r"(?i) ?(/|each|apiece|per|an? |with any|from any|to any)", after):
        return False
    if re.search(r"(?i)\bsav(e|ings?)\b", before):
        is_taken = wishes.limit("saving", "at_least", figure.value)
    else:
        is_part = re.search(
            r"(?i)\b(no supplier|none|any|each|orders?|freight|fees?|tooling|unit price)\b", whole
        )
        is_taken = not is_part and is_ceiling(before, after)
        is_taken = is_taken and wishes.limit("cost", "at_most", figure.value)
    if is_taken and not (wishes.currency and wishes.currency in codes(figure.unit)):
        wishes.currency = codes(figure.unit)[0] or wishes.currency
    return is_taken


def _time(wishes: Wishes, before: str, after: str, figure: Mention) -> bool:
    size = factor(figure.unit, "days")
    if re.search(r"(?i)\b(next|coming|last|past|for) $", before):  # The term of the contract.
        return True
    is_delivery = is_ceiling(before, after) or re.search(r"(?i)\bdeliver\w* in $", before)
    if not (size and is_delivery) or re.search(r"(?i)\bpa(y|id)", before):
        return False
    return wishes.limit("lead_time", "at_most", rounded(Fraction(figure.value) * size))


def _certificate(wishes: Wishes, before: str, after: str, figure: Mention) -> bool:
    whole = f"{before} {after}"
    is_doubled = re.search(r"(?i)\b(no|none)\b.*\b(without|lack)", before)
    if not is_doubled and re.search(
        r"(?i)\b(not?|or|without|regardless|for (the|parts?))\b", whole
    ):
        return False
    wishes.certificates += [figure.text] * (figure.text not in wishes.certificates)
    return True


_TAKERS: dict[str, Callable[[Wishes, str, str, Mention], bool]] = {
    "count": _count,
    "share": _share,
    "money": _money,
    "time": _time,
    "certificate": _certificate,
}
