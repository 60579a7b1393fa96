"""The best different options of a request.

The best set of capabilities, or of a tender's suppliers, is found and shrunk until no part of it
does as well. Every set that contains it is then ruled out, since none can do better, and the search
is repeated.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.records.measure import Side
from loop.records.options import Option, Options
from loop.records.text import capital, joined, quoted
from loop.solver.columns import Member
from loop.solver.conflict import diagnose, limited, narrowed
from loop.solver.model import Model, Unproven
from loop.solver.notes import left_out, notes, uncovered, usable
from loop.solver.program import Effort, Program
from loop.solver.ranking import Goal, goals_of, rank, with_gap
from loop.solver.rows import OutOfTime, Point, Row, Unbounded, Undecided, at_least, at_most
from loop.solver.unused import reasons

_OPPOSITE: dict[Side, Side] = {"at_most": "at_least", "at_least": "at_most"}
_COLUMNS_PER_OPTION = 2000  # What may be solved, in all, to say why participants are in no option.


def solve(problem: Problem, count: int, seconds: float, *, explain: bool = True) -> Options:
    """Up to `count` options, best first, or why there is none.

    Without `explain`, there is no conflict, `best` or `unused`. Raises InputError if the ranking
    has no best value, or the solver's extra is missing.
    """
    effort = _effort(problem, seconds)
    barred = left_out(problem)
    remarks = notes(problem, barred)
    search = Search(Model(problem, effort))
    options, complete, doubts = search.options(count)
    if complete and not options:
        if explain:
            return search.conflict(uncovered(problem, barred), remarks)
        remarks = [*uncovered(problem, barred), *remarks]
    found = Options(
        status="feasible" if options else "infeasible" if complete else "unknown",
        complete=complete,
        options=options,
        notes=[*remarks, *doubts],
    )
    if not (explain and options and options[0].quantities):
        return found
    best, reaching = search.best_totals(options)
    absent = {who for who, _ in problem.offers} - {who for o in options for who, _ in o.cited}
    is_small = len(absent) * len(search.program.upper) <= _COLUMNS_PER_OPTION * count
    unused = reasons(problem, found, barred, search.best_with if is_small else None)
    return found.model_copy(update={"best": best, "reaching": reaching, "unused": unused})


def best_quantities(problem: Problem, cited: Collection[Cited], seconds: float) -> Option | None:
    """The best quantities of exactly these capabilities. None if none work, or time runs out.

    Capabilities without facts are passed over, and `require` is not looked at.
    """
    wanted = {each for each in cited if each in problem.offers}
    chosen = [each for each in usable(problem) if each in wanted]
    if not chosen or len(chosen) < len(wanted):
        return None
    model = Model(problem, _effort(problem, seconds), chosen)
    each_used = (at_least(1, model.columns.traces([each])) for each in chosen)
    program = model.free.meeting(*each_used, *model.limits(model.measures))
    members = [*chosen, *(each[:1] for each in chosen)]
    with suppress(Undecided):
        if (point := Search(model).quantities(model.within(program, members))) is not None:
            return model.option(point)
    return None


def _effort(problem: Problem, seconds: float) -> Effort:
    effort = Effort(time.monotonic() + seconds)
    if problem.market:
        effort.nodes = None  # With whole lots, a tender is never the quicker.
    return effort


class Search:
    """The questions that are put to one model."""

    def __init__(self, model: Model) -> None:
        self.model, self.goals = model, goals_of(model.problem)
        self.anything = model.free.meeting(*model.required, *model.limits(model.measures))
        self.program = self.anything.meeting(model.something)

    def options(self, count: int) -> tuple[list[Option], bool, list[str]]:
        """The best ones, whether there are no others, and what a person should know of that."""
        model, program = self.model, self.program
        options: list[Option] = []
        sets: list[list[Member]] = []
        try:
            wanted = count + 1 if self.goals[1:] else count  # One more shows a tie for last place.
            for point in islice(self._points(program, self.goals[:1]), wanted):
                options.append(model.option(point))
                sets.append(model.members(point))
            if not options and model.may_be_empty and self._nothing_will_do():
                empty = "Only a plan that uses no capability with facts meets the limits."
                return [model.option({})], True, [empty]
            complete = len(options) < wanted or (
                len(options) == count and self._beyond(program, sets).minimum({}) is None
            )
        except Undecided as reason:
            if isinstance(reason, Unproven) and reason.point and len(options) < count:
                with suppress(Undecided):
                    option = with_gap(model.option(reason.point), self.goals, reason.limit)
                    return [*options, option], False, [f"{reason}, so there may be better options."]
            missing = "further options" if options else "an option"
            return options[:count], False, [f"{reason}, so there may be {missing}."]
        if len(options) > count:
            with suppress(Undecided):
                options += map(model.option, self._tied(options, sets, count))
        distinct = {tuple(_members(model, option)): option for option in options}
        ranked = sorted(
            distinct.values(), key=lambda o: (rank(o, self.goals), len(_members(model, o)))
        )
        return ranked[:count], complete, []

    def quantities(self, program: Program) -> Point | None:
        """The best point, with no lot that nothing asks for."""
        point, best = self._in_turn(program, self.goals)
        lots = {column: 1 for column in program.switches if column in program.upper}
        return best.minimum(lots) if lots or point is None else point

    def best_totals(self, options: list[Option]) -> tuple[dict[str, Decimal], dict[str, Option]]:
        """Each preferred measure's best total, and how to reach those that no option has."""
        best: dict[str, Decimal] = {}
        reaching: dict[str, Option] = {}
        for name, measure in self.model.measures.items():
            goal = next((goal for goal in self.goals if goal.stands_for(name)), None)
            if not measure.prefer or not goal or options[0].gap is not None:
                continue
            with suppress(Undecided):
                option = options[0] if goal == self.goals[0] else self._reaching(goal, options)
                if option and (total := option.totals[name]) is not None:
                    best[name] = total
                    reaching |= {} if option in options else {name: option}
        return best, reaching

    def best_with(self, participant: str) -> Option | list[str]:
        """The best way to use a participant, or else limits that do not allow it together."""
        model = self.model
        owned = (cited for cited in model.columns.pieces if cited[0] == participant)
        forced = at_least(1, model.columns.traces(owned))
        point, _ = self._in_turn(self.program.meeting(forced), self.goals[:1])
        if point is not None or (point := self.program.meeting(forced).minimum({})) is not None:
            return model.option(point)
        conflict = limited(model.problem)
        return [conflict, *narrowed(conflict, _Limits(model, forced).hold)][-1]

    def conflict(self, shortages: list[str], remarks: list[str]) -> Options:
        """Why there is no option. Where no limit is to blame, a tender's own rules are named."""
        model = self.model
        found = diagnose(model.problem, _Limits(model), [*shortages, *remarks])
        if found.conflict or shortages or not model.rules:
            return found

        def hold(words: list[str]) -> bool:
            kept = set(words)
            rows = (row for rule in model.rules if rule.words in kept for row in rule.rows)
            return model.bare.meeting(*model.required, *rows).minimum({}) is not None

        with suppress(Undecided):
            words = list(dict.fromkeys(rule.words for rule in model.rules))
            if words := [words, *narrowed(words, hold)][-1]:
                named = [*words[:11], f"{len(words) - 11:,} more rules"] if words[12:] else words
                said = f"No award is possible, as {joined(named)}."
                return found.model_copy(update={"notes": [capital(said), *found.notes]})
        return found

    def _nothing_will_do(self) -> bool:
        return self.model.within(self.anything, []).minimum({}) is not None

    def _points(self, program: Program, goals: list[Goal]) -> Iterator[Point]:
        """Every option's point, in the order of the goals. Those with no rank come last."""
        model = self.model
        while True:
            point, _ = self._in_turn(program, goals)
            if point is None and (not goals or model.unknown(goals[0].name)):
                point = program.minimum(self._fewest)
            if point is None:
                return
            try:
                point = self._shrunk(program, point, goals)
            except OutOfTime:
                raise self._settled(point) from None
            yield point
            program = self._beyond(program, [model.members(point)])

    def _shrunk(self, program: Program, point: Point, goals: list[Goal]) -> Point:
        """The best point of the smallest part of this one's set that does as well."""
        model, smaller = self.model, None
        if len(chosen := model.members(point)) > 1:
            parts = self._beyond(model.within(program, chosen), [chosen])
            as_good = (row for goal in goals[:1] for row in model.as_good(*goal[:2], point))
            smaller = parts.meeting(*as_good).minimum(self._fewest)
        if model.awards and smaller is None and goals == self.goals and not program.switches:
            return point
        chosen = model.members(smaller or point)
        exactly = model.within(program, chosen).meeting(at_least(len(chosen), model.used(chosen)))
        if (best := self.quantities(exactly)) is None:
            raise Undecided("The solver contradicted itself")
        return best

    @property
    def _fewest(self) -> dict[int, int]:
        return dict.fromkeys(self.model.columns.used.values(), 1)

    def _beyond(self, program: Program, sets: list[list[Member]]) -> Program:
        """With no set that contains one of these."""
        return program.meeting(*(at_most(len(each) - 1, self.model.used(each)) for each in sets))

    def _in_turn(self, program: Program, goals: list[Goal]) -> tuple[Point | None, Program]:
        """The best point by each goal among the ties of those before, and the program of such.

        A goal is passed over if no point has a known total for it.
        """
        point = None
        for goal in goals:
            try:
                better = self.model.extreme(program, goal.name, goal.side)
            except Unbounded:
                if goal == self.goals[0]:
                    raise _endless(goal) from None
                continue
            except Unproven as stop:
                if point is None:
                    raise
                raise self._settled(stop.point or point) from None
            if better is not None:
                point = better
                program = program.meeting(*self.model.as_good(goal.name, goal.side, point))
        return point, program

    def _settled(self, point: Point) -> Unproven:
        """Time ran out on what breaks ties, when the ranking total was known to be the best."""
        total = self.model.total(point, self.goals[0].name) if self.goals else None
        return Unproven(point, float(total or 0))

    def _tied(self, options: list[Option], sets: list[list[Member]], count: int) -> Iterator[Point]:
        """If more options tie for the last places than fit, those that later goals would choose."""
        totals = [option.totals[self.goals[0].name] for option in options]
        ahead = sets[: totals.index(totals[-1])]
        rest = self._beyond(self.program, ahead)
        yield from islice(self._points(rest, self.goals), count - len(ahead))

    def _reaching(self, goal: Goal, options: list[Option]) -> Option | None:
        model = self.model
        point, best = self._in_turn(self.program, [goal])
        if point is None:
            return None
        total = model.option(point).totals[goal.name]
        if listed := next((o for o in options if rank(o, [goal]) <= goal.rank(total)), None):
            return listed
        return model.option(self._in_turn(best, self.goals[:1])[0] or point)


