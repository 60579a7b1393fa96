"""Awards for a tender whose best was not proven in the time, each with its proven gap."""

import time
from collections.abc import Collection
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
    others = [cited for cited in free if cited not in market.bids]
    if len(proven) >= count or not bids or (found.options and time.monotonic() > deadline):
        return found
    counts = (each.at_most for each in problem.measures.values() if each.award == "suppliers")
    shortlist = Shortlist(market, bids, min((float(n) for n in counts if n), default=inf))

    def joined(options: list[Option], among: list[Cited], seconds: float) -> list[Option]:
        effort = Effort(time.monotonic() + max(seconds, 0 if options else _GRACE), _NEAR_ENOUGH)
        new = Search(problem, effort, [*among, *others]).best(
            options[-1] if options[count - 1 :] else None
        )
        kept = list(proven)
        for option in sorted(
            filter(None, [*options[len(proven) :], new]), key=lambda o: rank(o, goals)
        ):
            if not any(members(problem, better) <= members(problem, option) for better in kept):
                kept.append(option)
        return kept[:count]

    options = found.options
    taken = [members(problem, option) for option in proven]
    for among in islice(shortlist.selections(taken), count + _SPARE_SETS):
        if (left := deadline - time.monotonic()) <= (0 if options else -_GRACE / 2):
            break
        options = joined(options, among, left / 2)
    options = options or joined([], shortlist.wide(), deadline - time.monotonic())
    limits = [_limit(problem, found, shortlist.floor, option) for option in options]
    guessed = [with_gap(o, goals, limit) for o, limit in zip(options, limits, strict=True)]
    return found._replace(options=[*proven, *guessed[len(proven) :]])


def _limit(problem: Problem, found: Found, floor: float, option: Option) -> float:
    """A ranking total that no option beyond the proven ones can better."""
    name, side, cheapest = goals_of(problem)[0]
    limits = [float(each.totals[name] or 0) for each in found.options if each.gap is None]
    limits += [] if found.limit is None else [found.limit]
    if cheapest and option.award:
        above = float(sum(each.total for each in option.award.suppliers)) - floor
        limits.append(float(option.totals[name] or 0) - SIGN[side] * above)
    return SIGN[side] * max((SIGN[side] * each for each in limits), default=-inf)
