"""Awards for a tender whose best may not be proven in the time, each with its proven gap."""

import time
from collections.abc import Collection, Iterator
from functools import cached_property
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
from loop.solver.shortlist import Shortlist, shortlist
from loop.solver.tenders import tiers

_GRACE = 10.0  # Seconds past the limit that may go to finding any award at all.
_ROUGH, _FINE = 2e-3, 1e-5  # Shares of the cost: when sets are compared, and for those kept.
_SPARE_SETS = 30  # Tried beyond those that are wanted, as a guess may be wrong.


def pieces(market: Market) -> int:
    """How many the whole tender's model would have, at most."""
    ways = {supplier: len(tiers(market, supplier)) for supplier in market.terms}
    return sum(len(bid.bands) * ways[supplier] for (supplier, _), bid in market.bids.items())


class Guesses:
    """The best awards of promising sets of suppliers. The work can be stopped and taken up."""

    def __init__(self, problem: Problem, barred: Collection[Cited], count: int) -> None:
        assert problem.market
        self.problem, self.count, self.goals = problem, count, goals_of(problem)
        free = [each for each in usable(problem) if each in problem.offers and each not in barred]
        self.bids = [cited for cited in free if cited in problem.market.bids]
        self.others = [cited for cited in free if cited not in problem.market.bids]
        self.options: list[Option] = []
        self._steps = self._each_step() if self.bids else iter(())

    def improve(self, deadline: float) -> None:
        """Until then, or until every promising set is done."""
        while (left := deadline - time.monotonic()) > 0 and (step := next(self._steps, None)):
            self._solve(*step, left / (6 if self.options else 2))  # One hard set must not take all.

    def beside(self, found: Found, deadline: float) -> Found:
        """After those that the whole search proved. May pass the deadline to have any award."""
        self.improve(deadline)
        if self.bids and not self.options and all(each.gap is not None for each in found.options):
            end = time.monotonic() + _GRACE
            for among in islice(self._shortlist.selections(), 1 if found.options else 3):
                if not self.options and time.monotonic() < end:
                    self._solve(among, _ROUGH, (end - time.monotonic()) / 2)
            if not (self.options or found.options):
                self._solve(self._shortlist.wide(), _ROUGH, _GRACE)
        proven = [option for option in found.options if option.gap is None]
        kept = self._different(proven, [*found.options[len(proven) :], *self.options])
        rest = (with_gap(o, self.goals, self._limit(found, o)) for o in kept[len(proven) :])
        return found._replace(options=[*proven, *rest])

    @cached_property
    def _shortlist(self) -> Shortlist:
        return shortlist(self.problem, self.bids)

    def _each_step(self) -> Iterator[tuple[list[Cited], float]]:
        for among in islice(self._shortlist.selections(), self.count + _SPARE_SETS):
            yield among, _ROUGH
        if not self.options:
            yield self._shortlist.wide(), _ROUGH
        for option in self.options:
            yield self._shortlist.around([c for c in option.cited if c not in self.others]), _FINE

    def _solve(self, among: list[Cited], near_enough: float, seconds: float) -> None:
        search = Search(self.problem, effort := Effort(0, near_enough), [*among, *self.others])
        effort.deadline = time.monotonic() + seconds
        if new := search.best(self.options[-1] if self.options[self.count - 1 :] else None):
            self.options = self._different([], [*self.options, new])

    def _different(self, first: list[Option], others: list[Option]) -> list[Option]:
        """After the first, the best of the others whose sets contain no better one's."""
        kept, sets = list(first), [members(self.problem, option) for option in first]
        for option in sorted(others, key=lambda each: rank(each, self.goals)):
            own = members(self.problem, option)
            if not any(better <= own for better in sets):
                kept, sets = [*kept, option], [*sets, own]
        return kept[: self.count]

    def _limit(self, found: Found, option: Option) -> float:
        """A ranking total that no option beyond the proven ones can better."""
        name, side, cheapest = self.goals[0]
        limits = [float(each.totals[name] or 0) for each in found.options if each.gap is None]
        limits += [] if found.limit is None else [found.limit]
        if cheapest and option.award and self.bids:
            cost = float(sum(each.total for each in option.award.suppliers))
            above = cost - self._shortlist.floor
            limits.append(float(option.totals[name] or 0) - SIGN[side] * above)
        return SIGN[side] * max((SIGN[side] * each for each in limits), default=-inf)
