"""The figures that follow from a plan's quantities, its award and its schedule."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice

from loop.checks.judged.claims.amounts import Amount, Amounts, Unit
from loop.checks.judged.claims.record import Record
from loop.problem.offers import ONE, ZERO, Cited, Term
from loop.problem.problem import Problem, Use
from loop.problem.tenders import unknown_money
from loop.records.facts import as_decimal
from loop.records.plan import Plan
from loop.records.tender import Account, Award, Line, Order

MOST_COMPARISONS = 100_000
_COUNT = Unit("count")


class Derived:
    """Totals, line totals, averages, shares and the room left to each limit, worked out lazily."""

    def __init__(self, plan: Plan, record: Record, problem: Problem) -> None:
        self._plan, self._record, self._problem = plan, record, problem
        self._units = sum((each.quantity for each in plan.quantities), ZERO)
        self.cast = {role.participant for role in plan.roles}

    @cached_property
    def totals(self) -> dict[str, Decimal]:
        """The plan's total on each measure where it is known."""
        return self._known(self._use)

    @cached_property
    def whole(self) -> Amounts:
        """Those of the plan as a whole."""
        measured = (amount for name in self.totals for amount in self._of_measure(name))
        return Amounts([*self._of_quantities(), *measured, *self._of_award(), *self._of_schedule()])

    @cached_property
    def accounts(self) -> dict[str, Amounts]:
        """By supplier of a tender: those of all its orders together."""
        return {each.supplier: Amounts(self._of_account(each)) for each in self._award.suppliers}

    @cached_property
    def orders(self) -> dict[str, Amounts]:
        """By participant: those of each of its orders."""
        found: dict[str, list[Amount]] = defaultdict(list)
        for who, amount in self._of_sums():
            found[who].append(amount)
        for order in self._award.orders:
            found[order.supplier] += self._of_order(order)
        return {who: Amounts(amounts) for who, amounts in found.items()}

    @cached_property
    def differences(self) -> Amounts:
        """By how much the plan's capabilities differ from any other, for "cheaper than"."""
        found = [] if self._problem.market else chain(self._to_sole_sources(), self._differences())
        return Amounts(islice(found, MOST_COMPARISONS))

    def bids(self, suppliers: Collection[str], lines: Collection[Line]) -> Amounts:
        """All about these suppliers' bids for these lines. With no supplier, about anyone's."""
        won = (order for line in lines for order in self._orders_by_line[line.id])
        ours = [order for order in won if not suppliers or order.supplier in suppliers]
        together = self._record.money().of(sum((order.total for order in ours), ZERO))
        bids = (self._of_bids(suppliers, line) for line in lines)
        return Amounts(chain([together], *map(self._of_order, ours), *bids))

    @cached_property
    def _use(self) -> Use:
        return self._problem.use(self._plan)

    @cached_property
    def _award(self) -> Award:
        return self._problem.award(self._use) or Award(orders=[], suppliers=[])

    @cached_property
    def _orders_by_line(self) -> dict[str, list[Order]]:
        found: dict[str, list[Order]] = defaultdict(list)
        for order in self._award.orders:
            found[order.line].append(order)
        return found

    def _known(self, use: Use) -> dict[str, Decimal]:
        return {name: n for name, n in self._problem.totals(use).items() if n is not None}

    def _term(self, cited: Cited, name: str) -> Term:
        return self._problem.offers[cited].band(self._use.taken[cited]).terms.get(name, Term())

    def _of_quantities(self) -> Iterator[Amount]:
        yield from _parts([each.quantity for each in self._plan.quantities], self._units, _COUNT)
        yield from (_COUNT.of(Decimal(len(each))) for each in (self.cast, self._use.taken))
        for cited, quantity in self._use.taken.items():
            if quantity and (most := self._problem.offers[cited].bound("max_quantity")):
                yield from _parts([quantity], most, _COUNT)

    def _of_measure(self, name: str) -> Iterator[Amount]:
        unit, total = self._record.units[name], self.totals[name]
        terms = [self._term(cited, name) for cited in self._use.taken]
        fees = sum((term.once or ZERO for term in terms), ZERO)
        yield from _parts([fees], total, unit)
        for _, limit in self._record.measures[name].limits():
            yield from _parts([total, *{t.highest for t in terms if t.highest}], limit, unit)
        counts = [n for of, n in self.totals.items() if self._record.units[of].sort == "count"]
        for count in filter(None, (*counts, self._units)) if unit.sort != "time" else ():
            yield from (unit.of(total / count), unit.of((total - fees) / count))

    def _of_sums(self) -> Iterator[tuple[str, Amount]]:
        """What each order, and all of one participant's, bring to the measures that add up."""
        sums = [name for name, of in self._record.measures.items() if of.each or of.once]
        groups: dict[object, list[Cited]] = defaultdict(list)
        for cited in self._use.taken if sums else []:
            groups[cited[0]].append(cited)
            if not self._problem.market:
                groups[cited].append(cited)
        for group in set(map(tuple, groups.values())):
            taken = {cited: self._use.taken[cited] for cited in group}
            calls = [step._replace(after=()) for step in self._use.steps if step.cited in taken]
            units = sum(filter(None, taken.values()), ZERO) or ONE
            for name, part in self._known(Use(taken, calls)).items():
                if name in sums:
                    unit, whole = self._record.units[name], self.totals.get(name, part)
                    goods = part - sum(
                        (self._term(each, name).once or ZERO for each in group), ZERO
                    )
                    found = [*_parts([part], whole, unit), unit.of(goods), unit.of(part / units)]
                    yield from ((group[0][0], amount) for amount in found)

    def _of_schedule(self) -> Iterator[Amount]:
        unit = self._record.fact_unit(self._problem.clock or "")
        for slot in self._problem.schedule(self._use):
            yield from map(unit.of, (slot.start, slot.end))

    def _of_award(self) -> Iterator[Amount]:
        if not (market := self._problem.market) or not (accounts := self._award.suppliers):
            return
        money = self._record.money()
        cost = sum((each.total for each in accounts), ZERO)
        for column in zip(*((a.goods, a.fees, a.rebate) for a in accounts), strict=True):
            yield money.of(sum(column, ZERO))
        if market.baseline:
            yield from _parts([cost], as_decimal(market.baseline), money)

    def _of_account(self, account: Account) -> Iterator[Amount]:
        market, who = self._problem.market, account.supplier
        assert market
        terms, goods = market.terms[who], account.goods
        asked = (terms.fee, terms.min_order, terms.rebate.from_ if terms.rebate else ZERO)
        converted = (as_decimal(market.money(who, each)) for each in asked)
        paid = (goods, account.fees, account.rebate, goods - account.rebate, account.total)
        yield from map(self._record.money().of, (*paid, *converted))
        yield Amount("share", account.share)

    def _of_order(self, order: Order) -> Iterator[Amount]:
        assert self._problem.market
        paid = (order.unit_price, order.total, order.fee, order.total + order.fee)
        yield from map(self._record.money().of, paid)
        yield Amount(
            "share", order.quantity * 100 / self._problem.market.lines[order.line].quantity
        )

    def _of_bids(self, suppliers: Collection[str], line: Line) -> Iterator[Amount]:
        market, money = self._problem.market, self._record.money()
        assert market
        prices = [line.baseline] if line.baseline else []
        for who in suppliers or market.terms:
            bid = market.bids.get((who, line.id))
            for band in bid.bands if bid and not unknown_money(bid) else ():
                prices.append(as_decimal(market.unit_price(who, band)))
                yield money.of(as_decimal(market.fee(who, band)))
                quoted = filter(None, (band.number("price"), band.number("fee")))
                yield from map(self._record.money(who).of, quoted)
        for price in prices:
            yield from map(money.of, (price, price * line.quantity))
            for order in self._orders_by_line[line.id]:
                yield from _gap(order.unit_price, price, money)
                yield money.of((order.unit_price - price) * order.quantity)

    def _to_sole_sources(self) -> Iterator[Amount]:
        """How far the plan, and each limit, is from taking everything from one capability."""
        for cited in self._problem.offers:
            for name, theirs in self._known(Use({cited: self._units})).items():
                limits = (limit for _, limit in self._record.measures[name].limits())
                for ours in filter(None, (self.totals.get(name), *limits)) if theirs else ():
                    yield from _gap(ours, theirs, self._record.units[name])

    def _differences(self) -> Iterator[Amount]:
        bands = [band for offer in self._problem.offers.values() for band in offer.bands]
        for cited, quantity in self._use.taken.items():
            for name, ours in self._problem.offers[cited].band(quantity).terms.items():
                unit = self._record.units[name]
                for theirs in filter(None, (band.terms.get(name) for band in bands)):
                    for a, b in zip(ours[:3], theirs[:3], strict=True):
                        if isinstance(a, Decimal) and isinstance(b, Decimal) and a != b:
                            yield from _gap(a, b, unit)
                    if quantity and ours.each and theirs.each:
                        yield unit.of((ours.each - theirs.each) * quantity)


def _gap(a: Decimal, b: Decimal, unit: Unit) -> Iterator[Amount]:
    yield unit.of(a - b)
    yield from (Amount("share", abs(a - b) * 100 / n) for n in (a, b) if n)


def _parts(parts: Iterable[Decimal], whole: Decimal, unit: Unit) -> Iterator[Amount]:
    """The whole, each part and what is left without it, as amounts and as shares."""
    for part in {whole, *parts}:
        for number in filter(None, (part, whole - part)):
            yield unit.of(number)
            if whole:
                yield Amount("share", abs(number * 100 / whole))
