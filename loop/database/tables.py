"""The tables in today's format. Their names have a prefix, so they can share a database."""

import re
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy import Column, Double, ForeignKey, Integer, LargeBinary, Text

metadata = sa.MetaData()


class Prose(sa.TypeDecorator[str]):
    """Any text. PostgreSQL cannot store NUL, so it is escaped with the noncharacter U+FFFF."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\uffff", "\uffff1").replace("\0", "\uffff0")

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and re.sub("\uffff([01])", lambda found: "\0\uffff"[int(found[1])], value)


class AnyJson(sa.TypeDecorator[Any]):
    """Any JSON value, as text. In a JSON column SQLite would round a lone number."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else to_json(value, inf_nan_mode="null").decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else from_json(value)


_ID = sa.BigInteger().with_variant(Integer, "sqlite")
_JSON = sa.JSON(none_as_null=True)
_required = partial(Column, nullable=False)


def _records(name: str, *columns: Column[Any]) -> sa.Table:
    """A table whose rows have an id, never used twice, and a time in seconds since 1970."""
    head = Column("id", _ID, primary_key=True), _required("created_at", Double)
    return sa.Table(f"planloop_{name}", metadata, *head, *columns, sqlite_autoincrement=True)


def _index(name: str, *columns: Column[Any]) -> sa.Table:
    """A table that is derived from records, and read in the order of its key."""
    return sa.Table(f"planloop_{name}", metadata, *columns, sqlite_with_rowid=False)


tasks = _records(
    "tasks",
    _required("title", Prose),
    _required("description", Prose),
    Column("mission_id", Prose),
    Column("domain_id", Prose),
    Column("plan", _JSON),
    _required("status", Text, index=True),
    Column("claimed_by_agent_id", Prose),
    Column("lease_seconds", Double),
    Column("lease_expires_at", Double, index=True),
    Column("replaced_by_task_id", _ID, ForeignKey("planloop_tasks.id")),
    Column("output", AnyJson),
    _required("terms", _JSON),
    Column("embedding", LargeBinary),
    Column("lead", Double),  # By how much its best match led chance, when compared by meaning.
)
terms = _index("terms", Column("term", Text, primary_key=True), _required("uses", Integer))
task_terms = _index(
    "task_terms",
    Column("term", Text, primary_key=True),
    Column("task_id", _ID, primary_key=True),
    Column("weight", Integer, primary_key=True),  # In the key, so a search reads only the index.
)
messages = _records(
    "messages",
    _required("agent_id", Prose),
    _required("recipient_agent_id", Prose, index=True),
    _required("text", Prose),
    Column("task_id", _ID, ForeignKey("planloop_tasks.id")),
)

lessons = _records(
    "lessons",
    _required("title", Prose),
    _required("text", Prose),
    _required("concepts", _JSON),
    _required("run_ids", _JSON),
    _required("fingerprint", Text, index=True, unique=True),
)
concepts = _index(
    "concepts",
    Column("concept", Text, primary_key=True),
    _required("stems", Text, index=True),
    _required("uses", Integer),
)
lesson_concepts = _index(
    "lesson_concepts",
    Column("concept", Text, primary_key=True),
    Column("size", Integer, primary_key=True),  # How many concepts the lesson has.
    Column("lesson_id", _ID, primary_key=True),
    Column("bits", sa.BigInteger, primary_key=True),  # One for each of the lesson's concepts.
)

runs = sa.Table(
    "planloop_runs",
    metadata,
    Column("name", Text, primary_key=True),
    _required("job", Text),
    Column("parent", Text),
    _required("rules", Text),
    _required("erased", sa.Boolean),
    Column("result", LargeBinary),
)
run_lines = sa.Table(
    "planloop_run_lines",
    metadata,
    Column("run", Text, primary_key=True),
    Column("start", sa.BigInteger, primary_key=True),  # The offset of its first byte in the log.
    _required("line", LargeBinary),
)
run_ties = _index(
    "run_ties",
    Column("run", Text, primary_key=True),
    Column("other", Text, primary_key=True, index=True),
)
batch_records = sa.Table(
    "planloop_batch_records",
    metadata,
    Column("name", Text, primary_key=True),
    _required("record", LargeBinary),
)
holds = _index(
    "holds",
    Column("name", Text, primary_key=True),
    _required("presence", sa.BigInteger),
    _required("token", sa.BigInteger),
)
