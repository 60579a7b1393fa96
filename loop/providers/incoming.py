"""A response's body as it comes: a stream of events, or one JSON value from a server without."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from loop.providers.failures import Failure, malformed
from loop.records.data import MAX_BYTES

Json = dict[str, Any]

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
