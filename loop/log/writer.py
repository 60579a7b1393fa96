"""Append events to a run's log."""

import errno
import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import structlog
from filelock import FileLock, Timeout
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python
from structlog.typing import EventDict

from loop.errors import InputError
from loop.log.chain import GENESIS, Chain, sha256
from loop.log.events import AnyEvent, Called, Ended, Trimmed
from loop.log.folder import EVENTS, RESULT, write_result
from loop.records.result import Result

Listener = Callable[[dict[str, Any]], object]


class Writer:
    """The one writer of a run's folder, until it is closed."""

    def __init__(self, run: Path, listener: Listener | None) -> None:
        self.run = run
        self.digest = GENESIS
        self._seq = 0
        self._listener = listener
        with self._writing(), ExitStack() as stack:
            run.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(run / ".lock", blocking=False, thread_local=False))
            except Timeout:
                raise InputError(f"{run}: another process is writing this run. Wait.") from None
            self._file = stack.enter_context((run / EVENTS).open("ab", buffering=0))
            self.close = stack.pop_all().close

    def follow(self, chain: Chain) -> None:
        """Go on after the last whole line of what is on disk."""
        self._seq, self.digest = len(chain.events), chain.digest

    def trim(self, chain: Chain) -> None:
        """Cut off the half line that a crash left, if there is one, and log that."""
        if chain.torn:
            with self._writing():
                self._file.truncate(os.fstat(self._file.fileno()).st_size - chain.torn)
            self.write(Trimmed(bytes=chain.torn))

    def write(self, event: AnyEvent) -> None:
        """Log an event. A call or an end is on disk, with all before it, when this returns."""
        # Built by hand, the logger takes nothing from a host program's `structlog.configure`.
        logger = structlog.BoundLogger(self, processors=[self._link, _render], context={})
        with self._writing():
            logger.append(**event.model_dump())
            if isinstance(event, Called | Ended):
                os.fsync(self._file.fileno())

    def append(self, line: str) -> None:
        """Take a rendered line from structlog."""
        data = line.encode()
        rest = data + b"\n"
        while rest:
            rest = rest[self._file.write(rest) :]
        self._seq, self.digest = self._seq + 1, sha256(data)
        if self._listener:
            notify(self._listener, json.loads(line))

    def set_result(self, result: Result | None) -> None:
        """Write the run's result, or remove one that no longer holds."""
        with self._writing():
            if result:
                write_result(self.run, result)
            else:
                (self.run / RESULT).unlink(missing_ok=True)

    def _link(self, _logger: object, _method: str, event: EventDict) -> EventDict:
        head = {"v": event["v"], "seq": self._seq, "prev": self.digest, "event": event["event"]}
        return head | {key: value for key, value in event.items() if key not in head}

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            fix = (
                "Free some space and resume the run."
                if full
                else "Check --runs and its permissions."
            )
            raise InputError(
                f"{self.run}: the log cannot be written ({error.strerror}). {fix}"
            ) from error


def _render(_logger: object, _method: str, event: EventDict) -> str:
    try:
        return to_json(event, ensure_ascii=True).decode()
    except PydanticSerializationError:  # A raw reply may hold half a surrogate pair.
        return json.dumps(event, default=to_jsonable_python, separators=(",", ":"))


def notify(listener: Listener, event: dict[str, Any]) -> None:
    """Tell a listener, whose failure must not stop a run."""
    try:
        listener(event)
    except Exception as error:
        logging.getLogger("loop").warning("on_event raised %r; the run goes on.", error)
