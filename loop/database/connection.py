"""Open a database, bring it to today's format, and lend out transactions."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, Self

import sqlalchemy as sa
from pydantic_core import from_json, to_json
from sqlalchemy.exc import DBAPIError

from loop.database import migrations
from loop.database.address import MEMORY, label, to_url
from loop.errors import InputError, needs_extra

_WAIT_SECONDS = 60
_QUIET_SECONDS = 1
_DEAF_SECONDS = 0.2  # While SQLite itself waits, Python cannot act on Ctrl-C.
_WRITER_LOCK = int.from_bytes(b"planloop")

# Settings are LOCAL and nothing is prepared, so a transaction pooler may stand in between.
# Every query is written for an index; a table whose statistics lag must not be scanned instead.
_BY_INDEX = "SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
_BEGIN_READ = {
    "sqlite": ["BEGIN", "PRAGMA schema_version"],  # The first read is the only one that can wait.
    "postgresql": [f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_BY_INDEX}"],
}
_WRITING = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; {_BY_INDEX}; "
    f"SET LOCAL lock_timeout = '{_WAIT_SECONDS}s'; "
    f"SET LOCAL idle_in_transaction_session_timeout = '{_WAIT_SECONDS // 2}s'"
)
_BEGIN_WRITE = {
    "sqlite": ["BEGIN IMMEDIATE"],
    "postgresql": [f"{_WRITING}; SELECT pg_advisory_xact_lock({_WRITER_LOCK})"],
}
_BEGIN_WRITE_ROWS = {
    "sqlite": ["PRAGMA synchronous = FULL", "BEGIN IMMEDIATE"],
    "postgresql": [_WRITING],
}

_FIXES = {
    "SQLITE_CANTOPEN": "Name a file in a folder that exists and that you may write to.",
    "SQLITE_NOTADB": "Name another file; this one was left as it is.",
    "SQLITE_CORRUPT": "Restore it from a backup, or try sqlite3's .recover command.",
    "SQLITE_BUSY": "Another program is holding it. Try again when that has finished.",
}


class Unreachable(InputError):
    """The connection to a server failed, which may pass."""


class Database:
    """A pool of connections. Readers never wait; writers take turns, on any machine."""

    def __init__(self, db: str | os.PathLike[str] | sa.URL) -> None:
        url = db if isinstance(db, sa.URL) else to_url(db)
        self.name = label(url)
        self.file = url.database if url.drivername == "sqlite" else None
        self._engine = _sqlite(url) if url.drivername == "sqlite" else _postgres(url)
        try:
            with self.read() as connection:
                current = migrations.is_current(connection, self.name)
            if not current:
                with self.write() as connection:
                    migrations.upgrade(connection, self.name)
                if self.file:
                    _make_private(self.file)
        except BaseException:
            self.close()
            raise

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that sees one moment of the database."""
        return self._transaction(_BEGIN_READ)

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that no other writer overlaps, so what it reads stays true."""
        return self._transaction(_BEGIN_WRITE)

    def write_rows(self) -> AbstractContextManager[sa.Connection]:
        """One that survives a power cut, and on PostgreSQL waits only for the rows that it uses."""
        return self._transaction(_BEGIN_WRITE_ROWS)

    def scrub(self) -> None:
        """Leave nothing that was deleted in a SQLite file's free pages or write-ahead log."""
        if not self.file:
            return
        with self._transaction({"sqlite": ["VACUUM"]}) as connection:

            def empty_the_log() -> None:
                if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise InputError("database is locked")

            try:
                _when_free(self.name, empty_the_log)
            except InputError:
                raise InputError(
                    f"{self.name}: another program is reading it, so what was deleted is still "
                    "in its write-ahead log. Give this command again when that has finished."
                ) from None

    def close(self) -> None:
        """Close the idle connections."""
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: dict[str, list[str]]) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in begin[connection.dialect.name]:
                    _when_free(self.name, partial(connection.exec_driver_sql, statement))
                yield connection
        except DBAPIError as error:
            # Not chained: the driver's error holds the connection's parameters.
            # A refused connection has no state, and those of class 57 are a server's going down.
            state = getattr(error.orig, "sqlstate", "")
            away = error.connection_invalidated or state is None or state.startswith("57P")
            raise (Unreachable if away else InputError)(self._explain(error.orig)) from None

    def _explain(self, error: BaseException | None) -> str:
        reason = " ".join(str(error).partition("\n")[0].split())
        if isinstance(error, sqlite3.Error):
            code = getattr(error, "sqlite_errorname", "")
            fix = _FIXES.get(code, "Check the file's permissions and the disk's free space.")
        else:
            fix = "Check the URL, that the server is running, and that the user may create tables."
        return f"{self.name}: the database cannot be used ({reason}). {fix}"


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
    defaults = {"connect_timeout": "10", "tcp_user_timeout": "30000", "client_encoding": "utf8"}
    with needs_extra("postgres"):
        return _engine(
            url.set(query={**defaults, **url.query}),
            connect_args={"prepare_threshold": None},
            pool_pre_ping=True,
        )


def _sqlite(url: sa.URL) -> sa.Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # For RETURNING and MATERIALIZED.
        raise InputError(
            f"{label(url)}: needs SQLite 3.35 or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a Python with a newer one, such as uv's or conda's, "
            "or a PostgreSQL database."
        )
    if url.database != MEMORY:
        with suppress(OSError):  # SQLite gives its other files the same mode, and explains faults.
            os.close(os.open(str(url.database), os.O_CREAT | os.O_EXCL, 0o600))
    engine = _engine(
        url,
        connect_args={"timeout": _DEAF_SECONDS, "check_same_thread": False},
        poolclass=sa.QueuePool,
        # A database in memory lives in its one connection.
        pool_size=1 if url.database == MEMORY else 8,
        max_overflow=0,
    )
    sa.event.listen(engine, "connect", partial(_tune_sqlite, label(url)))
    return engine


def _make_private(file: str) -> None:
    """A file from elsewhere can now hold runs. A mode other than SQLite's default stays."""
    for path in (f"{os.path.realpath(file)}{suffix}" for suffix in ("", "-wal", "-shm")):
        with suppress(OSError):
            if os.stat(path).st_mode & 0o777 == 0o644:
                os.chmod(path, 0o600)


def _tune_sqlite(name: str, connection: sqlite3.Connection, _: Any) -> None:
    # Adding a task touches a page for each of its terms, so small pages make it cheaper.
    settings = (
        "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "PRAGMA foreign_keys = ON; PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 4000"
    )
    _when_free(name, partial(connection.executescript, settings))


def _when_free(name: str, action: Callable[[], object]) -> None:
    """Try an action again for as long as SQLite is locked, and say once that it waits."""
    start, told = time.monotonic(), False
    while True:
        try:
            action()
            return
        except (sqlite3.OperationalError, DBAPIError, InputError) as error:
            waited = time.monotonic() - start
            if "database is locked" not in str(error) or waited > _WAIT_SECONDS:
                raise
        if waited > _QUIET_SECONDS and not told:
            told = True
            logging.getLogger(__name__).warning(
                "Another program has locked %s. Waiting up to %d seconds.", name, _WAIT_SECONDS
            )
        time.sleep(0.01)  # When two processes switch a file to WAL, SQLite fails one at once.
