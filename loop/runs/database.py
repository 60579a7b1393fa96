"""Runs in SQLite or PostgreSQL, for many processes at once. Each line is a row, byte for byte."""

import logging
import math
import os
import shlex
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from loop.database.address import MEMORY, retypable, to_url
from loop.database.connection import Database, Unreachable
from loop.database.holds import Hold, Holds
from loop.database.sql import among
from loop.database.tables import batch_records, run_lines, run_ties, runs
from loop.errors import InputError
from loop.runs.links import entry_of
from loop.runs.store import BATCH_HELD, RUN_HELD, Entry, Held, Link, OpenRun, Run, Runs, Unwritable

T = TypeVar("T")

_OUTAGE_SECONDS = 60
_DYING_SECONDS = 0.5  # The server needs a moment to notice that a holder was killed.
_PAGE = 500

_RUN = sa.bindparam("name_", type_=sa.Text)
_LINK = runs.c.name, runs.c.job, runs.c.parent, runs.c.erased
_LINES = sa.select(run_lines.c.line).where(run_lines.c.run == _RUN).order_by(run_lines.c.start)
_FIRST_LINE = _LINES.limit(1)
_RESULT = sa.select(runs.c.result).where(runs.c.name == _RUN)
_SET_RESULT = runs.update().where(runs.c.name == _RUN)
_TIES = sa.union(
    run_ties.select().where(among(run_ties.c.run, "names")),
    run_ties.select().where(among(run_ties.c.other, "names")),
)
_RECORD = sa.select(batch_records.c.record).where(batch_records.c.name == _RUN)
# A line whose commit was never acknowledged may be there already, and yields to this one.
_APPEND = sa.text(
    f"INSERT INTO {run_lines.name} (run, start, line) VALUES (:run, :start, :line) "
    "ON CONFLICT (run, start) DO UPDATE SET line = excluded.line"
)


class DatabaseRuns(Runs):
    def __init__(self, address: str | os.PathLike[str]) -> None:
        self._url = to_url(address)
        if self._url.database == MEMORY:
            raise InputError("runs: a database in memory would lose them. Name a file.")
        self.db = Database(self._url)
        self._holds = Holds(self.db)
        weakref.finalize(self, self.db.close)

    def __str__(self) -> str:
        return self.db.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DatabaseRuns) and other._url == self._url

    def __hash__(self) -> int:
        return hash(self._url)

    def __reduce__(self) -> tuple[Any, ...]:
        return DatabaseRuns, (self.address,)

    @property
    def address(self) -> str:
        """With any password, so never for a message."""
        return self.db.file or self._url.render_as_string(hide_password=False)

    def names(self, start: str = "") -> list[str]:
        if not start.isprintable():
            return []
        query = sa.select(runs.c.name).where(sa.func.substr(runs.c.name, 1, len(start)) == start)
        with self.db.read() as connection:
            return sorted(connection.scalars(query))

    def entries(self) -> Iterator[Entry]:
        names, query = self.names(), runs.select().where(among(runs.c.name, "names"))
        for page in (names[at : at + _PAGE] for at in range(0, len(names), _PAGE)):
            with self.db.read() as connection:
                rows = connection.execute(query, {"names": page}).all()
                ties = _by_run(connection.execute(_TIES, {"names": page}))
            for row in sorted(rows, key=lambda row: row.name):
                yield Entry(self._link(row, ties), row.rules, row.result)

    def path(self, name: str) -> Path:
        return Path(name)

    def arguments(self, name: str) -> str:
        return shlex.join([name, "--runs", retypable(self._url) or "URL"])

    def log(self, name: str) -> bytes:
        return b"".join(self._values(_LINES, name))

    def first_line(self, name: str) -> bytes:
        return b"".join(self._values(_FIRST_LINE, name))

    def result(self, name: str) -> bytes | None:
        return next(iter(self._values(_RESULT, name)), None)

    def open(self, name: str) -> OpenRun:
        with ExitStack() as stack:
            writes = stack.enter_context(self._writes(f"run {name}", f"{name}: {RUN_HELD}"))
            return DatabaseStore(Run(self, name), writes, stack)

    def thread(self, name: str) -> list[Link]:
        members, newest, ties = {name}, {name}, set[Any]()
        with self.db.read() as connection:
            while newest:
                ties.update(connection.execute(_TIES, {"names": list(newest)}))
                newest = {each for tie in ties for each in tie} - members
                members |= newest
            query = sa.select(*_LINK).where(among(runs.c.name, "names"))
            rows = connection.execute(query, {"names": list(members)}).all()
        related = _by_run(ties)
        return [self._link(row, related) for row in sorted(rows, key=lambda row: row.name)]

    def get(self, run_id: str) -> Run | None:
        query = sa.select(runs.c.name).where(runs.c.name == _RUN)
        return Run(self, run_id) if run_id.isprintable() and self._values(query, run_id) else None

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        oldest = next((link.run_id for link in self.thread(name)), name)
        with self._holds.hold(f"thread {oldest}", math.inf):
            yield

    def batch_keys(self) -> list[str]:
        with self.db.read() as connection:
            return list(connection.scalars(sa.select(batch_records.c.name)))

    def batch_record(self, key: str) -> bytes | None:
        return next(iter(self._values(_RECORD, key)), None)

    @contextmanager
    def keeping(self, key: str) -> Iterator[Callable[[bytes | None], None]]:
        def put(connection: sa.Connection, record: bytes | None) -> None:
            connection.execute(batch_records.delete().where(batch_records.c.name == key))
            if record is not None:
                connection.execute(batch_records.insert(), {"name": key, "record": record})

        with self._writes(f"batch {key}", f"{self}: {BATCH_HELD}") as writes:
            yield lambda record: writes.make(lambda connection: put(connection, record))

    def close(self) -> None:
        self.db.close()

    def _values(self, query: sa.Select[Any], name: str) -> list[Any]:
        with self.db.read() as connection:
            return list(connection.scalars(query, {"name_": name}))

    def _link(self, row: Any, ties: dict[str, list[str]]) -> Link:
        related = tuple(sorted(ties[row.name]))
        return Link(Run(self, row.name), row.name, row.parent, row.job, related, row.erased)

    @contextmanager
    def _writes(self, key: str, refusal: str) -> "Iterator[_Writes]":
        with ExitStack() as stack:
            with _as_unwritable():
                hold = stack.enter_context(self._holds.hold(key, _DYING_SECONDS))
            if not hold:
                raise Held(refusal)
            yield _Writes(self.db, hold)


