"""Carry out a command that calls a model: show progress, and the result however it ends."""

import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from loop import events
from loop.cli.draft_screens import follow_draft
from loop.cli.output import note
from loop.cli.screens import finding_line
from loop.cli.show import show_run
from loop.errors import AttemptsExhausted, BudgetExceeded, InputError, RunError
from loop.jobs.replies import read_object
from loop.records.calls import NO_MODEL, Reply
from loop.records.text import counted, quoted
from loop.records.verdict import Verdict
from loop.report.words import plainly
from loop.runs.references import find_run
from loop.runs.store import Run
from loop.runtime.planner import PlanLoop, launcher_of

_UNLOGGED = {
    "base_url": "--base-url URL",
    "reviewer_base_url": "--reviewer-base-url URL",
    "options": "--option ...",
    "db": "--db DB",
}
Event = dict[str, Any]

_DOING = {
    "need": "who has the need",
    "idea": "the idea",
    "option": "which of the solver's options",
    "operator": "what kind of plan it is",
    "stages": "the stages",
    "quantity": "the quantities",
    "details": "the details",
    "giver": "which call",
    "call": "which call",
    "arguments": "a call's arguments",
    "whole": "its title",
}


def carry_out(work: Callable[[PlanLoop], object], settings: dict[str, Any], as_json: bool) -> None:
    """`settings` are `PlanLoop`'s keywords. An exception from the work sets the exit code."""
    begun: list[Run] = []

    def observe(event: events.Progress) -> None:
        match event:
            case events.RunStarted():
                begun.append(find_run(event.path, launcher_of(planner).runs))
            case events.PlanArrived() if settings.get("model") != NO_MODEL:
                note(f"  arrived, not yet checked: {quoted(event.plan.title, 70)}")

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with PlanLoop(**settings, on_event=Progress()) as planner:
            launcher_of(planner).hooks.observer = observe
            work(planner)
        show_run(begun[0], as_json)
    except (RunError, KeyboardInterrupt) as error:
        with suppress(InputError, IndexError):  # Stopped before there was a result to show.
            show_run(begun[0], as_json)
            if not isinstance(error, AttemptsExhausted):
                again = "".join(
                    f" {flag}" for name, flag in _UNLOGGED.items() if settings.get(name)
                )
                again += " --budget KEY=N" * isinstance(error, BudgetExceeded)
                note(f"To go on: planloop resume {begun[0].arguments}{again}")
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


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
        if start["inputs"]["strategy"] == "none":
            return f"taking {wanted} from the solver"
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
