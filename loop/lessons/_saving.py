"""Store lessons. One with the title and text of an earlier one is merged into it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import sqlalchemy as sa

from loop.database.sql import NOW, among
from loop.database.tables import lessons
from loop.lessons import _index as index
from loop.lessons._concepts import distinct, key
from loop.lessons._records import Draft, Lesson

_ADD = lessons.insert().values(created_at=NOW)
_MERGE = lessons.update().where(lessons.c.id == sa.bindparam("lesson_id"))
_STORED = lessons.select().where(among(lessons.c.fingerprint, "fingerprints"))


def save(connection: sa.Connection, drafts: Sequence[Draft]) -> list[Lesson]:
    """The stored lesson for each draft."""
    fingerprints = [_fingerprint(draft) for draft in drafts]
    before = _stored(connection, fingerprints)
    rows: dict[str, dict[str, Any]] = {}
    for fingerprint, draft in zip(fingerprints, drafts, strict=True):
        first = before.get(fingerprint)
        row = rows.setdefault(
            fingerprint,
            {"concepts": first.concepts, "run_ids": first.run_ids, "lesson_id": first.id}
            if first
            else {"concepts": [], "run_ids": [], "title": draft.title, "text": draft.text},
        )
        row["concepts"] = distinct(row["concepts"] + draft.tags)
        row["run_ids"] = list(dict.fromkeys(row["run_ids"] + draft.run_ids))

    if new := [row | {"fingerprint": each} for each, row in rows.items() if each not in before]:
        connection.execute(_ADD, new)
    for fingerprint, lesson in before.items():
        connection.execute(_MERGE, rows[fingerprint])
        index.remove(connection, lesson.id, keys(lesson))
    after = _stored(connection, fingerprints)
    index.add(connection, {lesson.id: keys(lesson) for lesson in after.values()})
    return [after[fingerprint] for fingerprint in fingerprints]


def keys(lesson: Lesson) -> list[str]:
    """What a lesson is indexed under."""
    return [key(concept) for concept in lesson.concepts]


def _stored(connection: sa.Connection, fingerprints: list[str]) -> dict[str, Lesson]:
    rows = connection.execute(_STORED, {"fingerprints": fingerprints}).mappings()
    return {row["fingerprint"]: Lesson(**row) for row in rows}


def _fingerprint(draft: Draft) -> str:
    """Case and white space aside."""
    parts = (" ".join(part.casefold().split()) for part in (draft.title, draft.text))
    return sha256("\n".join(parts).encode()).hexdigest()[:32]
