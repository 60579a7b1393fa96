"""The questions that are put to one model: its best options, best totals, and conflicts.

The best set of capabilities, or of a tender's suppliers, is found and shrunk until no part of it
does as well. Every set that contains it is then ruled out, since none can do better, and the search
is repeated.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.records.measure import Side
from loop.records.options import Option, Options
from loop.records.text import joined, quoted
from loop.solver.conflict import diagnose, limited, narrowed
from loop.solver.minimum import confirm_empty, minimum
from loop.solver.model import Model, Unproven
from loop.solver.program import Effort, Program
from loop.solver.ranking import Goal, goals_of, members, rank, with_gap
from loop.solver.rows import OutOfTime, Point, Row, Unbounded, Undecided, at_least

_OPPOSITE: dict[Side, Side] = {"at_most": "at_least", "at_least": "at_most"}


class Found(NamedTuple):
    """What a search for options came to."""

    options: list[Option]
    complete: bool
    doubt: str = ""
    """Why it stopped short, if it did."""
    limit: float | None = None
    """If known, a ranking total that no option beyond the proven ones can better."""

    @property
    def notes(self) -> list[str]:
        """What a person should know of it."""
        if self.options and not self.options[0].quantities:
            return ["Only a plan that uses no capability with facts meets the limits."]
        is_open = any(option.gap is not None for option in self.options)
        missing = (
            "better options" if is_open else "further options" if self.options else "an option"
        )
        return [f"{self.doubt}, so there may be {missing}."] if self.doubt else []


class Search:
    """Over all that a request lets an option use, or just the offers `among`."""

    def __init__(
        self, problem: Problem, effort: Effort, among: Sequence[Cited] | None = None
    ) -> None:
        self.model = model = Model(problem, effort, among)
        self.problem, self.goals = problem, goals_of(problem)
        self.anything = model.free.meeting(*model.required, *model.limits(model.measures))
        self.program = self.anything.meeting(model.something)

    def options(self, count: int, known: Sequence[Option] = ()) -> Found:
        """The best ones, up to so many. Awards that are `known`, best first, shorten the search."""
        model, program = self.model, self.program
        options: list[Option] = []
        try:
            wanted = count + 1 if self.goals[1:] else count  # One more shows a tie for last place.
            for point in islice(self._points(program, self.goals[:1], known), wanted):
                options.append(model.option(point))
            if not options:
                if model.may_be_empty and minimum(model.within(self.anything, []), {}) is not None:
                    return Found([model.option({})], True)
                confirm_empty(program)
            complete = len(options) < wanted or (len(options) == count and self._are_all(options))
        except Unproven as stop:
            with suppress(Undecided):
                if stop.point:
                    options.append(with_gap(model.option(stop.point), self.goals, stop.limit))
            return Found(options[:count], False, str(stop), stop.limit)
        except Undecided as reason:
            return Found(options[:count], False, str(reason))
        if len(options) > count:
            with suppress(Undecided):
                options += map(model.option, self._tied(options, count))
        distinct = {members(self.problem, option): option for option in options}
        ranked = sorted(distinct, key=lambda each: (rank(distinct[each], self.goals), len(each)))
        return Found([distinct[each] for each in ranked[:count]], complete)

    def best(self, rival: Option | None) -> Option | None:
        """The best that is found in the time, of whatever set, if it is as good as the rival."""
        name, side, _ = self.goals[0]
        total = rival.totals[name] if rival else None
        program = self.program.meeting(
            *([] if total is None else self.model.limit(name, side, total))
        )
        with suppress(Undecided):
            try:
                point, _ = self._in_turn(program, self.goals)
            except Unproven as stop:
                point = stop.point
            return self.model.option(point) if point else None
        return None

    def with_all(self, offers: Sequence[Cited]) -> Option | None:
        """The best quantities of exactly these offers, whatever is required."""
        model = self.model
        each_used = (at_least(1, model.columns.traces([each])) for each in offers)
        program = model.free.meeting(*each_used, *model.limits(model.measures))
        point = self._quantities(model.within(program, [*offers, *(each[:1] for each in offers)]))
        return None if point is None else model.option(point)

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
        if point is not None or (point := minimum(self.program.meeting(forced), {})) is not None:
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
            return minimum(model.bare.meeting(*model.required, *rows), {}) is not None

        with suppress(Undecided):
            words = list(dict.fromkeys(rule.words for rule in model.rules))
            if words := [words, *narrowed(words, hold)][-1]:
                named = [*words[:11], f"{len(words) - 11:,} more rules"] if words[12:] else words
                said = f"No award is possible, as {joined(named)}."
                return found.model_copy(update={"notes": [said, *found.notes]})
        return found

    def _are_all(self, options: list[Option]) -> bool:
        """Whether no other exists. If one does, it is mostly found near the last, and sooner."""
        rest, last = self._beyond(self.program, options), members(self.problem, options[-1])
        near = [*last, *islice((each for each in self.model.columns.used if each not in last), 3)]
        return all(minimum(each, {}) is None for each in (self.model.within(rest, near), rest))

    def _points(
        self, program: Program, goals: list[Goal], known: Sequence[Option] = ()
    ) -> Iterator[Point]:
        """Every option's point, in the order of the goals. Those with no rank come last."""
        model = self.model
        while True:
            point, _ = self._in_turn(program.meeting(*self._no_dearer(known[:1])), goals)
            if point is None and (not goals or model.unknown(goals[0].name)):
                point = minimum(program, self._fewest)
            if point is None and known:
                raise Undecided("The solver contradicted itself")
            if point is None:
                return
            try:
                point = self._shrunk(program, point, goals)
            except OutOfTime:
                raise self._settled(point) from None
            yield point
            program = program.meeting(model.not_all(chosen := model.members(point)))
            known = [each for each in known if not members(self.problem, each).issuperset(chosen)]

    def _no_dearer(self, options: Sequence[Option]) -> Iterator[Row]:
        for option in options if options and self.goals[0].cheapest else ():
            name, side, _ = self.goals[0]
            total = self.problem.exact(self.problem.use_of(option))[name]
            assert total is not None
            yield from self.model.limit(name, side, total)

    def _shrunk(self, program: Program, point: Point, goals: list[Goal]) -> Point:
        """The best point of the smallest part of this one's set that does as well."""
        model, part = self.model, point
        as_good = [row for goal in goals[:1] for row in model.as_good(goal.name, goal.side, point)]
        # A tender's search prunes by its cost far sooner than by a row that limits the cost.
        guide = model.awards.cost.terms if model.awards and goals[0].cheapest else self._fewest
        while len(chosen := model.members(part)) > 1:
            parts = model.within(program, chosen).meeting(model.not_all(chosen), *as_good)
            if (smaller := minimum(parts, guide)) is None:
                break
            part = smaller
        if model.awards and part is point and goals == self.goals and not program.switches:
            return point
        exactly = model.within(program, chosen).meeting(at_least(len(chosen), model.used(chosen)))
        if (best := self._quantities(exactly)) is None:
            raise Undecided("The solver contradicted itself")
        return best

    def _quantities(self, program: Program) -> Point | None:
        """The best point, with no lot that nothing asks for."""
        point, best = self._in_turn(program, self.goals)
        lots = {column: 1 for column in program.switches if column in program.upper}
        return minimum(best, lots) if lots or point is None else point

    @property
    def _fewest(self) -> dict[int, int]:
        return dict.fromkeys(self.model.columns.used.values(), 1)

    def _beyond(self, program: Program, options: list[Option]) -> Program:
        """With no set that contains one of theirs."""
        return program.meeting(*(self.model.not_all(members(self.problem, o)) for o in options))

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

    def _tied(self, options: list[Option], count: int) -> Iterator[Point]:
        """If more options tie for the last places than fit, those that later goals would choose."""
        totals = [option.totals[self.goals[0].name] for option in options]
        ahead = options[: totals.index(totals[-1])]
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
        return minimum(self.base.meeting(*self.model.limits(names)), {}) is not None

    def nearest(self, name: str, side: Side) -> Fraction | None:
        model = self.model
        program = self.base.meeting(*model.limits(each for each in model.measures if each != name))
        if model.is_sum(name):
            # Every point lies beyond this limit or the other one. Saying which bounds the sum.
            value = dict(model.measures[name].limits())[side]
            program = program.meeting(*model.limit(name, _OPPOSITE[side], value))
        point = model.extreme(program, name, side)
        return None if point is None else model.total(point, name)


def _endless(goal: Goal) -> InputError:
    way, limit = ("fall", "at_least") if goal.side == "at_most" else ("rise", "at_most")
    return InputError(
        f"request, measures: {quoted(goal.name)} ranks the options and can {way} without end, so "
        f"none is best. Give the capabilities a max_quantity, or add a limit such as {limit}."
    )
