"""What an award costs, and the rules that it must keep. The arithmetic is in exact fractions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from loop.problem.offers import ZERO, Band, Cited, Offer, Taken
from loop.records.facts import as_decimal, written
from loop.records.measure import AwardTotal
from loop.records.request import LoadedRequest
from loop.records.tender import Account, Award, Order, Terms

MONEY = ("price", "per", "fee")
"""The facts of a bid that its cost rests on."""
_NOTHING = Fraction()

Fault = tuple[str, str]
"""A finding's code and message."""


class Bill(NamedTuple):
    """What one supplier gets, in the tender's currency."""

    units: Fraction
    goods: Fraction
    fees: Fraction
    rebate: Fraction

    @property
    def total(self) -> Fraction:
        return self.goods + self.fees - self.rebate


class Market:
    """A tender's lines, with its suppliers and their bids."""

    def __init__(self, request: LoadedRequest, offers: Mapping[Cited, Offer]) -> None:
        assert request.tender
        self.request, self.tender = request, request.tender
        self.lines = {line.id: line for line in self.tender.lines}
        self.terms: dict[str, Terms] = {p.id: p.terms for p in request.participants if p.terms}
        self.bids = {
            (supplier, line): offer
            for (supplier, line), offer in offers.items()
            if supplier in self.terms and line in self.lines
        }

    def money(self, supplier: str, amount: Decimal) -> Fraction:
        """A supplier's amount in the tender's currency."""
        currency = self.terms[supplier].currency
        own = currency is None or currency == self.tender.currency
        exact = Fraction(*amount.as_integer_ratio()) if amount else _NOTHING
        return exact if own else exact * Fraction(self.tender.rates[str(currency)])

    def unit_price(self, supplier: str, band: Band) -> Fraction:
        """Of one of its bids, which must have a price."""
        price, per = band.number("price"), band.number("per")
        assert price is not None
        return self.money(supplier, price) / Fraction(per) if per else self.money(supplier, price)

    def fee(self, supplier: str, band: Band) -> Fraction:
        """What is paid once for one of its bids."""
        return self.money(supplier, band.number("fee") or ZERO)

    @cached_property
    def baseline(self) -> Fraction | None:
        """What all lines come to at their baselines, if each has one."""
        lines = self.lines.values()
        if any(line.baseline is None for line in lines):
            return None
        return sum((Fraction(n.quantity) * Fraction(n.baseline or 0) for n in lines), Fraction())

    def award(self, taken: Taken) -> "Awarded | None":
        """None if a bid that is taken has no quantity, or no known cost."""
        orders = {cited: quantity for cited, quantity in taken.items() if cited in self.bids}
        if any(n is None or unknown_money(self.bids[cited]) for cited, n in orders.items()):
            return None
        return Awarded(self, {cited: quantity or ZERO for cited, quantity in orders.items()})


def unknown_money(bid: Offer) -> str | None:
    """A fact without which a bid's cost is unknown."""
    facts = {"price": None, **bid.facts}
    return next((name for name in MONEY if facts.get(name, ZERO) is None), None)


