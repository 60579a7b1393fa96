"""A tender's award as a buyer checks it: line by line, then supplier by supplier, to the total."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from loop.problem.problem import Problem
from loop.records.facts import added, as_decimal, rounded, written
from loop.records.tender import Account, Award, Order
from loop.records.text import capital
from loop.report.remarks import corrections
from loop.report.tables import Figure, Table, Value, money, number, price
from loop.solver.notes import left_out, usable

_ROUNDED = "Amounts are rounded only as they are shown, so they may add up to some cents off."
_NEXT_BEST = (
    "The next best bid is the lowest unit price for that quantity among the other eligible "
    "suppliers, before their fees, rebates and minimum orders."
)


class Sheet(NamedTuple):
    """Columns that are empty are still there, so that several awards can stand in one table."""

    lines: Table
    suppliers: Table


class Awards:
    """Draws up the awards of one tender. Without `priced`, a sheet has no price or term."""

    def __init__(self, problem: Problem, priced: bool = True) -> None:
        assert problem.market
        self._problem, self._market, self._priced = problem, problem.market, priced
        self._name = cache(problem.request.name_of)
        self._corrections = corrections(problem.request.remarks)
        currency = self._market.tender.currency
        self._in = f" Money is in {currency}." if currency else ""

    def sheet(self, award: Award) -> Sheet:
        """The two tables."""
        sheet = Sheet(self._lines(award.orders), self._suppliers(award))
        if self._priced:
            return sheet
        return Sheet(
            sheet.lines.first(5)._replace(foot=()), sheet.suppliers.first(2)._replace(foot=())
        )

    def _lines(self, orders: Sequence[Order]) -> Table:
        winners = {(order.supplier, order.line) for order in orders}
        rows = [
            [
                *(line.id, line.name, self._name(order.supplier), number(order.quantity)),
                *(line.unit, price(order.unit_price), money(order.total)),
                *(money(order.fee) if order.fee else "", price(line.baseline)),
                *self._next_best(order, winners),
                self._quoted(order),
            ]
            for order in orders
            for line in [self._market.lines[order.line]]
        ]
        heads = ["Line", "Item", "Supplier", "Quantity", "Unit", "Unit price", "Line total"]
        heads += ["Line fee", "Baseline", "Next best bid", "From", "As quoted"]
        goods, fees = ([getattr(order, part) for order in orders] for part in ("total", "fee"))
        foot: list[Value] = ["Goods", *[""] * 5, money(added(goods)), money(added(fees)), *[""] * 4]
        notes = [f"A line's total is its quantity times its unit price.{self._in}"]
        notes += [_NEXT_BEST] * any(row[-2] for row in rows) + [_ROUNDED] * _is_off(goods)
        return Table("By line", heads, rows, foot, notes)

    def _quoted(self, order: Order) -> str:
        """The bid in its supplier's own terms, unless that is just the unit price."""
        bid = self._market.bids[order.supplier, order.line]
        band = bid.band(order.quantity)
        per = band.number("per") or 1
        parts = [self._own_currency(order.supplier), f"per {number(per)}" * (per != 1)]
        parts += [f"from {written(band.least)} up"] * (band is not bid.bands[0])
        mended = self._corrections.get((self._name(order.supplier), order.line), "")
        if not (mended or any(parts)):
            return ""
        quoted = " ".join(filter(None, [str(price(band.number("price"))), *parts]))
        return quoted + f", {mended}" * bool(mended)

    def _own_currency(self, supplier: str) -> str:
        """Nothing if it is the tender's."""
        currency = self._market.terms[supplier].currency
        return currency if currency and currency != self._market.tender.currency else ""

    def _next_best(self, order: Order, winners: set[tuple[str, str]]) -> tuple[Value, str]:
        prices: list[tuple[Fraction, str]] = []
        for supplier in self._bidders[order.line]:
            bid = self._market.bids[supplier, order.line]
            most = bid.bound("max_quantity")
            fits = (
                bid.bands[0].least <= order.quantity <= (order.quantity if most is None else most)
            )
            if fits and (supplier, order.line) not in winners:
                prices += [(self._market.unit_price(supplier, bid.band(order.quantity)), supplier)]
        if not prices:
            return "", ""
        lowest, supplier = min(prices)
        return price(as_decimal(lowest)), self._name(supplier)

    @cached_property
    def _bidders(self) -> dict[str, list[str]]:
        """By line, the suppliers whose bid could be taken."""
        found, barred = defaultdict(list), left_out(self._problem)
        for supplier, line in usable(self._problem):
            if (supplier, line) in self._market.bids and (supplier, line) not in barred:
                found[line].append(supplier)
        return found

    def _suppliers(self, award: Award) -> Table:
        lines = Counter(order.supplier for order in award.orders)
        parts = ("goods", "fees", "rebate", "total")
        rows = [
            [
                *(self._name(each.supplier), number(lines[each.supplier])),
                *(money(getattr(each, part)) for part in parts),
                Figure(each.share, f"{rounded(each.share, 1)}"),
                capital("; ".join(self._terms(each, award.orders))),
            ]
            for each in award.suppliers
        ]
        columns = [[getattr(each, part) for each in award.suppliers] for part in parts]
        heads = ["Supplier", "Lines", "Goods", "Fees", "Rebate", "Total", "Share (%)", "Terms"]
        foot: list[Value] = ["Total", "", *(money(added(column)) for column in columns), "", ""]
        notes = [f"A supplier's total is its goods plus its fees, less its rebate.{self._in}"]
        across = ([each.goods, each.fees, -each.rebate] for each in award.suppliers)
        notes += [_ROUNDED] * any(map(_is_off, (*columns, *across)))
        return Table("By supplier", heads, rows, foot if rows[1:] else (), notes)

    def _terms(self, account: Account, orders: Sequence[Order]) -> Iterator[str]:
        """What it takes to work out its fees and its rebate, and what bounds its orders."""
        tender, terms = self._market.tender, self._market.terms[account.supplier]
        if own := self._own_currency(account.supplier):
            yield f"1 {own} is {written(tender.rates[own], tender.currency or '')}"
        if terms.fee:
            yield f"fee {written(terms.fee, own)}"
        if on_lines := added(each.fee for each in orders if each.supplier == account.supplier):
            yield f"line fees {money(on_lines)}"
        if rebate := terms.rebate:
            reached = "" if account.rebate else ", not reached"
            yield f"{rebate.percent.normalize():f}% off from {written(rebate.from_, own)}{reached}"
        if terms.min_order:
            yield f"minimum order {written(terms.min_order, own)}"
        if terms.capacity is not None:
            yield f"capacity {written(terms.capacity)}"


def _is_off(amounts: Sequence[Decimal]) -> bool:
    """Whether the amounts, as shown, do not add up to their sum as shown."""
    return added(map(rounded, amounts)) != rounded(added(amounts))
