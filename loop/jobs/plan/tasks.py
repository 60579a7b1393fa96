"""What the `plan` job needs besides a model. `runtime/tasks.py` carries these out."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from loop.checks.exact.options import option_fault
from loop.checks.rules import Rules
from loop.jobs.state import Objection, expect_same, out_of_turn
from loop.problem.offers import Cited
from loop.records.data import Place
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.runs.events import AnyEvent, Checked, Event, Fitted, Judged, Mended, Origin, Solved

MESSAGES: Any = {"findings": {"__all__": {"message"}}}
REWORDED = "the wording of findings, which is not this release's"

_UNCOMPARED: Any = {"verdict": MESSAGES, "rejected": {"__all__": {"reasons"}}, "overlaps": True}


class RunUserChecks(NamedTuple):
    """Have the user's checks look at these plans."""

    origins: list[Origin]
    plans: list[Plan]
    request: LoadedRequest | None

    def verify(self, event: AnyEvent) -> str:
        if not (isinstance(event, Checked) and event.plans == self.origins):
            raise out_of_turn(event)
        return "the findings of the user's checks"


class FindOptions(NamedTuple):
    """Have the solver find the best options, or why there is none."""

    rules: Rules
    wanted: int

    def verify(self, event: AnyEvent) -> str | None:
        if not isinstance(event, Solved):
            raise out_of_turn(event)
        answer = event.answer
        if (answer.status == "feasible") != bool(answer.options) and answer.status != "unknown":
            raise Objection(f"calls the request {answer.status} with {len(answer.options)} options")
        for option in answer.options:
            _verify_option(option, self.rules)
        if answer.status == "infeasible":
            return "the solver's word that the limits cannot be met"
        return "the solver's word that no option is better" if answer.options else None


class FitQuantities(NamedTuple):
    """Have the solver find the best quantities for each of these sets of capabilities."""

    rules: Rules
    origins: list[Origin]
    cited: list[set[Cited]]

    def verify(self, event: AnyEvent) -> str | None:
        if not (isinstance(event, Fitted) and event.plans == self.origins):
            raise out_of_turn(event)
        for option in filter(None, event.options):
            _verify_option(option, self.rules)
        return None if all(event.options) else "the solver's word that no quantities would do"


class MendSyntax(NamedTuple):
    """Have a library make JSON of these texts, whose brackets all close."""

    texts: list[str]

    def verify(self, event: AnyEvent) -> str:
        if not (isinstance(event, Mended) and len(event.texts) == len(self.texts)):
            raise out_of_turn(event)
        return "the mending of a reply that was not valid JSON"


class AttemptVerdict(NamedTuple):
    """Put an attempt's verdict on record. It is for the plans kept before, then the new ones."""

    event: Judged

    def verify(self, event: AnyEvent) -> str | None:
        if not isinstance(event, Judged):
            raise out_of_turn(event)
        aside: Any = {"verdict": MESSAGES} | dict.fromkeys(Event.model_fields, True)
        expect_same(event.model_dump(exclude=aside), self.event.model_dump(exclude=aside))
        return None if event.verdict.model_dump() == self.event.verdict.model_dump() else REWORDED


def _verify_option(option: Option, rules: Rules) -> None:
    """An option's arithmetic needs no solver."""
    assert rules.problem
    if fault := option_fault(option, rules.problem):
        raise Objection(f"has an option that does not hold: {fault.rstrip('.')}")


def verify_result(logged: Result, expected: Result, wording: Mapping[str, str]) -> str | None:
    """`wording` has the logged message for each of today's that some verdict holds."""
    dumps = (each.model_dump(exclude=_UNCOMPARED) for each in (logged, expected))
    expect_same(next(dumps), next(dumps), ("result",))
    on_trust = None
    for (place, written), (_, todays) in zip(_texts(logged), _texts(expected), strict=True):
        if len(written) != len(todays):
            expect_same(written, todays, place)
        for i, (text, today) in enumerate(zip(written, todays, strict=True)):
            if text != today:
                on_trust = REWORDED
                if known := max(filter(today.endswith, wording), key=len, default=None):
                    expect_same(text, today.removesuffix(known) + wording[known], (*place, i))
    return on_trust


def _texts(result: Result) -> Iterator[tuple[Place, list[str]]]:
    yield ("result", "verdict", "findings"), [each.message for each in result.verdict.findings]
    for i, rejected in enumerate(result.rejected):
        yield ("result", "rejected", i, "reasons"), rejected.reasons
