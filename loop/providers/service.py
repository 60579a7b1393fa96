"""A model behind HTTP, which can be called from any thread or event loop."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from loop.providers import clients
from loop.providers.adapter import Adapter
from loop.providers.exchange import is_async
from loop.providers.tries import Tries
from loop.records.calls import Call, Reply, Watch

TRIES = 5
FIRST_WAIT = 0.25
"""Seconds. Each later wait is twice the one before."""

_WINDING_UP = 2
"""Seconds that a cancelled call gets to report what it was billed."""


class Service(Adapter):
    """An adapter that makes its calls.

    SDK timeouts apply to each read, so only cancelling an async request gives a true deadline.
    Requests therefore run on one background loop, whichever thread or loop they come from.
    """

    _background: "_Background | None" = None

    def complete(self, call: Call, watch: Watch | None = None) -> Reply:
        future, ended = self._submit(call, watch)
        try:
            return future.result()
        finally:
            if future.cancel():
                ended.wait(_WINDING_UP)

    async def acomplete(self, call: Call, watch: Watch | None = None) -> Reply:
        if self.client is not None and is_async(self.client):  # It may be tied to this loop.
            return await self._ask(clients.borrowed(self.client, self.settings), call, watch)
        if not self._background:
            await asyncio.to_thread(self._start)
        future, ended = self._submit(call, watch)
        try:
            return await asyncio.wrap_future(future)
        finally:
            if future.cancel():
                await asyncio.to_thread(ended.wait, _WINDING_UP)

    def close(self) -> None:
        """Close the connections and end the thread. A later call opens new ones."""
        with self._lock:
            background, self._background = self._background, None
        if background:
            background.close()

    def _start(self) -> "_Background":
        with self._lock:
            if not self._background or self._background.forked:
                own = self.client is None
                client = self.connect() if own else clients.borrowed(self.client, self.settings)
                self._background = _Background(client, client.close if own else None)
            return self._background

    def _submit(self, call: Call, watch: Watch | None) -> tuple[Future[Reply], threading.Event]:
        """The event is set when the call has ended, which a cancelled future does not tell."""
        background, ended = self._start(), threading.Event()

        async def ask() -> Reply:
            try:
                return await self._ask(background.client, call, watch)
            finally:
                ended.set()

        return asyncio.run_coroutine_threadsafe(ask(), background.loop), ended

    async def _ask(self, client: Any, call: Call, watch: Watch | None) -> Reply:
        return await Tries(self, client, call, watch).reply(TRIES, FIRST_WAIT)


class _Background:
    """An event loop in a thread of its own, with the SDK client whose connections belong to it.

    It ends with `close`, or when nothing refers to it any more.
    """

    def __init__(self, client: Any, last: Callable[[], Awaitable[None]] | None) -> None:
        self.client, self.loop = client, asyncio.new_event_loop()
        self._process = os.getpid()
        thread = threading.Thread(target=_serve, args=(self.loop, last), daemon=True)
        thread.start()
        self.close = weakref.finalize(self, _stop, self.loop, thread, self._process)

    @property
    def forked(self) -> bool:
        """Whether this is a copy in a child process, which has no thread for the loop."""
        return self._process != os.getpid()


def _serve(loop: asyncio.AbstractEventLoop, last: Callable[[], Any] | None) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        if last:
            runner.run(last())


def _stop(loop: asyncio.AbstractEventLoop, thread: threading.Thread, process: int) -> None:
    if process == os.getpid():
        loop.call_soon_threadsafe(loop.stop)
        if thread is not threading.current_thread():
            thread.join(5)
