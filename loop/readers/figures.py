"""Numbers, however they are spelt: 1,200, 1.2k, twelve hundred, half, 1.200,50 €, (300).

`figures` finds those in prose, and `amount_in` reads a cell that holds one and nothing else.
Verdicts rest on this, so its tables are its own and no library's.
"""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from math import prod
from typing import Literal, NamedTuple

from loop.readers.units import CURRENCY, Basis, Unit, codes, currency_of, split_basis, unit_of

Mark = Literal[".", ","]
"""The sign before a number's decimals."""

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_ONES.split())}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SMALL |= {sign: n for n, sign in enumerate("零一二三四五六七八九")} | {"两": 2}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "k": 10**3}
_SCALES |= {"lakh": 10**5, "million": 10**6, "m": 10**6, "mio": 10**6, "crore": 10**7}
_SCALES |= {
    "billion": 10**9,
    "bn": 10**9,
    "十": 10,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
    "亿": 10**8,
}

_SPACES = " \u00a0\u202f\u2009"
_DIGITS = (
    rf"(?<![\d.,])\d{{1,3}}(?:[{_SPACES}'’]\d{{3}}){{1,5}}(?:[.,]\d{{1,9}})?(?![.,]?\d)"
    r"|(?<!\d)\d{1,18}(?:[.,٫٬]\d{1,18}){0,6}(?!\d)"
    r"|(?<![\w.)])\.\d{1,9}(?!\d)"
)
_DIGIT = "|".join(_ONES.split()[1:10])
_TO_99 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_DIGIT})\b)?|{_ONES.replace(' ', '|')})\b"
_SCALE = r"[ -](?:dozen|hundred|thousand|grand(?! total)|lakh|million|mio|crore|billion)\b"
_AND_A_HALF = r"[ -]and[ -]a[ -]half\b"
_NUMERAL = (
    rf"(?:{_DIGITS})(?:(?:k|m|bn)\b|(?:{_SCALE}){{1,2}}|[千万亿](?![克米瓦]))?"
    rf"|\b(?:{_TO_99}(?: point(?: (?:zero|{_DIGIT})\b){{1,4}}|{_AND_A_HALF})?"
    rf"|(?:half(?: of)? )?a(?={_SCALE})|dozen\b|hundred\b|thousand\b)"
    rf"(?:{_SCALE}(?:(?:[ -]and)?[ -]{_TO_99})?){{0,6}}"
    r"|[一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,15}"
)

_LEADING = re.compile(_DIGITS)
_GROUPED = re.compile(r"(?!0)\d{1,3}(?:(?:[.,]\d{2})*[.,]\d{3})+")
_TOKEN = re.compile(r"[a-z]+|[\u4e00-\u9fff]")

# Before a number stands a sign or a code: in "the dollars 20 shops pay", no word does.
_SIGN = r"(?:(?:US|[CA]A?|AU|NZ|HK|MX|[RS])?\$|[€£¥￥₹₩₪₺₽₫₦₱฿₴]|\b(?:[A-Z]{3}|Rs\.?))"
_BEFORE = re.compile(rf"{_SIGN}$|(?<!\d)(?<!\d\s){_SIGN}\s$")  # Not so in "20 € 300 times".
_AFTER = re.compile(
    rf"[\s-]?(?:(?P<cents>¢|cents?|pence)|(?P<name>US dollars?|pounds?(?: sterling)?|{CURRENCY}))"
    r"(?![a-zà-ÿ]|\d)",
    re.I,
)
_WEIGHT = re.compile(r"\b(?:weigh\w*|heav\w+|lift\w*|load\w*|mass)\b[^.;£]*$", re.I)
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
    rf"|(?P<hundredths>百分之)?(?P<numeral>{_NUMERAL}))",
    re.I,
)


