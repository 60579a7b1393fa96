"""The index from concepts to lessons, and an exact search of it that reads little.

The search takes the query's concepts one at a time, rarest first. A lesson that it has not met
yet lacks all those taken so far, which caps its score, given its size. So each step reads only
the sizes that can still make the best few, and the most common concepts are seldom read at all.
Each row also has one bit for each of its lesson's concepts. Bits are shared, so they overstate a
match and never miss one; only the rows that they leave in the running are counted exactly.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple
from zlib import crc32

import sqlalchemy as sa

from loop.database.sql import among
from loop.database.tables import concepts, lesson_concepts
from loop.lessons._concepts import phrases, stems
from loop.records.languages import ENGLISH

_LARGEST = 2**31 - 1
_MARGIN = 1e-6  # Keeps exact ties in the running, despite rounding.
_MOST_BITS = 40
_HOPEFUL = 0.3


class Rank(NamedTuple):
    """A lesson's place. Ties go to more shared concepts, then to the older lesson."""

    score: float
    shared: int
    lesson_id: int


_USES = sa.select(concepts.c.concept, concepts.c.uses).where(among(concepts.c.concept, "keys"))
_MENTIONED = sa.select(concepts.c.concept).where(among(concepts.c.stems, "phrases"))
_RECOUNT = (
    concepts.update()
    .where(concepts.c.concept == sa.bindparam("key"))
    .values(uses=concepts.c.uses + sa.bindparam("change"))
)
_FORGET = concepts.delete().where(among(concepts.c.concept, "keys"), concepts.c.uses == 0)
_REMOVE = lesson_concepts.delete().where(*(c == sa.bindparam(c.name) for c in lesson_concepts.c))


def add(connection: sa.Connection, lessons: Mapping[int, Collection[str]]) -> None:
    """Index lessons, given as the keys of their concepts by id."""
    counts = Counter(key for keys in lessons.values() for key in keys)
    known = _uses(connection, counts)
    if old := [{"key": key, "change": counts[key]} for key in known]:
        connection.execute(_RECOUNT, old)
    if new := counts.keys() - known.keys():
        rows = [{"concept": key, "stems": stems(key), "uses": counts[key]} for key in new]
        connection.execute(concepts.insert(), rows)
    connection.execute(lesson_concepts.insert(), _rows(lessons))


def remove(connection: sa.Connection, lesson_id: int, keys: Collection[str]) -> None:
    """Take a lesson out of the index."""
    connection.execute(_REMOVE, _rows({lesson_id: keys}))
    connection.execute(_RECOUNT, [{"key": key, "change": -1} for key in keys])
    connection.execute(_FORGET, {"keys": list(keys)})


def mentioned(connection: sa.Connection, text: str, language: str) -> set[str]:
    """The keys of the stored concepts that a text mentions."""
    found = set(connection.scalars(_MENTIONED, {"phrases": list(phrases(text))}))
    if language != ENGLISH:  # A concept is too short to show its language, so none is stored.
        wanted, keys = phrases(text, language), connection.scalars(sa.select(concepts.c.concept))
        found.update(key for key in keys if stems(key, language) in wanted)
    return found


def search(
    connection: sa.Connection, keys: Collection[str], limit: int, threshold: float, *, text: bool
) -> list[Rank]:
    """The best lessons that share a concept and reach the threshold, by Jaccard similarity.

    A `text` counts as having no more concepts than the lesson, so its length costs nothing.
    """
    uses = _uses(connection, keys)
    rarest = sorted(uses, key=uses.__getitem__)
    # A higher bar reads far less, and enough lessons usually clear it.
    best = _best(connection, rarest, len(keys), limit, max(threshold, _HOPEFUL), text)
    if len(best) < limit and threshold < _HOPEFUL:
        return _best(connection, rarest, len(keys), limit, threshold, text)
    return best


