"""One number, in digits of any script or in English or Chinese words."""

import re
from decimal import Decimal
from math import prod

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
NUMERAL = (
    rf"(?:{_DIGITS})(?:(?:k|m|bn)\b|(?:{_SCALE}){{1,2}}|[千万亿](?![克米瓦]))?"
    rf"|\b(?:{_TO_99}(?: point(?: (?:zero|{_DIGIT})\b){{1,4}}|{_AND_A_HALF})?"
    rf"|(?:half(?: of)? )?a(?={_SCALE})|dozen\b|hundred\b|thousand\b)"
    rf"(?:{_SCALE}(?:(?:[ -]and)?[ -]{_TO_99})?){{0,6}}"
    r"|[一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,15}"
)
"""A pattern, to be matched without regard to case."""

_LEADING = re.compile(_DIGITS)
_GROUPED = re.compile(r"(?!0)\d{1,3}(?:(?:[.,]\d{2})*[.,]\d{3})+")
_TOKEN = re.compile(r"[a-z]+|[\u4e00-\u9fff]")


def readings(numeral: str) -> tuple[Decimal, ...]:
    """What a match of `NUMERAL` can mean, likeliest first."""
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
