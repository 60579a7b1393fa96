"""A request as an integer program: its offers become columns, and its limits become rows."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf

from loop.checks.exact.limits import breaches
from loop.checks.exact.options import option_of
from loop.problem.offers import ONE, ZERO, Band, Cited, Offer, Term
from loop.problem.problem import Problem, Use
from loop.records.facts import as_number
from loop.records.measure import Side
from loop.records.options import Option
from loop.solver.columns import Columns, Member, Piece, total
from loop.solver.minimum import minimum
from loop.solver.notes import required, usable
from loop.solver.program import Effort, Program
from loop.solver.rows import SIGN, OutOfTime, Point, Row, Sum, Undecided, at_least, at_most
from loop.solver.tenders import Awards

_NO_FACTS = Offer((Band(ZERO, {}, {}),), needs_quantity=False)
_SHARE_STEPS = 100  # To the percent. Finer, and evening out shares is a search without end.


class Unproven(OutOfTime):
    """Time ran out on a measure. `point` is the best found, and no total is better than `limit`."""

    def __init__(self, point: Point | None, limit: float) -> None:
        super().__init__()
        self.point, self.limit = point, limit


class Model:
    """What a request lets an option use, or just the offers `among`, as columns and rows."""

    def __init__(
        self, problem: Problem, effort: Effort, among: Sequence[Cited] | None = None
    ) -> None:
        self.problem, self.measures = problem, problem.measures
        self.columns = columns = Columns()
        market, everything = problem.market, usable(problem)
        wanted = list(required(problem, everything).values())
        # Capabilities without facts count for nothing, so one for each `require` stands for all.
        stand_ins = {next((c for c in named if c not in problem.offers), None) for named in wanted}
        self.may_be_empty = any(cited not in problem.offers for cited in everything)
        """Whether a plan could do with capabilities that have no facts."""
        bids = []
        for cited in everything if among is None else [*among, *sorted(filter(None, stand_ins))]:
            if cited in stand_ins:
                columns.add(cited, _NO_FACTS)
            # An unknown fact bars an offer only while a limit rests on it, so `limit` sees to that.
            elif cited in problem.offers and all(bar.measure for bar in problem.bars(cited)):
                if market and cited in market.bids:
                    bids.append(cited)
                else:
                    columns.add(cited, problem.offers[cited])
        self.awards = Awards(market, bids, columns) if market else None
        self.rules = list(self.awards.rules()) if self.awards else []
        self.required = [at_least(1, columns.traces(named)) for named in wanted]
        self._terms: dict[str, list[tuple[Piece, Term]]] = {name: [] for name in self.measures}
        for piece in (piece for pieces in columns.pieces.values() for piece in pieces):
            for name, term in piece.band.terms.items():
                self._terms[name].append((piece, term))
        self._sums = {name: of for name in self.measures if (of := self._sum(name)) is not None}
        means = {}
        if self.awards:
            cost = self.awards.cost.terms
            self._mean = columns.column(None, inf), max(map(abs, cost.values()), default=1)
            means = {self._mean[0]: (cost, self._mean[1])}
        first = {*columns.used.values(), *(d.on for d in self.awards.deals)} if self.awards else ()
        self.bare = Program(
            columns.upper, tuple(columns.ties), columns.switches, means, first, effort
        )
        """Any use of the offers that `only` allows."""
        self.free = self.bare.meeting(*(row for rule in self.rules for row in rule.rows))
        """The same within a tender's rules, with no limit yet."""

    @property
    def something(self) -> Row:
        """Some member is used."""
        return at_least(1, self.columns.used.values())

    def members(self, point: Point) -> list[Member]:
        """Those that a point uses."""
        return [member for member, used in self.columns.used.items() if used in point]

    def used(self, members: Iterable[Member]) -> list[int]:
        """The columns that say whether they are."""
        return [self.columns.used[member] for member in members]

    def not_all(self, members: Collection[Member]) -> Row:
        """Some of these members is not used."""
        return at_most(len(members) - 1, self.used(sorted(members)))

    def within(self, program: Program, members: Collection[Member]) -> Program:
        """With only these members to choose from."""
        owned, kept = self.columns.owned, set(members)
        return program.without({c for each in self.columns.used.keys() - kept for c in owned[each]})

    def limit(self, name: str, side: Side, value: Decimal | Fraction) -> list[Row]:
        """The rows by which a measure's total is known, and on the right side of a value."""
        known = at_most(0, self.unknown(name))
        if name in self._sums:
            return [known, self._sums[name].limit(side, value)]
        if self.awards and self.measures[name].award == "largest_share":
            return self.awards.shares(Fraction(value), *self._mean)
        peaks = self._peaks(name)
        rows = [known, at_most(0, (column for column, peak in peaks.items() if peak > value))]
        return [*rows, at_least(1, peaks)] if value < 0 else rows  # With no peak, it is zero.

    def limits(self, names: Iterable[str]) -> list[Row]:
        """The rows of the request's limits on these measures."""
        return [
            row
            for name in names
            for side, value in self.measures[name].limits()
            for row in self.limit(name, side, value)
        ]

    def as_good(self, name: str, side: Side, point: Point) -> list[Row]:
        """The rows by which a total is no worse than this point's, if that is known."""
        if (reached := self.total(point, name)) is None:
            return []
        if name not in self._sums:
            levels = self._levels(name)
            reached = levels[bisect_left(levels, reached)]
        return self.limit(name, side, reached)

    def is_sum(self, name: str) -> bool:
        """If not, the measure is the greatest of several things, and has no lower limit."""
        return name in self._sums

    def unknown(self, name: str) -> list[int]:
        """The columns that would make a measure's total unknown."""
        return [piece.trace for piece, term in self._terms[name] if term.unknown]

    def extreme(self, program: Program, name: str, side: Side) -> Point | None:
        """A point with the lowest known total for `at_most`, or the highest for `at_least`."""
        program = program.meeting(at_most(0, self.unknown(name)))
        if name not in self._sums:
            return self._lowest_level(program, name)
        _, unit, offset = summed = self._sums[name]
        try:
            return minimum(program, summed.toward(side))
        except OutOfTime as stop:
            point = {column: int(n) for column, n in stop.best.items()} if stop.best else None
            raise Unproven(point, offset + SIGN[side] * stop.bound * unit) from None

    def total(self, point: Point, name: str) -> Fraction | None:
        """As the `limits` check works it out."""
        return self.problem.exact(self._use(self._taken(point)))[name]

    def option(self, point: Point) -> Option:
        """The point in the request's terms, once the `limits` check has passed it."""
        taken = self._taken(point)
        if any(found.is_error for found in breaches(self._use(taken), self.problem)):
            raise Undecided("An answer of the solver failed the exact check")
        if any(as_number(quantity) is None for quantity in taken.values()):
            raise Undecided("A quantity has too many digits to be written down")
        return option_of(self.problem, taken)

    def _sum(self, name: str) -> Sum | None:
        measure, terms = self.measures[name], self._terms[name]
        if self.awards and measure.award:
            cost, baseline = self.awards.cost, self.awards.market.baseline or Fraction()
            saving = Sum(cost.toward("at_least"), cost.unit, baseline)
            sums = {"cost": cost, "suppliers": self.awards.suppliers, "saving": saving}
            return sums.get(measure.award)
        if measure.count == "capabilities":
            return Sum({piece.trace: 1 for piece, _ in terms})
        if measure.count == "participants":
            return self._participants([piece for piece, _ in terms])
        if measure.highest:
            return None
        return total(p.amounts(Fraction(t.each or 0), Fraction(t.once or 0)) for p, t in terms)

    def _participants(self, pieces: list[Piece]) -> Sum:
        """How many have one of these pieces in use."""
        traces = defaultdict(list)
        for piece in pieces:
            traces[piece.cited[0]].append(piece.trace)
        counted = {self.columns.column(None): each for each in traces.values()}
        for column, each in counted.items():
            self.columns.ties += [Row({trace: 1, column: -1}, 0) for trace in each]
            self.columns.ties.append(Row({**dict.fromkeys(each, -1), column: 1}, 0))
        return Sum(dict.fromkeys(counted, 1))

    def _peaks(self, name: str) -> dict[int, Decimal]:
        return {p.trace: term.highest for p, term in self._terms[name] if term.highest is not None}

    def _levels(self, name: str) -> list[Fraction]:
        """The totals that are told apart, of a measure that is no sum."""
        if self.measures[name].award:
            return [Fraction(n, _SHARE_STEPS) for n in range(100 * _SHARE_STEPS + 1)]
        return sorted(map(Fraction, {ZERO, *self._peaks(name).values()}))

    def _lowest_level(self, program: Program, name: str) -> Point | None:
        levels, low, point = self._levels(name), 0, None
        try:
            if (point := minimum(program, {})) is None:
                return None
            while low < (high := bisect_left(levels, self.total(point, name) or 0)):
                middle = (low + high) // 2
                lower = minimum(program.meeting(*self.limit(name, "at_most", levels[middle])), {})
                point, low = (point, middle + 1) if lower is None else (lower, low)
        except OutOfTime:
            raise Unproven(point, float(levels[max(0, low - 1)])) from None
        return point

    def _use(self, taken: dict[Cited, Decimal]) -> Use:
        return Use({cited: n for cited, n in taken.items() if cited in self.problem.offers})

    def _taken(self, point: Point) -> dict[Cited, Decimal]:
        offers = (
            (c, self.problem.offers.get(c, _NO_FACTS), n) for c, n in self.columns.lots(point)
        )
        return {c: n * offer.step if offer.needs_quantity else ONE for c, offer, n in offers}
