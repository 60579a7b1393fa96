"""Why a participant is in no option. Only what is proven is said."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.problem.tenders import Market
from loop.records.facts import rounded, written
from loop.records.options import Option, Options
from loop.records.text import counted, fold, joined, spaced
from loop.solver.notes import usable
from loop.solver.ranking import goals_of
from loop.solver.rows import Undecided

BestWith = Callable[[str], Option | list[str]]
"""The best way to use a participant, or else limits that do not allow it together."""


def reasons(
    problem: Problem, found: Options, barred: Mapping[Cited, str], best_with: BestWith | None
) -> dict[str, str]:
    """For each participant that has offers and is in none of these options."""
    present = {who for option in found.options for who, _ in option.cited}
    offers: dict[str, list[Cited]] = {who: [] for who, _ in problem.offers if who not in present}
    for cited in usable(problem):
        if cited[0] in offers and cited in problem.offers:
            offers[cited[0]].append(cited)
    paid = _paid(found.options[0])
    said = {}
    for who, own in offers.items():
        if not (free := [cited for cited in own if cited not in barred]):
            said[who] = f"left out, as {barred[own[0]]}" if own else _excluded(problem, who)
            continue
        said[who] = _unlisted(found)
        if problem.market and (bids := [cited for cited in free if cited in problem.market.bids]):
            said[who] += f"; {_prices(problem.market, bids, paid)}"
        with suppress(Undecided):
            if best_with:
                said[who] = _tried(problem, found.options[0], best_with(who))
    return said


def _excluded(problem: Problem, who: str) -> str:
    names = {fold(name) for cited in problem.offers if cited[0] == who for name in cited}
    is_named = not names.isdisjoint(map(fold, problem.request.exclude))
    return "excluded by the request" if is_named else "left out, as the policy needs a source"


def _unlisted(found: Options) -> str:
    if found.complete:
        return "whatever uses it breaks a limit, or does as well without it"
    if any(option.gap is not None for option in found.options):
        return "in none of the options found in the time"
    return "no option with it ranks above these"


def _tried(problem: Problem, first: Option, other: Option | list[str]) -> str:
    if isinstance(other, list):
        limits = f"the limit{'s' if other[1:] else ''} on {joined(map(spaced, other))}"
        return f"cannot be used within {limits}" if other else "no order fits its terms"
    if not (goals := goals_of(problem)):
        return "meets every limit, but these options need no more capabilities"
    name, measure = goals[0].name, problem.measures[goals[0].name]
    ours, theirs = first.totals[name], other.totals[name]
    if ours is None or theirs is None:
        return f"meets every limit, but its {spaced(name)} is unknown"
    if theirs == ours:
        return f"meets every limit, with no better {spaced(name)}"
    by = written(rounded(abs(theirs - ours)) or abs(theirs - ours), measure.unit)
    if goals[0].cheapest and goals[0].rank(theirs) > goals[0].rank(ours):
        return f"meets every limit, {by} dearer"
    return f"meets every limit, with {spaced(name)} {by} {'higher' if theirs > ours else 'lower'}"


def _paid(option: Option) -> dict[str, float]:
    """The average unit price of each line."""
    orders = defaultdict(list)
    for order in option.award.orders if option.award else ():
        orders[order.line].append(order)
    return {
        line: float(sum(o.total for o in each)) / float(sum(o.quantity for o in each))
        for line, each in orders.items()
    }


def _prices(market: Market, bids: list[Cited], paid: Mapping[str, float]) -> str:
    """How a supplier's unit prices compare with those paid, weighted by the lines' quantities."""
    asked = given = 0.0
    for supplier, line in bids:
        needed = market.lines[line].quantity
        price = market.unit_price(supplier, market.bids[supplier, line].band(needed))
        asked += float(needed) * float(price)
        given += float(needed) * paid[line]
    quotes = f"it quotes {len(bids):,} of {counted(len(market.lines), 'line')}"
    if not given:
        return quotes
    way = "above" if asked >= given else "below"
    return f"{quotes}, at unit prices {abs(asked / given - 1):.1%} {way} those of option 1"
