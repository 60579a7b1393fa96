"""A worker: carries out whole runs, and sends their logs home."""

import asyncio
import gc
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import methodcaller
from queue import SimpleQueue
from typing import Any

from loop.batch.keeper import event_of
from loop.batch.outcomes import Ending, run_to_end
from loop.batch.services import open_services, registries
from loop.batch.workers.messages import (
    Answer,
    Ask,
    Cancel,
    Done,
    Note,
    Order,
    Ready,
    Setup,
    Step,
    ToCaller,
    ToWorker,
    Wait,
    drain,
)
from loop.errors import InputError
from loop.jobs.state import Job
from loop.records.calls import Purpose
from loop.records.kinds import AnyResult
from loop.runs.folder import run_at
from loop.runtime import narrator
from loop.runtime.live import LiveRun
from loop.runtime.planner import PlanLoop, launcher_of

Post = Callable[[ToCaller], None]

_THREADS = 4096
"""A run holds one while it waits for the caller. They are started as they are needed."""


class Worker:
    """One thread calls `deliver`, and another `collect`. The runs share a third's event loop."""

    def __init__(self, setup: Setup) -> None:
        os.environ.update(setup.variables)
        self._outbox = SimpleQueue[ToCaller]()
        self._post = self._outbox.put
        logger = logging.getLogger("loop")
        logger.handlers, logger.propagate = [_NotesSentHome(self._post)], False
        logger.setLevel(logging.INFO)
        logging.getLogger(narrator.NAME).setLevel(logging.WARNING)
        self._launcher = launcher_of(PlanLoop(**setup.settings))
        self._has_database = setup.has_database
        self._stores: dict[int, SentHome] = {}
        self._runs: dict[int, asyncio.Task[Ending]] = {}
        self._registries = registries(self._launcher)
        for purpose, registry in self._registries.items():
            registry.on_wait = partial(self._tell_of_wait, purpose)
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        gc.freeze()  # Or each collection would look through all that was imported.
        gc.set_threshold(50_000)
        self._post(Ready({name: why for name in setup.models if (why := self._open(name))}))

    def deliver(self, messages: list[ToWorker]) -> None:
        """Take the caller's messages."""
        for message in messages:
            match message:
                case Answer():  # Not through the loop, which may be what waits for it.
                    self._stores[message.ticket].answers.put(message)
                case Wait(purpose, model, seconds):
                    self._registries[purpose].wait(model, seconds)
                case Order():
                    self._loop.call_soon_threadsafe(self._begin, message)
                case Cancel():
                    self._loop.call_soon_threadsafe(self._cancel, message.ticket)

    def collect(self, linger: float) -> list[ToCaller]:
        """Wait for messages to the caller."""
        return drain(self._outbox, linger)

    def _open(self, name: str) -> str | None:
        """Returns why a model cannot be opened."""
        try:
            open_services(self._launcher, name)
        except InputError as error:
            return str(error)
        return None

    def _tell_of_wait(self, purpose: Purpose, model: str, seconds: float) -> None:
        self._post(Wait(purpose, model, seconds))

    def _begin(self, order: Order) -> None:
        store = self._stores[order.ticket] = SentHome(order, self._post)
        run = self._loop.create_task(run_to_end(partial(self._opened, order, store)))
        run.add_done_callback(partial(self._end, order.ticket))
        self._runs[order.ticket] = run

    def _opened(self, order: Order, store: "SentHome") -> LiveRun:
        hooks = replace(self._launcher.hooks, refusal=lambda: store.refusal)
        if order.start:
            run = self._launcher.launch(order.start.unpacked(), hooks, lambda: store)
        else:
            run = self._launcher.reopen(store, hooks)
        if self._has_database:
            run.afterwards = store.afterwards
        return run

    def _cancel(self, ticket: int) -> None:
        if run := self._runs.get(ticket):
            run.cancel()

    def _end(self, ticket: int, run: asyncio.Task[Ending]) -> None:
        del self._runs[ticket]
        ending = Ending({}) if run.cancelled() else run.result()
        self._post(Done(ticket, self._stores.pop(ticket).steps, ending))


class SentHome:
    """A run's store, which is really its `Keeper` at the caller's.

    The run waits until the caller has a call's line, or one that was paid for. Any other line can
    be worked out again from those, and travels with the next.
    """

    def __init__(self, order: Order, post: Post) -> None:
        self.run, self.refusal = run_at(order.path), order.refusal
        self.steps: list[Step] = []
        self.answers = SimpleQueue[Answer]()
        self._ticket, self._post = order.ticket, post

    def read(self) -> bytes:
        self.steps.append(methodcaller("read"))
        return bytes(self._ask())

    def append(self, line: bytes, durable: bool) -> None:
        self.steps.append(methodcaller("append", line, durable))
        if event_of(line) in ("call", "reply", "billed"):
            self._ask()

    def drop(self, count: int) -> None:
        self.steps.append(methodcaller("drop", count))

    def set_result(self, result: bytes | None) -> None:
        self.steps.append(methodcaller("set_result", result))

    def close(self) -> None:
        """The caller closes the folder, also when a worker dies."""

    def afterwards(self, _job: Job, result: AnyResult) -> AnyResult:
        self.steps.append(methodcaller("afterwards", result))
        added: AnyResult = self._ask()
        return added

    def _ask(self) -> Any:
        steps, self.steps = self.steps, []
        self._post(Ask(self._ticket, steps))
        _, value, self.refusal = self.answers.get()
        if isinstance(value, Exception):
            raise value
        return value


class _NotesSentHome(logging.Handler):
    def __init__(self, post: Post) -> None:
        super().__init__()
        self._post = post

    def emit(self, record: logging.LogRecord) -> None:
        self._post(Note(record.levelno, record.getMessage()))
