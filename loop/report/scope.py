"""What was checked and by what, and what nothing checked, so that a pass promises no more."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from loop.checks.rules import Rules
from loop.problem.wording import coverage
from loop.records.facts import BOUNDS, written
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.text import counted, joined, listed, spaced

Checker = Literal["arithmetic", "record", "reviewer", "your code", "nothing"]
_HOW = {"record": "against the record", "reviewer": "by the reviewer"}


class Point(NamedTuple):
    """One thing that could be wrong with a plan, and what looked for that."""

    by: Checker
    what: str
    constraint: bool = False
    """Whether `what` is one of the request's constraints, in its own words."""

    @property
    def how(self) -> str:
        """Completes "checked ..."."""
        return _HOW.get(self.by, f"by {self.by}")

    @property
    def text(self) -> str:
        return f"Constraint: {self.what}" if self.constraint else self.what


def scope(
    rules: Rules,
    plans: Sequence[Plan],
    review: str,
    checks: Sequence[str] = (),
    private: bool = True,
    worded: bool = True,
) -> list[Point]:
    """`review` and `checks` are as in a run's inputs. Without `private`, no request is quoted.

    Plans that PlanLoop wrote from the solver's options are not `worded`: they claim nothing more.
    """
    if not (request := rules.request):
        return [Point("nothing", "Grounding and limits: those need --request.")]
    points = [*_tender(request), *_numbers(request, private), *_calls(rules, plans, worded)]
    points += _record(request, rules, plans, private, worded)
    if plans[1:] and worded:
        points.append(Point("arithmetic", "That the plans differ in more than their wording."))
    if checks:
        points.append(Point("your code", f"Your own checks: {listed(checks)}."))
    checked_by = {each.rule: each.checked_by for each in coverage(request, review == "error")}
    for number, constraint in enumerate(request.constraints, 1):
        words = constraint if private else f"number {number}, whose words are left out."
        points.append(Point(checked_by[constraint], words, constraint=True))
    return [*points, *_sentences(request, plans, review)]


def _numbers(request: LoadedRequest, private: bool) -> Iterator[Point]:
    limited = [spaced(name) for name, each in request.measures.items() if any(each.limits())]
    if limited:
        yield Point("arithmetic", f"The limit{'s' * bool(limited[1:])} on {joined(limited)}.")
    elif request.measures:
        yield Point("arithmetic", "Each total. The request sets no limit on any.")
    else:
        yield Point("nothing", "Costs, dates and amounts: the request sets no limit on any.")
    facts = (capability.facts for each in request.participants for capability in each.capabilities)
    if request.measures and any(name in each for each in facts for name in BOUNDS):
        yield Point("arithmetic", "Each quantity, against the least and the most on record.")
    wanted = [f"{spaced(name)} includes {written(value)}" for name, value in request.only.items()]
    day = f", as of {request.as_of}" if request.as_of else ""
    if wanted:
        yield Point("record", f"Eligibility: {joined(wanted)}{day}." if private else "Eligibility.")


def _tender(request: LoadedRequest) -> Iterator[Point]:
    if not (tender := request.tender):
        return
    whole = "" if tender.split else ", from one supplier"
    surplus = f"{written(tender.surplus)}%, or " * bool(tender.surplus)
    over = f"none over by more than {surplus}a pack or a smallest order calls for"
    yield Point("arithmetic", f"Every line is bought in full{whole}, and {over}.")
    yield Point("arithmetic", "Each order's price at its quantity, with all fees and rebates.")
    terms = [each.terms for each in request.participants if each.terms]
    held = ["minimum order"] * any(each.min_order for each in terms)
    held += ["capacity"] * any(each.capacity is not None for each in terms)
    if held:
        yield Point("arithmetic", f"Each supplier's {joined(held)}.")
    if any(each.currency not in (None, tender.currency) for each in terms):
        yield Point("nothing", "Whether the exchange rates will hold.")
    yield Point("nothing", "Terms that the request lacks, such as tax, payment or small print.")


def _calls(rules: Rules, plans: Sequence[Plan], worded: bool) -> Iterator[Point]:
    assert rules.problem
    request, has_calls = rules.problem.request, rules.problem.has_calls
    stages = [(plan.user(stage), stage) for plan in plans for stage in plan.stages]
    called = [
        request.capability(who, stage.uses) for who, stage in stages if stage.uses and has_calls
    ]
    if any(each and each.parameters is not None for each in called):
        yield Point("record", "Each call's arguments fit its tool's schema.")
        yield Point("nothing", "Whether the arguments' values are the right ones.")
    has_states = bool(request.done_when) or any(each and each.needs for each in called)
    if has_states:
        goal = ", and the goal is reached" * bool(request.done_when)
        yield Point(
            "record", f"Each stage has what it needs, in every order that is allowed{goal}."
        )
        yield Point("nothing", "Whether each stage works, and needs and gives what is on record.")
    elif called:
        yield Point("nothing", "Whether the calls are in a workable order: no need is on record.")
    if called and not request.done_when:
        yield Point("nothing", "Whether the calls reach the goal: the request has no done_when.")
    if any(each.finish for each in request.measures.values()):
        shared = " and the resources that it holds" * bool(request.resources)
        yield Point("arithmetic", f"When each stage runs, given what it comes after{shared}.")
    if worded and (prose := len(stages) - len(called)):
        which = f"The {counted(prose, 'stage')} with no call" if called else "The stages"
        yield Point("nothing", f"{which}: only words, never followed for their order or effect.")


def _record(
    request: LoadedRequest, rules: Rules, plans: Sequence[Plan], private: bool, worded: bool
) -> Iterator[Point]:
    if worded:
        yield Point("record", "Every party and cited capability is on record.")
    for verb, names in (("Every plan uses", request.require), ("No plan uses", request.exclude)):
        if names:
            which = listed(map(request.name_of, names)) if private else "what the request names"
            yield Point("record", f"{verb} {which}.")
    if worded and rules.policy.claims != "off":
        lenient = " A fault only draws a warning." * (rules.policy.claims == "warn")
        yield Point(
            "record",
            f"The figures, certificates and names in the plans' sentences are on record.{lenient}",
        )
    if request.measures:
        yield Point("nothing", "Whether the facts on record are true, and still hold.")
    cited = (rules.record.get(who, {}).get(name) for plan in plans for who, name in plan.cited)
    if not request.tender and any(each and not (each.source or each.is_call) for each in cited):
        yield Point("nothing", "Whether an “asserted” capability is real: it has no source.")


def _sentences(request: LoadedRequest, plans: Sequence[Plan], review: str) -> Iterator[Point]:
    by: Checker = "reviewer" if review == "error" else "nothing"
    cast = {role.participant for plan in plans for role in plan.roles}
    if any(each.conditions for each in request.participants if each.id in cast):
        yield Point(by, "Whether the plans keep to the conditions that their parties set.")
    worth = {
        "error": " The reviewer is a model, and can be wrong.",
        "warn": " The embedded model read them, which is little better than chance.",
    }
    work = "Whether each party can do the work described, and whether it serves the goal."
    yield Point(by, work + worth.get(review, ""))