class _Limits:
    """A model's answers to the search for a conflict."""

    def __init__(self, model: Model, *rows: Row) -> None:
        self.model = model
        something = [] if model.may_be_empty else [model.something]
        self.base = model.free.meeting(*model.required, *something, *rows)

    def hold(self, names: Collection[str]) -> bool:
        return self.base.meeting(*self.model.limits(names)).minimum({}) is not None

    def nearest(self, name: str, side: Side) -> Fraction | None:
        model = self.model
        program = self.base.meeting(*model.limits(each for each in model.measures if each != name))
        if model.is_sum(name):
            # Every point lies beyond this limit or the other one. Saying which bounds the sum.
            value = dict(model.measures[name].limits())[side]
            program = program.meeting(*model.limit(name, _OPPOSITE[side], value))
        point = model.extreme(program, name, side)
        return None if point is None else model.total(point, name)


def _members(model: Model, option: Option) -> list[Member]:
    market = model.problem.market
    return sorted({each[:1] if market and each in market.bids else each for each in option.cited})


def _endless(goal: Goal) -> InputError:
    way, limit = ("fall", "at_least") if goal.side == "at_most" else ("rise", "at_most")
    return InputError(
        f"request, measures: {quoted(goal.name)} ranks the options and can {way} without end, so "
        f"none is best. Give the capabilities a max_quantity, or add a limit such as {limit}."
    )
