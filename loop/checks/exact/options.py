"""A solver proposes amounts and an order. Here they become an option, and are held to the rules."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain

from loop.checks.exact.limits import breaches
from loop.checks.exact.stages import unreached
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.records.data import difference
from loop.records.options import Option, OptionStage
from loop.records.plan import Quantity
from loop.records.text import fold, quoted


def option_of(
    problem: Problem, taken: Mapping[Cited, Decimal], stages: Sequence[OptionStage] = ()
) -> Option:
    """The option that takes these amounts, with its totals, award and times worked out exactly."""
    quantities = [
        Quantity.model_construct(participant=participant, capability=capability, quantity=quantity)
        for (participant, capability), quantity in taken.items()
    ]
    use = problem.use_of(Option(quantities=quantities, totals={}, stages=list(stages)))
    times = {slot.number: {"start": slot.start, "end": slot.end} for slot in problem.schedule(use)}
    return Option(
        quantities=quantities,
        totals=problem.totals(use),
        award=problem.award(use),
        stages=[stage.model_copy(update=times.get(stage.number)) for stage in stages],
    )


def option_fault(option: Option, problem: Problem) -> str | None:
    """The first way in which an option breaks the request, or states what does not follow."""
    usable = {(each.id, c.id) for each in problem.usable for c in each.capabilities}
    called = [(stage.by, stage.uses) for stage in option.stages]
    if not usable >= set(option.cited) >= set(called):
        return "It has a capability that may not be used."
    for number, stage in enumerate(option.stages, 1):
        if stage.number != number or not all(1 <= each < number for each in stage.after):
            return f"Its stage {number} is out of order."
    used = {fold(name) for cited in option.cited for name in cited}
    able = {fold(name) for cited in usable for name in cited} if problem.request.require else ()
    for name in problem.request.require:
        if fold(name) in able and fold(name) not in used:
            return f"It lacks {quoted(name)}, which is required."
    use = problem.use_of(option)
    for finding in chain(breaches(use, problem), unreached(use, problem)):
        if finding.is_error:
            return finding.message
    taken = {(each.participant, each.capability): each.quantity for each in option.quantities}
    right = option_of(problem, taken, option.stages)
    return difference(option.model_dump(exclude={"gap"}), right.model_dump(), ("option",))
