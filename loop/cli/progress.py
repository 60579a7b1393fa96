"""Live progress on stderr, from a run's events."""

from typing import Any

from loop.audit.words import plainly
from loop.cli.draft_screens import follow_draft
from loop.cli.output import note
from loop.cli.screens import finding_line
from loop.jobs.replies import read_object
from loop.records.calls import Reply
from loop.records.text import counted, quoted
from loop.records.verdict import Verdict

Event = dict[str, Any]

_DOING = {
    "need": "who has the need",
    "idea": "the idea",
    "option": "which of the solver's options",
    "operator": "what kind of plan it is",
    "stages": "the stages",
    "quantity": "the quantities",
    "details": "the details",
}


class Progress:
    """An `on_event` listener. It says what each call is for as it goes out, since one is slow."""

    def __init__(self) -> None:
        self._attempt = 0
        self._doing = ""

    def __call__(self, event: Event) -> None:
        if follow_draft(event):
            return
        match event["event"]:
            case "start":
                note(f"Run {event['run_id']}: {_task(event)}.")
            case "resume":
                note(f"Resuming with {event['setup']['model']}.")
            case "options":
                note(_solved(event["answer"]))
            case "call":
                self._called(event)
            case "reply" if event["step"] == "plans":
                note(f"  reply in {event['seconds']:.1f} s")
            case "reply" if event["step"].endswith(".idea"):
                if idea := read_object(Reply(event["text"])).get("idea"):
                    note(f"    {quoted(idea, 200)[1:-1]}")
            case "verdict":
                findings = Verdict.model_validate(event["verdict"]).findings
                for finding in findings[:5]:
                    told = finding.model_copy(update={"message": plainly(finding)})
                    note(f"  {quoted(finding_line(told), 240)[1:-1]}")
                kept, shown = len(event["kept"]), len(event["plans"])
                note(f"  {kept} of {counted(shown, 'plan')} can stand together.")
            case "end":
                note("")

    def _called(self, call: Event) -> None:
        if call["attempt"] != self._attempt:
            self._attempt, self._doing = call["attempt"], ""
            note(f"Attempt {self._attempt}")
        if (doing := _doing(call)) != self._doing:
            self._doing = doing
            if doing:
                note(f"  {doing}")


def _task(start: Event) -> str:
    if start["job"] == "plan":
        wanted = counted(start["inputs"]["request"]["plans"], "plan")
        return f"asking {start['setup']['model']} for {wanted}"
    if start["job"] == "check":
        return f"checking {counted(len(start['inputs']['plans']), 'plan')}"
    return str(start["job"])


def _solved(answer: Event) -> str:
    if answer["status"] == "infeasible":
        return "The solver finds that the limits cannot all be met."
    if answer["status"] == "unknown":
        return "No options were worked out."
    return f"The solver found {counted(len(answer['options']), 'option')} within the limits."


def _doing(call: Event) -> str:
    if call["purpose"] == "review":
        return "the reviewer reads the plans"
    if not call["plan"]:
        return ""
    return f"plan {call['plan']}: {_DOING.get(call['step'].partition('.')[2], 'who takes part')}"
