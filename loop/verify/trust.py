"""In plain words: what a replay worked out again, and what it took on trust."""

from collections.abc import Iterator

from loop.records.choice import ChoiceInputs
from loop.records.inputs import CheckInputs, PlanInputs
from loop.records.result import STOPPED
from loop.records.text import counted
from loop.runs.events import (
    AnyEvent,
    Called,
    Checked,
    Ended,
    Fitted,
    Judged,
    Mended,
    Solved,
    Started,
)
from loop.verify.kernel.record import Record

_ORIGINS = {
    "batch": "that each plan is in the reply that it is credited to",
    "steps": "that each plan's words and quantities are in the replies or the solver's option",
    "none": "that each plan is one of the solver's options",
}


def worked_out(record: Record, retraced: bool) -> list[str]:
    """For a log that ended, and verified."""
    found = ["the hash chain, and the result"]
    if isinstance(record.start.inputs, ChoiceInputs):
        found.append("the plan that was chosen, its totals, and whether it had passed")
    if not (planning := record.planning):
        return found + ["every prompt, and the whole draft"] * (retraced and _is_draft(record))
    if planning.options and planning.options.options:
        found.append("the totals of the solver's options, and that each keeps the limits")
    if planning.verdicts:
        found += [] if record.start.job == "check" else [_ORIGINS[planning.inputs.strategy]]
        found.append(
            f"in {counted(len(planning.verdicts), 'verdict')}: labels, grounding, what is required "
            "and excluded, totals, limits, stages, distances and the count of plans"
        )
    found += ["each earlier plan's totals at the new prices"] * bool(planning.inputs.update)
    return found + ["every prompt, and every other finding"] * retraced


def on_trust(record: Record, retraced: bool) -> dict[str, list[int]]:
    """Each thing, with the lines that hold it."""
    found: dict[str, list[int]] = {}
    for event in record.events:
        judged = () if retraced else _judgement(event, record)
        for what in (*_always(event, record), *_remarks(event), *judged):
            found.setdefault(what, []).append(event.seq + 1)
    return found


def _always(event: AnyEvent, record: Record) -> Iterator[str]:
    inputs = record.start.inputs
    match event:
        case Started() if isinstance(inputs, PlanInputs):
            yield "that the logged request, replies and times are the real ones"
        case Checked():
            yield "the findings of the user's checks"
        case Solved() if event.answer.status == "infeasible":
            yield "the solver's word that the limits cannot be met"
        case Solved() if event.answer.options:
            yield "the solver's word that no option is better"
        case Fitted() if not all(event.options):
            yield "the solver's word that no quantities would do"
        case Mended():
            yield "the mending of a reply that was not valid JSON"
        case Ended() if isinstance(inputs, ChoiceInputs):
            yield "the reason for the choice and, unless its signature is confirmed, who made it"
        case Ended() if _is_draft(record):
            yield "that the logged texts and rows are those of the files"
        case Ended() if isinstance(inputs, PlanInputs) and inputs.replan:
            yield "which stages were carried out, and what they left"


def _remarks(event: AnyEvent) -> Iterator[str]:
    """What a log says beside its plans and options, and no replay can work out."""
    match event:
        case Solved(answer=answer):
            said = {
                "which limits conflict, and by how much": answer.conflict or answer.relax,
                "what each limit costs": answer.worth,
                "what it left out, and why": answer.unused or answer.notes,
                "each scenario's best option": answer.scenarios,
            }
            yield from (f"the solver's word on {what}" for what in said if said[what])
        case Ended(result=result):
            if result.outcome in STOPPED:
                yield "why the run stopped"
            if any(getattr(result, key, None) for key in ("overlaps", "task", "lesson")):
                yield "what the board and the lessons held"


def _judgement(event: AnyEvent, record: Record) -> Iterator[str]:
    """What only the release that wrote a log can work out."""
    inputs = record.start.inputs
    match event:
        case Called():
            yield "the wording of prompts"
        case Judged() if isinstance(inputs, PlanInputs):
            yield "claims, disguises, label mapping, reviews and the wording of findings"
            if inputs.strategy == "steps" and not isinstance(inputs, CheckInputs):
                yield "how the answers to small questions were put together as plans"
            if inputs.strategy == "none" and not isinstance(inputs, CheckInputs):
                yield "the words in which PlanLoop put each option"
        case Ended() if isinstance(inputs, PlanInputs):
            yield "the result's sentences, and its summary of each attempt"
        case Ended() if _is_draft(record):
            yield "all of the draft but its quotes"


def _is_draft(record: Record) -> bool:
    return record.start.job == "draft"
