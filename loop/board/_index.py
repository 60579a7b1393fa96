"""The inverted index from terms to tasks. It is written in the transaction that adds a task."""

from collections.abc import Collection, Mapping
from itertools import accumulate

import sqlalchemy as sa

from loop.board._work import Weights, Work, analyse
from loop.database.keywords import language_of
from loop.database.sql import among, entries
from loop.database.tables import task_terms, tasks, terms
from loop.records.plan import Plan

_given = entries("weights")
_weight = sa.cast(_given.c.value, sa.Double)

_ADD = task_terms.insert().from_select(
    ["term", "task_id", "weight"],
    sa.select(
        _given.c.key,
        sa.bindparam("task_id", type_=sa.BigInteger),
        sa.cast(_given.c.value, sa.Integer),
    ),
)
_COUNT_KNOWN = terms.update().where(among(terms.c.term, "names")).values(uses=terms.c.uses + 1)
_COUNT_NEW = terms.insert().from_select(
    ["term", "uses"],
    sa.select(_given.c.key, 1).where(~sa.exists().where(terms.c.term == _given.c.key)),
)
_USES = sa.select(terms.c.term, terms.c.uses).where(among(terms.c.term, "names"))
_BEST = (
    sa.select(task_terms.c.task_id)
    .join_from(_given, task_terms, task_terms.c.term == _given.c.key)
    .group_by(task_terms.c.task_id)
    .order_by(sa.func.sum(task_terms.c.weight * _weight).desc(), task_terms.c.task_id.desc())
    .limit(sa.bindparam("count"))
)

_LATEST = (
    sa.select(tasks.c.title, tasks.c.description)
    .where(tasks.c.id != sa.bindparam("own_id"))
    .order_by(tasks.c.id.desc())
    .limit(10)
)


def read_work(
    connection: sa.Connection, title: str, description: str, plan: Plan | None, own_id: int = 0
) -> Work:
    """Some work in its language. If its text does not show one, the latest other tasks may."""

    def latest() -> str:
        rows = connection.execute(_LATEST, {"own_id": own_id})
        return "\n".join(f"{row.title}\n{row.description[:200]}" for row in rows)

    return analyse(title, description, plan, language_of(f"{title}\n{description}", latest))


def add(connection: sa.Connection, task_id: int, weights: Weights) -> None:
    """Index a new task."""
    connection.execute(_ADD, {"task_id": task_id, "weights": weights})
    connection.execute(_COUNT_KNOWN, {"names": list(weights)})
    connection.execute(_COUNT_NEW, {"weights": weights})


def uses(connection: sa.Connection, names: Collection[str]) -> dict[str, int]:
    """How many tasks have each term. Terms that none has are left out."""
    return dict(connection.execute(_USES, {"names": list(names)}).all())


def search(
    connection: sa.Connection,
    weights: Mapping[str, float],
    used: Mapping[str, int],
    size: int,
    count: int,
) -> list[int]:
    """The tasks that best match the rarest of these terms, on a board of `size` tasks.

    Common terms cost the most to read and say the least, so reading stops at a budget of rows.
    """
    budget = min(1500 + size // 8, 20_000)
    rarest = sorted(weights.keys() & used.keys(), key=lambda term: (used[term], term))
    rows = accumulate(used[term] for term in rarest)
    chosen = [term for term, total in zip(rarest, rows, strict=True) if total <= budget]
    # The rarest term may be in this task alone, so the first that is in another is always read.
    chosen += [term for term in rarest if used[term] > 1][:1]
    parameters = {"weights": {term: weights[term] for term in chosen}, "count": count}
    return list(connection.scalars(_BEST, parameters).all())
