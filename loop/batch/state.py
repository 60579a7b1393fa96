"""Where a batch stands: its rows, what it has spent, and what has halted it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from loop.batch.deferred.ledger import refuse_if_waiting
from loop.batch.identity import work_digests
from loop.batch.keeper import Keeper
from loop.batch.listing import Listed
from loop.batch.outcomes import Ending, ending_after, updated
from loop.batch.queue import Row, Work, WorkQueue
from loop.batch.reservations import FOLDER, claim, claimed, has_begun
from loop.batch.services import models_of
from loop.batch.spending import Spending
from loop.errors import InputError
from loop.providers.deferred import BATCH_SERVICES
from loop.readers.request import Request
from loop.records.budget import Budget, Caps
from loop.records.calls import ModelConfig, split_model
from loop.records.result import STOPPED
from loop.records.text import well_formed
from loop.runtime.launcher import Launcher
from loop.runtime.live import LiveRun

OnRow = Callable[[Row], object]


class BatchState:
    """What every way of running a batch shares."""

    def __init__(self, launcher: Launcher, total_budget: Caps, deferred: bool) -> None:
        self.launcher, self.queue, self.spending = launcher, WorkQueue(), Spending(total_budget)
        self.hooks = replace(launcher.hooks, refusal=self.spending.refusal, deferred=deferred)
        self.halts: dict[str | None, str] = {}
        """Why no further run of a model is begun, or under None, of any model."""
        self.folder = launcher.runs.path("")
        self._has_claims = os.path.isdir(self.folder / FOLDER)
        self._configs: dict[str, ModelConfig] = {}

    def survey(self, listed: Iterable[Listed], on_row: OnRow) -> None:
        """Find what is bad, done and left to do, and what was spent. Writes nothing."""
        for place, request in listed:
            row, work = Row(request=well_formed(place)), None
            try:
                if isinstance(request, InputError):
                    raise request
                work = self._work(request)
                if self._has_claims and (run := self.run_of(work.key)):
                    row = _as_found(updated(row, run, {}))
            except (InputError, OSError) as error:
                row = updated(row, None, ending_after(InputError(str(error))).fields)
            self.spending.add(row.usage)
            self.queue.add(row, work if row.outcome == "pending" else None)
            on_row(row)

    def config(self, requested: str | None) -> ModelConfig:
        """The model of a request. Refuses one with no known price under a total in usd."""
        if (name := self.launcher.models.name(requested)) in self._configs:
            return self._configs[name]
        for used in models_of(self.launcher, name).values():
            if self.hooks.deferred and split_model(used)[0] not in BATCH_SERVICES:
                raise InputError(
                    f"--deferred: {used} has no batch service. Use anthropic:NAME or openai:NAME."
                )
        budget = (self.hooks.budget or Budget()).model_copy(
            update={"usd": self.spending.budget.usd}
        )
        self._configs[name] = self.launcher.config(name, replace(self.hooks, budget=budget))
        return self._configs[name]

    def run_of(self, key: str) -> Path | None:
        """The folder of a piece of work, if it has one."""
        return claimed(self.folder, key)

    def is_halted(self, model: str) -> bool:
        return None in self.halts or model in self.halts

    def worth_beginning(self) -> Iterator[tuple[int, Row, Work]]:
        """The pending work, for as long as the budget lasts and nothing halts it."""
        for number, row, work in self.queue.pending():
            if self.spending.refusal() or None in self.halts:
                return
            if not self.is_halted(work.model):
                yield number, row, work

    @contextmanager
    def keeping(self, work: Work) -> Iterator[Keeper]:
        """The store of this work's run, which no other batch can have meanwhile."""
        with (
            claim(self.folder, work.key) as run,
            closing(Keeper(run, self.spending, self.launcher.afterwards)) as keeper,
        ):
            if not self.hooks.deferred and has_begun(run):
                refuse_if_waiting(run)
            yield keeper

    def open(self, work: Work, keeper: Keeper) -> LiveRun:
        """Begin or resume a run in this process."""
        if has_begun(keeper.path):
            return self.launcher.reopen(keeper, self.hooks)
        return self.launcher.begin(work.request, self.hooks, keeper.path.name, lambda: keeper)

    def settle(self, number: int, row: Row, work: Work, ending: Ending) -> Row:
        """Note how a run ended, and return its new row."""
        if ending.halt:
            self.halts.setdefault(ending.model, ending.halt)
        now = updated(row, ending.fields.get("path") or self.run_of(work.key), ending.fields)
        self.queue.settle(number, row, now)
        return now

    def _work(self, request: Request) -> Work:
        inputs, config = self.launcher.inputs(request, self.hooks), self.config(request.model)
        digests = work_digests(inputs, config, self.launcher)
        times = self.queue.count(digest := next(digests))
        key = f"{digest}-{times}"
        if self._has_claims:
            key = next(filter(self.run_of, (f"{earlier}-{times}" for earlier in digests)), key)
        # The inputs' request, in which `differ_from: last` can no longer move.
        return Work(key, inputs.request, config.model)


def _as_found(row: Row) -> Row:
    """A run from an earlier start is either skipped or to be resumed."""
    unfinished = row.outcome in ("pending", *STOPPED)
    again = {"outcome": "pending", "error": None}
    return row.model_copy(update=again if unfinished else {"skipped": True})
