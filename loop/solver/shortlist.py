"""Promising sets of suppliers for a tender that cannot be solved in the time, and a floor under it.

Each bid is reduced to the least that its whole line could cost. Putting a price on each line, in
place of the rule that it be covered, then gives a cost that no award is below (a Lagrangian bound).
The sets that come up on the way are improved by exchanging one supplier at a time.
"""

from collections.abc import Collection, Iterator, Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.problem.tenders import Market
from loop.records.text import fold
from loop.solver.highs import Vector
from loop.solver.tenders import orderable, tiers

Chosen = frozenset[int]
"""Suppliers, by number."""

_ROUNDS = 200  # Of the lines' prices.
_WORK = 50_000_000  # Sets times bids, at which exchanging stops.
_BEST, _SUBSTITUTES = 20, 12  # Sets whose members are exchanged, and those tried for each.
_PREMIUM = 0.06  # A guess at how much dearer goods are when moved to meet a supplier's terms.
_ABOVE_FLOOR = 1.06  # A guess at a cost that the best award is within, as a multiple.
_DEPTH = 4  # How many times over a line is covered by the bids that are kept.
_CROWD, _SETTLED = 30, 5  # With more suppliers, so many sets are first tried with no choice left.
_WIDE = 15_000  # Bids, in a selection that is not held to one set.


def shortlist(problem: Problem, bids: Sequence[Cited]) -> "Shortlist":
    """Under a limit on shares, a first floor shows whose rebates are out of reach."""
    market = problem.market
    assert market
    limits = {of.award: float(of.at_most) for of in problem.measures.values() if of.at_most}
    most, share = limits.get("suppliers", inf), limits.get("largest_share", 100) / 100
    first = Shortlist(market, bids, most, share)
    ceiling = first.floor * _ABOVE_FLOOR
    if share < 1 and ceiling > 0 and (first.rebate_from * first.paid > share * ceiling).any():
        second = Shortlist(market, bids, most, share, share * ceiling)
        second.floor = max(first.floor, min(second.floor, ceiling))
        return second
    return first


