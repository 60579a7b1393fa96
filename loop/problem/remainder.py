"""What is left of a request once some of a plan's stages have been carried out."""

from collections.abc import Collection
from decimal import Decimal

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.problem.problem import Problem, Use
from loop.problem.states import state
from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.request import FailedCall, LoadedRequest, Participant
from loop.records.text import fold
from loop.records.verdict import Totals


def remainder(
    problem: Problem, plan: Plan, done: Collection[int], failed: int | None, may_repeat: bool
) -> tuple[LoadedRequest, Totals]:
    """The request for the rest, and what has been spent. Stages are known by their numbers.

    A stage that failed changed no state and achieved nothing, but it has cost all that it would.
    """
    request, use = problem.request, problem.use(plan)
    tried = {*done, failed} if failed else set(done)
    finished, begun = _part(use, done), _part(use, tried)
    achieved, spent = problem.totals(finished), problem.totals(begun)
    if ends := [slot.end for slot in problem.schedule(use) if slot.number in tried]:
        spent |= {name: max(ends) for name, of in problem.measures.items() if of.finish}
    elif tried:
        spent |= {name: None for name, of in problem.measures.items() if of.finish}
    for name in (n for n, of in problem.measures.items() if spent[n] is None and any(of.limits())):
        raise InputError(
            f"replan: the {name} of those stages is unknown, as the plan failed its checks. "
            "Name a plan that passed, or write a request for the rest."
        )
    states = list(map(state, request.given))
    for step in finished.steps:
        states = step.applied(states)
    used = {fold(name) for step in finished.steps for name in step.cited or ()}
    calls = [] if may_repeat else list(request.failed_calls)
    if failed and not may_repeat and (stage := plan.stages[failed - 1]).uses and plan.user(stage):
        calls.append(FailedCall(by=plan.user(stage), uses=stage.uses, arguments=stage.arguments))
    update = {
        "participants": [_with_stock_left(each, finished) for each in request.participants],
        "measures": {
            name: _left(measure, achieved[name], spent[name], _counted(name, begun, problem))
            for name, measure in problem.measures.items()
        },
        "given": states,
        "require": [name for name in request.require if fold(name) not in used],
        "failed_calls": calls,
        "differ_from": [],
        "scenarios": {},
    }
    rest = request.model_copy(update=update)
    _check_open(rest, problem, spent)
    return rest, spent


def _check_open(rest: LoadedRequest, problem: Problem, spent: Totals) -> None:
    """Raise InputError where no model need be asked: nothing is left, or no plan could pass."""
    is_pending = not set(map(state, rest.done_when)) <= set(rest.given)
    is_short = any((each.at_least or 0) > 0 for each in rest.measures.values())
    if rest.done_when and not (is_pending or is_short or rest.require):
        raise InputError("replan: `done_when` already holds, so nothing is left to plan.")
    for name, measure in rest.measures.items():
        values = [
            value if isinstance(value := facts.get(fact), Decimal) else Decimal(0)
            for each in problem.capabilities.values()
            for facts in (each.facts, *each.breaks)
            for fact in measure.summed
        ]
        least = min(values, default=Decimal(0))
        if measure.at_most is None or measure.highest or least < 0:  # A refund could make room.
            continue
        if measure.at_most < (least if is_pending and not (measure.each or measure.where) else 0):
            limit = written(problem.measures[name].at_most, measure.unit)
            raise InputError(
                f"replan: those stages took {written(spent[name])} of the {limit} allowed for "
                f"{name}, so no further stage fits. Write a request for the rest, with a new limit."
            )


def _part(use: Use, numbers: Collection[int]) -> Use:
    steps = [use.steps[number - 1]._replace(after=()) for number in sorted(numbers)]
    called = {step.cited for step in steps}
    return Use({cited: amount for cited, amount in use.taken.items() if cited in called}, steps)


def _counted(name: str, use: Use, problem: Problem) -> list[Cited]:
    return [cited for cited in use.taken if name in problem.offers[cited].terms]


def _left(
    measure: Measure, achieved: Decimal | None, spent: Decimal | None, counted: list[Cited]
) -> Measure:
    """A highest value is not used up."""
    if measure.highest:
        return measure
    update: dict[str, object] = {
        side: limit - ((achieved if side == "at_least" else spent) or 0)
        for side, limit in measure.limits()
    }
    if measure.count:
        update["counted"] = [*measure.counted, *(measure.member(*cited) for cited in counted)]
    return measure.model_copy(update=update)


def _with_stock_left(who: Participant, finished: Use) -> Participant:
    capabilities = []
    for each in who.capabilities:
        stock, taken = each.facts.get("max_quantity"), finished.taken.get((who.id, each.id))
        if isinstance(stock, Decimal) and taken:
            each = each.model_copy(update={"facts": each.facts | {"max_quantity": stock - taken}})
        capabilities.append(each)
    return who.model_copy(update={"capabilities": capabilities})
