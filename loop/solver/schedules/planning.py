"""The questions that are put to CP-SAT: the best options and totals, what limits cost, conflicts.

The best set of capabilities is found and shrunk until no part of it does as well. Every set that
contains it is then ruled out, since none can do better, and the search is repeated.
"""

import itertools
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import inf

from loop.errors import InputError
from loop.records.facts import as_decimal
from loop.records.measure import Side
from loop.records.options import Option, Options
from loop.solver.conflict import limited, narrowed
from loop.solver.ranking import Goal, Rank, goals_of, rank, with_gap
from loop.solver.rows import SIGN, OutOfTime, Row, Undecided, at_least, at_most
from loop.solver.schedules.cpsat import Question, Solution, Solver
from loop.solver.schedules.network import Network
from loop.solver.schedules.project import Choice, Project
from loop.solver.unused import BestWith

_MOST_TRIALS = 10  # Of participants that are in no option, to say what using them would cost.
_GOAL_SHARE = 0.75  # Of the time that is left, for a goal that has others after it.


class Unproven(OutOfTime):
    """Time ran out. `choice` is the best found, and no ranking total is better than `limit`."""

    def __init__(self, choice: Choice, limit: float, *, is_tie: bool = False) -> None:
        super().__init__()
        self.choice, self.limit, self.is_tie = choice, limit, is_tie
        """Whether only what breaks ties is unproven."""


