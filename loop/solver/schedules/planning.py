"""The questions that are put to CP-SAT: the best options, the best totals, and conflicts.

The best set of capabilities is found and shrunk until no part of it does as well. Every set that
contains it is then ruled out, since none can do better, and the search is repeated.
"""

import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ortools.sat.python import cp_model

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.records.measure import Side
from loop.records.options import Option, Options
from loop.solver.conflict import limited, narrowed
from loop.solver.ranking import Goal, goals_of, rank, with_gap
from loop.solver.rows import SIGN, Linear, OutOfTime, Row, Undecided, at_least, at_most, value_of
from loop.solver.schedules.network import Network
from loop.solver.schedules.project import Choice, Project
from loop.solver.unused import BestWith

_MOST_TRIALS = 10  # Of participants that are in no option, to say what using them would cost.
_SIDE_WORK = 0.25  # For each question that no option's rank rests on, in CP-SAT's own seconds.


class Solution(NamedTuple):
    """One answer of CP-SAT's."""

    choice: Choice
    cost: int
    bound: float
    """No cost is lower."""
    is_proven: bool


class Unproven(OutOfTime):
    """Time ran out. `choice` is the best found, and no ranking total is better than `limit`."""

    def __init__(self, choice: Choice, limit: float) -> None:
        super().__init__()
        self.choice, self.limit = choice, limit


