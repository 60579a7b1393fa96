"""Which calls are at a batch service. Each is noted before it is sent, and until it is logged."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from loop.batch.reservations import FOLDER, Unwritable
from loop.errors import InputError
from loop.providers.deferred import Item, Submission
from loop.records.calls import Key, Purpose
from loop.runs.folder import run_at

FILE = Path(FOLDER, "deferred.db")

# Requests and answers are only ever in temporary tables: a request holds the values of `--option`,
# which are never stored, and an answer can be fetched again.
_TABLES = """
CREATE TABLE IF NOT EXISTS submissions (
    name TEXT PRIMARY KEY, size INTEGER, file_id TEXT, batch_id TEXT, model TEXT, purpose TEXT);
CREATE TABLE IF NOT EXISTS sent (custom_id TEXT PRIMARY KEY, submission TEXT, run TEXT, call TEXT);
CREATE INDEX IF NOT EXISTS sent_by_run ON sent (run);
CREATE TEMP TABLE outbox (model TEXT, purpose TEXT, run TEXT, call TEXT, body TEXT);
CREATE TEMP TABLE answers (custom_id TEXT PRIMARY KEY, status INTEGER, body TEXT);
"""


class Route(NamedTuple):
    """What picks a call's service: its run's model, and what it is for."""

    model: str
    purpose: Purpose


class Outgoing(NamedTuple):
    """A call that waits to be sent. `call` and `body` are JSON."""

    run: str
    call: str
    body: str


class Ledger:
    """A database in the runs folder. Nothing is on disk until `save`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.executescript(_TABLES)

    def queue(self, route: Route, run: str, key: Key, body: dict[str, Any]) -> None:
        values = (*route, run, json.dumps(key), json.dumps(body))
        self._db.execute("INSERT INTO outbox VALUES (?, ?, ?, ?, ?)", values)

    def routes(self) -> list[Route]:
        """Those with calls to send."""
        return [
            Route(*row) for row in self._db.execute("SELECT DISTINCT model, purpose FROM outbox")
        ]

    def unqueue(self, route: Route, most_calls: int, most_bytes: int) -> list[Outgoing]:
        """Take the next calls of one route, which are at least one if there is any."""
        where, taken, last = "FROM outbox WHERE model = ? AND purpose = ?", [], 0
        query = f"SELECT rowid, run, call, body {where} ORDER BY rowid LIMIT ?"
        for rowid, *row in self._db.execute(query, (*route, most_calls)):
            taken.append(Outgoing(*row))
            last, most_bytes = rowid, most_bytes - len(row[-1])
            if most_bytes <= 0:
                break
        self._db.execute(f"DELETE {where} AND rowid <= ?", (*route, last))
        return taken

    def clear_outbox(self) -> None:
        self._db.execute("DELETE FROM outbox")

    def note(self, route: Route, submission: Submission, calls: dict[str, Outgoing]) -> None:
        """Put on disk that these calls, by their custom ids, are about to be sent."""
        self._db.execute("INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?)", (*submission, *route))
        rows = ((key, submission.name, each.run, each.call) for key, each in calls.items())
        self._db.executemany("INSERT INTO sent VALUES (?, ?, ?, ?)", rows)
        self.save()

    def confirm(self, submission: Submission, batch_id: str) -> Submission:
        update = "UPDATE submissions SET batch_id = ? WHERE name = ?"
        self._db.execute(update, (batch_id, submission.name))
        self.save()
        return submission._replace(batch_id=batch_id)

    def withdraw(self, submission: Submission) -> None:
        """Forget one that the service does not have."""
        self._db.execute("DELETE FROM sent WHERE submission = ?", [submission.name])
        self.save()

    def submissions(self, runs: Iterable[str]) -> dict[Submission, Route]:
        """Those that hold a call of one of these runs."""
        query = "SELECT submission FROM sent WHERE run = ?"
        names = {name for run in runs for (name,) in self._db.execute(query, [run])}
        rows = self._db.execute("SELECT * FROM submissions ORDER BY rowid")
        return {Submission(*row[:4]): Route(*row[4:]) for row in rows if row[0] in names}

    def answer(self, item: Item) -> None:
        values = item.custom_id, item.status, json.dumps(item.body)
        self._db.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", values)

    def answer_rest(self, submission: Submission, item: Item) -> None:
        """Give this answer to each call of a submission that has none."""
        self._db.execute(
            "INSERT OR IGNORE INTO answers SELECT custom_id, ?, ? FROM sent WHERE submission = ?",
            (item.status, json.dumps(item.body), submission.name),
        )

    def calls_of(self, run: str) -> dict[Key, Item | None]:
        """The run's calls that were sent, with the answers that have come."""
        query = (
            "SELECT call, custom_id, status, body FROM sent LEFT JOIN answers USING (custom_id) "
            "WHERE run = ?"
        )
        return {
            tuple(json.loads(call)): Item(custom_id, status, json.loads(body)) if body else None
            for call, custom_id, status, body in self._db.execute(query, [run])
        }

    def cross_off(self, items: Sequence[Item]) -> None:
        """Forget calls whose answers have been dealt with."""
        ids = [(item.custom_id,) for item in items]
        self._db.executemany("DELETE FROM sent WHERE custom_id = ?", ids)
        self._db.executemany("DELETE FROM answers WHERE custom_id = ?", ids)

    def save(self) -> None:
        self._db.execute("DELETE FROM submissions WHERE name NOT IN (SELECT submission FROM sent)")
        self._db.commit()


@contextmanager
def opened(runs: Path) -> Iterator[Ledger]:
    """The runs folder's ledger, kept from other batches meanwhile."""
    with ExitStack() as stack:
        try:
            (runs / FOLDER).mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{runs / FILE}.lock", timeout=1))
        except Timeout:
            raise InputError(
                f"{runs}: another `batch --deferred` is using this folder. Let it end, or name "
                "another with --runs."
            ) from None
        except OSError as error:
            raise Unwritable.because(runs, error) from error
        yield Ledger(stack.enter_context(_connected(runs / FILE)))


def refuse_if_waiting(run: Path) -> None:
    """Raise InputError if going on with a run in the ordinary way would pay for a call twice."""
    path = run.resolve().parent / FILE
    if not (path.exists() and b'"deferred":true' in run_at(run).log()):
        return
    try:
        with FileLock(f"{path}.lock", timeout=0.1), _connected(path) as db:
            if not Ledger(db).calls_of(run.name):
                return
    except Timeout:
        pass
    raise InputError(
        f"{run}: waits for a batch service, and its calls would be paid for twice. "
        "Give its `planloop batch --deferred` command again."
    )


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: cannot be used ({error}). Free some space, or restore the file: without it, "
            "calls that are at a batch service would be sent again."
        ) from error
