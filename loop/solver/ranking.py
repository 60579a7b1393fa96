"""What makes one option better than another. Needs no solver."""

from decimal import Decimal
from math import ceil, isfinite
from typing import NamedTuple

from loop.problem.problem import Problem
from loop.records.measure import Side
from loop.records.options import Option
from loop.solver.columns import Member
from loop.solver.rows import SIGN

_THRIFTY = {("cost", "low"), ("saving", "high")}

Rank = list[tuple[bool, Decimal]]
"""Lower is better, and an unknown total is worst."""


class Goal(NamedTuple):
    """A measure to rank by, and the kind of limit that would hold it to its best."""

    name: str
    side: Side
    cheapest: tuple[str, ...] = ()
    """If it is a tender's least cost: every measure that is at its best just then."""

    def stands_for(self, name: str) -> bool:
        """Whether this goal brings that measure to its best."""
        return name in (self.name, *self.cheapest)

    def rank(self, total: Decimal | None) -> Rank:
        """Of a total on this measure."""
        return [(total is None, SIGN[self.side] * (total or Decimal()))]


def goals_of(problem: Problem) -> list[Goal]:
    """The measures with `prefer`, in order."""
    measures = problem.measures.items()
    cheapest = tuple(name for name, each in measures if (each.award, each.prefer) in _THRIFTY)
    goals: list[Goal] = []
    for name, measure in measures:
        if measure.prefer and not any(goal.stands_for(name) for goal in goals):
            side: Side = "at_most" if measure.prefer == "low" else "at_least"
            goals.append(Goal(name, side, cheapest if name in cheapest else ()))
    return goals


def members(problem: Problem, option: Option) -> frozenset[Member]:
    """The set that makes it differ from other options."""
    bids = problem.market.bids if problem.market else ()
    return frozenset(cited[:1] if cited in bids else cited for cited in option.cited)


def rank(option: Option, goals: list[Goal]) -> Rank:
    """By each goal in turn."""
    return [place for goal in goals for place in goal.rank(option.totals[goal.name])]


def with_gap(option: Option, goals: list[Goal], limit: float) -> Option:
    """An option that is not proven best, where no ranking total is better than `limit`."""
    total = float(option.totals[goals[0].name] or 0) if goals else limit
    size = max(abs(total), abs(limit))
    share = abs(total - limit) / size if size and isfinite(size) else float(bool(size))
    return option.model_copy(update={"gap": Decimal(ceil(share * 10_000)).scaleb(-2)})
