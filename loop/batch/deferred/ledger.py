"""Which calls are at a batch service. Each is noted before it is sent, and until it is logged."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict
from typing import Any, NamedTuple

from loop.errors import InputError
from loop.providers.deferred import Item, Submission
from loop.providers.forms import Form
from loop.records.calls import Key, Purpose
from loop.runs.store import Held, Run, Runs

NAME = "deferred.db"

# Requests and answers are only ever in temporary tables: a request holds the values of `--option`,
# which are never stored, and an answer can be fetched again.
_TABLES = """
CREATE TABLE IF NOT EXISTS submissions (
    name TEXT PRIMARY KEY, size INTEGER, file_id TEXT, batch_id TEXT, model TEXT, purpose TEXT);
CREATE TABLE IF NOT EXISTS sent (custom_id TEXT PRIMARY KEY, submission TEXT, run TEXT, call TEXT);
CREATE INDEX IF NOT EXISTS sent_by_run ON sent (run);
CREATE TABLE IF NOT EXISTS setbacks (
    run TEXT, call TEXT, tries INTEGER, form TEXT, PRIMARY KEY (run, call));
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
    """A SQLite database, kept whole as one of the batch records. Nothing is stored until `save`."""

    def __init__(self, db: sqlite3.Connection, keep: Callable[[bytes], None]) -> None:
        self._db, self._keep = db, keep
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

    def setbacks(self, run: str, key: Key, first: Form) -> tuple[int, Form]:
        """How often a call has failed, and the form that `first` has come down to."""
        query = "SELECT tries, form FROM setbacks WHERE run = ? AND call = ?"
        if not (found := self._db.execute(query, (run, json.dumps(key))).fetchone()):
            return 0, first
        parts = json.loads(found[1])
        return found[0], Form(**parts | {"schema": _cut(first.schema, parts["schema"])})

    def set_back(self, run: str, key: Key, tries: int, first: Form, form: Form) -> None:
        """A schema names participants, so only its outline is kept."""
        parts = asdict(form) | {"schema": _outline(first.schema, form.schema)}
        values = run, json.dumps(key), tries, json.dumps(parts)
        self._db.execute("INSERT OR REPLACE INTO setbacks VALUES (?, ?, ?, ?)", values)

    def forget(self, run: str, key: Key) -> None:
        """The setbacks of a call that has its reply."""
        self._db.execute("DELETE FROM setbacks WHERE run = ? AND call = ?", (run, json.dumps(key)))

    def save(self) -> None:
        self._db.execute("DELETE FROM submissions WHERE name NOT IN (SELECT submission FROM sent)")
        self._db.commit()
        self._keep(self._db.serialize())


@contextmanager
def opened(runs: Runs) -> Iterator[Ledger]:
    """The ledger of a place, kept from other batches meanwhile. Raises Held if one has it."""
    with ExitStack() as stack:
        try:
            keep = stack.enter_context(runs.keeping(NAME))
        except Held:
            raise Held(
                f"{runs}: another `batch --deferred` is using these runs. Let it end, or name "
                "another place with --runs."
            ) from None
        db = stack.enter_context(closing(sqlite3.connect(":memory:")))
        try:
            if stored := runs.batch_record(NAME):
                db.deserialize(stored)
            yield Ledger(db, keep)
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{runs}: the batch record {NAME} cannot be used ({error}). Restore it: without "
                "it, calls that are at a batch service would be sent again."
            ) from error


def refuse_if_waiting(run: Run) -> None:
    """Raise InputError if going on with a run in the ordinary way would pay for a call twice."""
    if b'"deferred":true' not in run.log():
        return
    with suppress(Held), opened(run.runs) as ledger:
        if not ledger.calls_of(run.name):
            return
    raise InputError(
        f"{run}: waits for a batch service, and its calls would be paid for twice. "
        "Give its `planloop batch --deferred` command again."
    )


def _outline(whole: Any, part: Any) -> Any:
    """What `part` has of `whole`: all, none, or a list that says this of each of its items."""
    if part is None or part == whole:
        return part == whole
    if isinstance(whole, list):
        return list(map(_outline, whole, part))
    return [key in part and _outline(value, part[key]) for key, value in whole.items()]


def _cut(whole: Any, outline: Any) -> Any:
    if isinstance(outline, bool):
        return whole if outline else None
    if isinstance(whole, list):
        return list(map(_cut, whole, outline))
    pairs = zip(whole.items(), outline, strict=False)
    return {key: _cut(value, kept) for (key, value), kept in pairs if kept}
