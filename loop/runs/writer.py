"""Turn events into the linked lines of a log."""

import json
import logging
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

from loop.errors import kind_of
from loop.runs.chain import GENESIS, Chain, parse_chain, sealed_result, sha256
from loop.runs.events import AnyEvent, Called, Ended, Started, Trimmed
from loop.runs.store import Store

Listener = Callable[[dict[str, Any]], object]


class Listeners(NamedTuple):
    """Those who get each line of a log."""

    each: tuple[Listener, ...] = ()
    call: Callable[..., object] = operator.call
    """Calls a function with arguments, at once or in an event loop."""


class Writer:
    """Writes to a store, and tells the listeners of each line."""

    def __init__(self, store: Store, listeners: Listeners | None) -> None:
        self.store = store
        self.digest = GENESIS
        self.listener_errors: list[str] = []
        self._seq = 0
        self._last_line = b""
        self._listeners = listeners or Listeners()

    def follow(self) -> Chain:
        """Read what the store holds, to go on after its last whole line."""
        chain = parse_chain(self.store.read(), self.store.run.path)
        self._seq, self.digest, self._last_line = len(chain.events), chain.digest, chain.last_line
        return chain

    def trim(self, chain: Chain) -> None:
        """Cut off the half line that a crash left, if there is one, and log that."""
        if chain.torn:
            self.store.drop(chain.torn)
            self.write(Trimmed(bytes=chain.torn))

    def write(self, event: AnyEvent) -> None:
        """Log an event. A call or an end is on disk, with all before it, when this returns."""
        line = _render(event, self._seq, self.digest)
        self.store.append(line + b"\n", durable=isinstance(event, Called | Ended))
        self._seq, self.digest, self._last_line = self._seq + 1, sha256(line), line
        if self._listeners.each:
            self._listeners.call(self._tell, json.loads(line))

    def seal(self) -> None:
        """Store the result that the last line holds, which may be in an earlier format."""
        self.store.set_result(to_json(sealed_result(self._last_line), indent=2) + b"\n")

    def _tell(self, line: dict[str, Any]) -> None:
        event = line["event"]
        for listener in self._listeners.each:
            if error := notify(listener, line):
                note = f"on_event raised {kind_of(error)} at the {event} event."
                self.listener_errors += [note] * (note not in self.listener_errors)


def first_line(start: Started) -> bytes:
    """The bytes with which a log that starts so will begin, line feed included."""
    return _render(start, 0, GENESIS) + b"\n"


def _render(event: AnyEvent, seq: int, prev: str) -> bytes:
    head = {"v": event.v, "seq": seq, "prev": prev, "event": event.event}
    data = head | event.model_dump(exclude=set(head))
    try:
        return to_json(data, ensure_ascii=True)
    except PydanticSerializationError:  # A raw reply may hold half a surrogate pair.
        return json.dumps(data, default=to_jsonable_python, separators=(",", ":")).encode()


def notify(listener: Any, event: object) -> Exception | None:
    """Tell a listener, whose failure must not stop a run. Returns what it raised."""
    try:
        listener(event)
    except Exception as error:
        logging.getLogger("loop").warning("on_event raised %r; the run goes on.", error)
        return error
    return None
