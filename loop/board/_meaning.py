"""Compare tasks by embeddings. Each is computed when first needed, and then stored."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from loop.database.connection import Database
from loop.database.sql import among
from loop.database.tables import tasks
from loop.vectors import DIMENSIONS, embed

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SEARCHED = 5000  # Only so many of the newest tasks are searched by meaning, which bounds the cost.

_READ = sa.select(tasks.c.id, tasks.c.title, tasks.c.description, tasks.c.embedding).where(
    among(tasks.c.id, "ids")
)
_STORED = sa.select(tasks.c.id, tasks.c.embedding).where(
    tasks.c.id > sa.bindparam("after"), tasks.c.embedding.is_not(None)
)
_WRITE = tasks.update().where(tasks.c.id == sa.bindparam("task_id"))


class Meanings(NamedTuple):
    """How close in meaning some tasks are to a text."""

    cosines: dict[int, float]
    closest: list[int]


def compare(
    db: Database, text: str, own_id: int, ids: Collection[int], size: int, count: int
) -> Meanings:
    """Compare a text, that of task `own_id` if not 0, with these tasks and the `count` closest."""
    with db.read() as connection:
        rows = connection.execute(_READ, {"ids": [own_id, *ids]}).all()
        stored = dict(connection.execute(_STORED, {"after": size - _SEARCHED}).all())
    stored |= {row.id: row.embedding for row in rows if row.embedding}
    texts = {own_id: text} | {row.id: f"{row.title}\n{row.description}" for row in rows}
    stored |= _embed(db, {each: texts[each] for each in texts if each not in stored})

    own = _matrix([stored.pop(own_id)])[0]
    # Summed row by row, since a matrix product's last digit depends on the other rows.
    products = (_matrix(list(stored.values())) * own).sum(axis=1)
    cosines = dict(zip(stored, products.tolist(), strict=True))
    closest = sorted(cosines, key=cosines.__getitem__, reverse=True)[:count]
    return Meanings({each: cosines[each] for each in (*ids, *closest)}, closest)


def _embed(db: Database, texts: dict[int, str]) -> dict[int, bytes]:
    vectors = embed(list(texts.values()))
    new = {each: row.astype("<f2").tobytes() for each, row in zip(texts, vectors, strict=True)}
    if updates := [{"task_id": each, "embedding": new[each]} for each in new if each]:
        with db.write() as connection:
            connection.execute(_WRITE, updates)
    return new


def _matrix(rows: Sequence[bytes]) -> "NDArray[np.float32]":
    import numpy as np  # `embed` has said what to install if this is missing.

    return np.frombuffer(b"".join(rows), "<f2").reshape(-1, DIMENSIONS).astype(np.float32)
