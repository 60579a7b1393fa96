"""Hold something by name against every other process, for as long as this one lives.

A hold is a row that names its process's presence. That is a lock which goes with the process: a
file's beside SQLite, and an open transaction's in PostgreSQL, which a pooler passes on. A hold
whose presence has gone can be taken over. Every write first checks its hold's token, so a holder
that was merely cut off or frozen can do no harm when it comes back.
"""

import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field

import sqlalchemy as sa
from filelock import FileLock, Timeout

from loop.database.connection import Database
from loop.database.tables import holds
from loop.errors import InputError

_BEAT_SECONDS = 2
_POLL_SECONDS = 0.05

_ADD = sa.text(
    f"INSERT INTO {holds.name} (name, presence, token) VALUES (:key, :presence, :token) "
    "ON CONFLICT DO NOTHING"
)
_NAMED = holds.c.name == sa.bindparam("key")
_HOLDER = sa.select(holds.c.presence, holds.c.token).where(_NAMED).with_for_update()
_HAND_OVER = holds.update().where(_NAMED)
_RELEASE = holds.delete().where(_NAMED, holds.c.token == sa.bindparam("token"))


@dataclass(frozen=True)
class Hold:
    key: str
    token: int

    def stands(self, connection: sa.Connection) -> bool:
        """If so, nobody can take it over until this transaction ends."""
        holder = connection.execute(_HOLDER, {"key": self.key}).first()
        return holder is not None and holder.token == self.token


@dataclass
class _Presence:
    number: int = field(default_factory=lambda: secrets.randbits(63))
    lock: ExitStack = field(default_factory=ExitStack)
    users: int = 0


class Holds:
    """All of one process's holds share a presence, so a thousand runs need one connection."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._presence = _Presence()
        self._turns = threading.Lock()

    @contextmanager
    def hold(self, key: str, wait: float) -> Iterator[Hold | None]:
        """None if another still has it after `wait` seconds."""
        hold, deadline = Hold(key, secrets.randbits(63)), time.monotonic() + wait
        with self._present() as presence:
            try:
                while not (taken := self._take(hold, presence)) and time.monotonic() < deadline:
                    time.sleep(_POLL_SECONDS)
                yield hold if taken else None
            finally:
                self._release(hold)

    def _take(self, hold: Hold, presence: int) -> bool:
        ours = {"key": hold.key, "presence": presence, "token": hold.token}
        with self._db.write_rows() as connection:
            if connection.execute(_ADD, ours).rowcount:
                return True
            holder = connection.execute(_HOLDER, {"key": hold.key}).first()
            if holder is None or self._is_there(connection, holder.presence):
                return False
            connection.execute(_HAND_OVER, ours)
            return True

    def _release(self, hold: Hold) -> None:
        try:
            with self._db.write_rows() as connection:
                connection.execute(_RELEASE, vars(hold))
        except InputError:  # The row stays, and is free once its presence has no other user.
            self._presence = _Presence()

    def _is_there(self, connection: sa.Connection, presence: int) -> bool:
        if not self._db.file:
            return not connection.scalar(
                sa.select(sa.func.pg_try_advisory_xact_lock_shared(_big(presence)))
            )
        with suppress(Timeout), _beside(self._db.file, presence):
            return False
        return True

    @contextmanager
    def _present(self) -> Iterator[int]:
        with self._turns:
            if not (presence := self._presence).users:
                file, number = self._db.file, presence.number
                lock = _beside(file, number) if file else _on_server(self._db, number)
                presence.lock.enter_context(lock)
            presence.users += 1
        try:
            yield presence.number
        finally:
            with self._turns:
                presence.users -= 1
                if not presence.users:
                    presence.lock.close()


@contextmanager
def _beside(file: str, presence: int) -> Iterator[None]:
    path = f"{os.path.realpath(file)}-holder-{presence:x}"
    lock = FileLock(path, mode=0o600, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be made ({error.strerror}). Check its folder.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            os.unlink(path)
        lock.release()


@contextmanager
def _on_server(db: Database, presence: int) -> Iterator[None]:
    """The server ends a transaction that falls silent, so a dead machine's lock goes too."""
    tried, done = threading.Event(), threading.Event()

    def stay() -> None:
        while not done.is_set():
            with suppress(InputError), db.write_rows() as connection:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_big(presence))))
                connection.exec_driver_sql("SELECT 1")  # Drops the last statement's snapshot.
                tried.set()
                while not done.wait(_BEAT_SECONDS):
                    connection.exec_driver_sql("SELECT 1")
            tried.set()
            done.wait(_BEAT_SECONDS / 10)

    thread = threading.Thread(target=stay, name="planloop-presence", daemon=True)
    thread.start()
    try:
        tried.wait()
        yield
    finally:
        done.set()
        thread.join(_BEAT_SECONDS)


def _big(number: int) -> sa.ColumnElement[int]:
    return sa.cast(number, sa.BigInteger)
