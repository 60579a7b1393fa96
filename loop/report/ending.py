"""How a run ended."""

from typing import Literal, NamedTuple

from loop.problem.wording import explain, own_notes
from loop.records.result import Result
from loop.records.text import counted
from loop.report.reading import Reading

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


def ending(reading: Reading, needed: int, private: bool) -> Ending:
    """Without `private`, no logged text is repeated."""
    if not (result := reading.result):
        return Ending("unknown", "warn", "Unknown", why="No result can be read from this run.")
    outcome = result.outcome if reading.ended else "unfinished"
    found = f"{len(result.plans)} of {counted(needed, 'plan')}"
    after = f"after {counted(result.attempts, 'attempt')}"
    after = "with no model" if reading.inputs.strategy == "none" else after
    logged = (result.error,) if private and result.error else ()
    if outcome == "fewer" and reading.inputs.update and result.plans:  # It asked for no number.
        return Ending(outcome, "good", f"{counted(len(result.plans), 'plan')} found", after)
    if outcome == "passed":
        return Ending(outcome, "good", f"{found} found", after)
    if outcome in _STOPS:
        headline, why = _STOPS[outcome]
        return Ending(outcome, "warn", headline, f"{found}, {after}", why, logged)
    if outcome == "infeasible":
        return _infeasible(reading, result, private)
    said = result.error if reading.start.v > 1 else None  # Format 1 logged words for the model.
    why, stop, rest = (said or f"Only {found} passed.").partition(". ")
    more = (rest,) if private and rest else ()
    if outcome == "fewer":
        return Ending(outcome, "warn", "Fewer than asked", found, why + stop.strip(), more)
    return Ending(outcome, "bad", "Did not pass", f"{found}, {after}", why + stop.strip(), more)


def _infeasible(reading: Reading, result: Result, private: bool) -> Ending:
    ended = Ending("infeasible", "bad", "Impossible", "no model was asked")
    if not (private and reading.replay.status != "tampered" and (options := result.options)):
        return ended._replace(why="No plan can meet the limits.")
    told = explain(options.model_copy(update={"notes": []}), reading.inputs.request)
    why, *lines = told.splitlines()
    notes = own_notes(options, reading.inputs.request)
    return ended._replace(
        why=why,
        more=(*notes, *(line for line in lines if not line.startswith("- "))),
        remedies=tuple(line[2:] for line in lines if line.startswith("- ")),
    )
