"""The caller's end of one worker: hands it runs, and keeps their logs for it."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, Protocol

from loop.batch.keeper import Keeper
from loop.batch.outcomes import Ending, ending_after
from loop.batch.workers.messages import (
    Answer,
    Ask,
    Cancel,
    Done,
    Note,
    Order,
    PackedStart,
    Ready,
    Step,
    ToCaller,
    ToWorker,
    Wait,
    drain,
)

GRACE = 10
"""Seconds that a worker has to end a cancelled run's log."""


class Channel(Protocol):
    """The way to one worker. Once that is gone, `send` and `receive` raise OSError or EOFError."""

    linger: float
    """Seconds for which a message waits for others, where each trip is dear."""

    def send(self, messages: list[ToWorker]) -> None: ...

    def receive(self) -> list[ToCaller]: ...

    def kill(self) -> None: ...


class Link:
    """One thread sends, and another receives and writes the logs."""

    def __init__(self, channel: Channel, on_wait: Callable[["Link", Wait], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self.ready: asyncio.Future[Ready | None] = self._loop.create_future()
        """None if the worker died before it was ready."""
        self.lost = asyncio.Event()
        """Set once nothing more of this worker's will be written."""
        self._channel, self._on_wait = channel, on_wait
        self._tickets = count()
        self._keepers: dict[int, Keeper] = {}
        self._endings: dict[int, asyncio.Future[Ending | None]] = {}
        self._outbox = SimpleQueue[ToWorker | None]()
        self._sender = threading.Thread(target=self._send, daemon=True)
        self._sender.start()
        threading.Thread(target=self._receive, daemon=True).start()

    @property
    def busy(self) -> int:
        return len(self._endings)

    def post(self, message: ToWorker) -> None:
        self._outbox.put(message)

    async def carry_out(self, keeper: Keeper, start: PackedStart | None) -> Ending | None:
        """How the run ended, or None if the worker died first."""
        ticket = next(self._tickets)
        self._keepers[ticket] = keeper
        ending = self._endings[ticket] = asyncio.Future[Ending | None]()
        self.post(Order(ticket, keeper.path, start, keeper.refusal()))
        try:
            return await asyncio.shield(ending)
        except asyncio.CancelledError:
            self.post(Cancel(ticket))
            if not (await asyncio.wait([ending], timeout=GRACE))[0]:
                await self.end()
            raise

    async def end(self) -> None:
        """Kill the worker."""
        self._channel.kill()
        await self.lost.wait()

    def _send(self) -> None:
        try:
            with suppress(OSError, EOFError):
                while all(messages := drain(self._outbox, self._channel.linger)):
                    self._channel.send([message for message in messages if message])
        finally:
            self._channel.kill()

    def _receive(self) -> None:
        try:
            with suppress(OSError, EOFError):
                while True:
                    for message in self._channel.receive():
                        self._take(message)
        finally:
            self._channel.kill()  # One that was only out of reach must not carry on.
            self._outbox.put(None)
            self._sender.join()
            with suppress(RuntimeError):  # A second Ctrl-C closes the loop without waiting.
                self._loop.call_soon_threadsafe(self._lose)

    def _take(self, message: ToCaller) -> None:
        match message:
            case Ask(ticket, steps):
                keeper = self._keepers[ticket]
                self.post(Answer(ticket, _taken(steps, keeper), keeper.refusal()))
            case Done(ticket, steps, ending):
                if isinstance(failure := _taken(steps, self._keepers.pop(ticket)), Exception):
                    ending = ending_after(failure)
                self._loop.call_soon_threadsafe(self._settle, ticket, ending)
            case Ready():
                self._loop.call_soon_threadsafe(self._greet, message)
            case Wait():
                self._on_wait(self, message)
            case Note(level, text):
                logging.getLogger("loop").log(level, "%s", text)

    def _greet(self, ready: Ready | None) -> None:
        if not self.ready.done():
            self.ready.set_result(ready)

    def _settle(self, ticket: int, ending: Ending | None) -> None:
        self._endings.pop(ticket).set_result(ending)

    def _lose(self) -> None:
        self.lost.set()
        self._greet(None)
        for ticket in list(self._endings):
            self._settle(ticket, None)


def _taken(steps: list[Step], keeper: Keeper) -> Any:
    """What the last step returned, or the exception that stopped them."""
    value = None
    try:
        for step in steps:
            value = step(keeper)
    except Exception as error:
        return error
    return value
