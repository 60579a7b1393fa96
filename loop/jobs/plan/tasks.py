"""What the `plan` job needs besides a model. `runtime/tasks.py` carries these out."""

from typing import NamedTuple

from loop.checks.rules import Rules
from loop.jobs.state import expect_same, out_of_turn
from loop.problem.offers import Cited
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.runs.events import AnyEvent, Checked, Event, Fitted, Judged, Mended, Origin, Solved


class RunUserChecks(NamedTuple):
    """Have the user's checks look at these plans."""

    origins: list[Origin]
    plans: list[Plan]
    request: LoadedRequest | None

    def verify(self, event: AnyEvent) -> None:
        if not (isinstance(event, Checked) and event.plans == self.origins):
            raise out_of_turn(event)


class FindOptions(NamedTuple):
    """Have the solver find the best options, or why there is none."""

    rules: Rules
    wanted: int

    def verify(self, event: AnyEvent) -> None:
        if not isinstance(event, Solved):
            raise out_of_turn(event)


class FitQuantities(NamedTuple):
    """Have the solver find the best quantities for each of these sets of capabilities."""

    rules: Rules
    origins: list[Origin]
    cited: list[set[Cited]]

    def verify(self, event: AnyEvent) -> None:
        if not (isinstance(event, Fitted) and event.plans == self.origins):
            raise out_of_turn(event)


class MendSyntax(NamedTuple):
    """Have a library make JSON of these texts, whose brackets all close."""

    texts: list[str]

    def verify(self, event: AnyEvent) -> None:
        if not (isinstance(event, Mended) and len(event.texts) == len(self.texts)):
            raise out_of_turn(event)


class AttemptVerdict(NamedTuple):
    """Put an attempt's verdict on record. It is for the plans kept before, then the new ones."""

    event: Judged

    def verify(self, event: AnyEvent) -> None:
        if not isinstance(event, Judged):
            raise out_of_turn(event)
        head = set(Event.model_fields)
        expect_same(event.model_dump(exclude=head), self.event.model_dump(exclude=head))
