"""Compare tasks by embeddings. Each is computed when first needed, and then stored."""

from collections.abc import Collection

import sqlalchemy as sa

from loop.database.connection import Database
from loop.database.sql import among
from loop.database.tables import tasks
from loop.embedding import embed

_READ = sa.select(tasks.c.id, tasks.c.title, tasks.c.description, tasks.c.embedding).where(
    among(tasks.c.id, "ids")
)
_WRITE = tasks.update().where(tasks.c.id == sa.bindparam("task_id"))


def cosines(db: Database, text: str, own_id: int, ids: Collection[int]) -> dict[int, float]:
    """How close in meaning each task is to the text, which is that of task `own_id` if not 0."""
    with db.read() as connection:
        rows = connection.execute(_READ, {"ids": [own_id, *ids]}).all()
    stored = {row.id: row.embedding for row in rows if row.embedding}
    texts = {own_id: text} | {row.id: f"{row.title}\n{row.description}" for row in rows}
    missing = [each for each in texts if each not in stored]
    vectors = embed([texts[each] for each in missing])
    new = {each: row.astype("<f2").tobytes() for each, row in zip(missing, vectors, strict=True)}
    if updates := [{"task_id": each, "embedding": new[each]} for each in new if each]:
        with db.write() as connection:
            connection.execute(_WRITE, updates)

    import numpy as np  # `embed` has said what to install if this is missing.

    known = {
        each: np.frombuffer(data, "<f2").astype(float) for each, data in (stored | new).items()
    }
    return {each: float(known[each] @ known[own_id]) for each in ids}
