"""Workers as processes of this machine."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from typing import Any

from loop.batch.workers.worker import Setup, Worker

_FORKS = sys.platform == "linux"
"""Whether workers are forked from a process that has done their imports, once for them all."""

_workers: list[Worker] = []
"""In a worker's process, that one."""


class Processes:
    """This machine as a host."""

    advice = "Check this machine's memory, or add --workers 0."

    def machines(self) -> dict[str, int]:
        return {"here": cores()}

    def start(self, machine: str, setup: Setup) -> "Process":
        return Process(setup)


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


class Process:
    """A worker in an executor of its own, as one death would break a pool that they shared."""

    linger = 0.005

    def __init__(self, setup: Setup) -> None:
        context: Any = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
        theirs, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(1, context, _begin, (setup, theirs))

    async def call(self, method: str, *arguments: object) -> Any:
        try:
            return await asyncio.wrap_future(self._executor.submit(_call, method, *arguments))
        except (RuntimeError, OSError, EOFError) as error:  # The executor is broken or shut down.
            raise ConnectionError from error

    def kill(self) -> None:
        self._lifeline.close()
        self._executor.shutdown()


def _begin(setup: Setup, lifeline: Connection) -> None:
    """A worker lives until the caller's end of the pipe closes, as when the caller dies."""

    def watch() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(0)

    for stop in (signal.SIGINT, signal.SIGTERM):  # The caller gets them too, and cancels the runs.
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    _workers.append(Worker(setup))


def _call(method: str, *arguments: object) -> Any:
    return getattr(_workers[0], method)(*arguments)
