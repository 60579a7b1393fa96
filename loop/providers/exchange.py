"""One request through an SDK client, sync or async, under a deadline.

The SDK signs and sends it. The body is read here, since the SDKs would build a pydantic object
for every token, would read a reply of any size, and would drop the pings.
"""

import asyncio
import inspect
import json
import threading
import time
from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from importlib import import_module
from typing import Any, NamedTuple

from loop.providers.failures import Failure, malformed, silent
from loop.records.data import MAX_BYTES

Json = dict[str, Any]

STREAM_TIMEOUTS = 20
"""How many timeouts an answer may take, from its first text."""
LONGEST_THOUGHT = 3600
"""Seconds for which a connection that lives may bring no answer, if that is more."""

_GATHER = 0.05
"""Seconds for which tokens may pile up, since waking for each is most of a stream's cost."""
_AWS_FRAMES = "application/vnd.amazon.eventstream"
_parsed = json.JSONDecoder(strict=False).decode


class Patience(NamedTuple):
    """The seconds of silence that end a try, in each part of it."""

    unanswered: float
    thinking: float
    """Once the response has begun, and before it has any text."""
    writing: float
    endless: bool = False
    """Whether a try that never falls silent may go on, as something else limits its time."""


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
        """When the service last sent an event or a ping. Part of a line is neither."""
        self.accepted = False
        """Whether a response has begun that is no HTTP error."""
        self.kept_alive = False
        """Whether the service has sent something just to say that it is at work."""
        self.sent: Mapping[str, str] = {}
        """The request's headers."""
        self.request_id: str | None = None
        self.given_up = False
        self._streamed: bool | None = None
        self._pending = bytearray()
        self._event = ""
        self._frames: Any = None

    def begin(self, response: Any) -> None:
        self.sent, self.accepted, self.heard = response.request.headers, True, time.monotonic()
        self.request_id = response.headers.get("request-id") or response.headers.get("x-request-id")
        if response.headers.get("content-type") == _AWS_FRAMES:
            self._frames = import_module("botocore.eventstream").EventStreamBuffer()

    def feed(self, chunk: bytes) -> None:
        """Take the next bytes. Servers mislabel both kinds of body, so the first byte decides."""
        if self._frames is not None:
            chunk = b"".join(_unframed(self._frames, chunk))
        self._pending += chunk
        if self._streamed is None and (start := chunk.lstrip(b" \r\n\t\xef\xbb\xbf")):
            self._streamed = not start.startswith((b"{", b"[", b"<"))
        with self._watched():
            if self._streamed is None:  # Gateways put blanks before a body that is not ready.
                self.heard, self.kept_alive = time.monotonic(), True
            elif self._streamed and b"\n" in chunk:
                self.heard = time.monotonic()
                lines, _, self._pending = self._pending.rpartition(b"\n")
                self._take(lines.decode("utf-8-sig", "replace").split("\n"))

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
            elif line.startswith(":"):
                self.kept_alive = True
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
            self._on_news()


def _unframed(buffer: Any, chunk: bytes) -> Iterator[bytes]:
    """The frames of AWS that this chunk completes, as the events that others would send."""
    buffer.add_data(chunk)
    try:
        for frame in buffer:
            kind = frame.headers.get(":exception-type") or frame.headers.get(":error-code")
            said = json.loads(frame.payload or b"{}")
            if kind:
                message = said.get("message") or frame.headers.get(":error-message")
                event = json.dumps({"error": {"type": kind, "message": message}}).encode()
            else:
                event = b64decode(said.get("bytes", "")).replace(b"\n", b" ")
            yield b"data: %b\n\n" % event
    except Exception:
        raise malformed() from None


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
        self.began = time.monotonic()
        self._first_text: float | None = None
        self._on_text = on_text
        self._loop = asyncio.get_running_loop()
        self._reading: asyncio.Future[None] | None = None
        self._thread = threading.get_ident()
        self._timer: asyncio.Handle | None = None
        self._shown = 0

    async def body(self, client: Any, request: Any, patience: Patience) -> Any:
        """The response's JSON. `request` is the SDK's context manager for a raw response."""
        incoming = self.incoming
        reading = self._reading = (
            asyncio.ensure_future(_read(request, incoming))
            if is_async(client)
            else asyncio.wrap_future(_in_thread(_read_sync, request, incoming))
        )
        try:
            while not reading.done():
                await asyncio.wait([reading], timeout=self._time_left(patience))
        finally:
            incoming.given_up = True
            reading.cancel()
            if self._timer:
                self._timer.cancel()
        error = None if reading.cancelled() else reading.exception()
        if error and not incoming.assembly.ended:
            raise error
        return incoming.end()

    def _time_left(self, patience: Patience) -> float:
        """Seconds until the next look. Raises Failure if none are left."""
        incoming, now = self.incoming, time.monotonic()
        longest = STREAM_TIMEOUTS * patience.writing
        if not self._first_text:
            longest = max(longest, LONGEST_THOUGHT)
        if not patience.endless and now >= (self._first_text or self.began) + longest:
            remedy = "Give it more with --budget seconds=N, or ask for fewer plans."
            raise Failure(f"no whole reply within {longest:,g} s", remedy, False)
        silence = patience.thinking if incoming.accepted else patience.unanswered
        silence = patience.writing if incoming.assembly.size else silence
        if (left := incoming.heard + silence - now) <= 0:
            raise silent(silence)
        return min(left, patience.writing)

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
            self._shown, self._first_text = len(text), self._first_text or time.monotonic()
            self._on_text(text)


async def _read(request: Any, incoming: Incoming) -> None:
    async with request as response:
        incoming.begin(response.http_response)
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
