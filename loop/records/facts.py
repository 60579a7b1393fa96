"""Facts about a capability: exact numbers, texts and lists of texts."""

import re
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)

from loop.records.base import Mistake
from loop.records.text import fold, quoted

DIGITS = 15
"""Significant digits that survive a JSON number, in a log or in anyone's program."""
_EXACT = Context(prec=60, rounding=ROUND_HALF_UP)

_NUMBER = re.compile(r"[-+]?((0|[1-9](_?[0-9])*)(\.[0-9]+)?|\.[0-9]+)([eE][-+][0-9][0-9]?)?")
_STANDARD = r"[A-Z]{2,6}[ -]?\d{2,6}"
# "ISO 9001:2015" is ISO 9001, and "ISO 9001 / IATF 16949" is both.
_STANDARDS = re.compile(rf"(?:(?:DIN |BS |EN )*{_STANDARD}(?::\d{{4}})?(?: ?[/&+] ?| and |$))+")

# Of milli and mega, the one that careless typing does not give: "8mhz" is still 8 MHz.
_PREFIX = re.compile(r"(?<=\d) ?(?:M(?=(?:[\u03a9\u2126]|(?i:ohms?)|Wh?|V|J|Pa|F|Ah)\b)|m(?=Hz\b))")
_SEPARATOR = re.compile(r"(?<!\d)_|_(?!\d)")

BOUNDS = ("min_quantity", "max_quantity", "step")
"""The facts that bound a capability's quantity."""

Value = Decimal | str | list[str]


def as_number(given: object) -> Decimal | None:
    """The number that is written so, if any. `007` and 16 digits are codes, and stay texts."""
    if isinstance(given, bool) or not _NUMBER.fullmatch(text := str(given).strip()):
        return None
    number = Decimal(text)
    if isinstance(given, float):
        number = Decimal(f"{given:.{DIGITS}g}")
    exact = Decimal(f"{number:.{DIGITS}g}") == number
    return number if exact and abs(number) < 10**DIGITS else None


def as_json(number: Decimal) -> int | float:
    """The number as JSON has it."""
    return int(number) if number == number.to_integral_value() else float(number)


def as_decimal(number: Fraction) -> Decimal:
    """The fraction, exact to 40 digits."""
    return Context(prec=40).divide(number.numerator, number.denominator)


def rounded(value: Decimal, places: int = 2) -> Decimal:
    """Halves go up, as on an invoice."""
    return value.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def added(values: Iterable[Decimal]) -> Decimal:
    """With no digit lost."""
    return reduce(_EXACT.add, values, Decimal(0))


def written(value: Value | None, unit: str = "") -> str:
    """For people: `141,000 USD`, `21.50`, `ISO 9001, IATF 16949`, `unknown`."""
    if not isinstance(value, Decimal):
        return ", ".join(value) if isinstance(value, list) else value or "unknown"
    if len(value.normalize(Context(prec=40)).as_tuple().digits) > DIGITS:  # As a third has.
        value = Decimal(f"{value:.2f}" if abs(value) >= 1 else f"{value:.4g}")
    whole, _, fraction = f"{value:,f}".partition(".")
    fraction = fraction.rstrip("0")
    return f"{whole}{'.' + fraction.ljust(2, '0') if fraction else ''} {unit}".strip()


def includes(fact: Value, wanted: Value) -> bool:
    """Whether a fact is, or includes, all that is wanted. Case and separators do not count."""
    standards = [
        name
        for item in (fact if isinstance(fact, list) else [str(fact)])
        if _STANDARDS.fullmatch(item)
        for name in re.findall(_STANDARD, item)
    ]
    return _items(wanted) <= _items(fact) | _items(standards)


def bounds_problem(facts: Mapping[str, Value | None]) -> tuple[str, str] | None:
    """A fact that leaves no quantity possible, and what is wrong with it."""
    least, most, step = (v if isinstance(v := facts.get(n), Decimal) else None for n in BOUNDS)
    if step is not None and step <= 0:
        return "step", "should be above 0. Correct it, or leave it out for steps of 1."
    for name, bound in (("min_quantity", least), ("max_quantity", most)):
        if bound is not None and bound < 0:
            return name, "is below 0. Correct it."
    if least is not None and most is not None and least > most:
        return "min_quantity", f"is above max_quantity, which is {written(most)}. Correct one."
    return None


def _items(value: Value) -> set[Decimal | str]:
    items = value if isinstance(value, list) else [value]
    numbers = ((item, as_number(item)) for item in items)
    return {_form(str(item)) if n is None else n for item, n in numbers}


def _form(text: str) -> str:
    """1 MΩ is not 1 mΩ, and part 10-1 is not part 101."""
    return _SEPARATOR.sub("", fold(_PREFIX.sub("prefix", text)))


def _number(given: object) -> Decimal:
    if (number := as_number(given)) is None:
        raise ValueError(
            f"should be a number of up to {DIGITS} digits, not {quoted(given)}. "
            "Write it as 1200.50, with no unit or separator."
        )
    return number


def _not_negative(number: Decimal) -> Decimal:
    if number < 0:
        raise ValueError("is below 0. Correct it.")
    return number


def _above_zero(number: Decimal) -> Decimal:
    if number <= 0:
        raise ValueError("should be above 0. Correct it.")
    return number


def _value(name: str, given: Any) -> Value | None:
    items = list(given) if isinstance(given, list | tuple) else [given]
    if any(isinstance(item, Mapping | list) for item in items):
        raise Mistake((name,), "should be a number, a text or a list of texts.")
    texts = [str(item).lower() if isinstance(item, bool) else str(item).strip() for item in items]
    if isinstance(given, list | tuple):
        return texts
    number = as_number(given)
    return number if number is not None else None if given is None else texts[0] or None


def _facts(given: Any) -> dict[str, Value | None]:
    if not isinstance(given, Mapping):
        raise ValueError("should be a mapping, such as {price: 21.50}.")
    found: dict[str, Value | None] = {}
    for key, value in given.items():
        name = str(key)
        if value is None and (name[:1].isdigit() or " " in name.strip()):
            raise Mistake(
                (name,),
                "has no value. Inside {braces} a comma ends a value: write numbers as 1200.50, "
                "and lists in [brackets].",
            )
        if fold(name) in found:
            raise Mistake((name,), f"repeats the fact {quoted(fold(name))}. Keep one of them.")
        found[fold(name)] = _value(name, value)
    return found


def plain_facts(facts: Mapping[str, Any]) -> dict[str, int | float | str | list[str] | None]:
    """Each number as JSON has it."""
    return {k: as_json(v) if isinstance(v, Decimal) else v for k, v in facts.items()}


Total = Annotated[Decimal, PlainSerializer(as_json), WithJsonSchema({"type": "number"})]
"""An exact number that PlanLoop worked out. JSON has it as a number, not as a text."""
Number = Annotated[Total, BeforeValidator(_number)]
"""An exact number that someone wrote."""
Amount = Annotated[Number, AfterValidator(_not_negative)]
Positive = Annotated[Number, AfterValidator(_above_zero)]

Facts = Annotated[
    dict[str, Value | None],
    PlainValidator(_facts, json_schema_input_type=dict[str, float | str | list[str] | None]),
    PlainSerializer(plain_facts),
]
"""By folded name. None is unknown; a fact that is left out does not apply."""