class Awarded:
    """Orders placed in a market."""

    def __init__(self, market: Market, orders: Mapping[Cited, Decimal]) -> None:
        self._market, self._orders = market, orders
        self._prices: dict[Cited, tuple[Fraction, Fraction]] = {}
        self._by_line: dict[str, dict[str, Decimal]] = {line: {} for line in market.lines}
        by_supplier: dict[str, list[Cited]] = defaultdict(list)
        for (supplier, line), quantity in orders.items():
            band = market.bids[supplier, line].band(quantity)
            price, fee = market.unit_price(supplier, band), market.fee(supplier, band)
            self._prices[supplier, line] = price, fee
            self._by_line[line][supplier] = quantity
            by_supplier[supplier].append((supplier, line))
        self.bills = {s: self._bill(s, by_supplier[s]) for s in market.terms if s in by_supplier}
        self.cost = sum((bill.total for bill in self.bills.values()), Fraction())

    def total(self, kind: AwardTotal) -> Fraction | None:
        """One of a tender's own measures."""
        match kind:
            case "cost":
                return self.cost
            case "suppliers":
                return Fraction(len(self.bills))
            case "largest_share":
                return max(map(self._share, self.bills.values()), default=Fraction())
            case "saving":
                return None if (before := self._market.baseline) is None else before - self.cost

    def record(self) -> Award:
        """As options and verdicts carry it."""
        orders = [
            Order(
                supplier=supplier,
                line=line,
                quantity=quantity,
                unit_price=as_decimal(price),
                total=as_decimal(price * Fraction(quantity)),
                fee=as_decimal(fee),
            )
            for line, winners in self._by_line.items()
            for supplier, quantity in sorted(winners.items())
            for price, fee in [self._prices[supplier, line]]
        ]
        accounts = [
            Account(
                supplier=supplier,
                goods=as_decimal(bill.goods),
                fees=as_decimal(bill.fees),
                rebate=as_decimal(bill.rebate),
                total=as_decimal(bill.total),
                share=as_decimal(self._share(bill)),
            )
            for supplier, bill in self.bills.items()
        ]
        return Award(orders=orders, suppliers=accounts)

    def faults(self) -> Iterator[Fault]:
        """Every rule of the tender that is broken. A new rule is a method, listed here."""
        yield from self._lines_are_covered()
        yield from self._nothing_is_needless()
        yield from self._lines_are_whole()
        yield from self._minimum_orders()
        yield from self._capacities()

    def _lines_are_covered(self) -> Iterator[Fault]:
        for line, winners in self._by_line.items():
            bought, needed = sum(winners.values(), ZERO), self._market.lines[line].quantity
            if bought < needed:
                short = f"{written(needed - bought)} short of the {written(needed)} needed"
                yield "under_limit", f"The plan buys {written(bought)} of {line}, {short}."

    def _nothing_is_needless(self) -> Iterator[Fault]:
        """Beyond the `surplus`, only a pack size or a smallest order excuses buying too much."""
        allowed = Fraction(self._market.tender.surplus) / 100
        for line, winners in self._by_line.items():
            needed = self._market.lines[line].quantity
            excess = sum(winners.values(), ZERO) - needed
            if Fraction(excess) <= allowed * Fraction(needed):
                continue
            for supplier, quantity in winners.items():
                bid = self._market.bids[supplier, line]
                can_be_cut = quantity - bid.step >= bid.bands[0].least
                if (bid.step if can_be_cut else quantity) <= excess:
                    yield (
                        "bad_quantity",
                        f"The plan buys {written(excess)} more of {line} than the "
                        f"{written(needed)} needed. Cut the order with {self._name(supplier)}.",
                    )
                    break

    def _lines_are_whole(self) -> Iterator[Fault]:
        for line, winners in self._by_line.items():
            if len(winners) > 1 and not self._market.tender.split:
                shared = f"{line} is shared among {len(winners)} suppliers"
                yield "bad_quantity", f"{shared}, and no line may be split. Give it to one."

    def _minimum_orders(self) -> Iterator[Fault]:
        for supplier, bill in self.bills.items():
            least = self._market.money(supplier, self._market.terms[supplier].min_order)
            if bill.goods < least:
                unit = self._market.tender.currency or ""
                goods, needed = (written(as_decimal(n), unit) for n in (bill.goods, least))
                yield (
                    "under_limit",
                    f"The goods from {self._name(supplier)} come to {goods}, under its minimum "
                    f"order of {needed}. Give it more, or nothing.",
                )

    def _capacities(self) -> Iterator[Fault]:
        for supplier, bill in self.bills.items():
            most = self._market.terms[supplier].capacity
            if most is not None and bill.units > Fraction(most):
                yield (
                    "over_limit",
                    f"{self._name(supplier)} gets {written(as_decimal(bill.units))} units, over "
                    f"its capacity of {written(most)}. Take the rest elsewhere.",
                )

    def _bill(self, supplier: str, orders: list[Cited]) -> Bill:
        market, terms = self._market, self._market.terms[supplier]
        units = goods = rebate = Fraction()
        fees = market.money(supplier, terms.fee)
        for cited in orders:
            quantity, (price, fee) = Fraction(self._orders[cited]), self._prices[cited]
            units, goods, fees = units + quantity, goods + price * quantity, fees + fee
        if terms.rebate and goods >= market.money(supplier, terms.rebate.from_):
            rebate = goods * Fraction(terms.rebate.percent) / 100
        return Bill(units, goods, fees, rebate)

    def _share(self, bill: Bill) -> Fraction:
        return 100 * bill.total / self.cost if self.cost else Fraction()

    def _name(self, supplier: str) -> str:
        return self._market.request.name_of(supplier)
