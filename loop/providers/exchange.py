"""One request through an SDK client, sync or async, under a deadline.

The SDK signs and sends it. The body is read here, since the SDKs would build a pydantic object
for every token, and would read a reply of any size.
"""

import asyncio
import inspect
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any

from loop.providers.failures import Failure
from loop.providers.incoming import Assembly, Incoming

STREAM_TIMEOUTS = 20
"""How many timeouts a reply may take in all, if it never falls silent for a whole one."""

_GATHER = 0.05
"""Seconds for which tokens may pile up, since waking for each is most of a stream's cost."""
_AWS_FRAMES = "application/vnd.amazon.eventstream"


def is_async(client: Any) -> bool:
    return inspect.iscoroutinefunction(client.close)


class Exchange:
    """Make one in the event loop that will await it. `on_text` is called in that loop."""

    def __init__(self, assembly: Assembly, on_text: Callable[[str], None]) -> None:
        self.incoming = Incoming(assembly, self._on_news)
        self._on_text = on_text
        self._loop = asyncio.get_running_loop()
        self._reading: asyncio.Future[None] | None = None
        self._thread = threading.get_ident()
        self._timer: asyncio.Handle | None = None
        self._shown = 0

    async def body(self, client: Any, request: Any, timeout: float) -> Any:
        """The response's JSON. `request` is the SDK's context manager for a raw response."""
        incoming, began = self.incoming, time.monotonic()
        reading = self._reading = (
            asyncio.ensure_future(_read(request, incoming))
            if is_async(client)
            else asyncio.wrap_future(_in_thread(_read_sync, request, incoming))
        )
        try:
            while not reading.done():
                now = time.monotonic()
                if now >= began + STREAM_TIMEOUTS * timeout:
                    late = f"no whole reply within {STREAM_TIMEOUTS} times {timeout:g} s"
                    raise Failure(late, "Raise the timeout, or ask for fewer plans.", False)
                if (left := incoming.heard + timeout - now) <= 0:
                    raise TimeoutError
                await asyncio.wait([reading], timeout=left)
        finally:
            incoming.given_up = True
            reading.cancel()
            if self._timer:
                self._timer.cancel()
        error = None if reading.cancelled() else reading.exception()
        if error and not incoming.assembly.ended:
            raise error
        return incoming.end()

    def _on_news(self) -> None:
        """The longer the text, the rarer it is shown, so that showing it stays cheap."""
        if threading.get_ident() != self._thread:
            self._loop.call_soon_threadsafe(self._on_news)
        elif not self._timer:
            delay = 0.02 + self.incoming.assembly.size / 500_000
            self._timer = self._loop.call_later(delay, self._show)

    def _show(self) -> None:
        self._timer = None
        if self.incoming.given_up:
            return
        if self.incoming.assembly.ended and self._reading:
            self._reading.cancel()  # The server has said all, and keeps the connection open.
        elif len(text := self.incoming.assembly.text()) != self._shown:
            self._shown = len(text)
            self._on_text(text)


async def _read(request: Any, incoming: Incoming) -> None:
    async with request as response:
        incoming.begin(response.http_response)
        if response.headers.get("content-type") == _AWS_FRAMES:
            async for event in await response.parse():
                incoming.add(event.to_dict(warnings=False))
        else:
            asked = time.monotonic()
            async for chunk in response.iter_bytes():
                waited = time.monotonic() - asked
                incoming.feed(chunk)
                if 0.001 < waited < _GATHER and incoming.assembly.writing:
                    await asyncio.sleep(_GATHER)
                asked = time.monotonic()


def _read_sync(request: Any, incoming: Incoming) -> None:
    with request as response:
        incoming.begin(response.http_response)
        if response.headers.get("content-type") == _AWS_FRAMES:
            for event in response.parse():
                incoming.add(event.to_dict(warnings=False))
        else:
            for chunk in response.iter_bytes():
                incoming.feed(chunk)


def _in_thread(function: Callable[..., Any], *arguments: Any) -> Future[None]:
    """A daemon's, unlike a pool's, since a read that was given up must not delay the exit."""
    done: Future[None] = Future()
    done.set_running_or_notify_cancel()

    def work() -> None:
        try:
            done.set_result(function(*arguments))
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    return done
