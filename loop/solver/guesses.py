"""Awards for a tender whose best was not proven in the time, each with its proven gap."""

import time
from collections.abc import Collection, Iterator
from itertools import islice
from math import inf

from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.problem.tenders import Market
from loop.records.options import Option
from loop.solver.notes import usable
from loop.solver.program import Effort
from loop.solver.questions import Found, Search
from loop.solver.ranking import goals_of, members, rank, with_gap
from loop.solver.rows import SIGN
from loop.solver.shortlist import Shortlist
from loop.solver.tenders import tiers

_GRACE = 10.0  # Seconds past the limit that may go to finding any award at all.
_NEAR_ENOUGH = 1e-4
_SPARE_SETS = 20  # Tried beyond those that are wanted, as a guess may be wrong.


def pieces(market: Market) -> int:
    """How many the whole tender's model would have, at most."""
    ways = {supplier: len(tiers(market, supplier)) for supplier in market.terms}
    return sum(len(bid.bands) * ways[supplier] for (supplier, _), bid in market.bids.items())


def filled(
    problem: Problem, barred: Collection[Cited], found: Found, count: int, deadline: float
) -> Found:
    """With the best awards of a few promising sets of suppliers, after those that are proven."""
    market, goals = problem.market, goals_of(problem)
    assert market
    proven = [option for option in found.options if option.gap is None]
    free = [cited for cited in usable(problem) if cited in problem.offers and cited not in barred]
    bids = [cited for cited in free if cited in market.bids]
    if len(proven) >= count or not bids or (found.options and time.monotonic() > deadline):
        return found
    counts = [each.at_most for each in problem.measures.values() if each.award == "suppliers"]
    shortlist = Shortlist(
        market, bids, min((float(n) for n in counts if n is not None), default=inf)
    )
    others = [cited for cited in free if cited not in market.bids]
    options = found.options[len(proven) :]

    def selections() -> Iterator[list[Cited]]:
        for chosen, selection in islice(shortlist.selections(), 100 * count):
            if not any(members(problem, option) <= chosen for option in proven):
                yield selection

    for selection in islice(selections(), count - len(proven) + _SPARE_SETS):
        if (left := deadline - time.monotonic()) <= 0 and (proven or options):
            break
        seconds = left / 2 if proven or options else max(left / 2, _GRACE / 2)
        options += _best(problem, [*selection, *others], seconds)
    if not (proven or options):
        options += _best(
            problem, [*shortlist.wide(), *others], max(deadline - time.monotonic(), _GRACE)
        )

    kept = list(proven)
    for option in sorted(
        options, key=lambda each: (rank(each, goals), len(members(problem, each)))
    ):
        if not any(members(problem, better) <= members(problem, option) for better in kept):
            kept.append(with_gap(option, goals, _limit(problem, found, shortlist.floor, option)))
    return found._replace(options=kept[:count])


def _best(problem: Problem, among: list[Cited], seconds: float) -> list[Option]:
    option = Search(problem, Effort(time.monotonic() + seconds, _NEAR_ENOUGH), among).best()
    return [option] if option else []


def _limit(problem: Problem, found: Found, floor: float, option: Option) -> float:
    """A ranking total that no option beyond the proven ones can better."""
    name, side, cheapest = goals_of(problem)[0]
    limits = [float(each.totals[name] or 0) for each in found.options if each.gap is None]
    limits += [] if found.limit is None else [found.limit]
    if cheapest and option.award:
        above = float(sum(each.total for each in option.award.suppliers)) - floor
        limits.append(float(option.totals[name] or 0) - SIGN[side] * above)
    return SIGN[side] * max((SIGN[side] * each for each in limits), default=-inf)
