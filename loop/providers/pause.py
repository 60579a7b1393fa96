"""A rate limit is the account's, so all calls to its model wait it out together."""

import time
from collections.abc import Callable


class Pause:
    """The time before which no request may go out."""

    def __init__(self, on_wait: Callable[[float], None] = lambda seconds: None) -> None:
        self._until, self._on_wait = 0.0, on_wait

    def left(self) -> float:
        """Seconds to go; at most 0 if there is no pause."""
        return self._until - time.monotonic()

    def extend(self, seconds: float) -> None:
        """Wait for a limit that another process has met."""
        self._until = max(self._until, time.monotonic() + seconds)

    def begin(self, seconds: float) -> None:
        """Wait for a limit that was met here, and pass it on."""
        self.extend(seconds)
        self._on_wait(seconds)
