"""How a run ended, and what became of the plans that it did not return."""

from typing import Literal, NamedTuple

from pydantic import JsonValue

from loop.jobs.plan.failure import ALIKE, SAME, cause
from loop.jobs.plan.pool import Pool
from loop.problem.wording import explain
from loop.records.result import Rejected, Result
from loop.records.text import counted, fold
from loop.records.verdict import Finding
from loop.report.reading import Reading
from loop.report.words import passage, plainly

Tone = Literal["good", "warn", "bad"]

_STOPS = {
    "budget": ("Model budget spent", "The run stopped early, as its budget for the model ran out."),
    "model_error": ("Model failed", "The model's service failed."),
    "interrupted": ("Interrupted", "The run was stopped before it could finish."),
    "unfinished": ("Unfinished", "The run is still going, or was killed."),
}


class Ending(NamedTuple):
    """`why` is a sentence for a run that did not pass, and `more` has any that follow it."""

    outcome: str
    """A result's outcome, or `unfinished`, or `unknown` if no result can be read."""
    tone: Tone
    headline: str
    gloss: str = ""
    why: str = ""
    more: tuple[str, ...] = ()
    remedies: tuple[str, ...] = ()
    """Changes of a limit, each of which would make a plan possible."""

    @property
    def summary(self) -> str:
        return f"{self.headline} ({self.gloss})." if self.gloss else f"{self.headline}."


class SetAside(NamedTuple):
    """A plan that was not returned."""

    number: int
    """As `RUN:N` counts it: after the plans that were returned."""
    title: str
    attempt: int
    fate: str
    """One or two sentences."""
    reasons: list[str]
    passages: list[tuple[str, str]]
    """Each text of the plan that is at fault, with the words at fault."""
    written: JsonValue
    mended: int | None = None
    """The number of the returned plan that is a later version of this one."""


def ending(reading: Reading, needed: int, private: bool) -> Ending:
    """Without `private`, no logged text is repeated."""
    if not (result := reading.result):
        return Ending("unknown", "warn", "Unknown", why="No result can be read from this run.")
    outcome = result.outcome if reading.ended else "unfinished"
    found = f"{len(result.plans)} of {counted(needed, 'plan')}"
    after = f"after {counted(result.attempts, 'attempt')}"
    logged = (result.error,) if private and result.error else ()
    if outcome == "passed":
        return Ending(outcome, "good", f"{found} found", after)
    if outcome in _STOPS:
        headline, why = _STOPS[outcome]
        return Ending(outcome, "warn", headline, f"{found}, {after}", why, logged)
    if outcome == "infeasible":
        return _infeasible(reading, result, private)
    # Worked out anew, as older releases logged the instruction that was meant for the model.
    said = reading.job.failure() if reading.job else logged and logged[0]
    why, stop, rest = (said or f"Only {found} passed.").partition(". ")
    more = (rest,) if private and rest else ()
    if outcome == "fewer":
        return Ending(outcome, "warn", "Fewer than asked", found, why + stop.strip(), more)
    return Ending(outcome, "bad", "Did not pass", f"{found}, {after}", why + stop.strip(), more)


def _infeasible(reading: Reading, result: Result, private: bool) -> Ending:
    ended = Ending("infeasible", "bad", "Impossible", "no model was asked")
    if not (private and reading.job and (options := result.options)):
        return ended._replace(why="No plan can meet the limits.")
    told = explain(options.model_copy(update={"notes": []}), reading.inputs.request)
    why, *lines = told.splitlines()
    return ended._replace(
        why=why,
        more=(*options.notes, *(line for line in lines if not line.startswith("- "))),
        remedies=tuple(line[2:] for line in lines if line.startswith("- ")),
    )


def set_aside(reading: Reading, prefix: str = "") -> list[SetAside]:
    """Where the log cannot be followed, the reasons are given as they were logged."""
    if not (result := reading.result):
        return []
    logged = [
        SetAside(number, _title(each), each.attempt, "", each.reasons, [], each.plan)
        for number, each in enumerate(result.rejected, len(result.plans) + 1)
    ]
    if not reading.job:
        return logged
    pool = reading.job.pool
    numbers = (n for n in range(len(pool.candidates)) if n not in pool.best.chosen)
    return [_explained(pool, n, each, prefix) for n, each in zip(numbers, logged, strict=False)]


def fate(finding: Finding, other: str | None = None) -> str:
    """What an error meant for a plan. `other` is the label of the plan that it clashed with."""
    what = cause(finding)
    if other and what == SAME:
        return f"It was plan {other} under other names."
    if other and what == ALIKE:
        return f"It was too like plan {other}."
    return f"It {what.format(was='was')}."


def _explained(pool: Pool, number: int, draft: SetAside, prefix: str) -> SetAside:
    plan, faults, chosen = pool.candidates[number].plan, pool.faults(number), pool.best.chosen
    own = [finding for finding, kept in faults if kept is None]
    if faults:
        finding, kept = faults[0]
        sentence = fate(finding, None if kept is None else f"{prefix}{chosen.index(kept) + 1}")
    else:
        sentence = "It has no fault, but the plans that were kept differ more, or came first."
    later = (
        place
        for place, kept in enumerate(chosen, 1)
        if pool.origins[kept][0] > draft.attempt
        and fold(pool.valid[kept].plan.title) == fold(draft.title)
    )
    if mended := next(later, None):
        first = sentence if own else ""
        sentence = f"{first} A mended version was kept, as plan {prefix}{mended}.".strip()
    return draft._replace(
        fate=sentence,
        reasons=list(dict.fromkeys(map(plainly, own))),
        passages=[(passage(plan, each.quote), each.quote) for each in own if plan and each.quote],
        mended=mended,
    )


def _title(rejected: Rejected) -> str:
    title = rejected.plan.get("title") if isinstance(rejected.plan, dict) else None
    return title if isinstance(title, str) and title else "Untitled"
