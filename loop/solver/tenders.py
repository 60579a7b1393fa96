"""A tender as columns and rows. `problem/tenders.py` says what each rule means.

A supplier with a rebate is used in one of two tiers, below it or at it, as a bid is used at one of
its price breaks. Each tier has its own pieces of every bid, so that every cost is a plain sum.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from loop.problem.offers import Cited, Offer
from loop.problem.tenders import Market
from loop.records.facts import as_decimal, written
from loop.solver.columns import Columns, Piece, Stretch, lots_for, lots_within, stretches, total
from loop.solver.rows import Row, Sum, at_least, at_most, scaled_by


class Rule(NamedTuple):
    """Rows, with the words in which a conflict names them."""

    words: str
    rows: list[Row]


class Tier(NamedTuple):
    """The values of a supplier's goods for which one share of their price is paid."""

    paid: Fraction
    start: Fraction
    end: Fraction | None = None
    """Goods of this value are in the next tier."""


class Deal(NamedTuple):
    """A supplier in one tier, as columns."""

    supplier: str
    tier: Tier
    on: int
    pieces: list[Piece]
    goods: Sum


class Awards:
    """Every award of these bids."""

    def __init__(self, market: Market, bids: Iterable[Cited], columns: Columns) -> None:
        self.market, self.columns = market, columns
        self.by_line: dict[str, list[Piece]] = {line: [] for line in market.lines}
        self.bills: dict[str, dict[int, Fraction | int]] = defaultdict(dict)
        """What each column adds to its supplier's total."""
        offered: dict[str, dict[Cited, list[Stretch]]] = defaultdict(dict)
        for cited in bids:
            if found := orderable(market, cited):
                offered[cited[0]][cited] = found
        self.deals = [
            self._deal(supplier, tier, on, offered[supplier])
            for supplier in offered
            for ways in [tiers(market, supplier)]
            for tier, on in zip(ways, columns.member((supplier,), len(ways)), strict=True)
        ]

    def rules(self) -> Iterator[Rule]:
        """Every rule of the tender. A new rule is a method, listed here."""
        yield from self._lines_are_covered()
        yield from self._nothing_is_needless()
        yield from self._lines_are_whole()
        yield from self._minimum_orders()
        yield from self._capacities()

    @cached_property
    def cost(self) -> Sum:
        """Goods plus fees, less rebates."""
        return total(self.bills.values())

    @property
    def suppliers(self) -> Sum:
        """How many get something."""
        return Sum({self.columns.used[supplier,]: 1 for supplier in self.bills})

    def shares(self, percent: Fraction, mean: int, divisor: int) -> list[Row]:
        """No supplier takes more of the cost, which the column `mean` holds, divided."""
        above, below = (percent / 100).as_integer_ratio()
        cost = self.cost.terms
        return [
            Row({**{c: below * cost[c] for c in bill if c in cost}, mean: -above * divisor}, 0)
            for bill in self.bills.values()
        ]

    def _lines_are_covered(self) -> Iterator[Rule]:
        for line, bought in self._bought.items():
            needed = self.market.lines[line].quantity
            yield Rule(
                f"{written(needed)} of {line} are needed", [bought.limit("at_least", needed)]
            )

    def _nothing_is_needless(self) -> Iterator[Rule]:
        """Each column that is used puts a ceiling on its line: above it, that order could be cut.

        Where a line's columns differ in that, a yes or no for each ceiling says if it is passed.
        """
        if not self.market.tender.split:
            return  # The bounds of the one order see to it.
        for line, bought in self._bought.items():
            under = self._by_ceiling(line, bought)
            ceilings = sorted(under) or [0]
            passed = {ceiling: self.columns.column(None) for ceiling in ceilings[:-1]}
            rises = {passed[low]: low - high for low, high in pairwise(ceilings)}
            rows = [Row({**bought.terms, **rises}, ceilings[0])]
            rows += [
                Row({**under[ceiling], on: ceiling}, ceiling) for ceiling, on in passed.items()
            ]
            rows += [Row({high: 1, low: -1}, 0) for low, high in pairwise(passed.values())]
            yield Rule(f"no more of {line} may be bought than is needed", rows)

    def _lines_are_whole(self) -> Iterator[Rule]:
        for line, pieces in self.by_line.items() if not self.market.tender.split else ():
            yield Rule(f"{line} may not be split", [at_most(1, (each.trace for each in pieces))])

    def _minimum_orders(self) -> Iterator[Rule]:
        for deal in self.deals:
            least = self.market.money(deal.supplier, self.market.terms[deal.supplier].min_order)
            if least > deal.tier.start:
                value = written(as_decimal(least), self.market.tender.currency or "")
                yield Rule(
                    f"{self.market.request.name_of(deal.supplier)} has a minimum order of {value}",
                    [scaled_by(deal.on, deal.goods.limit("at_least", least))],
                )

    def _capacities(self) -> Iterator[Rule]:
        for deal in self.deals:
            if (most := self.market.terms[deal.supplier].capacity) is not None:
                units = total(piece.amounts(1) for piece in deal.pieces)
                yield Rule(
                    f"{self.market.request.name_of(deal.supplier)} has a capacity of "
                    f"{written(most)}",
                    [scaled_by(deal.on, units.limit("at_most", most))],
                )

    @cached_property
    def _bought(self) -> dict[str, Sum]:
        return {line: total(p.amounts(1) for p in of) for line, of in self.by_line.items()}

    def _by_ceiling(self, line: str, bought: Sum) -> dict[int, dict[int, int]]:
        """The terms of what is bought, by the most that it may come to while they are used."""
        needed = Fraction(self.market.lines[line].quantity)
        allowed = bought.limit("at_most", _with_surplus(self.market, line)).bound
        ceilings: dict[int, int] = {}
        under: dict[int, dict[int, int]] = defaultdict(dict)
        for piece in self.by_line[line]:
            smallest = _smallest(self.market.bids[piece.cited])
            for column, lots in piece.lots.items():
                # An order can be cut by a step, but the smallest can only be dropped.
                cut = bought.terms[column] // (1 if lots == smallest else lots)
                if cut not in ceilings:
                    ceilings[cut] = max(allowed, bought.below(needed).bound + cut)
                under[ceilings[cut]][column] = bought.terms[column]
        return under

    def _deal(self, supplier: str, tier: Tier, on: int, bids: dict[Cited, list[Stretch]]) -> Deal:
        market, ties = self.market, self.columns.ties
        pieces = [piece for cited, found in bids.items() for piece in self._bid(cited, found, on)]
        bill, values = self.bills[supplier], []
        bill[on] = market.money(supplier, market.terms[supplier].fee)
        for piece in pieces:
            price, fee = market.unit_price(supplier, piece.band), market.fee(supplier, piece.band)
            values.append(value := piece.amounts(price))
            bill |= piece.amounts(price * tier.paid, fee) if fee or tier.paid != 1 else value
        goods = total(values)
        ties.append(scaled_by(on, at_least(1, (piece.trace for piece in pieces))))
        if tier.start:
            ties.append(scaled_by(on, goods.limit("at_least", tier.start)))
        if tier.end is not None:
            ties.append(scaled_by(on, goods.below(tier.end)))
        return Deal(supplier, tier, on, pieces, goods)

    def _bid(self, cited: Cited, found: list[Stretch], deal: int) -> list[Piece]:
        """Its pieces in one deal. At most one is used, and only if the deal is."""
        columns, owner, step = self.columns, cited[:1], self.market.bids[cited].step
        pieces, whole, loose = [], 1, {}
        for at in found:
            on = columns.column(owner) if self._needs_switch(at) else None
            pieces.append(piece := columns.piece(owner, cited, step, at, on))
            if on is None:
                whole, loose = int(at.most), {piece.trace: 1}
            elif piece.more is not None:
                columns.ties.append(Row({piece.more: 1, on: at.fewest - int(at.most)}, 0))
        switched = {piece.on: whole for piece in pieces if piece.on is not None}
        columns.ties.append(Row({**loose, **switched, deal: -whole}, 0))
        self.by_line[cited[1]] += pieces
        return pieces

    def _needs_switch(self, at: Stretch) -> bool:
        """Most bids can do without, which halves the columns and leaves few to branch on."""
        measures = self.market.request.measures
        once = any(term.once or measures[name].count for name, term in at.band.terms.items())
        return once or at.fewest > 1 or bool(at.band.number("fee"))


def orderable(market: Market, cited: Cited) -> list[Stretch]:
    """The stretches of a bid that an award can have. A larger order could be cut."""
    bid = market.bids[cited]
    enough = lots_for(market.lines[cited[1]].quantity, bid.step)
    most = max(enough, _smallest(bid))
    if market.tender.surplus:
        most = max(most, lots_within(_with_surplus(market, cited[1]), bid.step))
    return list(stretches(bid, 1 if market.tender.split else enough, most))


def tiers(market: Market, supplier: str) -> list[Tier]:
    """Those that a supplier can be in, the dearest first."""
    rebate = market.terms[supplier].rebate
    if not rebate or not rebate.percent:
        return [Tier(Fraction(1), Fraction())]
    start = market.money(supplier, rebate.from_)
    return [Tier(Fraction(1), Fraction(), start), Tier(1 - Fraction(rebate.percent) / 100, start)]


def _smallest(bid: Offer) -> int:
    return max(1, lots_for(bid.bands[0].least, bid.step))


def _with_surplus(market: Market, line: str) -> Fraction:
    return Fraction(market.lines[line].quantity) * (1 + Fraction(market.tender.surplus) / 100)
