"""One request through an SDK client, sync or async, under a deadline.

The SDK signs and sends it. The body is read here, since the SDKs would build a pydantic object
for every token, and would read a reply of any size.
"""

import asyncio
import inspect
import json
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

from loop.providers.failures import Failure, malformed
from loop.records.data import MAX_BYTES

Json = dict[str, Any]

STREAM_TIMEOUTS = 20
"""How many timeouts a reply may take in all, if it never falls silent for a whole one."""

_GATHER = 0.05
"""Seconds for which tokens may pile up, since waking for each is most of a stream's cost."""
_AWS_FRAMES = "application/vnd.amazon.eventstream"
_parsed = json.JSONDecoder(strict=False).decode


class Assembly(ABC):
    """Puts a stream's events together into the body that would have come without streaming."""

    def __init__(self) -> None:
        self.size = 0
        """Characters that the model has written, reasoning included."""
        self.begun = False
        self.stopped = False
        """Whether the stream has said why the model stopped."""
        self.ended = False
        """Whether it has said that nothing more will come."""

    @property
    def writing(self) -> bool:
        return bool(self.size) and not (self.stopped or self.ended)

    @abstractmethod
    def add(self, event: Json) -> None:
        """Take one event. Raises Failure if it is an error."""

    @abstractmethod
    def text(self) -> str:
        """The answer so far."""

    @abstractmethod
    def whole(self) -> Json:
        """The body, as far as it has come."""


class Incoming:
    """Takes the bytes of one response, in any thread, and refuses more than a reply may have."""

    def __init__(self, assembly: Assembly, on_news: Callable[[], None]) -> None:
        self.assembly, self._on_news = assembly, on_news
        self.heard = time.monotonic()
        """When the model last wrote anything."""
        self.sent: Mapping[str, str] = {}
        """The request's headers."""
        self.request_id: str | None = None
        self.given_up = False
        self._streamed: bool | None = None
        self._pending = bytearray()
        self._event = ""

    def begin(self, response: Any) -> None:
        self.sent = response.request.headers
        self.request_id = response.headers.get("request-id") or response.headers.get("x-request-id")

    def feed(self, chunk: bytes) -> None:
        """Take the next bytes. Servers mislabel both kinds of body, so the first byte decides."""
        self._pending += chunk
        if self._streamed is None and (start := chunk.lstrip(b" \r\n\t\xef\xbb\xbf")):
            self._streamed = not start.startswith((b"{", b"[", b"<"))
        with self._watched():
            if self._streamed and b"\n" in chunk:
                lines, _, self._pending = self._pending.rpartition(b"\n")
                self._take(lines.decode("utf-8-sig", "replace").split("\n"))

    def add(self, event: Json) -> None:
        """Take an event that the SDK has decoded."""
        self._streamed = True
        with self._watched():
            self.assembly.add(event)

    def end(self) -> Any:
        """The whole body. Raises Failure if it broke off."""
        with well_formed_reply():
            if not self._streamed:
                return json.loads(self._pending)
            if not self.assembly.ended:
                self._take([self._pending.decode(errors="replace"), ""])
        if not self.assembly.begun:
            raise malformed()
        if not (self.assembly.stopped or self.assembly.ended):
            raise Failure("the stream closed before the reply's end")
        return self.assembly.whole()

    def _take(self, lines: list[str]) -> None:
        assembly, event = self.assembly, self._event
        for line in lines:
            if line.startswith("data:"):
                event += line[5:]
            elif event and line in ("", "\r"):
                if (event := event.strip()) == "[DONE]":
                    assembly.ended = True
                elif event:
                    assembly.add(_parsed(event))
                event = ""
        self._event = event

    @contextmanager
    def _watched(self) -> Iterator[None]:
        size = self.assembly.size
        with well_formed_reply():
            yield
        if (
            self.given_up
            or max(self.assembly.size, len(self._pending) + len(self._event)) > MAX_BYTES
        ):
            remedy = "Set max_tokens, or use another model."
            raise Failure(f"the reply is over {MAX_BYTES // 10**6} MB", remedy, tries=2)
        if self.assembly.size > size or self.assembly.ended:
            self.heard = time.monotonic()
            self._on_news()


@contextmanager
def well_formed_reply() -> Iterator[None]:
    """Nothing validates a 200, so a proxy's page or a broken body fails wherever it is read."""
    try:
        yield
    except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise malformed() from None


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
