"""Can a plan be carried out? Its quantities, its suppliers and its totals against the limits."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal

from loop.checks.rules import Rules
from loop.problem.totals import Cited, Offer, amounts, on_step, totals
from loop.records.facts import includes, written
from loop.records.measure import Measure
from loop.records.plan import Plan
from loop.records.request import LoadedRequest, Participant
from loop.records.text import fold, quoted, spaced
from loop.records.verdict import Finding

Taken = Mapping[Cited, Decimal | None]


def limits(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Every way in which the plan's numbers do not hold."""
    if (request := rules.request) and rules.offers:
        yield from _statements(plan, request, rules.offers)
        yield from breaches(amounts(plan, rules.offers), request, rules.offers)


def eligible(rules: Rules) -> list[Participant]:
    """`rules.usable`, less what `only` or an unknown fact bars: all that is shown to a model."""
    if not (request := rules.request) or not rules.offers:
        return rules.usable
    barred = {c for c, offer in rules.offers.items() if any(obstacles(c, offer, request))}
    left = []
    for each in rules.usable:
        capabilities = [c for c in each.capabilities if (each.id, c.id) not in barred]
        if capabilities or not each.capabilities or fold(each.id) in map(fold, request.require):
            left.append(each.model_copy(update={"capabilities": capabilities}))
    return left


def plan_totals(plan: Plan | None, rules: Rules) -> dict[str, Decimal | None]:
    """A plan's total on each measure. What is not a plan at all has only unknown ones."""
    measures = rules.request.measures if rules.request else {}
    if not plan or not measures:
        return dict.fromkeys(measures)
    return totals(amounts(plan, rules.offers), rules.offers, measures)


def breaches(
    taken: Taken, request: LoadedRequest, offered: Mapping[Cited, Offer]
) -> Iterator[Finding]:
    """What is wrong with taking these amounts, whether a model or the solver proposes them."""
    for cited, quantity in taken.items():
        yield from obstacles(cited, offered[cited], request)
        if offered[cited].needs_quantity:
            yield from _quantity(_called(cited, request), quantity, offered[cited])
    for name, total in totals(taken, offered, request.measures).items():
        if total is not None:
            yield from _misses(name, total, request.measures[name])


def obstacles(cited: Cited, offer: Offer, request: LoadedRequest) -> Iterator[Finding]:
    """Why no plan may use this capability, in whatever quantity."""

    def unknown(fact: str, what: str) -> Finding:
        return _finding(
            "unknown_fact",
            f"The {spaced(fact)} of {_called(cited, request)} is unknown, so {what} cannot be "
            "checked. Do without it until that is on record.",
        )

    for name, wanted in request.only.items():
        if name not in offer.facts or wanted is None:
            continue
        if (fact := offer.facts[name]) is None:
            yield unknown(name, f"the need for {quoted(written(wanted))}")
        elif not includes(fact, wanted):
            yield _finding(
                "not_eligible",
                f"{_called(cited, request)} is not eligible: {spaced(name)} must include "
                f"{quoted(written(wanted))}, and the record has {quoted(written(fact) or 'none')}. "
                "Do without it.",
            )
    for name, term in offer.terms.items():
        if term.unknown and any(request.measures[name].limits()):
            yield unknown(term.unknown[0], f"the limit on {spaced(name)}")
    if offer.needs_quantity and offer.facts.get("max_quantity", 0) is None:
        yield unknown("max_quantity", "its quantity")


def _statements(
    plan: Plan, request: LoadedRequest, offered: Mapping[Cited, Offer]
) -> Iterator[Finding]:
    """Quantities that cannot be counted as they are stated."""
    stated = Counter((each.participant, each.capability) for each in plan.quantities)
    cited = set(plan.cited)
    for key, times in stated.items():
        if key not in cited:
            yield _finding(
                "bad_quantity",
                f"There is a quantity for {_called(key, request)}, which no role cites. "
                "Cite it, or drop the quantity.",
            )
        elif times > 1 and key in offered:
            message = f"{_called(key, request)} has {times} quantities. Give one, for the whole."
            yield _finding("bad_quantity", message)


def _quantity(called: str, quantity: Decimal | None, offer: Offer) -> Iterator[Finding]:
    if quantity is None:
        yield _finding("bad_quantity", f"The plan uses {called} with no quantity. State how many.")
        return
    takes = f"The plan takes {written(quantity)} of {called}"
    least, most = offer.bound("min_quantity"), offer.bound("max_quantity")
    if quantity <= 0:
        yield _finding("bad_quantity", f"{takes}. Take more than 0, or do not cite it.")
    elif most is not None and quantity > most:
        over = f"{written(quantity - most)} more than the {written(most)} that can be supplied"
        yield _finding("bad_quantity", f"{takes}, {over}. Take the rest elsewhere.")
    elif least is not None and quantity < least:
        under = f"{written(least - quantity)} under the smallest order of {written(least)}"
        yield _finding("bad_quantity", f"{takes}, {under}. Take more, or none.")
    elif not on_step(quantity, offer.step):
        lots = f"which comes only in multiples of {written(offer.step)}"
        yield _finding("bad_quantity", f"{takes}, {lots}. Round it.")
    for name in ("min_quantity", "step"):
        if offer.facts.get(name, 0) is None:
            message = f"{takes}, whose {spaced(name)} is unknown. Nothing checked that."
            yield Finding(check="limits", code="unknown_fact", severity="warning", message=message)


def _misses(name: str, total: Decimal, measure: Measure) -> Iterator[Finding]:
    comes_to = f"The plan's {spaced(name)} comes to {written(total, measure.unit)}"
    if (most := measure.at_most) is not None and total > most:
        by, limit = written(total - most, measure.unit), written(most, measure.unit)
        yield _finding("over_limit", f"{comes_to}, which is {by} over the limit of {limit}.")
    if (least := measure.at_least) is not None and total < least:
        by, limit = written(least - total, measure.unit), written(least, measure.unit)
        yield _finding("under_limit", f"{comes_to}, which is {by} short of the {limit} needed.")


def _called(cited: Cited, request: LoadedRequest) -> str:
    return f"{quoted(request.name_of(*cited))} from {quoted(request.name_of(cited[0]))}"


def _finding(code: str, message: str) -> Finding:
    return Finding(check="limits", code=code, message=message)