class Shortlist:
    """Only `floor` is proven. The rest is guesswork, to be solved and checked."""

    def __init__(
        self, market: Market, bids: Sequence[Cited], most: float, share: float, bill: float = inf
    ) -> None:
        """Of awards with at `most` so many suppliers, each within a `share` and a `bill`."""
        self.suppliers, lines = list(market.terms), {line: i for i, line in enumerate(market.lines)}
        number = {supplier: i for i, supplier in enumerate(self.suppliers)}
        best = {
            supplier: [t for t in tiers(market, supplier) if t.start * t.paid <= bill][-1]
            for supplier in self.suppliers
        }
        paid = {supplier: float(tier.paid) for supplier, tier in best.items()}
        least = {cited: _least(market, cited, paid[cited[0]]) for cited in bids}
        self.bids = sorted(
            (cited for cited in bids if least[cited][1]), key=lambda c: (lines[c[1]], least[c])
        )
        self.who = np.array([number[supplier] for supplier, _ in self.bids])
        self.line = np.array([lines[line] for _, line in self.bids])
        self.cost, self.reach = np.array([least[cited] for cited in self.bids]).T
        self.needed = np.array([float(line.quantity) for line in market.lines.values()])
        self.paid = np.array(list(paid.values()))
        self.rebate_from = np.array([float(tier.start) for tier in best.values()])
        self.fee, self.min_order, self.capacity = np.array(
            [_terms(market, supplier) for supplier in self.suppliers]
        ).T
        required = set(map(fold, market.request.require))
        self.kept = frozenset(int(i) for i in set(self.who) if fold(self.suppliers[i]) in required)
        self.most, self.share = int(min(most, len(self.suppliers))), share
        self._ruin = abs(self.cost).max() + self.fee.max() + 1  # For a line that nobody covers.
        self._guessed: dict[Chosen, float] = {}
        bound = self._price_the_lines()
        self.floor = bound * (1 - 1e-9) if self.cost.min() >= 0 else -inf
        """No award costs less."""

    def selections(self) -> Iterator[list[Cited]]:
        """The bids worth solving for, of each set in turn."""
        self._exchange()
        ranked = sorted(self._guessed, key=self._guessed.__getitem__)
        yield from (self._settled(chosen) for chosen in ranked[:_SETTLED] if len(chosen) > _CROWD)
        yield from (self._cheapest(self._of(chosen), _DEPTH) for chosen in ranked)

    def around(self, won: Collection[Cited]) -> list[Cited]:
        """An award's bids, and more of its suppliers' than a selection has."""
        winners = {supplier for supplier, _ in won}
        theirs = self._of([i for i, supplier in enumerate(self.suppliers) if supplier in winners])
        return list(dict.fromkeys([*won, *self._cheapest(theirs, 2 * _DEPTH)]))

    def wide(self) -> list[Cited]:
        """For when limits that the guesses do not see leave no set with an award."""
        best = self._of(min(self._guessed, key=self._guessed.__getitem__))
        cheap = self._cheapest(np.ones_like(best), _WIDE / len(self.needed))
        return list(dict.fromkeys([*self._cheapest(best, _DEPTH), *cheap]))

    def _price_the_lines(self) -> float:
        prices = self._by_line(np.ones(len(self.bids), bool))
        bound, pace, stalled = -inf, 1.0, 0
        for _ in range(_ROUNDS):
            gains = self.reach * np.minimum(0, self.cost - prices[self.line])
            worth = self.fee + self._by_supplier(gains)
            others = (int(i) for i in np.argsort(worth, kind="stable") if i not in self.kept)
            picked = [i for i in others if worth[i] < 0][: max(0, self.most - len(self.kept))]
            chosen = self.kept.union(picked)
            value = prices.sum() + worth[list(chosen)].sum()
            bound, stalled = (value, 0) if value > bound else (bound, stalled + 1)
            pace /= 2 if stalled % 8 == 7 else 1
            self._guess(chosen)
            taken = self.reach * (self._of(chosen) & (gains < 0))
            short = 1 - np.bincount(self.line, taken, len(prices))
            aim = min(*self._guessed.values(), 1.1 * abs(bound), inf) - value
            if not (norm := (prices + 1e-9) @ short**2):
                break
            prices = np.maximum(0, prices + pace * aim * (prices + 1e-9) * short / norm)
        return float(bound)

    def _exchange(self) -> None:
        """Take each member out of the best sets, and try the best few others in its place."""
        tried: set[Chosen] = set()
        while len(self._guessed) * max(len(self.bids), 20_000) < _WORK:
            best = sorted(self._guessed, key=self._guessed.__getitem__)[:_BEST]
            rests = (rest for s in best for rest in (s, *(s - {i} for i in sorted(s - self.kept))))
            if (rest := next((each for each in rests if each not in tried), None)) is None:
                return
            tried.add(rest)
            self._guess(rest)
            gains = np.minimum(0, self.cost - self._by_line(self._of(rest))[self.line])
            worth = self.fee + self._by_supplier(self.reach * gains)
            substitutes = np.argsort(worth, kind="stable")[:_SUBSTITUTES]
            for added in substitutes if len(rest) < self.most else ():
                self._guess(rest | {int(added)})

    def _guess(self, chosen: Chosen) -> None:
        """Each line goes to its cheapest, and any terms that this misses cost extra."""
        if chosen in self._guessed:
            return
        lowest = self._by_line(among := self._of(chosen))
        won = among & (self.cost == lowest[self.line])
        goods = self._by_supplier(self.cost * won) / np.maximum(self.paid, 0.01)
        units = np.maximum(1e-9, self._by_supplier(self.needed[self.line] * won))
        lost = np.clip(_PREMIUM * (self.rebate_from - goods), 0, goods * (1 - self.paid))
        over = goods * np.maximum(0, 1 - self.capacity / units)
        over = np.maximum(over, goods - self.share * lowest.sum())
        moved = over + np.maximum(0, self.min_order - goods)
        extra = (self.fee + lost + _PREMIUM * moved)[list(chosen)].sum()
        partial = _PREMIUM * (self.cost * (1 - self.reach)) @ won
        short = np.bincount(self.line, self.reach * among, len(lowest)) < 1 - 1e-9
        faults = short.sum() + (self.capacity[list(chosen)].sum() < self.needed.sum())
        faults += len(chosen) * self.share < 1
        self._guessed[chosen] = float(lowest.sum() + extra + partial + faults * self._ruin)

    def _settled(self, chosen: Chosen) -> list[Cited]:
        """Bids that cover each line just once, and so leave a solver little to decide.

        Those furthest below their minimum order are dropped in turn, as is what is over a capacity.
        A line that is then short goes to other suppliers.
        """
        theirs, left = self._of(chosen), np.ones(len(self.bids), bool)
        for _ in range(_ROUNDS):
            covered = np.bincount(self.line, self.reach * (theirs & left), len(self.needed))
            won = self._covering(left & (theirs | (covered < 1)[self.line]), 1 - 1e-9)
            whole = won & (self.reach == 1) & (np.bincount(self.line, won)[self.line] == 1)
            goods = self._by_supplier(self.cost * np.where(whole, 1, won * self.reach / 2))
            short = np.flatnonzero((goods > 0) & (goods < self.min_order))
            short = short[np.argsort(goods[short] / self.min_order[short], kind="stable")]
            dropped = [int(i) for i in short[: 1 + len(short) // 4] if i not in self.kept]
            units = self.needed[self.line] * self.reach * won
            full = np.flatnonzero(self._by_supplier(units) > self.capacity)
            if not (dropped or len(full)):
                break
            left &= ~self._of(dropped)
            for i in full:
                own = self.who == i
                left[own] &= np.cumsum(units[own]) <= self.capacity[i]
        return [self.bids[i] for i in np.flatnonzero(won)]

    def _cheapest(self, among: NDArray[np.bool_], depth: float) -> list[Cited]:
        return [self.bids[i] for i in np.flatnonzero(self._covering(among, depth))]

    def _covering(self, among: NDArray[np.bool_], depth: float) -> NDArray[np.bool_]:
        """For each line, the cheapest of these bids that cover it so many times."""
        before = np.cumsum(reach := self.reach * among) - reach
        before -= before[np.searchsorted(self.line, self.line)]
        covering: NDArray[np.bool_] = among & (before < depth)
        return covering

    def _of(self, chosen: Collection[int]) -> NDArray[np.bool_]:
        """Which bids are theirs."""
        return np.isin(self.who, list(chosen), kind="table" if chosen else None)

    def _by_line(self, among: NDArray[np.bool_]) -> Vector:
        lowest = np.full(len(self.needed), self._ruin)
        np.minimum.at(lowest, self.line[among], self.cost[among])
        return lowest

    def _by_supplier(self, amounts: Vector) -> Vector:
        return np.bincount(self.who, amounts, len(self.suppliers)).astype(float)


def _least(market: Market, cited: Cited, paid: float) -> tuple[float, float]:
    """The least that a bid costs for each whole line's worth, and the share that it can cover."""
    needed, step = float(market.lines[cited[1]].quantity), float(market.bids[cited].step)
    cost, reach = inf, 0.0
    for band, fewest, most in orderable(market, cited):
        quantity = min(max(needed, fewest * step), most * step)
        price, fee = float(market.unit_price(cited[0], band)), float(market.fee(cited[0], band))
        share = min(1, quantity / needed)
        cost, reach = min(cost, (price * paid * quantity + fee) / share), max(reach, share)
    return cost, reach


def _terms(market: Market, supplier: str) -> tuple[float, float, float]:
    terms = market.terms[supplier]
    fee, min_order = (float(market.money(supplier, n)) for n in (terms.fee, terms.min_order))
    capacity = inf if terms.capacity is None else float(terms.capacity)
    return fee, min_order, capacity
