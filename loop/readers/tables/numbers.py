"""Numbers as people write them: `$1,200.50`, `1.200,50 €`, `1 200`, `(300)`, `42 days`."""

import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

from loop.readers.tables.cells import Cell
from loop.readers.tables.units import Unit, unit_of

Mark = Literal[".", ","]
"""The sign before a number's decimals."""

_LONGEST = 80
_PLAIN = str.maketrans("−–—‐’‘", "----''")
_AMOUNT = re.compile(
    r"(?P<before>[^\d.,]*?(?:(?<=[a-z])\.)?[ -]*)"
    r"(?P<digits>\d(?:[\d.,' ]*\d)?|[.,]\d+)(?P<power>e[-+]?\d\d?)?(?:[.,]--?|\.$)?"
    r"(?P<after>[^\d+<>~?*()-]*(?:(?<=[a-z])[23])?)",
    re.IGNORECASE | re.ASCII,
)
_SCALES = {"k", "mn", "mm", "bn", "mio", "mil", "tsd", "thousand", "million", "lakh", "万", "千"}


class Amount(NamedTuple):
    """A cell that holds one number."""

    cell: Cell
    readings: dict[Mark, Decimal]
    """Its value under each decimal mark that its digits allow."""
    unit: Unit

    @property
    def is_zero(self) -> bool:
        return not any(self.readings.values())


def amount_in(cell: Cell) -> Amount | None:
    """The cell's number and unit. None for anything else, such as a range, a date or `about 5`."""
    text = unicodedata.normalize("NFKC", cell.text).translate(_PLAIN).lstrip("'")
    if len(text) > _LONGEST:
        return None
    if text.count("-") == 1 and (unit := unit_of(text)).currencies and not unit.words:
        text = text if re.search(r"\d", text) else text.replace("-", "0")  # An accountant's zero.
    text = re.sub(r"^([^\d(]*)\(([^()]+)\)$", r"-\1\2", text)
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    before, after = found["before"], found["after"]
    unit = unit_of(f"{before} {after}".replace("+", ""), beside_number=True)
    lead = unit_of(before.replace("+", ""))
    if lead.words or before.count("-") > 1 or (before.strip("+- ") and not lead.currencies):
        return None
    if len(unit.currencies) > 1 or _is_scaled(after, unit):
        return None
    sign, power = "-" if "-" in before else "", found["power"] or ""
    marks: tuple[Mark, ...] = (".", ",")
    plain = {mark: _plain(found["digits"], "." if cell.stored else mark) for mark in marks}
    readings = {mark: Decimal(sign + digits + power) for mark, digits in plain.items() if digits}
    return Amount(cell, readings, unit) if readings else None


def _plain(digits: str, mark: Mark) -> str | None:
    """The digits as Python writes them, if they make sense with this decimal mark."""
    whole, _, decimals = digits.partition(mark)
    grouped = r"[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*|[1-9]\d?(,\d\d)+,\d{3}"  # Or in lakhs.
    if not re.fullmatch(rf"\d*|{grouped}", whole) or not re.fullmatch(r"\d*", decimals):
        return None
    return re.sub(r"\D", "", whole) + (f".{decimals}" if decimals else "")


def _is_scaled(after: str, unit: Unit) -> bool:
    """Whether it is short for thousands or millions, as `12k` and `$1.2m` are."""
    scales = _SCALES if unit.currencies else _SCALES - {"mm"}
    money = unit.currencies and re.match(r" ?[mbt](?![a-z])", after, re.IGNORECASE)
    return bool(unit.words & scales or money or re.match(r" ?(M\b|[kKM](?:EUR|USD))", after))