_LONGEST = 80
_PLAIN = str.maketrans("−–—‐’‘", "----''")
_AMOUNT = re.compile(
    r"(?P<before>[^\d.,]*?(?:(?<=[a-z])\.)?[ -]*)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?P<power>e[-+]?\d\d?)?(?:[.,]--?|\.$)?(?P<after>.*)",
    re.IGNORECASE | re.ASCII,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*|[1-9]\d?(,\d\d)+,\d{3}")  # Or lakhs.
_SHORT_SCALES = {"tsd": 10**3, "mn": 10**6, "mil": 10**6, "trillion": 10**12}
_MONEY_SCALES = {"m": 10**6, "mm": 10**6, "b": 10**9}  # Without a currency these are lengths.
_AS_PER = {
    re.compile(r"(?i)^(\d+)(?: \w+)? for (\D+[\d.,]+)$"): r"\2 per \1",  # 50 for $9
    re.compile(r"(?i) \((?:per )?(\w+ of \d+)\)$| for (?:an? )?(\w+ of \d+)$"): r" per \1\2",
}
_SCALED = re.compile(
    r" ?(k|m[mn]?|bn?|mi[lo]|tsd|thousand|[mb]illion|trillion|lakh|crore|[千万亿])s?\.?"
    r"(?![a-z\d])| ?([kKM])(?=[A-Z]{3}\b)",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    """The one number that a cell holds."""

    readings: dict[Mark, Decimal]
    """Its value under each decimal mark that its digits allow, before `scale`."""
    unit: Unit
    basis: Basis | None = None
    """What it is for, as in `$5 per 100`."""
    scale: int = 1
    """A thousand for `12k`."""


class Figure(NamedTuple):
    """A number in a text, with its currency or percent sign."""

    start: int
    end: int
    values: tuple[Decimal, ...]
    """What it can mean, likeliest first: `1,200` is 1200, or 1.2 where the comma is decimal."""
    kind: Literal["plain", "money", "percent", "fraction"] = "plain"
    """A fraction's value is in percent too, so `half` is 50."""
    currency: str = ""
    """As `currency_of` gives it: a code, or a shared sign such as `$`. Cents have none."""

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


def amount_in(text: str, *, stored: bool = False) -> Amount | None:
    """A cell's number and unit. None for anything else, such as a range, a date or `about 5`.

    In a number that a workbook has `stored`, a point is the decimal mark.
    """
    if len(text) > _LONGEST or re.search(r"\d[⁰¹²³⁴-⁹¼-¾]", text):
        return None
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).lstrip("'")
    if "-" in text and not re.search(r"\d", text):
        unit = unit_of(text)  # An accountant's zero is a currency and a dash.
        text = text.replace("-", "0") if unit.currencies and not unit.words else text
    for spelling, per in _AS_PER.items():
        text = spelling.sub(per, text)
    if text.endswith(")"):
        text = re.sub(r"^([^\d(]*)\(([^()]+)\)$", r"-\1\2", text)
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    before, digits, power, after = found.groups("")
    if not (around := _around(before, after)):
        return None
    point = _plain(digits, ".")
    plain: dict[Mark, str | None] = {".": point, ",": point if stored else _plain(digits, ",")}
    sign = "-" if "-" in before else ""
    readings = {mark: Decimal(sign + each + power) for mark, each in plain.items() if each}
    return Amount(readings, *around) if readings else None


@lru_cache(maxsize=4096)
def _around(before: str, after: str) -> tuple[Unit, Basis | None, int] | None:
    """What stands on either side of a cell's digits, if it leaves them one plain number."""
    lead = unit_of(before.replace("+", ""))
    if lead.words or before.count("-") > 1 or (before.strip("+- ") and not lead.currencies):
        return None
    if not before.strip() and re.fullmatch(r" ?/ ?(?!100+$)[\d/]+", after):  # A fraction or a date.
        return None
    after, bases = split_basis(after)
    scale = 1
    if scaled := _SCALED.match(after):
        name, rest = (scaled[1] or scaled[2]).lower(), after[scaled.end() :]
        if name not in _MONEY_SCALES or lead.currencies or unit_of(rest).currencies:
            scale, after = (_SCALES | _SHORT_SCALES | _MONEY_SCALES)[name], rest
    unit = unit_of(f"{before.replace('+', '')} {after}", beside_number=True)
    if len(unit.currencies) > 1 or re.search(r"[\d+<>~?*-]", after):
        return None
    return unit, bases[-1] if bases else None, scale


def _plain(digits: str, mark: Mark) -> str | None:
    """The digits as Python writes them, if they make sense with this decimal mark."""
    whole, _, decimals = digits.partition(mark)
    if decimals and not decimals.isdigit():
        return None
    if whole and not whole.isdigit():
        if not _THOUSANDS.fullmatch(whole):
            return None
        whole = re.sub(r"\D", "", whole)
    return f"{whole}.{decimals}" if decimals else whole


def _read(match: re.Match[str]) -> Iterator[Figure]:
    start, end = match.span()
    if match["numeral"]:
        if values := _readings(match["numeral"]):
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
    return (_readings(numeral) or (Decimal(1),))[0]


def _marked(figure: Figure, match: re.Match[str]) -> Figure:
    """The figure with the currency or percent sign that stands beside it."""
    text, start, end = match.string, figure.start, figure.end
    if percent := _PERCENT.match(text, end):
        return figure._replace(end=percent.end(), kind="percent")
    before = _BEFORE.search(text, max(0, start - 5), start)
    after = _AFTER.match(text, end)
    named = currency_of(after["name"] or "") if after else ""
    if before and (currency := currency_of(before[0])):
        if after and named in codes(currency):  # "$20 CAD"
            figure, currency = figure._replace(end=after.end()), named
        return figure._replace(start=before.start(), kind="money", currency=currency)
    if not after or _is_weight(after, start):
        return figure
    if after["cents"]:
        values = (*(value / 100 for value in figure.values), *figure.values)
        return Figure(start, after.end(), values, "money")
    return figure._replace(end=after.end(), kind="money", currency=named)


def _is_weight(after: re.Match[str], start: int) -> bool:
    """As in "weighs 900 pounds", and "900 pounds of resin"."""
    text = after.string
    return (after["name"] or "").lower() in ("pound", "pounds") and bool(
        text.startswith(" of ", after.end()) or _WEIGHT.search(text, max(0, start - 40), start)
    )


def _readings(numeral: str) -> tuple[Decimal, ...]:
    """What a match of `_NUMERAL` can mean, likeliest first."""
    tokens = _TOKEN.findall(numeral.casefold())
    if not (digits := _LEADING.match(numeral)):
        return (_spelled(tokens),) if any(t in _SMALL or t in _SCALES for t in tokens) else ()
    values = _in_digits(digits[0].replace("٫", ".").replace("٬", ","))
    scaled = [value * prod(_SCALES.get(token, 1) for token in tokens) for value in values]
    return (*scaled, *values) if tokens == ["m"] else tuple(scaled)  # Millions, or metres.


def _in_digits(digits: str) -> list[Decimal]:
    # After a plain space may come the next number: "in week 2 300 arrive".
    pieces = digits.split(" ") if " " in digits else []
    apart = [value for piece in pieces for value in _in_digits(piece)]
    digits = re.sub(f"[{_SPACES}'’]", "", digits)
    marks = re.findall("[.,]", digits)
    *whole, last = re.split("[.,]", digits)
    if not marks:
        return [Decimal(digits), *apart]
    joined, decimal = Decimal("".join(whole) + last), Decimal(f"{''.join(whole)}.{last}")
    if len(marks) == 1:
        if pieces or not _GROUPED.fullmatch(digits):
            return [decimal, *apart]
        return [joined, decimal] if marks == [","] else [decimal, joined]
    if marks[-1] not in marks[:-1]:
        return [decimal]
    if _GROUPED.fullmatch(digits):
        return [joined]
    # Neither grouped nor decimal: a date, a version or a list.
    return [Decimal(piece) for piece in (*whole, last)]


def _spelled(tokens: list[str]) -> Decimal:
    """A scale multiplies all the smaller parts before it: two hundred and five thousand."""
    parts: list[Decimal] = []
    place = Decimal(1)
    for token in tokens:
        if token == "point":
            place = Decimal("0.1")
        elif token == "half":
            parts.append(Decimal("0.5"))
        elif token in _SMALL:
            parts.append(_SMALL[token] * place)
            place = place / 10 if place < 1 else place
        elif scale := _SCALES.get(token):
            smaller, place = Decimal(0), Decimal(1)
            while parts and (parts[-1] < scale or token == "dozen"):
                smaller += parts.pop()
            parts.append((smaller or Decimal(1)) * scale)
    return sum(parts, Decimal(0))
