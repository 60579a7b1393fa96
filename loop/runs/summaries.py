"""Many runs at a glance, from their `result.json` files. Nothing here verifies them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime

from pydantic import AliasPath, Field, JsonValue, ValidationError
from pydantic_core import to_json

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.records.calls import Usage, total
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent
from loop.records.result import AttemptSummary
from loop.runs.chain import read_start
from loop.runs.store import Run, Runs

_RECENT = 20
_DECIDED = ("passed", "exhausted", "fewer")


class Row(OutputModel):
    """One run. Its outcome is `incomplete` if it has no result, and `unreadable` if no start."""

    run_id: str
    outcome: str
    job: str = "plan"
    parent: Parent | None = None
    instruction: str | None = None
    by: str | None = None
    reason: str | None = None
    despite: list[str] = []
    supersedes: str | None = None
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


class Summary(OutputModel):
    """Rates and means are over the runs that asked a model for plans, and were not stopped."""

    runs: int
    outcomes: dict[str, int]
    first_try_pass_rate: float | None
    mean_attempts: float | None
    usage: Usage
    known_cost: float
    runs_of_unknown_cost: int
    findings: dict[str, int]
    strays: dict[str, int]
    warning: str | None


def rows(runs: Runs) -> Iterator[Row]:
    """Every run, oldest first."""
    for run in runs.all():
        try:
            stored = run.result()
            yield Row.model_validate_json(stored) if stored else _unfinished(run, "incomplete")
        except (InputError, ValidationError):
            yield _unfinished(run, "unreadable")


def summarise(found: Sequence[Row]) -> Summary:
    """The totals and the commonest faults."""
    decided = [row for row in found if row.job == "plan" and row.outcome in _DECIDED]
    first_try = sum(row.outcome == "passed" and row.attempts == 1 for row in decided)
    attempts = [attempt for row in found for attempt in row.history]
    return Summary(
        runs=len(found),
        outcomes=Counter(row.outcome for row in found),
        first_try_pass_rate=first_try / len(decided) if decided else None,
        mean_attempts=sum(row.attempts for row in decided) / len(decided) if decided else None,
        usage=total([row.usage for row in found]),
        known_cost=sum(row.usage.cost or 0 for row in found),
        runs_of_unknown_cost=sum(row.usage.cost is None for row in found),
        findings=dict(Counter(f for each in attempts for f in each.findings).most_common(5)),
        strays=dict(Counter(s for each in attempts for s in each.strays).most_common(10)),
        warning=_saturation([row.closest for row in found if row.closest is not None][-_RECENT:]),
    )


def _saturation(scores: list[float]) -> str | None:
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


def _unfinished(run: Run, outcome: str) -> Row:
    try:
        start = read_start(run)
    except InputError:
        return Row(run_id=run.name, outcome="unreadable")
    inputs = start.inputs
    asked = inputs.request if isinstance(inputs, PlanInputs) else inputs
    return Row(
        run_id=run.name,
        outcome=outcome,
        job=start.job,
        parent=getattr(inputs, "parent", None),
        goal=asked.goal,
        model=start.setup.model,
        started=start.time,
        metadata=getattr(asked, "metadata", {}),
    )
