"""Say where two pieces of data differ."""

from typing import Any

from loop.jobs.state import Objection
from loop.records.data import Place, dotted
from loop.records.text import quoted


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


def expect_same(logged: Any, expected: Any, place: Place = ()) -> None:
    """Raise Objection at the first difference."""
    if found := difference(logged, expected, place):
        raise Objection(found)
