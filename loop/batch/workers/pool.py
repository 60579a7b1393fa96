"""The caller's side of its workers: which one gets a run, and what happens when it dies."""

import asyncio
import logging
import pickle
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from operator import methodcaller
from typing import Any, NamedTuple, Protocol, Self

from loop.batch.rows import Ending, Work
from loop.batch.state import BatchState
from loop.batch.workers.worker import Order, Setup, with_vocabulary
from loop.errors import InputError
from loop.records.calls import Purpose, Usage
from loop.records.inputs import PlanInputs
from loop.records.kinds import AnyResult
from loop.runs.chain import read_chain
from loop.runs.store import Run, Store
from loop.verify.retrace import retrace

TRIES = 3
"""Workers that one run may lose before it stops."""
GRACE = 10
"""Seconds that a worker has to end a cancelled run's log."""

Pauses = dict[tuple[Purpose, str], float]
"""Until when the calls to each model wait."""


class Remote(Protocol):
    """A `Worker` in another process."""

    linger: float
    """Seconds between two turns, so that each has more to carry."""

    async def call(self, method: str, *arguments: object) -> Any:
        """Raises ConnectionError once the worker is gone."""

    def kill(self) -> None: ...


class Host(Protocol):
    """Where workers are started."""

    advice: str
    """What to do when one does not start."""

    def machines(self) -> dict[str, int]:
        """Each live machine's cores."""

    def start(self, machine: str, setup: Setup) -> Remote: ...


class Seat(NamedTuple):
    """The place of one worker, and of any that replaces it."""

    machine: str
    number: int


class Pool:
    """An async context. The workers end with it, also if the caller is killed.

    `seats` says how many workers a machine with so many cores gets.
    """

    def __init__(
        self, state: BatchState, host: Host, setup: Setup, seats: Callable[[int], int]
    ) -> None:
        self._state, self._host, self._setup, self._seats = state, host, setup, seats
        self._desks: dict[Seat, Desk] = {}
        self._pauses: Pauses = {}
        self._needed: str | None = None
        self._vocabulary: tuple[object, bytes] = None, b""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(desk.close() for desk in self._desks.values()))

    async def start(self, needed: str | None) -> None:
        """Raises InputError if a worker does not start, or cannot open the model `needed`."""
        self._needed = needed
        self._hire()
        for desk in self._desks.values():
            try:
                if problem := await asyncio.shield(desk.ready):
                    raise InputError(f"On a worker: {problem}")
            except ConnectionError:
                raise InputError(f"A worker did not start. {self._host.advice}") from None

    async def carry_out(self, work: Work, run: Run) -> Ending:
        """Give a run to the least busy worker. If that dies, another goes on from the log."""
        lost: list[str] = []
        while len(lost) < TRIES:
            self._replace_the_dead()
            if not (busy := {s: d.busy for s, d in self._desks.items() if not d.turns.done()}):
                return Ending({}, halt=f"No worker is left. {self._host.advice}")
            seat = choose(busy, lost)
            if ending := await self._desks[seat].carry_out(self._order(work, run)):
                return ending
            lost.append(seat.machine)
        error = f"{TRIES} workers died during this run. Check that they have enough memory."
        return Ending({"outcome": "model_error", "error": error})

    def _order(self, work: Work, run: Run) -> Order:
        if not (start := self._state.prepare(work, run)):
            return Order(work.key, run.name, None, b"")
        assert isinstance(start.inputs, PlanInputs)
        if (vocabulary := start.inputs.vocabulary) is not self._vocabulary[0]:
            self._vocabulary = vocabulary, pickle.dumps(vocabulary)
        return Order(work.key, run.name, with_vocabulary(start, None), self._vocabulary[1])

    def _replace_the_dead(self) -> None:
        """One that never started keeps its seat, since the next would do no better."""
        dead = [s for s, d in self._desks.items() if d.turns.done() and not d.ready.exception()]
        for seat in dead:
            logging.getLogger("loop").warning("A worker was lost. Its runs go on in another.")
            del self._desks[seat]
        if dead:
            self._hire()

    def _hire(self) -> None:
        for machine, cores in self._host.machines().items():
            for seat in (Seat(machine, number) for number in range(self._seats(cores))):
                if seat not in self._desks:
                    worker = self._host.start(machine, self._setup)
                    self._desks[seat] = Desk(self._state, worker, self._pauses, self._needed)