class Planning:
    """One project's questions, which share a deadline."""

    def __init__(self, project: Project, deadline: float) -> None:
        self.project, self.deadline = project, deadline
        self.measures, self.goals = project.problem.measures, goals_of(project.problem)
        self._timed = next((name for name, each in self.measures.items() if each.finish), None)

    def options(self, count: int) -> Options:
        """The best ones, up to so many."""
        network, rows = self._network(self.measures, self.goals[:1])
        found: list[Option] = []
        complete, doubt = False, ""
        try:
            while (choice := self._best(network, rows, self.goals)) is not None:
                floor = rank(self.project.option(choice), self.goals)
                choice = self._shrunk(network, rows, choice)
                found.append(self._option(network, choice, found))
                rows.append(at_most(len(choice.starts) - 1, network.columns(choice.starts)))
                # A set that has shrunk may lose a tie to one that is yet to be found.
                if sum(rank(option, self.goals) <= floor for option in found) >= count:
                    break
            with suppress(Undecided):
                complete = len(found) <= count and not (choice and self._solved(network, rows))
        except Unproven as stop:
            doubt = f"{stop}, so there may be better options."
            found.append(with_gap(self.project.option(stop.choice), self.goals, stop.limit))
        except Undecided as reason:
            doubt = f"{reason}, so there may be {'further options' if found else 'an option'}."
        found.sort(key=lambda each: (each.gap is not None, rank(each, self.goals), len(each.cited)))
        return Options(
            status="feasible" if found else "infeasible" if complete else "unknown",
            complete=complete,
            options=found[:count],
            notes=[doubt] if doubt else [],
        )

    def best_totals(self, options: list[Option]) -> tuple[dict[str, Decimal], dict[str, Option]]:
        """Each preferred measure's best total, and how to reach those that no option has."""
        best: dict[str, Decimal] = {}
        reaching: dict[str, Option] = {}
        for goal in self.goals if options[0].gap is None else ():
            with suppress(Undecided):
                option = options[0] if goal == self.goals[0] else self._reaching(goal, options)
                if option and (total := option.totals[goal.name]) is not None:
                    best[goal.name] = total
                    reaching |= {} if option in options else {goal.name: option}
        return best, reaching

    def trials(self) -> BestWith:
        """The best way to use each of the first few participants that it is asked about."""
        turns = iter(range(_MOST_TRIALS))

        def best_with(participant: str) -> Option | list[str]:
            if next(turns, None) is None:
                raise OutOfTime
            owned = [cited for cited in self.project.ways if cited[0] == participant]
            network, rows = self._network(self.measures, self.goals[:1], owned)
            if choice := self._best(network, rows, self.goals[:1], _SIDE_WORK):
                return self.project.option(choice)

            def hold(names: list[str]) -> bool:
                return bool(self._solved(*self._network(names, [], owned), work=_SIDE_WORK))

            conflict = limited(self.project.problem)
            return [conflict, *narrowed(conflict, hold)][-1]

        return best_with

    def hold(self, names: Collection[str]) -> bool:
        """Whether the request has a solution with only these measures' limits."""
        return bool(self._solved(*self._network(names, [])))

    def nearest(self, name: str, side: Side) -> Fraction | None:
        """Without this one limit, the total that comes closest to it. None if none is possible."""
        others = [each for each in self.measures if each != name]
        limits = dict(self.measures[name].limits())
        network, rows = self._network(others, [Goal(name, each) for each in limits])
        if len(limits) > 1:  # Every schedule lies beyond this limit or the other one.
            rows += network.limit(name, next(s for s in limits if s != side), limits[side])
        found = self._extreme(network, rows, Goal(name, side))
        if found and not found.is_proven:
            raise OutOfTime
        return None if found is None else SIGN[side] * found.cost * network.total(name).unit

    def _network(
        self, limits: Iterable[str], goals: list[Goal], *wanted: Sequence[Cited]
    ) -> tuple[Network, list[Row]]:
        """A model for these goals, and the rows of the request's limits on these measures."""
        held = [(name, *limit) for name in limits for limit in self.measures[name].limits()]
        aims = {(name, side) for name, side, _ in (*held, *goals)}
        network = Network(self.project, aims, [*self.project.required, *wanted])
        return network, [row for each in held for row in network.limit(*each)]

    def _best(
        self, network: Network, rows: list[Row], goals: list[Goal], work: float = inf
    ) -> Choice | None:
        """The best by each goal among the ties of those before. With no rank, the fewest.

        A goal is passed over if no schedule has a known total for it.
        """
        best, limit = None, 0.0
        for goal in goals:
            try:
                found = self._extreme(network, rows, goal, work)
            except OutOfTime:
                if best is None:
                    raise
                raise Unproven(best, limit) from None
            if found is None:
                if best is None and not network.known(goal.name).terms:
                    return None
                continue
            best, total = found.choice, network.total(goal.name)
            if goal == goals[0]:
                limit = float(SIGN[goal.side] * found.bound * total.unit)
            if not found.is_proven:
                raise Unproven(best, limit)
            rows = [*rows, network.known(goal.name), Row(total.toward(goal.side), found.cost)]
        return best or self._fewest(network, rows, work)

    def _shrunk(self, network: Network, rows: list[Row], choice: Choice) -> Choice:
        """The best schedule of the smallest part of this set that does as well."""
        chosen = set(choice.starts)
        if not self.goals or self.project.indispensable(chosen) == chosen:
            return choice
        name, side, _ = self.goals[0]
        problem = self.project.problem
        reached = problem.exact(problem.use_of(self.project.option(choice)))[name]
        as_good = [] if reached is None else network.limit(name, side, reached)
        fewer = at_most(len(chosen) - 1, network.columns(choice.starts))
        try:
            part = self._fewest(network, [*rows, *as_good, fewer, _within(network, chosen)])
            smaller = part and self._best(network, [*rows, *_exactly(network, part)], self.goals)
        except OutOfTime:
            raise Unproven(choice, float(reached or 0)) from None
        return smaller or choice

    def _option(self, network: Network, choice: Choice, found: list[Option]) -> Option:
        """With a quick schedule, even where no goal asks for one."""
        if not choice.starts and not found:
            raise InputError("request: all of `done_when` is `given`, so nothing is left to do.")
        option = self.project.option(choice)
        timed = self._timed
        if not timed or self.measures[timed].prefer or not (finish := option.totals[timed]):
            return option
        rows = [*_exactly(network, choice), network.total(timed).below(Fraction(finish))]
        with suppress(Undecided):
            if quicker := self._extreme(network, rows, Goal(timed, "at_most"), 4 * _SIDE_WORK):
                return self.project.option(quicker.choice)
        return option

    def _reaching(self, goal: Goal, options: list[Option]) -> Option | None:
        network, rows = self._network(self.measures, [goal, self.goals[0]])
        if (choice := self._best(network, rows, [goal, self.goals[0]])) is None:
            return None
        option = self._option(network, choice, options)
        return next((o for o in options if rank(o, [goal]) <= rank(option, [goal])), option)

    def _fewest(self, network: Network, rows: list[Row], work: float = inf) -> Choice | None:
        found = self._solved(network, rows, {job.used.index: 1 for job in network.jobs}, work)
        if found and not found.is_proven:
            raise Unproven(found.choice, 0)
        return found.choice if found else None

    def _extreme(
        self, network: Network, rows: list[Row], goal: Goal, work: float = inf
    ) -> Solution | None:
        """The lowest known total for `at_most`, or the highest for `at_least`."""
        cost = network.total(goal.name).toward(goal.side)
        is_timed = bool(self.measures[goal.name].finish)
        return self._solved(network, [*rows, network.known(goal.name)], cost, work, is_timed)

    def _solved(
        self,
        network: Network,
        rows: list[Row],
        cost: Linear | None = None,
        work: float = inf,
        is_timed: bool = False,
    ) -> Solution | None:
        """None if it is proven that there is no solution."""
        model, solver = network.asking(rows, cost or {}), cp_model.CpSolver()
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        settings = solver.parameters
        settings.max_time_in_seconds, settings.max_deterministic_time = seconds, work
        settings.num_workers = 1  # So that answers repeat.
        settings.absolute_gap_limit = 0
        settings.catch_sigint_signal = False
        settings.linearization_level = 0 if is_timed or not cost else 1
        status = solver.solve(model)
        if status == cp_model.INFEASIBLE:
            return None
        if status == cp_model.UNKNOWN:
            raise OutOfTime
        if status == cp_model.MODEL_INVALID:
            raise Undecided("The figures are too large for the solver")
        values = list(solver.response_proto.solution)
        return Solution(
            network.choice(values),
            value_of(cost or {}, dict(enumerate(values))),
            solver.best_objective_bound,
            status == cp_model.OPTIMAL,
        )


def _within(network: Network, chosen: Collection[Cited]) -> Row:
    return at_most(0, network.columns(cited for cited in network.used if cited not in chosen))


def _exactly(network: Network, choice: Choice) -> list[Row]:
    chosen = choice.starts
    return [_within(network, chosen), at_least(len(chosen), network.columns(chosen))]
