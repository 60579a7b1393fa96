"""The one way to runs, wherever they are kept. Nothing outside this package knows of files."""

import os
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from loop.errors import InputError

EVENTS = "events.jsonl"
RESULT = "result.json"
RUN_HELD = "another process is writing this run. Wait."
BATCH_HELD = "another batch is running this request. Let it end."


class Held(InputError):
    """Another process holds a run or a batch's record."""


class Unwritable(InputError):
    """The place takes nothing more, as its disk is full or its server is down."""


class Store(Protocol):
    """The keeper of one run's log and result, held by one writer until it is closed."""

    run: "Run"

    def read(self) -> bytes:
        """The log so far, with any half line at its end."""

    def append(self, line: bytes, durable: bool) -> None:
        """Add a line. A `durable` one has survived any crash by the time that this returns."""

    def drop(self, count: int) -> None:
        """Remove the last `count` bytes."""

    def set_result(self, result: bytes | None) -> None:
        """Keep the run's result, whole or not at all, or remove one that no longer holds."""

    def close(self) -> None:
        """Let go. With an empty log and no result, no run is left."""


class OpenRun(Store, Protocol):
    """A store in the place itself, which can also take or drop a whole run."""

    def replace(self, log: bytes, result: bytes | None) -> None:
        """Keep these and nothing else. After a crash the log is the old one or the new one."""

    def discard(self) -> None:
        """Take back a run that never became whole, as far as the place allows, and close."""


class Link(NamedTuple):
    """A run's place in its thread, as its first line or its result claims. Nothing verified it."""

    run: "Run"
    run_id: str
    parent: str | None
    job: str
    related: tuple[str, ...] = ()
    """The id of every other run that it names, whether or not that is still there."""
    erased: bool = False


class Entry(NamedTuple):
    """A run in a listing."""

    link: Link
    rules: str
    """Tells apart the policies and vocabularies under which a model was asked. Else empty."""
    result: bytes | None


class Runs(ABC):
    """A place that keeps runs. Each is known by a name: its id, unless its folder was renamed.

    It can be pickled for another process. A database's pickle holds its password.
    """

    @abstractmethod
    def names(self, start: str = "") -> list[str]:
        """Those that start so, oldest first."""

    @abstractmethod
    def entries(self) -> Iterator[Entry]:
        """Every run, oldest first."""

    @abstractmethod
    def path(self, name: str) -> Path:
        """What results and messages call a run: its folder, or in a database its id."""

    @abstractmethod
    def arguments(self, name: str) -> str:
        """What names a run in a shell's command. It holds no password."""

    @abstractmethod
    def log(self, name: str) -> bytes:
        """A run's log, byte for byte."""

    @abstractmethod
    def first_line(self, name: str) -> bytes:
        """With its line feed, if it is whole. Empty for a run that has not begun."""

    @abstractmethod
    def result(self, name: str) -> bytes | None:
        """A run's stored result, if it has one."""

    @abstractmethod
    def open(self, name: str) -> OpenRun:
        """For writing a new run or an old one. Raises Held while another writer has it."""

    @abstractmethod
    def thread(self, name: str) -> list[Link]:
        """A run and all that are related to it, however remotely, oldest first."""

    @abstractmethod
    def get(self, run_id: str) -> "Run | None":
        """The run of that id."""

    @abstractmethod
    def holding(self, name: str) -> AbstractContextManager[object]:
        """Wait until nobody else holds this run's thread, and keep them out meanwhile."""

    @abstractmethod
    def batch_keys(self) -> list[str]:
        """The keys of the records that batches keep here."""

    @abstractmethod
    def batch_record(self, key: str) -> bytes | None:
        """One of those records."""

    @abstractmethod
    def keeping(self, key: str) -> AbstractContextManager[Callable[[bytes | None], None]]:
        """Hold a batch's record, or raise Held. Gives the function that stores or removes it.

        That is durable, and happens whole or not at all.
        """

    def claimed(self, key: str) -> "Run | None":
        """The run that stands for this piece of work, if it has begun and is still there."""
        run = self._claim_of(key)
        return run if run and run.has_begun() else None

    @contextmanager
    def claim(self, key: str) -> "Iterator[Run]":
        """The run for this piece of work, begun or not, kept from other batches meanwhile.

        The claim is stored before its run begins, so after a crash no run is without one.
        """
        with self.keeping(key) as keep:
            run = self._claim_of(key)
            first = run.first_line() if run else b""
            if not (run and first.endswith(b"\n")):
                if run and first:
                    with closing(run.open()) as store:
                        store.drop(len(first))
                run = Run(self, new_run_id())
                keep(run.name.encode())
            yield run

    def close(self) -> None:  # noqa: B027
        """Close any idle connections. The place can still be used."""

    def all(self) -> "list[Run]":
        """Oldest first."""
        return [Run(self, name) for name in self.names()]

    def _claim_of(self, key: str) -> "Run | None":
        name = Path((self.batch_record(key) or b"").decode(errors="replace")).name
        return Run(self, name) if name.strip(".") and name.isprintable() else None


@dataclass(frozen=True)
class Run:
    """One run, in the place that keeps it."""

    runs: Runs
    name: str

    @property
    def path(self) -> Path:
        return self.runs.path(self.name)

    @property
    def arguments(self) -> str:
        return self.runs.arguments(self.name)

    def __str__(self) -> str:
        return str(self.path)

    def log(self) -> bytes:
        return self.runs.log(self.name)

    def first_line(self) -> bytes:
        return self.runs.first_line(self.name)

    def has_begun(self) -> bool:
        """Whether its first event is whole. Before that, nothing was asked or paid."""
        return self.first_line().endswith(b"\n")

    def result(self) -> bytes | None:
        return self.runs.result(self.name)

    def open(self) -> OpenRun:
        return self.runs.open(self.name)

    def thread(self) -> list[Link]:
        return self.runs.thread(self.name)


Address = str | os.PathLike[str] | Runs
"""What `--runs` and `runs=` take."""


def new_run_id() -> str:
    """An id that sorts by time, and that no other process or machine will pick."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}"
