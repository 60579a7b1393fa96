"""Open a database, bring it to today's format, and lend out transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, Self

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.exc import DBAPIError
from tenacity import retry, retry_if_exception_message, stop_after_delay, wait_random

from loop.database import migrations
from loop.database.address import MEMORY, label, to_url
from loop.errors import InputError, needs_extra

_WAIT_SECONDS = 60
_WRITER_LOCK = int.from_bytes(b"planloop")

# Settings are LOCAL and nothing is prepared, so a transaction pooler may stand in between.
# Every query is written for an index; a table whose statistics lag must not be scanned instead.
_BY_INDEX = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_BEGIN_READ = {
    "sqlite": "BEGIN",
    "postgresql": f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_BY_INDEX}",
}
_BEGIN_WRITE = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": f"BEGIN ISOLATION LEVEL READ COMMITTED; {_BY_INDEX}; "
    f"SET LOCAL lock_timeout = '{_WAIT_SECONDS}s'; "
    f"SET LOCAL idle_in_transaction_session_timeout = '{_WAIT_SECONDS // 2}s'; "
    f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})",
}

_FIXES = {
    "SQLITE_CANTOPEN": "Name a file in a folder that exists and that you may write to.",
    "SQLITE_NOTADB": "Name another file; this one was left as it is.",
    "SQLITE_CORRUPT": "Restore it from a backup, or try sqlite3's .recover command.",
    "SQLITE_BUSY": "Another program is holding it. Try again when that has finished.",
}


class Database:
    """A pool of connections. Readers never wait; writers take turns, on any machine."""

    def __init__(self, db: str | os.PathLike[str]) -> None:
        url = to_url(db)
        self._name = label(url)
        self._engine = _sqlite(url) if url.drivername == "sqlite" else _postgres(url)
        try:
            with self.read() as connection:
                current = migrations.is_current(connection, self._name)
            if not current:
                with self.write() as connection:
                    migrations.upgrade(connection, self._name)
        except BaseException:
            self.close()
            raise

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that sees one moment of the database."""
        return self._transaction(_BEGIN_READ)

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that no other writer overlaps, so what it reads stays true."""
        return self._transaction(_BEGIN_WRITE)

    def close(self) -> None:
        """Close the idle connections."""
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: dict[str, str]) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin[connection.dialect.name])
                yield connection
        except DBAPIError as error:
            # Not chained: the driver's error holds the connection's parameters.
            raise InputError(self._explain(error.orig)) from None

    def _explain(self, error: BaseException | None) -> str:
        reason = " ".join(str(error).partition("\n")[0].split())
        if isinstance(error, sqlite3.Error):
            code = getattr(error, "sqlite_errorname", "")
            fix = _FIXES.get(code, "Check the file's permissions and the disk's free space.")
        else:
            fix = "Check the URL, that the server is running, and that the user may create tables."
        return f"{self._name}: the database cannot be used ({reason}). {fix}"


class Store:
    """Something kept in a database. It serves many threads, and is a context manager."""

    def __init__(self, db: str | os.PathLike[str]) -> None:
        self._db = Database(db)

    def close(self) -> None:
        """Close the connections to the database."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


_engine = partial(
    sa.create_engine,
    isolation_level="AUTOCOMMIT",  # The drivers begin nothing; `Database` does.
    pool_timeout=None,
    json_serializer=lambda value: to_json(value, inf_nan_mode="null").decode(),
    json_deserializer=from_json,
)


def _postgres(url: sa.URL) -> sa.Engine:
    defaults = {"connect_timeout": "10", "client_encoding": "utf8"}
    with needs_extra("postgres"):
        return _engine(
            url.set(query={**defaults, **url.query}),
            connect_args={"prepare_threshold": None},
            pool_pre_ping=True,
        )


def _sqlite(url: sa.URL) -> sa.Engine:
    engine = _engine(
        url,
        connect_args={"timeout": _WAIT_SECONDS, "check_same_thread": False},
        poolclass=sa.QueuePool,
        # A database in memory lives in its one connection.
        pool_size=1 if url.database == MEMORY else 8,
        max_overflow=0,
    )
    sa.event.listen(engine, "connect", _tune_sqlite)
    return engine


# When two processes switch a new file to WAL at once, SQLite fails one without waiting.
@retry(
    retry=retry_if_exception_message("database is locked"),
    wait=wait_random(0, 0.05),
    stop=stop_after_delay(_WAIT_SECONDS),
    reraise=True,
)
def _tune_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    # Adding a task touches a page for each of its terms, so small pages make it cheaper.
    connection.executescript(
        "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "PRAGMA foreign_keys = ON; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000"
    )
