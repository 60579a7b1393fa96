"""Can a plan be carried out? Its quantities, its suppliers and its totals against the limits."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from loop.checks.rules import Rules
from loop.problem.offers import Cited, Offer
from loop.problem.problem import Problem, Use
from loop.records.facts import as_decimal, written
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.text import quoted, spaced
from loop.records.verdict import Finding, Totals


def limits(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Every way in which the plan's numbers do not hold."""
    if (problem := rules.problem) and (problem.offers or problem.market):
        yield from _statements(plan, problem)
        yield from breaches(problem.use(plan), problem)


def plan_totals(plan: Plan | None, rules: Rules) -> Totals:
    """A plan's total on each measure. What is not a plan at all has only unknown ones."""
    if not (problem := rules.problem) or not problem.measures:
        return {}
    return problem.totals(problem.use(plan)) if plan else dict.fromkeys(problem.measures)


def breaches(use: Use, problem: Problem) -> Iterator[Finding]:
    """What is wrong with taking these amounts, whether a model or a solver proposes them."""
    for cited, quantity in use.taken.items():
        for bar in problem.bars(cited):
            barred = f"{_called(cited, problem.request)} cannot be used, as {bar.cause}."
            yield _finding(bar.code, f"{barred} Do without it.")
        if problem.offers[cited].needs_quantity:
            yield from _quantity(cited, quantity, problem)
    if awarded := problem.awarded(use):
        yield from (_finding(*fault) for fault in awarded.faults())
    for name, total in problem.exact(use).items():
        measure = problem.measures[name]
        if total is not None:
            yield from _misses(name, total, measure)
        elif measure.finish and any(measure.limits()):
            cause = _untimed(use, problem, measure.finish)
            yield _finding("unknown_fact", f"The plan's {spaced(name)} is unknown, as {cause}")


def _statements(plan: Plan, problem: Problem) -> Iterator[Finding]:
    """Quantities that cannot be counted as they are stated."""
    stated = Counter((each.participant, each.capability) for each in plan.quantities)
    cited, request = set(plan.cited), problem.request
    for key, times in stated.items():
        if key not in cited:
            yield _finding(
                "bad_quantity",
                f"There is a quantity for {_called(key, request)}, which no role cites. "
                "Cite it, or drop the quantity.",
            )
        elif times > 1 and key in problem.offers:
            message = f"{_called(key, request)} has {times} quantities. Give one, for the whole."
            yield _finding("bad_quantity", message)


def _quantity(cited: Cited, quantity: Decimal | None, problem: Problem) -> Iterator[Finding]:
    if quantity is None:
        called = _called(cited, problem.request)
        yield _finding("bad_quantity", f"The plan uses {called} with no quantity. State how many.")
        return
    offer = problem.offers[cited]
    fault = _out_of_bounds(quantity, offer)
    unknown = [name for name in ("min_quantity", "step") if offer.facts.get(name, 0) is None]
    if fault or unknown:
        takes = f"The plan takes {written(quantity)} of {_called(cited, problem.request)}"
        if fault:
            yield _finding("bad_quantity", takes + fault)
        for name in unknown:
            message = f"{takes}, whose {spaced(name)} is unknown. Nothing checked that."
            yield Finding(check="limits", code="unknown_fact", severity="warning", message=message)


def _out_of_bounds(quantity: Decimal, offer: Offer) -> str | None:
    least, most = offer.bound("min_quantity"), offer.bound("max_quantity")
    if quantity <= 0:
        return ". Take more than 0, or do not cite it."
    if most is not None and quantity > most:
        over = f"{written(quantity - most)} more than the {written(most)} that can be supplied"
        return f", {over}. Take the rest elsewhere."
    if least is not None and quantity < least:
        under = f"{written(least - quantity)} under the smallest order of {written(least)}"
        return f", {under}. Take more, or none."
    if not offer.is_on_step(quantity):
        return f", which comes only in multiples of {written(offer.step)}. Round it."
    return None


def _misses(name: str, total: Fraction, measure: Measure) -> Iterator[Finding]:
    comes_to = f"The plan's {spaced(name)} comes to {written(as_decimal(total), measure.unit)}"
    for side, value in measure.limits():
        excess = (total - Fraction(value)) * (1 if side == "at_most" else -1)
        if excess <= 0:
            continue
        by, limit = written(as_decimal(excess), measure.unit), written(value, measure.unit)
        if side == "at_most":
            yield _finding("over_limit", f"{comes_to}, which is {by} over the limit of {limit}.")
        else:
            yield _finding("under_limit", f"{comes_to}, which is {by} short of the {limit} needed.")


def _untimed(use: Use, problem: Problem, fact: str) -> str:
    for number, step in enumerate(use.steps, 1):
        if problem.length(step.cited, use, fact) is None:
            return f"stage {number} uses no capability with known {spaced(fact)}. Use one that has."
    if use.steps:
        return "a stage holds more of a resource than there is. Do without that capability."
    return "it has no stages. Write them, each with the capability that it uses."


def _called(cited: Cited, request: LoadedRequest) -> str:
    return f"{quoted(request.name_of(*cited))} from {quoted(request.name_of(cited[0]))}"


def _finding(code: str, message: str) -> Finding:
    return Finding(check="limits", code=code, message=message)
