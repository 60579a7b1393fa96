"""How a run ended, or where it stands, as a batch's row tells it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from loop.batch.queue import Row
from loop.batch.reservations import Unwritable, has_begun
from loop.errors import InputError, RunError, kind_of
from loop.providers.failures import is_pointless
from loop.records.calls import Key, total
from loop.records.kinds import AnyResult
from loop.records.result import Result
from loop.records.text import well_formed
from loop.runs.chain import Mismatch, parse_chain, read_chain, read_result
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied
from loop.runs.folder import run_at
from loop.runtime.drivers import adrive
from loop.runtime.live import LiveRun


class Ending(NamedTuple):
    """What became of one go at a run."""

    fields: dict[str, Any]
    """Those of its row. Without a `digest` among them, the log has the rest."""
    halt: str | None = None
    """Why any other run would fail too."""
    model: str | None = None
    """The model to whose runs `halt` is confined."""


async def run_to_end(open_run: Callable[[], LiveRun]) -> Ending:
    """A fault that one request brings out stops no other, so only cancelling is raised."""
    try:
        return ending_with(await adrive(open_run))
    except Exception as error:
        return ending_after(error)


def ending_with(result: AnyResult) -> Ending:
    shared = Row.model_fields.keys() & Result.model_fields.keys()
    return Ending({name: getattr(result, name) for name in shared})


def ending_after(error: Exception) -> Ending:
    if isinstance(error, RunError) and hasattr(error, "result"):
        halt = error.result.error if is_pointless(error) else None
        return Ending(ending_with(error.result).fields, halt, error.result.model)
    if isinstance(error, Unwritable):
        return Ending({"outcome": "pending", "error": None}, halt=str(error))
    if isinstance(error, InputError):
        return Ending({"outcome": "bad_input", "error": well_formed(str(error))})
    return Ending({"outcome": "interrupted", "error": f"Stopped by {kind_of(error)}."})


def updated(row: Row, run: Path | None, fields: dict[str, Any]) -> Row:
    """The row with these fields, and with what its run's log says."""
    if run and ("digest" in fields or has_begun(run)):
        known = {} if "digest" in fields else _as_logged(run)
        fields = known | {"repeated_calls": _repeats_in(run)} | fields
    if fields.get("outcome") == "bad_input" and not fields["error"].startswith(row.request):
        fields = fields | {"error": f"{row.request}: {fields['error']}"}
    return row.model_copy(update=fields)


def _as_logged(run: Path) -> dict[str, Any]:
    """The run's result, or else what it has spent so far."""
    with suppress(InputError):
        return ending_with(read_result(run_at(run))).fields
    known: dict[str, Any] = {"run_id": run.name, "path": run, "digest": None}
    with suppress(InputError, Mismatch):  # Resuming it will say what is wrong.
        events = read_chain(run_at(run)).events
        known["usage"] = total([e.usage for e in events if isinstance(e, Replied | Billed)])
    return known


def _repeats_in(run: Path) -> int:
    with suppress(InputError, Mismatch):
        if b'"event":"resume"' in (log := run_at(run).log()):
            return _repeats(parse_chain(log, run).events)
    return 0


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
