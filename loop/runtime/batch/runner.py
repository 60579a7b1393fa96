"""A batch: survey the list, then run what is left of it, a few requests at a time."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from loop.errors import InputError, RunError, kind_of, needs_extra
from loop.log.chain import Mismatch, read_chain
from loop.log.events import Billed, Replied
from loop.log.folder import read_result
from loop.log.store import FolderStore
from loop.readers.request import Request
from loop.records.budget import Budget, Caps
from loop.records.calls import Model, ModelConfig, total
from loop.records.request import LoadedRequest
from loop.records.result import STOPPED, Result
from loop.records.text import well_formed
from loop.runtime.batch.claims import claim, claimed, has_begun
from loop.runtime.batch.identity import work_digests
from loop.runtime.batch.listing import Listed
from loop.runtime.batch.queue import Row, Work, WorkQueue
from loop.runtime.batch.spending import Spending
from loop.runtime.drivers import adrive
from loop.runtime.planner import PlanLoop, launcher_of

if TYPE_CHECKING:
    from loop.runtime.batch.cluster import Cluster

JOBS = 8
"""Runs at once on each machine, unless the model is the embedded one, which has a single slot."""


class BatchRunner:
    """Call `survey`, then `carry_out`. `queue` says at any moment how each request stands."""

    def __init__(self, total_budget: Caps, **settings: Any) -> None:
        self.spending = Spending(total_budget)
        self._planner = PlanLoop(**settings, on_event=self.spending.on_event)
        self._launcher = launcher_of(self._planner)
        self._hooks = replace(self._launcher.hooks, refusal=self.spending.refusal)
        self.queue = WorkQueue()
        self._cluster: Cluster | None = None

    @contextmanager
    def on_ray(self, address: str) -> Iterator[None]:
        """Meanwhile, the machines of a Ray cluster make the model calls."""
        with needs_extra("ray"):
            from loop.runtime.batch.cluster import Cluster, joined
        with joined(address):
            self._cluster = Cluster(self._launcher.models.settings)
            # Only `acomplete` is ever called.
            self._launcher.open_model = cast(Callable[[ModelConfig], Model], self._cluster.open)
            yield

    def try_model(self, name: str) -> None:
        """Raise now, and once, what would stop every request: a missing key, extra or price."""
        self._launcher.open_model(self._config(name))

    def survey(self, listed: Iterable[Listed], on_row: Callable[[Row], object]) -> None:
        """Find what is bad, done and left to do, and what was spent. Writes nothing."""
        for place, request in listed:
            row, work = Row(request=well_formed(place)), None
            try:
                if isinstance(request, InputError):
                    raise request
                work = self._work(request)
                row = _as_logged(row, self._claimed(work.key))
                row = row.model_copy(
                    update={"outcome": "pending", "error": None}
                    if row.outcome in ("pending", *STOPPED)
                    else {"skipped": True}
                )
            except (InputError, OSError) as error:
                row = _refused(row, error)
            self.spending.add(row.usage)
            self.queue.add(row, work if row.outcome == "pending" else None)
            on_row(row)

    async def carry_out(self, jobs: int | None, on_row: Callable[[Row], object]) -> None:
        """Run what is pending. Cancelling this ends each open log, ready to be resumed."""
        pending = self.queue.pending()
        async with asyncio.TaskGroup() as group:
            for _ in range(min(jobs or self._usual_jobs(), self.queue.counts["pending"])):
                group.create_task(self._job(pending, on_row))

    def close(self) -> None:
        self._planner.close()
        self.queue.close()

    def _usual_jobs(self) -> int:
        models = self._launcher.models
        embedded = models.strategy(models.name(None)) == "steps"
        return (1 if embedded else JOBS) * (self._cluster.size if self._cluster else 1)

    def _config(self, requested: str | None) -> ModelConfig:
        """The model of a request. Refuses one with no known price under a total in usd."""
        models, budget = self._launcher.models, self._hooks.budget or Budget()
        total_usd = {"usd": self.spending.budget.usd}
        return models.config(models.name(requested), budget.model_copy(update=total_usd))

    def _work(self, request: Request) -> Work:
        inputs = self._launcher.inputs(request, self._hooks)
        digest, *earlier = work_digests(inputs, self._config(request.model), self._launcher)
        times = self.queue.count(digest)
        key, *earlier_keys = (f"{each}-{times}" for each in (digest, *earlier))
        # The inputs' request, in which `differ_from: last` can no longer move.
        return Work(next(filter(self._claimed, earlier_keys), key), inputs.request)

    def _claimed(self, key: str) -> Path | None:
        return claimed(self._launcher.runs, key)

    async def _job(
        self, pending: Iterator[tuple[int, Row, Work]], on_row: Callable[[Row], object]
    ) -> None:
        while not self.spending.refusal() and (item := next(pending, None)):
            number, row, work = item
            run = None
            try:
                with claim(self._launcher.runs, work.key) as run:
                    row = _ended(row, await self._finish(work.request, run))
            except InputError as error:
                row = _refused(_as_logged(row, run), error)
            except Exception as error:  # A fault that one request brings out stops no other.
                stopped = {"outcome": "interrupted", "error": f"Stopped by {kind_of(error)}."}
                row = _as_logged(row, run).model_copy(update=stopped)
            except asyncio.CancelledError:
                row = _as_logged(row, run)
                raise
            finally:
                self.queue.settle(number, row)
                on_row(row)

    async def _finish(self, request: LoadedRequest, run: Path) -> Result:
        launcher, hooks, store = self._launcher, self._hooks.relayed(), partial(FolderStore, run)
        try:
            if has_begun(run):
                return await adrive(lambda: launcher.reopen(store(), hooks))
            return await adrive(partial(launcher.begin, request, hooks, run.name, store))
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
        known["usage"] = total([e.usage for e in events if isinstance(e, Replied | Billed)])
    return row.model_copy(update=known)


def _refused(row: Row, error: Exception) -> Row:
    text = well_formed(str(error))
    text = text if text.startswith(row.request) else f"{row.request}: {text}"
    return row.model_copy(update={"outcome": "bad_input", "error": text})
