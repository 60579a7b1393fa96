"""The total budget: what all the runs of a batch may spend together."""

import time
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from loop.errors import BudgetExceeded
from loop.records.base import Record
from loop.records.calls import Call, Reply, Usage, total


class TotalBudget(Record):
    """Tokens and dollars include what the runs spent earlier. Seconds count from this start."""

    tokens: int | None = Field(default=None, ge=0)
    usd: float | None = Field(default=None, ge=0)
    seconds: float | None = Field(default=None, ge=0)


class Spending:
    """What a batch has spent so far."""

    def __init__(self, budget: TotalBudget) -> None:
        self.budget, self.usage = budget, total([])
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def add(self, usage: Usage) -> None:
        self.usage = total([self.usage, usage])

    def on_event(self, event: dict[str, Any]) -> None:
        if event["event"] == "reply":
            self.add(Usage(**event["usage"]))

    def refusal(self) -> str | None:
        """Why no further call may be made."""
        if self.budget.usd is not None and self.usage.cost is None:
            return "The cost so far is unknown, so the total limit in usd cannot be kept."
        for unit, limit, spent in (
            ("tokens", self.budget.tokens, self.usage.tokens),
            ("usd", self.budget.usd, self.usage.cost or 0),
            ("seconds", self.budget.seconds, self.seconds),
        ):
            if limit is not None and spent >= limit:
                return (
                    f"The total budget of {limit:,} {unit} is spent ({spent:,}). "
                    f"To go on, run the batch with a larger --total-budget {unit}=N."
                )
        return None


@dataclass(frozen=True)
class Metered:
    """A model that is asked only while the total budget lasts."""

    model: Any
    spending: Spending

    async def acomplete(self, call: Call) -> Reply:
        if refusal := self.spending.refusal():
            raise BudgetExceeded(refusal)
        reply: Reply = await self.model.acomplete(call)
        return reply