def _best(
    connection: sa.Connection, rarest: list[str], asked: int, limit: int, floor: float, text: bool
) -> list[Rank]:
    best: list[Rank] = []
    for taken, concept in enumerate(rarest):
        bar, later = best[-1].score if len(best) == limit else floor, rarest[taken + 1 :]
        smallest, largest = _sizes(bar, 1 + len(later), asked, text)
        if smallest > largest:
            break
        bits = {f"bit{i}": _bit(key) for i, key in enumerate(later[:_MOST_BITS])}
        parameters = {
            "concept": concept,
            "later": later,
            "untested": 1 + len(later) - len(bits),
            "smallest": smallest,
            "largest": largest,
            "asked": asked,
            "bar": bar - _MARGIN,
            "limit": limit,
        }
        rows = connection.execute(_step(len(bits), text), parameters | bits)
        # A lesson met before is undercounted now, so its earlier rank stands.
        ranks = {rank.lesson_id: rank for rank in [*map(Rank._make, rows), *best]}
        passing = (rank for rank in ranks.values() if rank.score >= floor)
        best = sorted(passing, key=lambda rank: (-rank.score, -rank.shared, rank.lesson_id))[:limit]
    return best


@cache
def _step(bits: int, text: bool) -> sa.Executable:
    """The best lessons that have one concept, counting only it and the `later` ones."""
    first, later = lesson_concepts.alias(), lesson_concepts.alias()
    asked, bar = sa.bindparam("asked", type_=sa.Integer), sa.bindparam("bar", type_=sa.Double)
    counted = sa.case((first.c.size < asked, first.c.size), else_=asked) if text else asked
    at_most: sa.ColumnElement[int] = sa.bindparam("untested", type_=sa.Integer)
    for i in range(bits):
        at_most += first.c.bits.bitwise_rshift(sa.bindparam(f"bit{i}", type_=sa.Integer)) % 2
    shared = sa.select(sa.func.count() + 1).where(
        among(later.c.concept, "later"),
        later.c.size == first.c.size,
        later.c.lesson_id == first.c.lesson_id,
    )
    met = (
        sa.select(
            first.c.lesson_id,
            (counted + first.c.size).label("both"),
            shared.scalar_subquery().label("shared"),
        )
        .where(
            first.c.concept == sa.bindparam("concept"),
            first.c.size.between(sa.bindparam("smallest"), sa.bindparam("largest")),
            at_most * (1 + bar) >= bar * (counted + first.c.size),
        )
        .cte()
        .prefix_with("MATERIALIZED")  # Or `shared` is counted again for each place that uses it.
    )
    union = sa.cast(met.c.both - met.c.shared, sa.Double)
    score = (sa.cast(met.c.shared, sa.Double) / union).label("score")
    return (
        sa.select(score, met.c.shared, met.c.lesson_id)
        .order_by(score.desc(), met.c.shared.desc(), met.c.lesson_id)
        .limit(sa.bindparam("limit"))
    )


def _sizes(bar: float, left: int, asked: int, text: bool) -> tuple[int, int]:
    """The sizes at which a lesson that shares at most `left` concepts can reach the bar."""
    if bar * _LARGEST <= 2 * left:
        return 1, _LARGEST
    union = int(left / bar + _MARGIN)  # No larger union reaches the bar.
    if text:
        return 1, max((union + left) // 2, union + left - asked)
    return int(bar * asked - _MARGIN) + 1, union + left - asked if union >= asked else 0


def _bit(key: str) -> int:
    return crc32(key.encode()) % 63


def _uses(connection: sa.Connection, keys: Collection[str]) -> dict[str, int]:
    return dict(connection.execute(_USES, {"keys": list(keys)}).all())


def _rows(lessons: Mapping[int, Collection[str]]) -> list[dict[str, object]]:
    return [
        {"concept": key, "size": len(keys), "lesson_id": lesson_id, "bits": bits}
        for lesson_id, keys in lessons.items()
        for bits in [sum({1 << _bit(key) for key in keys})]
        for key in keys
    ]
