"""The one way to runs, wherever they are kept. Nothing outside this package knows of files."""

import os
import secrets
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Protocol

EVENTS = "events.jsonl"
RESULT = "result.json"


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

    def close(self) -> None: ...


class Link(NamedTuple):
    """A run's place in its thread, as its first line or its result claims. Nothing verified it."""

    run: "Run"
    run_id: str
    parent: str | None
    job: str


class Runs(ABC):
    """A place that keeps runs. Each is known by a name: its id, unless its folder was renamed."""

    @abstractmethod
    def names(self, start: str = "") -> list[str]:
        """Those that start so, oldest first."""

    @abstractmethod
    def path(self, name: str) -> Path:
        """What results and messages call a run."""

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
    def open(self, name: str) -> Store:
        """For writing a new run or an old one. Raises InputError while another writer has it."""

    @abstractmethod
    def thread(self, name: str) -> list[Link]:
        """A run, the runs that it follows from and all that follow from those, oldest first."""

    @abstractmethod
    def get(self, run_id: str) -> "Run | None":
        """The run of that id."""

    @abstractmethod
    def holding(self, name: str) -> AbstractContextManager[object]:
        """Wait until nobody else holds this run's thread, and keep them out meanwhile."""

    def all(self) -> "list[Run]":
        """Oldest first."""
        return [Run(self, name) for name in self.names()]


@dataclass(frozen=True)
class Run:
    """One run, in the place that keeps it."""

    runs: Runs
    name: str

    @property
    def path(self) -> Path:
        return self.runs.path(self.name)

    def __str__(self) -> str:
        return str(self.path)

    def log(self) -> bytes:
        return self.runs.log(self.name)

    def first_line(self) -> bytes:
        return self.runs.first_line(self.name)

    def result(self) -> bytes | None:
        return self.runs.result(self.name)

    def open(self) -> Store:
        return self.runs.open(self.name)

    def thread(self) -> list[Link]:
        return self.runs.thread(self.name)


Address = str | os.PathLike[str] | Runs
"""What `--runs` and `runs=` take."""


def new_run_id() -> str:
    """An id that sorts by time, and that no other process or machine will pick."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}"
