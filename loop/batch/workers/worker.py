"""A worker: carries out many runs at once, on an event loop of its own."""

import asyncio
import gc
import logging
import os
import pickle
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from operator import methodcaller
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from loop.batch.rows import Ending, run_to_end
from loop.batch.state import meter, open_services, registries
from loop.errors import InputError
from loop.records.calls import Purpose
from loop.runs.events import Started
from loop.runs.store import Run, Store
from loop.runtime import narrator
from loop.runtime.live import LiveRun
from loop.runtime.planner import PlanLoop, launcher_of

_IDLE = 0.2
"""Seconds after which a worker ends its turn with nothing to say."""
_THREADS = 8
"""Enough to cover waits for the store and the caller. More only fight for the interpreter."""
_MUST_ARRIVE = re.compile(rb'\{[^{]*?"event":"(call|reply|billed)"')


class Setup(NamedTuple):
    """What a worker is started with."""

    settings: dict[str, Any]
    """`PlanLoop`'s keywords, without those whose content the caller reads."""
    variables: dict[str, str]
    """From the caller's environment, such as the models' keys."""
    may_write: bool
    """Whether the address of the runs may mean the same to the worker."""
    has_database: bool
    has_budget: bool


class Order(NamedTuple):
    """A run to carry out."""

    key: str
    name: str
    start: Started | None
    """Without its vocabulary. None for a run that has begun."""
    vocabulary: bytes
    """Pickled. Most runs share it, so each side handles it only once."""


def with_vocabulary(start: Started, vocabulary: object) -> Started:
    inputs = start.inputs.model_copy(update={"vocabulary": vocabulary})
    return start.model_copy(update={"inputs": inputs})


_unpickled = lru_cache(maxsize=16)(pickle.loads)


class Worker:
    """The caller calls `turn` again and again, as nothing can call the caller back."""

    def __init__(self, setup: Setup) -> None:
        os.environ.update(setup.variables)
        self._setup, self._launcher = setup, launcher_of(PlanLoop(**setup.settings))
        self._errands = SimpleQueue[tuple[methodcaller, Future[Any]]]()
        self._asked: list[Future[Any]] = []
        self._runs: set[asyncio.Task[Ending]] = set()
        self._writes: bool | None = None if setup.may_write else False
        self._hooks = self._launcher.hooks
        if setup.has_budget:
            listener = meter(partial(self._ask, "spend"))
            self._hooks = replace(self._hooks, listener=listener, refusal=self._refusal)
        for purpose, registry in registries(self._launcher).items():
            registry.on_wait = partial(self._pause, purpose)
        logger = logging.getLogger("loop")
        logger.handlers, logger.propagate = [_Notes(partial(self._ask, "note"))], False
        logger.setLevel(logging.INFO)
        logging.getLogger(narrator.NAME).setLevel(logging.WARNING)
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        gc.freeze()  # Or each collection would look through all that was imported.
        gc.set_threshold(50_000)

    def problem_with(self, model: str | None) -> str | None:
        """Why that model cannot be opened here."""
        try:
            if model:
                open_services(self._launcher, model)
        except InputError as error:
            return str(error)
        return None

    def turn(
        self,
        answers: list[Any],
        pauses: dict[tuple[Purpose, str], float],
        orders: list[Order],
        stop: bool,
    ) -> list[methodcaller]:
        """Takes the answers to the last errands. Gives the next: calls on the caller's `Desk`."""
        for (purpose, model), seconds in pauses.items():
            registries(self._launcher)[purpose].wait(model, seconds)
        for asked, answer in zip(self._asked, answers, strict=True):
            (asked.set_exception if isinstance(answer, Exception) else asked.set_result)(answer)
        self._loop.call_soon_threadsafe(self._take, orders, stop)
        errands = []
        with suppress(Empty):
            errands.append(self._errands.get(timeout=_IDLE))
            errands += [self._errands.get() for _ in range(self._errands.qsize())]
        self._asked = [asked for _, asked in errands]
        return [errand for errand, _ in errands]

    def _ask(self, method: str, *arguments: object) -> Future[Any]:
        self._errands.put((methodcaller(method, *arguments), answer := Future[Any]()))
        return answer

    def _pause(self, purpose: Purpose, model: str, seconds: float) -> None:
        self._ask("pause", purpose, model, seconds)

    def _refusal(self) -> str | None:
        refusal: str | None = self._ask("refusal").result()
        return refusal

    def _take(self, orders: list[Order], stop: bool) -> None:
        for order in orders:
            self._runs.add(
                run := asyncio.create_task(
                    run_to_end(partial(self._open, order), bool(order.start))
                )
            )
            run.add_done_callback(partial(self._end, order.name))
        while stop and self._runs:
            self._runs.pop().cancel()

    def _end(self, name: str, run: asyncio.Task[Ending]) -> None:
        self._runs.discard(run)
        self._ask("end", name, Ending({}) if run.cancelled() else run.result())

    def _open(self, order: Order) -> LiveRun:
        run, launcher = Run(self._launcher.runs, order.name), self._launcher
        home = _KeptByCaller(run, self._ask)
        open_store: Callable[[], Store] = run.open if self._reaches(order) else lambda: home
        if order.start:
            start = with_vocabulary(order.start, _unpickled(order.vocabulary))
            live = launcher.launch(start, self._hooks, open_store)
        else:
            live = launcher.reopen(open_store(), self._hooks)
        if self._setup.has_database:
            live.afterwards = lambda _job, result: home.after_steps("afterwards", result)
        return live

    def _reaches(self, order: Order) -> bool:
        """Whether the caller's store is here too: `localhost` may be another server, or none."""
        if self._writes is None:
            try:
                self._writes = self._launcher.runs.batch_record(order.key) == order.name.encode()
            except InputError:
                self._writes = False
        return self._writes


class _KeptByCaller:
    """A run's store, which is really at the caller's.

    The run waits until the caller has a call's line, or one that was paid for. Any other line can
    be worked out again from those, and travels with the next.
    """

    def __init__(self, run: Run, ask: Callable[..., Future[Any]]) -> None:
        self.run, self._ask = run, ask
        self._steps: list[methodcaller] = []

    def read(self) -> bytes:
        return bytes(self.after_steps("read"))

    def append(self, line: bytes, durable: bool) -> None:
        self._steps.append(methodcaller("append", line, durable))
        if _MUST_ARRIVE.match(line):
            self.after_steps("write")

    def drop(self, count: int) -> None:
        self._steps.append(methodcaller("drop", count))

    def set_result(self, result: bytes | None) -> None:
        self._steps.append(methodcaller("set_result", result))

    def close(self) -> None:
        """The caller closes its store, also when a worker dies."""
        if self._steps:
            self.after_steps("write")

    def after_steps(self, method: str, *arguments: object) -> Any:
        steps, self._steps = self._steps, []
        return self._ask(method, self.run.name, steps, *arguments).result()


class _Notes(logging.Handler):
    def __init__(self, tell: Callable[[int, str], object]) -> None:
        super().__init__()
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        self._tell(record.levelno, record.getMessage())
