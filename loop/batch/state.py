"""Where a batch stands: its rows, what it has spent, and what has halted it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, get_args

from loop.batch.deferred.ledger import refuse_if_waiting
from loop.batch.identity import work_digest
from loop.batch.listing import Listed
from loop.batch.released import ReleasedClaims
from loop.batch.rows import Ending, Row, Work, WorkQueue, ending_after, updated
from loop.errors import InputError
from loop.providers.deferred import BATCH_SERVICES
from loop.providers.registry import ModelRegistry
from loop.readers.builtin import Setting
from loop.records.budget import Budget, Caps
from loop.records.calls import NO_MODEL, Key, ModelConfig, Purpose, Reply, Usage, split_model, total
from loop.records.inputs import PlanInputs
from loop.records.result import STOPPED
from loop.records.text import counted, well_formed
from loop.runs.events import Started
from loop.runs.store import Run
from loop.runs.writer import Listeners
from loop.runtime.launcher import Launcher
from loop.runtime.live import LiveRun
from loop.runtime.resume import going_on

OnRow = Callable[[Row], object]


class Spending:
    """The total budget. Tokens and dollars include earlier starts. Seconds count from this one."""

    def __init__(self, budget: Caps) -> None:
        self.budget, self.is_capped = budget, budget != Caps()
        self._usage = total([])
        self._began = time.monotonic()
        self._dearest: Usage | None = None
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.budget.seconds is None else self.budget.seconds - self.seconds

    def add(self, usage: Usage) -> None:
        with self._lock:
            self._usage = total([self._usage, usage])

    def add_call(self, usage: Usage) -> None:
        self.add(usage)
        self._dearest = max(usage, self._dearest or usage, key=lambda u: (u.cost or 0, u.tokens))

    def has_room(self, unlogged: int, guess: Usage) -> bool:
        """Whether a call may follow so many, each as dear as the dearest yet or else as guessed."""
        each, usage = self._dearest or guess, self._usage
        usd = None if usage.cost is None else usage.cost + unlogged * (each.cost or 0)
        return not self.budget.breach(usage.tokens + unlogged * each.tokens, usd, self.seconds, "")

    def refusal(self) -> str | None:
        """Why no further call may be made."""
        usage = self._usage
        return self.budget.breach(usage.tokens, usage.cost, self.seconds, "--total-budget")


def meter(spend: Callable[[Usage], object]) -> Listeners:
    """A listener that passes on what each call has cost."""
    paid = "reply", "billed"
    return Listeners((lambda line: line["event"] in paid and spend(Usage(**line["usage"])),))


class BatchState:
    """What every way of running a batch shares."""

    def __init__(self, launcher: Launcher, total_budget: Caps, deferred: bool) -> None:
        self.launcher, self.queue, self.spending = launcher, WorkQueue(), Spending(total_budget)
        self.hooks = replace(
            launcher.hooks,
            listener=meter(self.spending.add_call) if self.spending.is_capped else Listeners(),
            refusal=self.spending.refusal,
            deferred=deferred,
        )
        self.halts: dict[str | None, str] = {}
        """Why no further run of a model is begun, or under None, of any model."""
        self._configs: dict[str, ModelConfig] = {}

    def survey(self, listed: Iterable[Listed], on_row: OnRow, dry_run: bool) -> None:
        """Find what is bad, done and left to do, and what was spent."""
        runs, unplaced = self.launcher.runs, 0
        released = ReleasedClaims(self.launcher, keys := set(runs.batch_keys()))
        for place, request in listed:
            row, work = Row(request=well_formed(place)), None
            try:
                if isinstance(request, InputError):
                    raise request
                inputs = self.launcher.inputs(request, self.hooks)
                config = self.config(request.model)
                times = self.queue.count(name := work_digest(inputs, config, self.launcher)[:40])
                key = f"{name}-{times}"
                if key not in keys and (earlier := released.key_for(inputs, config, times)):
                    key = earlier if dry_run else self._renamed(earlier, key)
                    keys.add(key)
                    unplaced += config.own_address
                # The inputs' request, in which `differ_from: last` can no longer move.
                work = Work(key, inputs.request, config.model)
                if key in keys:
                    row = _as_found(updated(row, runs.claimed(key), {}))
            except (InputError, OSError) as error:
                row = updated(row, None, ending_after(InputError(str(error))).fields)
            self.spending.add(row.usage)
            self.queue.add(row, work if row.outcome == "pending" else None)
            on_row(row)
        if unplaced:
            logging.getLogger("loop").warning(
                "An earlier release did not record the server of %s, which is taken to be this "
                "one. For another server's answers, name another place with --runs.",
                counted(unplaced, "run"),
            )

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
    def claim(self, row: Row, work: Work, late: Mapping[Key, Reply]) -> Iterator[Run]:
        """The run for this work, which no other batch can have meanwhile.

        One that an earlier release left stopped gives way to its follow-up, which gets `late`.
        """
        runs = self.launcher.runs
        if row.run_id:
            with runs.keeping(work.key) as keep:
                if run := runs.claimed(work.key):
                    self._refuse_if_waiting(run)
                    if (heir := going_on(self.launcher, run, self.hooks, late)) != run:
                        keep(heir.name.encode())
        with runs.claim(work.key) as run:
            if not row.run_id and run.has_begun():  # In another batch, since the survey.
                self._refuse_if_waiting(run)
            yield run

    def prepare(self, work: Work, run: Run) -> Started | None:
        """The first event of a run that has not begun."""
        if run.has_begun():
            return None
        start = self.launcher.prepare(work.request, self.hooks, run.name)
        held = [
            k for k in get_args(Setting) if not isinstance(getattr(work.request, k), str | None)
        ]
        if not held:
            return start
        assert isinstance(start.inputs, PlanInputs)  # A logged request, which held its rules.
        request = start.inputs.request.model_copy(update=dict.fromkeys(held))
        inputs = start.inputs.model_copy(update={"request": request})
        return start.model_copy(update={"inputs": inputs})

    def open(self, run: Run, start: Started | None) -> LiveRun:
        """Begin or resume a run in this process."""
        if start:
            return self.launcher.launch(start, self.hooks)
        return self.launcher.reopen(run.open(), self.hooks)

    def settle(self, number: int, row: Row, run: Run | None, ending: Ending) -> Row:
        """Note how a run ended, and return its new row."""
        if ending.halt:
            self.halts.setdefault(ending.model, ending.halt)
        self.queue.settle(number, row, now := updated(row, run, ending.fields))
        return now

    def _refuse_if_waiting(self, run: Run) -> None:
        if not self.hooks.deferred:
            refuse_if_waiting(run)

    def _renamed(self, old: str, new: str) -> str:
        """Give a claim the key that tells its server. Returns the key under which it now stands."""
        runs = self.launcher.runs
        with suppress(InputError), runs.keeping(old) as keep_old, runs.keeping(new) as keep_new:
            if claim := runs.batch_record(old):
                keep_new(claim)
                keep_old(None)
            return new
        return old


def registries(launcher: Launcher) -> dict[Purpose, ModelRegistry]:
    """Where a run's calls go, by what they are for."""
    if launcher.reviewers.given:
        return {"write": launcher.models, "review": launcher.reviewers.registry}
    return {"write": launcher.models}


def models_of(launcher: Launcher, name: str) -> dict[Purpose, str]:
    """All that a run with this model calls. A model that was given wins over `name`."""
    named = {purpose: registry.name(name) for purpose, registry in registries(launcher).items()}
    return {purpose: model for purpose, model in named.items() if model != NO_MODEL}


def open_services(launcher: Launcher, name: str) -> dict[Purpose, Any]:
    """Those models, opened. Raises InputError if a key, file or extra is missing."""
    by_purpose = registries(launcher)
    return {
        purpose: by_purpose[purpose].open(by_purpose[purpose].config(model, Budget()))
        for purpose, model in models_of(launcher, name).items()
    }


def _as_found(row: Row) -> Row:
    """A run from an earlier start is either skipped or to be resumed."""
    unfinished = row.outcome in ("pending", *STOPPED)
    again = {"outcome": "pending", "error": None}
    return row.model_copy(update=again if unfinished else {"skipped": True})
