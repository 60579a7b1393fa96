"""A batch's rows: how each request stands, from the way that its run ended or from its log."""

import pickle
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, NamedTuple

from loop.errors import InputError, RunError, kind_of
from loop.providers.failures import is_pointless
from loop.records.base import OutputModel
from loop.records.calls import Key, Usage, total
from loop.records.kinds import AnyResult
from loop.records.request import LoadedRequest
from loop.records.result import Outcome
from loop.records.text import well_formed
from loop.runs.chain import Mismatch, parse_chain, read_chain, read_result, read_start
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied
from loop.runs.store import Run, Unwritable
from loop.runtime.drivers import adrive
from loop.runtime.live import LiveRun

State = Outcome | Literal["bad_input", "pending"]

_first, _warm = threading.Lock(), threading.Event()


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


class Ending(NamedTuple):
    """What became of one go at a run."""

    fields: dict[str, Any]
    """Those of its row. Without a `digest` among them, the log has the rest."""
    halt: str | None = None
    """Why any other run would fail too."""
    model: str | None = None
    """The model to whose runs `halt` is confined."""


async def run_to_end(open_run: Callable[[], LiveRun], is_new: bool) -> Ending:
    """A fault that one request brings out stops no other, so only cancelling is raised."""
    try:
        result = await adrive(partial(_opened, open_run))
    except Exception as error:
        return ending_after(error)
    return Ending(_fields(result) if is_new else {})


def _opened(open_run: Callable[[], LiveRun]) -> LiveRun:
    """A process opens its first run alone, or every thread would compile the same templates."""
    with _first:
        if not _warm.is_set():
            _warm.set()
            return open_run()
    return open_run()


def ending_after(error: Exception) -> Ending:
    if isinstance(error, RunError) and hasattr(error, "result"):
        result = error.result
        halt = result.error if is_pointless(error) else None
        return Ending({"outcome": result.outcome, "error": result.error}, halt, result.model)
    if isinstance(error, Unwritable):
        return Ending({"outcome": "pending", "error": None}, halt=str(error))
    if isinstance(error, InputError):
        return Ending({"outcome": "bad_input", "error": well_formed(str(error))})
    return Ending({"outcome": "interrupted", "error": f"Stopped by {kind_of(error)}."})


def updated(row: Row, run: Run | None, fields: dict[str, Any]) -> Row:
    """The row with these fields, and with what its run's log says."""
    with suppress(InputError):  # A database that is away has halted the batch already.
        if run and "digest" not in fields and run.has_begun():
            fields = _as_logged(run) | fields
    if fields.get("outcome") == "bad_input" and not fields["error"].startswith(row.request):
        fields = fields | {"error": f"{row.request}: {fields['error']}"}
    return row.model_copy(update=fields)


def _fields(result: AnyResult) -> dict[str, Any]:
    return {name: getattr(result, name) for name in Row.model_fields if hasattr(result, name)}


def _as_logged(run: Run) -> dict[str, Any]:
    """The run's result, or else what it has spent so far."""
    known: dict[str, Any] = {"run_id": run.name, "path": run.path, "digest": None}
    with suppress(InputError):
        known = _fields(read_result(run))
    with suppress(InputError, Mismatch):  # Resuming it will say what is wrong.
        if not known["digest"]:
            events = read_chain(run).events
            known["usage"] = total([e.usage for e in events if isinstance(e, Replied | Billed)])
        if b'"event":"resume"' in (log := run.log()):
            known["repeated_calls"] = _repeats(parse_chain(log, run.path).events)
        if b'"carried":' in log and (carried := read_start(run).carried):
            known["usage"] = total([carried.spent, known["usage"]])
    return known


def _repeats(events: Sequence[AnyEvent]) -> int:
    """How often a call was made again after a stop had left its fate unknown."""
    unanswered: set[Key] = set()
    repeats = 0
    for event in events:
        match event:
            case Called():
                repeats += event.key in unanswered
                unanswered.add(event.key)
            case Replied():
                unanswered.discard(event.key)
            case Ended() if event.result.outcome != "interrupted":
                unanswered.clear()  # They failed, and what they cost is on record.
    return repeats


class WorkQueue:
    """Rows in the order of the input, in a temporary database, so that memory stays flat."""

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

    def usage(self) -> Usage:
        """What the runs of all rows have spent."""
        return reduce(lambda spent, row: total([spent, row.usage]), self.rows(), total([]))

    def _execute(self, sql: str, values: Sequence[Any] = ()) -> sqlite3.Cursor:
        try:
            return self._db.execute(sql, values)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"The list of requests cannot be kept in the temporary folder ({error}). "
                "Free some space there, or name another in TMPDIR."
            ) from error
