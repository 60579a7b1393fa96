"""An event loop in a thread of its own, with the SDK client whose connections belong to it."""

import asyncio
import os
import threading
import weakref
from collections.abc import Awaitable, Callable
from typing import Any


class Background:
    """Ends with `close`, or when nothing refers to it any more."""

    def __init__(self, client: Any, last: Callable[[], Awaitable[None]] | None) -> None:
        self.client, self.loop = client, asyncio.new_event_loop()
        self._process = os.getpid()
        thread = threading.Thread(target=_serve, args=(self.loop, last), daemon=True)
        thread.start()
        self.close = weakref.finalize(self, _stop, self.loop, thread, self._process)

    @property
    def forked(self) -> bool:
        """Whether this is a copy in a child process, which has no thread for the loop."""
        return self._process != os.getpid()


def _serve(loop: asyncio.AbstractEventLoop, last: Callable[[], Any] | None) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        if last:
            runner.run(last())


def _stop(loop: asyncio.AbstractEventLoop, thread: threading.Thread, process: int) -> None:
    if process == os.getpid():
        loop.call_soon_threadsafe(loop.stop)
        if thread is not threading.current_thread():
            thread.join(5)
