"""A recorded choice, in words."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from loop.audit.words import spaced, when
from loop.log.events import Started
from loop.records.choice import ChoiceInputs
from loop.records.facts import written
from loop.records.measure import Measure

FORCED = "This plan did not pass its checks, and was chosen all the same."


class Decision(NamedTuple):
    """Who chose which plan, and why."""

    label: str
    """As the plan's card has it, where there is one."""
    title: str
    summary: str
    totals: list[tuple[str, str]]
    by: str
    reason: str
    time: datetime
    forced: str
    """A sentence that says so, if the plan had failed."""
    despite: list[str]
    """What had failed."""

    @property
    def plan(self) -> str:
        return f"plan {self.label}: {self.title}"

    @property
    def sentence(self) -> str:
        reason = f" The reason: {self.reason}"
        return f"{self.plan}, chosen by {self.by}, {when(self.time)}.{reason} {self.forced}".strip()


def decision(
    start: Started, prefix: str | None, measures: Mapping[str, Measure], private: bool = True
) -> Decision:
    """`prefix` is that of the chosen plan's run, or None if that run is not shown."""
    choice = start.inputs
    assert isinstance(choice, ChoiceInputs)
    number, units = choice.parent.plan, {name: each.unit for name, each in measures.items()}
    return Decision(
        label=f"{number} of run {choice.parent.run_id}" if prefix is None else f"{prefix}{number}",
        title="".join(plan.title for plan in choice.plans),
        summary="".join(plan.summary for plan in choice.plans),
        totals=[
            (spaced(n), written(total, units.get(n, ""))) for n, total in choice.totals.items()
        ],
        by=choice.by,
        reason=choice.reason,
        time=start.time,
        forced=FORCED if choice.despite else "",
        despite=choice.despite if private else [],
    )
