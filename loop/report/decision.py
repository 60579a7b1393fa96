"""A recorded choice, in words."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from loop.records.choice import ChoiceInputs
from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.text import capital, spaced
from loop.report.comparison import Entry
from loop.report.words import when
from loop.runs.events import Started

FORCED = "This plan, or its run, failed the checks. It was chosen all the same."


class Decision(NamedTuple):
    """Who chose which plan, and why."""

    entry: Entry
    """Its label is that of the plan's card, where there is one."""
    summary: str
    by: str
    reason: str
    time: datetime
    forced: str
    """A sentence that says so, if the plan had failed."""
    despite: list[str]
    """What had failed."""

    @property
    def plan(self) -> str:
        return f"plan {self.entry.label}: {self.entry.title}"

    @property
    def totals(self) -> list[tuple[str, str]]:
        units = {name: each.unit for name, each in self.entry.measures.items()}
        totals = self.entry.totals.items()
        return [(capital(spaced(n)), written(total, units.get(n, ""))) for n, total in totals]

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
    number, title = choice.parent.plan, "".join(plan.title for plan in choice.plans)
    label = f"{number} of run {choice.parent.run_id}" if prefix is None else f"{prefix}{number}"
    return Decision(
        entry=Entry(label, title, choice.totals, measures, sound=not choice.despite),
        summary="".join(plan.summary for plan in choice.plans),
        by=choice.by,
        reason=choice.reason,
        time=start.time,
        forced=FORCED if choice.despite else "",
        despite=choice.despite if private else [],
    )
