"""A batch's list of work and how each piece stands, kept on disk so that memory stays flat."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.records.calls import Usage, total
from loop.records.request import LoadedRequest
from loop.records.result import Outcome

State = Outcome | Literal["bad_input", "pending"]


class Row(OutputModel):
    """One request of a batch."""

    request: str
    """Its file, and its line in JSON Lines."""
    outcome: State = "pending"
    skipped: bool = False
    """Whether it was done before this batch started."""
    run_id: str | None = None
    path: Path | None = None
    error: str | None = None
    usage: Usage = total([])
    digest: str | None = None
    repeated_calls: int = 0
    """Calls that were open at a stop and were made again. `usage` lacks the lost ones."""


class Work(NamedTuple):
    """A request that has yet to run, or to run to its end."""

    key: str
    request: LoadedRequest
    model: str


class WorkQueue:
    """Rows in the order of the input, in a temporary database that even a kill leaves nowhere."""

    def __init__(self) -> None:
        self.counts: Counter[State] = Counter()
        self.skipped = self.repeated_calls = 0
        self.models: set[str] = set()
        """Those of the requests that were pending."""
        self._db = sqlite3.connect("")
        self._db.executescript(
            "CREATE TABLE rows (number INTEGER PRIMARY KEY, row TEXT);"
            "CREATE TABLE work (number INTEGER PRIMARY KEY, work BLOB);"
            "CREATE TABLE seen (digest TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;"
        )

    def close(self) -> None:
        self._db.close()

    def count(self, digest: str) -> int:
        """Which request with this digest the next one is, so that identical ones get a run each."""
        self._execute(
            "INSERT INTO seen VALUES (?, 1) ON CONFLICT (digest) DO UPDATE SET times = times + 1",
            [digest],
        )
        (times,) = self._execute("SELECT times FROM seen WHERE digest = ?", [digest]).fetchone()
        return int(times)

    def add(self, row: Row, work: Work | None) -> None:
        added = self._execute("INSERT INTO rows (row) VALUES (?)", [row.model_dump_json()])
        if work:
            self.models.add(work.model)
            self._execute("INSERT INTO work VALUES (?, ?)", [added.lastrowid, pickle.dumps(work)])
        self.counts[row.outcome] += 1
        self.skipped += row.skipped
        self.repeated_calls += row.repeated_calls

    def settle(self, number: int, before: Row, row: Row) -> None:
        """Replace a pending row."""
        self._execute("UPDATE rows SET row = ? WHERE number = ?", [row.model_dump_json(), number])
        self.counts["pending"] -= 1
        self.counts[row.outcome] += 1
        self.repeated_calls += row.repeated_calls - before.repeated_calls

    def pending(self) -> Iterator[tuple[int, Row, Work]]:
        """The rows that are pending when their turn comes, each with its number and its work."""
        number = 0
        while found := self._execute(
            "SELECT number, row, work FROM work JOIN rows USING (number) "
            "WHERE number > ? ORDER BY number LIMIT 1",
            [number],
        ).fetchone():
            number, row = found[0], Row.model_validate_json(found[1])
            if row.outcome == "pending":
                yield number, row, pickle.loads(found[2])

    def rows(self) -> Iterator[Row]:
        for (row,) in self._execute("SELECT row FROM rows ORDER BY number"):
            yield Row.model_validate_json(row)

    def _execute(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        try:
            return self._db.execute(sql, values)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The list of requests cannot be kept in the temporary folder ({error}). "
                "Free some space there, or name another in TMPDIR."
            ) from error
