"""A batch: survey the list, then run what is left of it, here or in workers."""

import asyncio
import math
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from loop.batch.deferred import rounds
from loop.batch.listing import Listed
from loop.batch.rows import Ending, Row, Work, ending_after, run_to_end
from loop.batch.state import BatchState, OnRow, models_of, open_services, registries
from loop.batch.workers import processes
from loop.batch.workers.pool import Host, Pool
from loop.batch.workers.worker import Setup
from loop.errors import InputError, needs_extra
from loop.providers.keys import key_variable
from loop.records.budget import Caps
from loop.records.calls import LOCAL, split_model
from loop.runs.folder import FolderRuns
from loop.runs.store import Run, Runs
from loop.runtime.narrator import FORMAT_VARIABLE
from loop.runtime.planner import PlanLoop, launcher_of

JOBS = 8
"""Runs at once on each machine, unless the model is the embedded one, which has a single slot."""
JOBS_A_WORKER = 4
RUNS_A_PROCESS = 100
"""With fewer, a process takes longer to start than it saves."""

_AT_HOME = ("policy", "vocabulary", "prompts", "db", "learn")

CarryOut = Callable[[Work, Run], Awaitable[Ending]]


class BatchRunner:
    """Call `survey`, then `carry_out`. `state` says at any moment how each request stands.

    Args:
        total_budget: What all runs may spend together.
        jobs: Runs at once.
        workers: Processes on each machine, or 0 for none.
        deferred: Whether the calls go to the vendors' batch services.
        settings: `PlanLoop`'s keywords, as plain data.
    """

    def __init__(
        self,
        total_budget: Caps,
        jobs: int | None,
        workers: int | None,
        deferred: bool,
        **settings: Any,
    ) -> None:
        self._planner = PlanLoop(**settings)
        self._launcher = launcher_of(self._planner)
        self.state = BatchState(self._launcher, total_budget, deferred)
        self._settings, self._jobs, self._workers = settings, jobs, workers
        self._cluster: Host | None = None

    @contextmanager
    def on_ray(self, address: str) -> Iterator[None]:
        """Meanwhile, the workers are on the machines of a Ray cluster."""
        with needs_extra("ray"):
            from loop.batch.workers.cluster import joined
        with joined(address) as self._cluster:
            yield

    def try_model(self) -> None:
        """Raise now, and once, what would stop every request: a missing key, extra or price."""
        name = self.state.config(None).model
        if not self._cluster:  # Whose workers may have what this machine lacks.
            open_services(self._launcher, name)

    def survey(self, listed: Iterable[Listed], on_row: OnRow, dry_run: bool) -> None:
        """Find what is bad, done and left to do, and what was spent."""

        def take(row: Row) -> None:
            on_row(row)
            many = self.state.queue.counts["pending"] == 2 * RUNS_A_PROCESS
            if many and not dry_run and self._processes():
                self._warm_up()

        self.state.survey(listed, take, dry_run)

    async def carry_out(self, on_row: OnRow) -> None:
        """Run what is pending. Cancelling this ends each open log, ready to be resumed."""
        if not self.state.queue.counts["pending"]:
            return
        usual = self._launcher.models.name(None)
        if usual in self.state.queue.models:
            self.try_model()
        if self.state.hooks.deferred:
            await rounds.carry_out(self.state, on_row)
        elif self._cluster:
            await self._in_workers(self._cluster, self._seats, usual, on_row)
        elif count := self._processes():
            self._warm_up()
            await self._in_workers(processes.Processes(), lambda _cores: count, usual, on_row)
        else:
            await self._run_all(self._here, on_row)

    def close(self) -> None:
        self._planner.close()
        self.state.queue.close()

    def _providers(self) -> set[str]:
        used = (models_of(self._launcher, name).values() for name in self.state.queue.models)
        return {split_model(model)[0] for models in used for model in models}

    def _machines(self) -> int:
        return len(self._cluster.machines()) if self._cluster else 1

    def _at_once(self) -> int:
        models = self._launcher.models
        embedded = all(models.strategy(name) == "steps" for name in self.state.queue.models)
        usual = (1 if embedded else JOBS) * self._machines()
        return min(self._jobs or usual, self.state.queue.counts["pending"])

    def _seats(self, cores: int) -> int:
        """Workers for a machine. The embedded model uses every core from one."""
        wanted = math.ceil(self._at_once() / self._machines() / JOBS_A_WORKER)
        return self._workers or (1 if LOCAL in self._providers() else min(cores, wanted))

    def _processes(self) -> int:
        """Workers on this machine. A single one would gain nothing."""
        if self._cluster or self.state.hooks.deferred:
            return 0
        if self._workers is not None:
            return self._workers
        worthwhile = self.state.queue.counts["pending"] // RUNS_A_PROCESS
        count = min(self._seats(processes.cores()), worthwhile)
        return count if count > 1 else 0

    def _warm_up(self) -> None:
        processes.warm_up(self._providers() - {LOCAL})

    async def _in_workers(
        self, host: Host, seats: Callable[[int], int], usual: str, on_row: OnRow
    ) -> None:
        setup = Setup(
            settings={key: value for key, value in self._settings.items() if key not in _AT_HOME},
            variables=self._variables(),
            may_write=not self._cluster or _is_server(self._launcher.runs),
            has_database=self._launcher.db is not None,
            has_budget=self.state.spending.is_capped,
        )
        async with Pool(self.state, host, setup, seats) as pool:
            await pool.start(usual if usual in self.state.queue.models else None)
            await self._run_all(pool.carry_out, on_row)

    def _variables(self) -> dict[str, str]:
        """What the runs need of this process's environment, which includes no other model's key."""
        names = {FORMAT_VARIABLE} | {
            key_variable(split_model(registry.name(model))[0], registry.settings)
            for model in self.state.queue.models
            for registry in registries(self._launcher).values()
        }
        return {name: os.environ[name] for name in names if os.environ.get(name)}

    def _here(self, work: Work, run: Run) -> Awaitable[Ending]:
        start = self.state.prepare(work, run)
        return run_to_end(partial(self.state.open, run, start), is_new=bool(start))

    async def _run_all(self, carry_out: CarryOut, on_row: OnRow) -> None:
        pending = self.state.worth_beginning()
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(self._at_once()):
                    group.create_task(self._job(pending, carry_out, on_row))
        except* InputError as errors:
            raise errors.exceptions[0] from None

    async def _job(
        self, pending: Iterator[tuple[int, Row, Work]], carry_out: CarryOut, on_row: OnRow
    ) -> None:
        for number, row, work in pending:
            run, ending = None, Ending({})
            try:
                with self.state.claim(row, work, {}) as run:
                    ending = await carry_out(work, run)
            except Exception as error:
                ending = ending_after(error)
            finally:
                on_row(self.state.settle(number, row, run, ending))


def _is_server(runs: Runs) -> bool:
    """Whether it is more than files of this machine."""
    return not isinstance(runs, FolderRuns) and not cast(Any, runs).db.file
