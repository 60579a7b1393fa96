"""Make one offer of the rows that differ in `min_quantity`."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from loop.records.facts import Value, written

Band = dict[str, Value | None]
"""The facts of one row."""

_ZERO = Decimal(0)


def least(row: Band) -> Decimal:
    """The smallest order that a row is for."""
    return value if isinstance(value := row.get("min_quantity"), Decimal) else _ZERO


def with_breaks(rows: Sequence[Band]) -> tuple[Band, list[Band]]:
    """The offer's facts and its breaks. What a row leaves empty is as in the row before.

    Raises ValueError, with the cause, for rows that cannot be one offer.
    """
    if len(rows) == 1:
        return dict(rows[0]), []
    rows = sorted(rows, key=least)
    names = list(dict.fromkeys(name for row in rows for name in row))
    stated = {name: [row[name] for row in rows if row.get(name) is not None] for name in names}
    facts: Band = {name: next(iter(stated[name]), None) for name in names}
    if not least(rows[0]):
        del facts["min_quantity"]
    if "max_quantity" in names:
        _bound(facts, rows)
    varying = [
        name
        for name in names
        if name not in ("min_quantity", "max_quantity")
        if any(value != facts[name] for value in stated[name])
    ]
    for name in varying:
        if name == "step" or not all(isinstance(value, Decimal) for value in stated[name]):
            first, other = facts[name], next(v for v in stated[name] if v != facts[name])
            raise ValueError(f"its {name} is both {written(first)} and {written(other)}")
    breaks: list[Band] = []
    if "per" in names and any(row.get("per") != facts["per"] for row in rows):
        rows = [{**row, "per": row.get("per") or Decimal(1)} for row in rows]
        facts["per"], varying = rows[0]["per"], list(dict.fromkeys([*varying, "per"]))
    for row in rows[1:] if varying else ():
        before = breaks[-1] if breaks else facts
        changed = {name: before[name] if row.get(name) is None else row[name] for name in varying}
        breaks.append({"min_quantity": least(row), **changed})
    return facts, breaks


def _bound(facts: Band, rows: Sequence[Band]) -> None:
    """A `max_quantity` that only says where the next break starts does not bound the order."""
    ends = [
        None if _runs_into(row, following) else row.get("max_quantity")
        for row, following in pairwise(rows)
    ]
    if bounds := [each for each in (*ends, rows[-1].get("max_quantity")) if each is not None]:
        facts["max_quantity"] = bounds[-1]
    elif facts["max_quantity"] is not None:
        del facts["max_quantity"]


def _runs_into(row: Band, following: Band) -> bool:
    most = row.get("max_quantity")
    if not isinstance(most, Decimal) or most == following.get("max_quantity"):
        return False
    return 0 <= least(following) - most <= 1
