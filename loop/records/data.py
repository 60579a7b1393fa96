"""Plain JSON data from outside: its size limits, its scalars as typed, and places in it."""

import json
import re
from typing import Any

from loop.records.text import quoted, well_formed

MAX_BYTES = 10_000_000
MAX_DEPTH = 50
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep. Flatten it."

Data = dict[str, Any]
Place = tuple[str | int, ...]

_LITERAL = re.compile(r"true|false|-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d\d?)?")


class Bare(str):
    """A scalar that had no quotes. It stays text, so that `no` and `1.10` can be ids."""


def dotted(place: Place) -> str:
    """A place as people write it."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:40]}" for part in place)
    return well_formed("".join(parts).removeprefix("."))


def difference(logged: Any, expected: Any, place: Place = ()) -> str | None:
    """The first place at which two pieces of data differ, in words."""
    if logged == expected:
        return None
    if isinstance(logged, dict) and isinstance(expected, dict):
        for key in {**logged, **expected}:
            if found := difference(logged.get(key, ...), expected.get(key, ...), (*place, key)):
                return found
    if isinstance(logged, list) and isinstance(expected, list):
        for i, (one, other) in enumerate(zip(logged, expected, strict=False)):
            if found := difference(one, other, (*place, i)):
                return found
        return f"{dotted(place)} has {len(logged)} items, and should have {len(expected)}"
    if isinstance(logged, str) and isinstance(expected, str):
        same = (i for i, (a, b) in enumerate(zip(logged, expected, strict=False)) if a != b)
        start = max(0, next(same, min(len(logged), len(expected))) - 20)
        logged, expected = logged[start:], expected[start:]
    one, other = ("absent" if value is ... else quoted(value) for value in (logged, expected))
    return f"{dotted(place)} is {one}, and should be {other}"


def without_empty(data: Data) -> Data:
    """Only the keys that have a value, as a person would write them."""
    return {key: value for key, value in data.items() if value}


def tidy(data: Any, depth: int = 0) -> Any:
    """A copy of JSON data whose text can be encoded. Raises ValueError if it nests too deep."""
    if type(data) is str:
        return well_formed(data)
    if not isinstance(data, (dict, list, tuple)):
        return data
    if depth >= MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(data, dict):
        return {well_formed(str(key)): tidy(value, depth + 1) for key, value in data.items()}
    return [tidy(item, depth + 1) for item in data]


def typed(data: Any, *, exact: bool = False) -> Any:
    """The data with bare numbers and booleans as such, for fields that take any JSON.

    With `exact`, a number that would be written differently, such as `1.10`, stays text.
    """
    if type(data) is str:
        return data
    if isinstance(data, dict):
        return {key: typed(value, exact=exact) for key, value in data.items()}
    if isinstance(data, list):
        return [typed(item, exact=exact) for item in data]
    if not isinstance(data, Bare):
        return data
    value = json.loads(data.lower()) if _LITERAL.fullmatch(data.lower()) else str(data)
    return str(data) if exact and json.dumps(value) != data.lower() else value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"repeats the key {quoted(key)} in one object. Keep one of them.")
        found[key] = value
    return found


JSON = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=Bare, parse_float=Bare, parse_constant=Bare, strict=False
)
