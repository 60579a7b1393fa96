"""The methods of the lessons store."""

from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import AfterValidator, Field

from loop.database.arguments import Count, Id, checked
from loop.database.connection import Store
from loop.database.keywords import language_of
from loop.database.sql import NOW, among
from loop.database.tables import lessons
from loop.errors import InputError
from loop.lessons import _index as index
from loop.lessons._concepts import distinct, key
from loop.lessons._records import Draft, Hit, Lesson, Query, read_drafts
from loop.readers.files import FileOrData, document, parse
from loop.records.languages import language_code
from loop.records.text import one_line
from loop.vectors import embed

_RERANKED = 30
_PART = 2000
_MAX_TEXT = 50_000
_ADD = lessons.insert().values(created_at=NOW)
_MERGE = lessons.update().where(lessons.c.id == sa.bindparam("lesson_id"))
_STORED = lessons.select().where(among(lessons.c.fingerprint, "fingerprints"))
_BY_IDS = lessons.select().where(among(lessons.c.id, "ids"))
_LATEST = sa.select(lessons.c.title, lessons.c.text).order_by(lessons.c.id.desc()).limit(10)


class Lessons(Store):
    """Lessons in a SQLite file or a PostgreSQL database."""

    def add(
        self, title: str, text: str, concepts: Collection[str] = (), *, run_id: str | None = None
    ) -> Lesson:
        """Store a lesson. If its title and text are known, its concepts and run id are added."""
        given = {"title": title, "text": text, "concepts": concepts, "run_ids": run_id}
        draft = parse(Draft, document(given, "lesson"))
        with self._db.write() as connection:
            return _save(connection, [draft])[0]

    def load(self, source: FileOrData) -> list[Lesson]:
        """Add the lessons of a YAML or JSON file, or of `export`'s data. One mistake adds none."""
        drafts = read_drafts(source)
        saved = []
        # In parts, so that a large file does not keep the board's agents from renewing leases.
        for start in range(0, len(drafts), _PART):
            with self._db.write() as connection:
                saved += _save(connection, drafts[start : start + _PART])
        return saved

    def export(self, *, after: int = 0, limit: int | None = None) -> dict[str, Any]:
        """The lessons as JSON data for `load`."""
        found = self.lessons(after=after, limit=limit)
        return {"lessons": [each.exported() for each in found]}

    @checked
    def lessons(self, *, after: Id = 0, limit: Count | None = None) -> list[Lesson]:
        """The lessons, oldest first, from the id past `after`."""
        query = lessons.select().where(lessons.c.id > after).order_by(lessons.c.id).limit(limit)
        with self._db.read() as connection:
            return [Lesson(**row) for row in connection.execute(query).mappings()]

    @checked
    def remove(self, lesson_id: Id) -> Lesson:
        """Delete a lesson, and return it."""
        deletion = lessons.delete().where(lessons.c.id == lesson_id).returning(lessons)
        with self._db.write() as connection:
            row = connection.execute(deletion).mappings().first()
            if row is None:
                raise InputError(f"There is no lesson {lesson_id}. List the lessons for their ids.")
            lesson = Lesson(**row)
            index.remove(connection, lesson.id, _keys(lesson))
        return lesson

    @checked
    def search(
        self,
        concepts: Query,
        limit: Count = 5,
        threshold: Annotated[float, Field(ge=0, le=1)] = 0.3,
        *,
        rerank: bool = False,
        language: Annotated[str, AfterValidator(language_code)] | None = None,
    ) -> list[Hit]:
        """The lessons whose concepts are most like these, by Jaccard similarity, best first.

        A string is free text, and stands for the stored concepts that it mentions. Its
        `language`, a name or a code, is by default told from its words. `rerank` orders the best
        hits by closeness in meaning, and needs the [embed] extra.
        """
        text = concepts if isinstance(concepts, str) else None
        with self._db.read() as connection:
            if text is None:
                wanted = {key(concept) for concept in concepts}
            else:
                language = language or language_of(text, lambda: _latest(connection))
                wanted = index.mentioned(connection, text[:_MAX_TEXT], language)
            count = max(limit, _RERANKED) if rerank else limit
            ranks = index.search(connection, wanted, count, threshold, text=text is not None)
            found = connection.execute(_BY_IDS, {"ids": [rank.lesson_id for rank in ranks]})
            rows = {row["id"]: row for row in found.mappings()}
        hits = [
            Hit(
                **rows[lesson_id],
                score=score,
                matching=[each for each in rows[lesson_id]["concepts"] if key(each) in wanted],
            )
            for score, _, lesson_id in ranks
        ]
        return _by_meaning(hits, text or ", ".join(concepts))[:limit] if rerank and hits else hits


def _latest(connection: sa.Connection) -> str:
    return "\n".join(f"{row.title}\n{row.text[:200]}" for row in connection.execute(_LATEST))


def _by_meaning(hits: list[Hit], query: str) -> list[Hit]:
    vectors = embed([query, *(f"{hit.title}\n{hit.text}" for hit in hits)])
    cosines = (vectors[1:] @ vectors[0]).tolist()
    ranked = sorted(zip(cosines, hits, strict=True), key=lambda pair: -pair[0])
    return [hit.model_copy(update={"similarity": round(cosine, 4)}) for cosine, hit in ranked]


def _save(connection: sa.Connection, drafts: Sequence[Draft]) -> list[Lesson]:
    """The stored lesson for each draft. One with a known title and text is merged."""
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
        index.remove(connection, lesson.id, _keys(lesson))
    after = _stored(connection, fingerprints)
    index.add(connection, {lesson.id: _keys(lesson) for lesson in after.values()})
    return [after[fingerprint] for fingerprint in fingerprints]


def _keys(lesson: Lesson) -> list[str]:
    """What a lesson is indexed under."""
    return [key(concept) for concept in lesson.concepts]


def _stored(connection: sa.Connection, fingerprints: list[str]) -> dict[str, Lesson]:
    rows = connection.execute(_STORED, {"fingerprints": fingerprints}).mappings()
    return {row["fingerprint"]: Lesson(**row) for row in rows}


def _fingerprint(draft: Draft) -> str:
    """Case and white space aside."""
    parts = (one_line(part.casefold()) for part in (draft.title, draft.text))
    return sha256("\n".join(parts).encode()).hexdigest()[:32]
