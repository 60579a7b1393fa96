"""What the `plan` job needs besides a model. `runtime/tasks.py` carries these out."""

from typing import Any, NamedTuple

from loop.jobs.plan.wording import MESSAGES, REWORDED
from loop.log.difference import expect_same
from loop.log.events import AnyEvent, Checked, Event, Judged, Origin
from loop.log.state import out_of_turn
from loop.records.plan import Plan


class RunUserChecks(NamedTuple):
    """Have the user's checks look at these plans."""

    origins: list[Origin]
    plans: list[Plan]

    def verify(self, event: AnyEvent) -> str:
        if not (isinstance(event, Checked) and event.plans == self.origins):
            raise out_of_turn(event)
        return "the findings of the user's checks"


class AttemptVerdict(NamedTuple):
    """Put an attempt's verdict on record. It is for the plans kept before, then the new ones."""

    event: Judged

    def verify(self, event: AnyEvent) -> str | None:
        if not isinstance(event, Judged):
            raise out_of_turn(event)
        aside: Any = {"verdict": MESSAGES} | dict.fromkeys(Event.model_fields, True)
        expect_same(event.model_dump(exclude=aside), self.event.model_dump(exclude=aside))
        return None if event.verdict.model_dump() == self.event.verdict.model_dump() else REWORDED
