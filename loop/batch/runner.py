"""A batch: survey the list, then run what is left of it, a few requests at a time."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from loop.batch.claims import claim, claimed, has_begun
from loop.batch.listing import Listed
from loop.batch.sheet import FINAL, Row, Sheet, Work
from loop.batch.spending import Metered, Spending
from loop.engine.drivers import adrive
from loop.engine.planner import PlanLoop
from loop.errors import InputError, RunError, needs_extra
from loop.log.chain import Mismatch, read_chain
from loop.log.events import Replied
from loop.log.folder import read_result
from loop.records.budget import Budget, Limits
from loop.records.calls import Model, Setup, total
from loop.records.request import Request
from loop.records.result import Result
from loop.records.text import well_formed

if TYPE_CHECKING:
    from loop.batch.cluster import Cluster

JOBS = 8
"""Runs at once on each machine, unless the model is the embedded one, which has a single slot."""

# Lessons grow as a batch goes, templates are reworded between releases, and a policy or
# vocabulary counts by its content, wherever its file lies.
_INCIDENTAL: Any = {"lessons": True, "templates": True, "request": {"policy", "vocabulary"}}


class Batch(PlanLoop):
    """Call `survey`, then `carry_out`. `sheet` says at any moment how each request stands."""

    def __init__(self, total_budget: Limits, **settings: Any) -> None:
        self.spending = Spending(total_budget)
        super().__init__(**settings, on_event=self.spending.on_event)
        self.sheet = Sheet()
        self._cluster: Cluster | None = None

    @contextmanager
    def on_ray(self, address: str) -> Iterator[None]:
        """Meanwhile, the machines of a Ray cluster make the model calls."""
        with needs_extra("ray"):
            from loop.batch.cluster import Cluster, joined
        with joined(address):
            self._cluster = Cluster(self._settings)
            yield

    def try_model(self, name: str) -> None:
        """Raise now, and once, what would stop every request: a missing key, extra or price."""
        self._open(self._setup(name))

    def survey(self, listed: Iterable[Listed], on_row: Callable[[Row], object]) -> None:
        """Find what is bad, done and left to do, and what was spent. Writes nothing."""
        for place, request in listed:
            row, work = Row(request=well_formed(place)), None
            try:
                if isinstance(request, InputError):
                    raise request
                work = self._work(request)
                row = _as_logged(row, claimed(self._runs, work.key))
                row = row.model_copy(
                    update={"skipped": True}
                    if row.outcome in FINAL
                    else {"outcome": "pending", "error": None}
                )
            except (InputError, OSError) as error:
                row = _refused(row, error)
            self.spending.add(row.usage)
            self.sheet.add(row, work if row.outcome == "pending" else None)
            on_row(row)

    async def carry_out(self, jobs: int | None, on_row: Callable[[Row], object]) -> None:
        """Run what is pending. Cancelling this ends each open log, ready to be resumed."""
        pending = self.sheet.pending()
        async with asyncio.TaskGroup() as group:
            for _ in range(min(jobs or self._usual_jobs(), self.sheet.counts["pending"])):
                group.create_task(self._job(pending, on_row))

    def close(self) -> None:
        super().close()
        self.sheet.close()

    def _usual_jobs(self) -> int:
        embedded = self._roster.strategy(self._roster.name(None)) == "steps"
        return (1 if embedded else JOBS) * (self._cluster.size if self._cluster else 1)

    def _open(self, setup: Setup) -> Model:
        model = self._cluster.open(setup) if self._cluster else super()._open(setup)
        return cast(Model, Metered(model, self.spending))  # Only `acomplete` is ever called.

    def _setup(self, requested: str | None) -> Setup:
        """The model of a request. Refuses one with no known price under a total in usd."""
        budget = (self._budget or Budget()).model_copy(update={"usd": self.spending.budget.usd})
        return self._roster.setup(self._roster.name(requested), budget)

    def _work(self, request: Request) -> Work:
        """Named after all that shapes its plans. Keys, addresses and budgets do not."""
        inputs = self._inputs(request)
        shaping = [
            inputs.model_dump(mode="json", exclude=_INCIDENTAL, exclude_defaults=True),
            self._setup(request.model).model_dump(exclude={"budget"}),
            self._settings.options,
            self._db is not None,
        ]
        digest = hashlib.sha256(json.dumps(shaping, sort_keys=True).encode()).hexdigest()
        # The inputs' request, in which `differ_from: last` can no longer move.
        return Work(self.sheet.key(digest[:32]), inputs.request)

    async def _job(
        self, pending: Iterator[tuple[int, Row, Work]], on_row: Callable[[Row], object]
    ) -> None:
        while not self.spending.refusal() and (item := next(pending, None)):
            number, row, work = item
            run = None
            try:
                with claim(self._runs, work.key) as run:
                    row = _ended(row, await self._finish(work.request, run))
            except InputError as error:
                row = _refused(_as_logged(row, run), error)
            except Exception as error:  # A fault that one request brings out stops no other.
                stopped = {"outcome": "interrupted", "error": f"Stopped by {type(error).__name__}."}
                row = _as_logged(row, run).model_copy(update=stopped)
            except asyncio.CancelledError:
                row = _as_logged(row, run)
                raise
            finally:
                self.sheet.settle(number, row)
                on_row(row)

    async def _finish(self, request: Request, run: Path) -> Result:
        try:
            if has_begun(run):
                return await self.aresume(run)
            return await adrive(partial(self._begin, request, self._relay(), run.name))
        except RunError as error:
            if not hasattr(error, "result"):  # The log could not be ended.
                raise
            return error.result


def _ended(row: Row, result: Result) -> Row:
    shared = Row.model_fields.keys() & Result.model_fields.keys()
    return row.model_copy(update={name: getattr(result, name) for name in shared})


def _as_logged(row: Row, run: Path | None) -> Row:
    """The row with its run's result, or else with what the run spent before it was killed."""
    if not (run and has_begun(run)):
        return row
    with suppress(InputError):
        return _ended(row, read_result(run))
    known: dict[str, Any] = {"run_id": run.name, "path": run}
    with suppress(InputError, Mismatch):  # Resuming it will say what is wrong.
        events = read_chain(run).events
        known["usage"] = total([event.usage for event in events if isinstance(event, Replied)])
    return row.model_copy(update=known)


def _refused(row: Row, error: Exception) -> Row:
    text = well_formed(str(error))
    text = text if text.startswith(row.request) else f"{row.request}: {text}"
    return row.model_copy(update={"outcome": "bad_input", "error": text})
