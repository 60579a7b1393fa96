"""Workers as processes of this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from typing import Any

from loop.batch.workers.messages import Setup, ToCaller, ToWorker
from loop.batch.workers.worker import Worker
from loop.errors import InputError

_FORKS = sys.platform == "linux"
"""Whether workers are forked from a process that has done their imports, once for them all."""


class Processes:
    """This machine as a host."""

    advice = "Check this machine's memory, or add --workers 0."

    def machines(self) -> dict[str, int]:
        return {"here": cores()}

    def start(self, machine: str, setup: Setup) -> "Pipe":
        try:
            return Pipe(setup)
        except (OSError, EOFError) as error:
            raise InputError(f"A worker did not start ({error}). {self.advice}") from error


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def warm_up(sdks: Iterable[str]) -> None:
    """Begin the workers' imports on another core, while the list is still being read."""
    os.environ["PYTHONSAFEPATH"] = "1"  # Or a user's own `openai.py` would be imported.
    if _FORKS:
        forkserver.set_forkserver_preload([__name__, "genai_prices.data", *sdks])
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Which the new process inherits.
        with suppress(OSError):  # Starting a worker will say what is wrong.
            forkserver.ensure_running()
        signal.signal(signal.SIGINT, before)


class Pipe:
    """The channel to a worker process."""

    linger = 0.0

    def __init__(self, setup: Setup) -> None:
        context: Any = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs, setup), daemon=True)
            self._process.start()

    def send(self, messages: list[ToWorker]) -> None:
        self._pipe.send(messages)

    def receive(self) -> list[ToCaller]:
        return list(self._pipe.recv())

    def kill(self) -> None:
        self._process.kill()


def _serve(pipe: Connection, setup: Setup) -> None:
    """A worker's life, which ends with the caller's end of the pipe."""
    for stop in (signal.SIGINT, signal.SIGTERM):  # The caller gets them too, and cancels the runs.
        signal.signal(stop, signal.SIG_IGN)
    worker = Worker(setup)

    def send() -> None:
        with suppress(OSError):
            while True:
                pipe.send(worker.collect(Pipe.linger))

    threading.Thread(target=send, daemon=True).start()
    with suppress(OSError, EOFError):
        while True:
            worker.deliver(pipe.recv())
    os._exit(0)  # Its runs would wait for ever for the caller's answers.
