"""The total budget: what all the runs of a batch may spend together."""

import time
from typing import Any

from loop.records.budget import Caps
from loop.records.calls import Usage, total


class Spending:
    """Tokens and dollars include what the runs spent earlier. Seconds count from this start."""

    def __init__(self, budget: Caps) -> None:
        self.budget, self.usage = budget, total([])
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def add(self, usage: Usage) -> None:
        self.usage = total([self.usage, usage])

    def on_event(self, event: dict[str, Any]) -> None:
        if event["event"] in ("reply", "billed"):
            self.add(Usage(**event["usage"]))

    def refusal(self) -> str | None:
        """Why no further call may be made."""
        usage = self.usage
        return self.budget.breach(usage.tokens, usage.cost, self.seconds, "--total-budget")
