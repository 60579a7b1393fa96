"""Figures in a text, however they are spelled: 1,200, 1.2k, twelve hundred, half, 1.200,50 €.

Verdicts rest on this, so its tables are its own and no library's.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Literal, NamedTuple

from loop.readers.numerals import NUMERAL, readings

_CURRENCIES = {
    "USD": r"US\$|\$|USD|CAD|AUD|(?:US )?dollars?|bucks|dólares|美元|دولار",
    "EUR": r"€|EUR|euros?|欧元|евро|يورو",
    "GBP": r"£|GBP|pounds?(?: sterling)?|quid|英镑",
    "CNY": r"[¥￥]|CNY|RMB|JPY|yuan|yen|元|円",
    "INR": r"₹|INR|Rs\.?|rupees?",
    "cent": r"¢|cents?|pence",
    "other": r"[₩₪₺₽₫₦₱฿]|CHF|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|AED|SAR|KRW|zł|kr"
    r"|francs?|franken|pesos?|reais|kronor|kroner|dirhams?|riyals?|shillings?|ريال|درهم|دينار",
}
_ANY = "|".join(_CURRENCIES.values())
# Before a number stands a sign or a code: in "the dollars 20 shops pay", no word does.
_SIGN = r"(?:(?:US|[ACR])?\$|[€£¥￥₹₩₪₺₽₫₦₱฿]|\b(?:[A-Z]{3}|Rs\.?))"
_BEFORE = re.compile(rf"{_SIGN}$|(?<!\d)(?<!\d\s){_SIGN}\s$")  # Not so in "20 € 300 times".
_AFTER = re.compile(rf"[\s-]?({_ANY})(?![a-zà-ÿ]|\d)", re.I)
_PERCENT = re.compile(
    r"[\s-]?(?:[%％٪]|(?:per ?cent(?:age points?|o)?|pct|prozent|pour ?cent|por ci?ento)\b)", re.I
)
_RANGE = re.compile(r"\s?[-–]\s?| to | or ")

_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"eighth": 8, "tenth": 10, "twentieth": 20}
_SIGNS = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4), "一半": (1, 2)}
_FEW = r"one|two|three|four|five|six|seven|eight|nine|\d"
_FIGURE = re.compile(
    r"(?=[^a-z ]|\b(?:an?\b|do|e[il]|f[io]|h[au]|ni|on|s[ei]|t[ehw]|ze))"  # A quick way past words.
    rf"(?:\b(?P<top>{_FEW})(?: [a-z]+){{0,2}}? (?:in|out of) (?:every )?"
    rf"(?P<bottom>{_FEW}|ten|twenty|10|20)\b(?![.,:]\d|[ -](?:hour|day|week|month|year|minute))"
    rf"|\b(?:(?P<count>{_FEW}|an?)[ -]|(?=half))(?P<part>{'|'.join(_PARTS)})s?\b"
    r"(?!(?: of)? an? (?:dozen|hundred|thousand|million))"
    r"|(?<![\w/.])(?P<over>[1-9])/(?P<under>[2-8])(?![\w/])"
    rf"|(?P<sign>{'|'.join(_SIGNS)})"
    rf"|(?P<hundredths>百分之)?(?P<numeral>{NUMERAL}))",
    re.I,
)


class Figure(NamedTuple):
    """A number in a text, with its currency or percent sign."""

    start: int
    end: int
    values: tuple[Decimal, ...]
    """What it can mean, likeliest first: `1,200` is 1200, or 1.2 where the comma is decimal."""
    kind: Literal["plain", "money", "percent", "fraction"] = "plain"
    """A fraction's value is in percent too, so `half` is 50."""
    currency: str = ""
    """USD, EUR, GBP, CNY, INR or `other`, by its sign or name."""

    @property
    def is_share(self) -> bool:
        return self.kind in ("percent", "fraction")


def figures(text: str) -> list[Figure]:
    """Every figure in the text, in order. Signs are left out: -5 is read as 5."""
    found = [figure for match in _FIGURE.finditer(text) for figure in _read(match)]
    for at, (low, high) in enumerate(pairwise(found)):
        if _RANGE.fullmatch(text, low.end, high.start):  # 10 to 15%, or $10-15
            if low.kind == "plain" and high.kind in ("money", "percent"):
                if text[high.start].isalnum() and low.values < high.values:
                    found[at] = low._replace(kind=high.kind, currency=high.currency)
            elif low.kind == "money" and high.kind == "plain" and high.start == low.end + 1:
                found[at + 1] = high._replace(kind="money", currency=low.currency)
    return found


def states(text: str, number: Decimal) -> bool:
    """Whether the text has this number, sign aside. Both 15 and 0.15 are in `15%`."""
    return any(
        abs(number) in (value, value / 100 if figure.is_share else value)
        for figure in figures(text)
        for value in figure.values
    )


def currency_of(unit: str) -> str:
    """The currency that a sign, code or name stands for. Empty if it is none."""
    known = (code for code, forms in _CURRENCIES.items() if re.fullmatch(forms, unit, re.I))
    return next(known, "")


def _read(match: re.Match[str]) -> Iterator[Figure]:
    start, end = match.span()
    if match["numeral"]:
        if values := readings(match["numeral"]):
            plain = Figure(start, end, values)
            yield plain._replace(kind="percent") if match["hundredths"] else _marked(plain, match)
        return
    if match["sign"]:
        top, bottom = map(Decimal, _SIGNS[match["sign"]])
    elif match["part"]:
        top, bottom = (
            _small(match["count"] or "a"),
            Decimal(_PARTS.get(match["part"].casefold(), 1)),
        )
    else:
        top = _small(match["top"] or match["over"])
        bottom = _small(match["bottom"] or match["under"])
    if top < bottom:
        yield Figure(start, end, (top * 100 / bottom,), "fraction")
    for group in ("top", "bottom", "over", "under"):  # "two vans in three shifts" is no fraction.
        if match[group]:
            yield Figure(*match.span(group), (_small(match[group]),))


def _small(numeral: str) -> Decimal:
    return (readings(numeral) or (Decimal(1),))[0]


def _marked(figure: Figure, match: re.Match[str]) -> Figure:
    """The figure with the currency or percent sign that stands beside it."""
    text, start, end = match.string, figure.start, figure.end
    if percent := _PERCENT.match(text, end):
        return figure._replace(end=percent.end(), kind="percent")
    before = _BEFORE.search(text, max(0, start - 5), start)
    sign = before[0].strip() if before else ""
    if before and (currency := currency_of(sign[-1] if "$" in sign else sign)):
        return figure._replace(start=before.start(), kind="money", currency=currency)
    if after := _AFTER.match(text, end):
        if (currency := currency_of(after[1])) == "cent":
            values = (*(value / 100 for value in figure.values), *figure.values)
            return Figure(start, after.end(), values, "money")
        return figure._replace(end=after.end(), kind="money", currency=currency)
    return figure