class Planning:
    """One project's questions, which share a deadline."""

    def __init__(self, project: Project, seconds: float) -> None:
        self.project, self._solver = project, Solver(seconds)
        self.measures, self.goals = project.problem.measures, goals_of(project.problem)
        self._timed = next((name for name, each in self.measures.items() if each.finish), None)

    def options(self, count: int) -> Options:
        """The best ones, up to so many."""
        network, rows = self._network(self.measures, self.goals[:1])
        found: list[Option] = []
        complete, missing, reason = False, "further options", ""
        try:
            for option, floor in self._in_turn(network, rows, count):
                found.append(option)
                # A set that has shrunk may lose a tie to one that is yet to be found.
                if sum(rank(each, self.goals) <= floor for each in found) >= count:
                    with suppress(Undecided):
                        rest, work = Question(network, rows), self._solver.side_work
                        complete = len(found) == count and not self._solver.solved(rest, work)
                    break
            else:
                complete = len(found) <= count
        except Unproven as stop:
            with suppress(Undecided):
                found.append(with_gap(self.project.option(stop.choice), self.goals, stop.limit))
            reason = str(stop)
        except Undecided as stop:
            reason = str(stop)
        if any(each.gap is not None for each in found):
            missing, reason = "better options", reason or str(OutOfTime())
        self._solver.turn_to_explaining()
        found.sort(key=lambda each: (bool(each.gap), rank(each, self.goals), len(each.cited)))
        doubt = f"{reason}, so there may be {missing if found else 'an option'}."
        return Options(
            status="feasible" if found else "infeasible" if complete else "unknown",
            complete=complete,
            options=found[:count],
            notes=[doubt] if reason else [],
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

    def worth(self, first: Option) -> dict[str, Decimal | None]:
        """How much better the best would rank without each limit. None where that is not proven."""
        if not self.goals or first.gap is not None:
            return {}
        goal, problem = self.goals[0], self.project.problem
        if (reached := problem.exact(problem.use_of(first))[goal.name]) is None:
            return {}
        gains: dict[str, Decimal | None] = {}
        for name in limited(problem):
            network, rows = self._network(self.measures.keys() - {name}, [goal])
            total = network.total(goal.name)
            terms, bound = total.limit(goal.side, reached)
            try:
                better = _extreme(network, [*rows, Row(terms, bound - 1)], goal)
                found = self._solver.solved(better, self._solver.side_work)
            except Undecided:
                gains[name] = None
                continue
            if found:
                gain = as_decimal((bound - found.cost) * total.unit)
                gains[name] = gain if found.is_proven else None
        return gains

    def trials(self) -> BestWith:
        """The best way to give needed work to each of the first few participants asked about."""
        turns = iter(range(_MOST_TRIALS))

        def best_with(participant: str) -> Option | list[str]:
            if next(turns, None) is None:
                raise OutOfTime
            owned = [cited for cited in self.project.ways if cited[0] == participant]

            def asked(limits: Collection[str]) -> tuple[Network, list[Row]]:
                network, rows = self._network(limits, self.goals[:1])
                return network, [*rows, at_least(1, network.columns(owned))]

            def hold(names: list[str]) -> bool:
                return bool(self._solver.solved(Question(*asked(names)), self._solver.side_work))

            if choice := self._best(*asked(self.measures), self.goals[:1], self._solver.side_work):
                return self.project.option(choice)
            conflict = limited(self.project.problem)
            if not (conflict := [conflict, *narrowed(conflict, hold)][-1]):
                raise Undecided("No limit is to blame")
            return conflict

        return best_with

    def hold(self, names: Collection[str]) -> bool:
        """Whether the request has a solution with only these measures' limits."""
        return bool(self._solver.solved(Question(*self._network(names, []))))

    def nearest(self, name: str, side: Side) -> Fraction | None:
        """Without this one limit, the total that comes closest to it. None if none is possible."""
        others = [each for each in self.measures if each != name]
        limits = dict(self.measures[name].limits())
        network, rows = self._network(others, [Goal(name, each) for each in limits])
        if len(limits) > 1:  # Every schedule lies beyond this limit or the other one.
            rows += network.limit(name, next(s for s in limits if s != side), limits[side])
        found = self._solver.solved(_extreme(network, rows, Goal(name, side)))
        if found and not found.is_proven:
            raise OutOfTime
        return None if found is None else SIGN[side] * found.cost * network.total(name).unit

    def _network(self, limits: Collection[str], goals: list[Goal]) -> tuple[Network, list[Row]]:
        """A model for these goals, and the rows of the request's limits on these measures."""
        held = [
            (n, *limit) for n, of in self.measures.items() if n in limits for limit in of.limits()
        ]
        aims = {(name, side) for name, side, _ in (*held, *goals)}
        network = Network(self.project, aims)
        for goal in self.goals:  # So that one goal's answer is a whole start for the next.
            network.total(goal.name)
        return network, [row for each in held for row in network.limit(*each)]

    def _in_turn(
        self, network: Network, rows: list[Row], count: int
    ) -> Iterator[tuple[Option, Rank]]:
        """Each option, with a rank that no later one betters. Rules it out by adding to `rows`."""
        start = self._start(network, rows)
        for turn in itertools.count():
            share = 1 / max(count - turn, 1) if network.is_large else 1
            try:
                choice, gap = self._best(network, rows, self.goals, inf, start, share), None
            except Unproven as stop:
                if not (stop.is_tie and self.project.is_lean(stop.choice.starts)):
                    raise
                choice, gap = stop.choice, Decimal()
            if choice is None:
                return
            if not choice.starts and not turn:
                raise InputError("request: all of `done_when` is `given`, so nothing is left.")
            start, option = None, self.project.option(choice)
            floor = rank(option, self.goals)
            if smaller := self._shrunk(network, rows, choice, option):
                choice, option = smaller, self.project.option(smaller)
            option = self._hastened(network, choice, option).model_copy(update={"gap": gap})
            rows.append(at_most(len(choice.starts) - 1, network.columns(choice.starts)))
            yield option, floor

    def _best(
        self,
        network: Network,
        rows: list[Row],
        goals: list[Goal],
        work: float = inf,
        start: Solution | None = None,
        tie_share: float = 1,
    ) -> Choice | None:
        """The best by each goal among the ties of those before. With no rank, the fewest.

        A goal is passed over if no schedule has a known total for it. One that is hard to prove
        leaves time for the rest, so that the quickest found is not dearer than it need be.
        """
        best: Solution | None = None
        limit, proofs = 0.0, []
        for goal in goals:
            share = 1 if goal == goals[-1] else _GOAL_SHARE
            asked = _extreme(network, rows, goal, best or start)
            try:
                found = self._solver.solved(asked, work, share * (tie_share if best else 1))
            except OutOfTime:
                if not best:
                    if start:
                        raise Unproven(start.choice, inf) from None
                    raise
                proofs.append(False)
                break
            if found is None:
                if best is None and not network.known(goal.name).terms:
                    return None
                continue
            best, total = found, network.total(goal.name)
            if goal == goals[0]:
                limit = float(SIGN[goal.side] * found.bound * total.unit)
            proofs.append(found.is_proven)
            rows = [*rows, network.known(goal.name), Row(total.toward(goal.side), found.cost)]
        if best and not all(proofs):
            raise Unproven(best.choice, limit, is_tie=proofs[0])
        return best.choice if best else self._fewest(network, rows, work, start)

    def _shrunk(
        self, network: Network, rows: list[Row], choice: Choice, option: Option
    ) -> Choice | None:
        """The best schedule of the smallest part of this set that does as well, if one does."""
        chosen = set(choice.starts)
        if not self.goals or self.project.is_lean(chosen):
            return None
        name, side, _ = self.goals[0]
        problem = self.project.problem
        reached = problem.exact(problem.use_of(option))[name]
        as_good = [] if reached is None else network.limit(name, side, reached)
        fewer = at_most(len(chosen) - 1, network.columns(choice.starts))
        try:
            part = self._fewest(network, [*rows, *as_good, fewer, network.within(chosen)])
            return part and self._best(network, [*rows, *network.exactly(part.starts)], self.goals)
        except OutOfTime:
            raise Unproven(choice, float(reached or 0)) from None

    def _hastened(self, network: Network, choice: Choice, option: Option) -> Option:
        """With a quick schedule, even where no goal asks for one."""
        timed = self._timed
        if not timed or self.measures[timed].prefer or not (finish := option.totals[timed]):
            return option
        rows = [*network.exactly(choice.starts), network.total(timed).below(Fraction(finish))]
        with suppress(Undecided):
            if quicker := self._solver.solved(
                _extreme(network, rows, Goal(timed, "at_most")), 4 * self._solver.side_work
            ):
                return self.project.option(quicker.choice)
        return option

    def _reaching(self, goal: Goal, options: list[Option]) -> Option | None:
        network, rows = self._network(self.measures, [goal, self.goals[0]])
        if (choice := self._best(network, rows, [goal, self.goals[0]])) is None:
            return None
        option = self._hastened(network, choice, self.project.option(choice))
        return next((o for o in options if rank(o, [goal]) <= rank(option, [goal])), option)

    def _fewest(
        self, network: Network, rows: list[Row], work: float = inf, start: Solution | None = None
    ) -> Choice | None:
        jobs = {job.used.index: 1 for job in network.jobs}
        found = self._solver.solved(Question(network, rows, jobs, start), work)
        if found and not found.is_proven:
            raise Unproven(found.choice, 0)
        return found.choice if found else None

    def _start(self, network: Network, rows: list[Row]) -> Solution | None:
        """A large project's first schedule: a greedy one, hastened until it is in time."""
        if not network.is_large or not self._timed:
            return None
        finish, deadline = network.total(self._timed), self.measures[self._timed].at_most
        limit = None if deadline is None else finish.limit("at_most", deadline)
        others = [row for row in rows if row != limit]
        ranking = [network.total(goal.name).toward(goal.side) for goal in self.goals[:1]]
        drafts = []
        with suppress(OutOfTime):
            for cost in (*ranking, {}, *(row.terms for row in others if row.bound)):
                asked = Question(network, [*others, *network.greedy(cost)], finish.terms)
                if found := self._solver.solved(asked, self._solver.side_work):
                    if not limit or found.cost <= limit.bound:
                        return found
                    drafts.append(found)
            if limit:
                # The sum may exceed the true finish, so this row only ends the search in time.
                others.append(at_least(limit.bound, finish.terms))
                quickest = min(drafts, key=lambda draft: draft.cost, default=None)
                asked = Question(network, others, finish.terms, quickest)
                found = self._solver.solved(asked, share=_GOAL_SHARE)
                return found if found and found.cost <= limit.bound else None
        return None


def _extreme(
    network: Network, rows: list[Row], goal: Goal, start: Solution | None = None
) -> Question:
    """The lowest known total for `at_most`, or the highest for `at_least`."""
    cost = network.total(goal.name).toward(goal.side)
    return Question(network, [*rows, network.known(goal.name)], cost, start)
