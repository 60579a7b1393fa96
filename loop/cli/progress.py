"""Live progress on stderr, from a run's events."""

from typing import Any

from loop.cli.drafts import follow_draft
from loop.cli.output import note
from loop.cli.screens import finding_line
from loop.records.text import counted, quoted
from loop.records.verdict import Verdict


class Progress:
    """An `on_event` listener. `run_id` is set once a new run has begun."""

    def __init__(self) -> None:
        self.run_id: str | None = None
        self._attempt = 0

    def __call__(self, event: dict[str, Any]) -> None:
        if follow_draft(event):
            return
        match event["event"]:
            case "start":
                self.run_id = event["run_id"]
                wanted = counted(event["inputs"]["request"]["plans"], "plan")
                note(f"Run {self.run_id}: asking {event['setup']['model']} for {wanted}.")
            case "resume":
                note(f"Resuming with {event['setup']['model']}.")
            case "call" if event["attempt"] != self._attempt:
                self._attempt = event["attempt"]
                note(f"Attempt {self._attempt}")
            case "reply" if event["plan"]:
                step, answer = event["step"].partition(".")[2], event["text"].strip().strip('"')
                note(f"  plan {event['plan']}, {step}: {quoted(answer, 70)}")
            case "reply":
                note(f"  reply in {event['seconds']:.1f} s")
            case "verdict":
                findings = Verdict.model_validate(event["verdict"]).findings
                for finding in findings[:5]:
                    note(f"  {quoted(finding_line(finding), 240)[1:-1]}")
                kept, shown = len(event["kept"]), len(event["plans"])
                note(f"  {kept} of {counted(shown, 'plan')} can stand together.")
            case "end":
                note("")
