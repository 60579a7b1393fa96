"""Many runs at a glance, from their stored results. Nothing here verifies them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from statistics import fmean
from typing import Annotated

from pydantic import AliasPath, BeforeValidator, Field, JsonValue, ValidationError
from pydantic_core import to_json

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.records.calls import Usage, total
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent
from loop.records.result import DECIDED, AttemptSummary
from loop.runs.chain import Erased, read_start
from loop.runs.links import choice_ids, threads
from loop.runs.store import Entry, Runs

_RECENT = 20


class Row(OutputModel):
    """One run. With no result, its outcome is `incomplete`, `unreadable` or `erased`."""

    run_id: str
    outcome: str
    job: str = "plan"
    parent: Parent | None = None
    instruction: str | None = None
    by: str | None = None
    reason: str | None = None
    despite: list[str] = []
    supersedes: str | None = None
    superseded: bool = False
    """For a choice: whether its thread has a later one."""
    rules: str = ""
    """Its vocabulary and policy, if a model was asked for plans."""
    goal: str = ""
    model: str = ""
    started: datetime | None = None
    metadata: dict[str, JsonValue] = {}
    attempts: int = 0
    usage: Usage = Usage()
    closest: float | None = Field(
        None, validation_alias=AliasPath("verdict", "closest", "distance")
    )
    history: list[AttemptSummary] = Field([], exclude=True)
    is_update: Annotated[bool, BeforeValidator(lambda given: given is not None)] = Field(
        False, validation_alias="repriced", exclude=True
    )

    def matches(
        self,
        outcome: str | None,
        model: str | None,
        since: date | None,
        until: date | None,
        metadata: Mapping[str, str],
    ) -> bool:
        """`model` may be part of the name. The dates are in UTC, and both are included."""
        day = self.started and self.started.date()
        return (
            outcome in (None, self.outcome)
            and (model or "").lower() in self.model.lower()
            and (not since or bool(day and day >= since))
            and (not until or bool(day and day <= until))
            and all(
                key in self.metadata and _typed(self.metadata[key]) == value
                for key, value in metadata.items()
            )
        )


class Rate(OutputModel):
    """Of the runs that asked a model for plans under the same rules, and were not stopped."""

    rules: str
    runs: int
    first_try_pass_rate: float
    mean_attempts: float


class Summary(OutputModel):
    """Rates under different rules are not pooled: with several, only `rates` has them."""

    runs: int
    outcomes: dict[str, int]
    first_try_pass_rate: float | None
    mean_attempts: float | None
    rates: list[Rate]
    usage: Usage
    known_cost: float
    runs_of_unknown_cost: int
    findings: dict[str, int]
    strays: dict[str, int]
    warning: str | None


def rows(runs: Runs) -> list[Row]:
    """Every run, oldest first. Only the latest choice of a thread stands, whatever others say."""
    found = [(entry.link, entry.rules, _row(entry)) for entry in runs.entries()]
    superseded = {
        run_id
        for thread in threads(link for link, *_ in found)
        for run_id in choice_ids(thread)[:-1]
    }
    return [
        row.model_copy(
            update={"job": link.job, "rules": rules, "superseded": link.run_id in superseded}
        )
        for link, rules, row in found
    ]


def summarise(found: Sequence[Row]) -> Summary:
    """The totals and the commonest faults."""
    alike: dict[str, list[Row]] = {}
    for row in found:
        if row.rules and row.outcome in DECIDED:
            alike.setdefault(row.rules, []).append(row)
    rates = [_rate(rules, group) for rules, group in alike.items()]
    only = rates[0] if len(rates) == 1 else None
    attempts = [attempt for row in found for attempt in row.history]
    return Summary(
        runs=len(found),
        outcomes=Counter(row.outcome for row in found),
        first_try_pass_rate=only and only.first_try_pass_rate,
        mean_attempts=only and only.mean_attempts,
        rates=rates,
        usage=total([row.usage for row in found]),
        known_cost=sum(row.usage.cost or 0 for row in found),
        runs_of_unknown_cost=sum(row.usage.cost is None for row in found),
        findings=dict(Counter(f for each in attempts for f in each.findings).most_common(5)),
        strays=dict(Counter(s for each in attempts for s in each.strays).most_common(10)),
        warning=next(filter(None, map(_saturation, alike.values())), None),
    )


def _rate(rules: str, group: list[Row]) -> Rate:
    return Rate(
        rules=rules,
        runs=len(group),
        first_try_pass_rate=fmean(row.outcome == "passed" and row.attempts == 1 for row in group),
        mean_attempts=fmean(row.attempts for row in group),
    )


def _saturation(group: list[Row]) -> str | None:
    scores = [row.closest for row in group if row.closest is not None][-_RECENT:]
    full = scores.count(1.0)
    if full < 3 or full < 0.6 * len(scores):
        return None
    return (
        f"{full} of the last {len(scores)} batches scored 1.0: their plans share no marker at all. "
        "Real options for one goal share something, so the markers may have stopped measuring. "
        "Read some of these plans, and look for labels in the vocabulary that mean the same."
    )


def _typed(value: JsonValue) -> str:
    return value if isinstance(value, str) else to_json(value).decode()


def _row(entry: Entry) -> Row:
    run = entry.link.run
    with suppress(ValidationError):
        if entry.result and not entry.link.erased:
            return Row.model_validate_json(entry.result)
    try:
        start = read_start(run)
    except Erased as erased:
        stone = erased.tombstone
        return Row(run_id=run.name, outcome="erased", parent=stone.parent, started=stone.started)
    except InputError:
        return Row(run_id=run.name, outcome="unreadable")
    inputs = start.inputs
    asked = inputs.request if isinstance(inputs, PlanInputs) else inputs
    revision = getattr(inputs, "revision", None)
    return Row(
        run_id=run.name,
        outcome="unreadable" if entry.result else "incomplete",
        parent=getattr(inputs, "parent", None),
        instruction=revision and revision.instruction,
        repriced=getattr(inputs, "update", None),
        goal=asked.goal,
        model=start.setup.model,
        started=start.time,
        metadata=getattr(asked, "metadata", {}),
    )