def choose(busy: Mapping[Seat, int], lost: list[str]) -> Seat:
    """The least busy seat on the machines where a run was never, or longest ago, lost.

    Ray lists a dead machine as alive for some seconds, when it also looks the least busy.
    """
    lost_at = {machine: at for at, machine in enumerate(lost)}
    return min(busy, key=lambda seat: (lost_at.get(seat.machine, -1), busy[seat]))


class Desk:
    """Hands one worker its runs, and does its errands."""

    def __init__(
        self, state: BatchState, worker: Remote, pauses: Pauses, needed: str | None
    ) -> None:
        self._state, self._worker, self._pauses = state, worker, pauses
        self._orders: list[Order] = []
        self._endings: dict[str, Future[Ending | None]] = {}
        self._stores: dict[str, Store] = {}
        self._stop = False
        self.ready = asyncio.create_task(worker.call("problem_with", needed))
        self.turns = asyncio.create_task(self._take_turns())
        """Done once nothing more of this worker's will be written."""

    @property
    def busy(self) -> int:
        return len(self._endings)

    async def carry_out(self, order: Order) -> Ending | None:
        """How the run ended, or None if the worker died first."""
        self._orders.append(order)
        ending = asyncio.wrap_future(self._endings.setdefault(order.name, Future()))
        try:
            return await asyncio.shield(ending)
        except asyncio.CancelledError:
            self._stop = True
            if not (await asyncio.wait([ending], timeout=GRACE))[0]:
                await self.close()
            raise

    async def close(self) -> None:
        self._worker.kill()
        await self.turns

    async def _take_turns(self) -> None:
        answers: list[Any] = []
        try:
            with suppress(ConnectionError):
                await self.ready
                while True:
                    await asyncio.sleep(self._worker.linger)
                    orders, self._orders, now = self._orders, [], time.monotonic()
                    pauses = {
                        key: end - now for key, end in self._pauses.copy().items() if end > now
                    }
                    errands = await self._worker.call("turn", answers, pauses, orders, self._stop)
                    answers = await asyncio.to_thread(list, map(self._answer, errands))
        finally:
            self._worker.kill()  # One that was only out of reach must not carry on.
            for name in list(self._endings):
                self.end(name, None)

    def _answer(self, errand: methodcaller) -> Any:
        try:
            return errand(self)
        except Exception as error:
            return error

    # The errands.

    def end(self, name: str, ending: Ending | None) -> None:
        try:
            if store := self._stores.pop(name, None):
                store.close()
        finally:
            self._endings.pop(name).set_result(ending)

    def write(self, name: str, steps: list[methodcaller]) -> None:
        for step in steps:
            step(self._store(name))

    def read(self, name: str, steps: list[methodcaller]) -> bytes:
        self.write(name, steps)
        return self._store(name).read()

    def afterwards(self, name: str, steps: list[methodcaller], result: AnyResult) -> AnyResult:
        """What the database of lessons has to add. The log gives the job back."""
        self.write(name, steps)
        launcher = self._state.launcher
        events = read_chain(Run(launcher.runs, name)).events
        return launcher.afterwards(retrace(events).state.job, result)

    def spend(self, usage: Usage) -> None:
        self._state.spending.add_call(usage)

    def refusal(self) -> str | None:
        return self._state.spending.refusal()

    def pause(self, purpose: Purpose, model: str, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._pauses[purpose, model] = max(end, self._pauses.get((purpose, model), end))

    def note(self, level: int, text: str) -> None:
        logging.getLogger("loop").log(level, "%s", text)

    def _store(self, name: str) -> Store:
        if name not in self._stores:
            self._stores[name] = self._state.launcher.runs.open(name)
        return self._stores[name]
