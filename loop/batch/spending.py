"""The total budget: what all the runs of a batch may spend together."""

import math
import threading
import time

from loop.records.budget import Caps
from loop.records.calls import Usage, total


class Spending:
    """Tokens and dollars include what the runs spent earlier. Seconds count from this start."""

    def __init__(self, budget: Caps) -> None:
        self.budget, self.usage = budget, total([])
        self._began = time.monotonic()
        self._dearest: Usage | None = None
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    @property
    def seconds_left(self) -> float:
        return math.inf if self.budget.seconds is None else self.budget.seconds - self.seconds

    def add(self, usage: Usage) -> None:
        with self._lock:
            self.usage = total([self.usage, usage])

    def add_call(self, usage: Usage) -> None:
        self.add(usage)
        self._dearest = max(usage, self._dearest or usage, key=lambda u: (u.cost or 0, u.tokens))

    def has_room(self, unlogged: int, guess: Usage) -> bool:
        """Whether a call may follow so many, each as dear as the dearest yet or else as guessed."""
        each, usage = self._dearest or guess, self.usage
        usd = None if usage.cost is None else usage.cost + unlogged * (each.cost or 0)
        return not self.budget.breach(usage.tokens + unlogged * each.tokens, usd, self.seconds, "")

    def refusal(self) -> str | None:
        """Why no further call may be made."""
        usage = self.usage
        return self.budget.breach(usage.tokens, usage.cost, self.seconds, "--total-budget")
