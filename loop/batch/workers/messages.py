"""What the caller and a worker tell each other. A `ticket` says which run a message is about."""

import pickle
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from loop.batch.keeper import Keeper
from loop.batch.outcomes import Ending
from loop.records.calls import Purpose
from loop.records.inputs import PlanInputs
from loop.runs.events import Started

T = TypeVar("T")

Step = Callable[[Keeper], Any]
"""A call of one method of the run's keeper, which the caller makes for the worker."""


class Setup(NamedTuple):
    """What a worker is started with."""

    settings: dict[str, Any]
    """`PlanLoop`'s keywords, without those that name a file or a database."""
    models: list[str]
    variables: dict[str, str]
    """From the caller's environment, such as those models' keys."""
    has_database: bool


class Ready(NamedTuple):
    """From a worker that has started."""

    problems: dict[str, str]
    """Why it could not open a model."""


class Order(NamedTuple):
    """To a worker: carry out a run."""

    ticket: int
    path: Path
    start: "PackedStart | None"
    """None for a run that has begun."""
    refusal: str | None
    """Why the total budget allows no further call."""


class Cancel(NamedTuple):
    """To a worker: end a run's log now."""

    ticket: int


class Ask(NamedTuple):
    """From a worker, whose run waits for the `Answer`."""

    ticket: int
    steps: list[Step]


class Answer(NamedTuple):
    """To a worker: the steps were taken."""

    ticket: int
    value: Any
    """What the last one returned, or the exception that stopped them."""
    refusal: str | None


class Done(NamedTuple):
    """From a worker: a run's last steps, and how it ended."""

    ticket: int
    steps: list[Step]
    ending: Ending


class Wait(NamedTuple):
    """From the worker that met a rate limit, and on to all the others."""

    purpose: Purpose
    model: str
    seconds: float


class Note(NamedTuple):
    """From a worker: something that it would have printed."""

    level: int
    text: str


ToWorker = Order | Cancel | Answer | Wait
ToCaller = Ready | Ask | Done | Wait | Note


def drain(queue: SimpleQueue[T], linger: float) -> list[T]:
    """Wait for a message, and then `linger` seconds for others to travel with it."""
    first = queue.get()
    if linger:
        time.sleep(linger)
    return [first, *(queue.get() for _ in range(queue.qsize()))]


class PackedStart(NamedTuple):
    """A start event. Most runs share their vocabulary, which each side then handles only once."""

    rest: Started
    vocabulary: bytes

    def unpacked(self) -> Started:
        return _with_vocabulary(self.rest, _unpickled(self.vocabulary))


class Packer:
    """Packs start events, remembering the last one's vocabulary."""

    def __init__(self) -> None:
        self._vocabulary: object = None
        self._pickled = b""

    def pack(self, start: Started) -> PackedStart:
        assert isinstance(start.inputs, PlanInputs)
        if (vocabulary := start.inputs.vocabulary) is not self._vocabulary:
            self._vocabulary, self._pickled = vocabulary, pickle.dumps(vocabulary)
        return PackedStart(_with_vocabulary(start, None), self._pickled)


_unpickled = lru_cache(maxsize=16)(pickle.loads)


def _with_vocabulary(start: Started, vocabulary: object) -> Started:
    inputs = start.inputs.model_copy(update={"vocabulary": vocabulary})
    return start.model_copy(update={"inputs": inputs})