class _Writes:
    """Transactions under one hold. They wait for a server that is away, as a reply is paid for."""

    def __init__(self, db: Database, hold: Hold) -> None:
        self._db, self._hold = db, hold
        self._away_since: float | None = None

    def make(self, change: Callable[[sa.Connection], T]) -> T:
        """The change must be one that can be made twice."""
        with _as_unwritable():
            while True:
                try:
                    return self._once(change)
                except Unreachable:
                    if self._away_since is None:
                        self._away_since = time.monotonic()
                        message = "%s is away. Waiting up to %d seconds."
                        logging.getLogger("loop").warning(message, self._db.name, _OUTAGE_SECONDS)
                    if time.monotonic() - self._away_since > _OUTAGE_SECONDS:
                        raise
                time.sleep(0.2)

    def _once(self, change: Callable[[sa.Connection], T]) -> T:
        with self._db.write_rows() as connection:
            if not self._hold.stands(connection):
                raise Held(
                    f"Another process took over {self._hold.key} while this one was out of touch "
                    f"with {self._db.name}. Leave it to that one."
                )
            done = change(connection)
        self._away_since = None
        return done


class DatabaseStore:
    """One run's rows. Every line is committed before `append` returns."""

    def __init__(self, run: Run, writes: _Writes, held: ExitStack) -> None:
        self.run, self._writes = run, writes
        self.read()
        self._held = held.pop_all()

    def read(self) -> bytes:
        name = {"name_": self.run.name}
        log: bytes = self._writes.make(lambda rows: b"".join(rows.scalars(_LINES, name)))
        self._size = len(log)
        return log

    def append(self, line: bytes, durable: bool) -> None:
        if not self._size:
            self.replace(line, None)
        elif line:
            row = {"run": self.run.name, "start": self._size, "line": line}
            self._writes.make(lambda connection: connection.execute(_APPEND, row))
            self._size += len(line)

    def drop(self, count: int) -> None:
        log = self.read()
        self.replace(log[: len(log) - count], self.run.result())

    def set_result(self, result: bytes | None) -> None:
        row = {"name_": self.run.name, "result": result}
        self._writes.make(lambda connection: connection.execute(_SET_RESULT, row))

    def replace(self, log: bytes, result: bytes | None) -> None:
        name, (link, rules, _) = self.run.name, entry_of(self.run, log, result)
        *whole, torn = log.split(b"\n")
        lines = [line + b"\n" for line in whole] + [torn] * bool(torn)
        starts = accumulate(map(len, lines), initial=0)
        own = {"job": link.job, "parent": link.parent, "erased": link.erased, "rules": rules}
        rows: dict[sa.Column[str], list[dict[str, Any]]] = {
            runs.c.name: [{"name": name, "result": result, **own}] if log or result else [],
            run_lines.c.run: [
                {"run": name, "start": start, "line": line}
                for start, line in zip(starts, lines, strict=False)
            ],
            run_ties.c.run: [{"run": name, "other": other} for other in link.related],
        }

        def put(connection: sa.Connection) -> None:
            for key, values in rows.items():
                connection.execute(key.table.delete().where(key == name))
                if values:
                    connection.execute(key.table.insert(), values)

        self._writes.make(put)
        self._size = len(log)

    def discard(self) -> None:
        self.close()  # It may be closed already, and so is opened anew.
        with suppress(InputError), closing(self.run.open()) as store:
            store.replace(b"", None)

    def close(self) -> None:
        self._held.close()


def _by_run(ties: Any) -> dict[str, list[str]]:
    found = defaultdict(list)
    for run, other in ties:
        found[run].append(other)
    return found


@contextmanager
def _as_unwritable() -> Iterator[None]:
    try:
        yield
    except Held:
        raise
    except InputError as error:
        raise Unwritable(str(error)) from None
