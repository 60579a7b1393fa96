"""The figures and certificates in a sentence, which a model labels and never retypes."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from loop.readers.figures import Figure, figures
from loop.readers.units import unit_of
from loop.records.facts import as_number

_STANDARD = re.compile(r"\b[A-Z]{2,}(?:/[A-Z]+)?(?:[ -]?\d+\b|\b(?=[ -](?:certif|approv|accred)))")
_OF_CERTIFICATES = re.compile(r"certif|zertif|approv|accredit|complian|认证|\bISO", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ /-]?((?:(?:calendar|working|business) )?[^\W\d_]{1,20})")


class Mention(NamedTuple):
    """A figure, or the name of a certificate."""

    kind: Literal["money", "time", "count", "certificate"]
    text: str
    context: str
    """With the words on either side."""
    value: Decimal = Decimal(0)
    unit: str = ""
    """A currency, a unit of time, or the word after a count."""
    doubtful: bool = False
    """Whether it could also be read another way."""
    start: int = 0
    end: int = 0
    """Its place in the sentence."""


def mentions(text: str) -> Iterator[Mention]:
    """Those in one sentence. Shares, such as 30%, are of no use as facts."""
    names = [
        found
        for found in (_STANDARD.finditer(text) if _OF_CERTIFICATES.search(text) else ())
        if not (unit_of(found[0]).currencies or found[0].startswith("MOQ"))
    ]
    for figure in figures(text):
        in_name = any(name.start() <= figure.start < name.end() for name in names)
        if not (figure.is_share or in_name) and (mention := _figure(text, figure)):
            yield mention
    for name in names:
        yield Mention(
            "certificate", name[0], _context(text, *name.span()), start=name.start(), end=name.end()
        )


def _figure(text: str, figure: Figure) -> Mention | None:
    own = text[figure.start : figure.end]
    word = _NEXT_WORD.match(text, figure.end)
    if own.lower() == "one" and text.startswith("-", figure.end):  # As in "one-off".
        return None
    doubtful = len(figure.values) > 1 and bool(re.search(r"\d\.\d{3}", own))
    # "1.200 Stück" and "1.200 €" are thousands. "$1.200" is not.
    value = max(figure.values) if doubtful and own[0].isdigit() else figure.values[0]
    if as_number(f"{value:f}") is None:
        return None
    doubtful |= figure.kind == "plain" and own.endswith("m")  # Millions, or metres.
    context = _context(text, figure.start, word.end() if word else figure.end)
    if figure.kind == "money":
        return Mention("money", own, context, value, figure.currency, doubtful, *figure[:2])
    if word and (unit := unit_of(word[1], beside_number=True)).times:
        spelt = " ".join([*sorted(unit.words - unit.times), *unit.times])
        start, end = figure.start, word.end()
        return Mention("time", text[start:end], context, value, spelt, doubtful, start, end)
    noun = word[1].lower() if word else ""
    return Mention("count", own, context, value, noun, doubtful, *figure[:2])


def _context(text: str, start: int, end: int) -> str:
    before = text[:start].split()[-3:]
    return " ".join([*before, text[start:end]])[-50:]
