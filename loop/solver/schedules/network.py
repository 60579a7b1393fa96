"""A project as a CP-SAT model: which ways are used, what each need rests on, and when each runs.

Every measure becomes a sum over the model's variables, so limits and goals are plain rows.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ortools.sat.python.cp_model import (
    CpModel,
    Domain,
    IntervalVar,
    IntVar,
    LinearExpr,
)

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.problem.schedules import Task, placed
from loop.records.measure import Side
from loop.records.text import quoted
from loop.solver.rows import SIGN, Linear, Row, Sum, at_least, at_most
from loop.solver.schedules.project import Choice, Project, Way

_MOST_TICKS = 2**40  # Of time, or of a resource. CP-SAT multiplies the two.
_MOST_UNITS = 2**61
_LARGE = 40  # Jobs. With more that compete for resources, a proof is seldom in reach.

Aim = tuple[str, Side]
"""A measure, and the side on which it is limited or preferred."""


class Job(NamedTuple):
    """Ways that give the same states, of which an option has one at most."""

    ways: list[Way]
    gives: tuple[str, ...]
    """Those that something needs."""
    is_spare: bool
    """Whether it is of no use unless something rests on it."""
    used: IntVar


class Timing(NamedTuple):
    """Where a job lies, in time or only in order."""

    start: IntVar
    end: IntVar
    interval: IntervalVar


class Network:
    """The schedules that can be best for these aims."""

    def __init__(self, project: Project, aims: Collection[Aim]) -> None:
        self.project, self.model = project, CpModel()
        self.ways = list(project.ways.values())
        self.used = {way.cited: self.model.new_bool_var("") for way in self.ways}
        self.jobs = self._jobs(aims, {cited for named in project.required for cited in named})
        self.is_large = len(self.jobs) > _LARGE
        self.required = [at_least(1, self.columns(named)) for named in project.required]
        self._needed_by: dict[str, list[int]] = defaultdict(list)
        for number, job in enumerate(self.jobs):
            for state in dict.fromkeys(need for way in job.ways for need in way.needs):
                self._needed_by[state].append(number)
        self._rests_on: dict[str, dict[int, IntVar]] = defaultdict(dict)
        """For each state, whether each job that gives it is the one that counts."""
        lengths = {w.cited: w.length or Fraction() for w in self.ways}
        self._lengths, self._tick = self._whole(lengths, project.problem.clock or "")
        self._timings = self._timeline(self._lengths) if project.problem.clock else []
        for rules in (
            self._one_way_for_each_job,
            self._each_need_has_a_giver,
            self._nothing_is_done_for_nothing,
            self._givers_end_first,
            self._nothing_rests_on_itself,
            self._resources_suffice,
        ):
            rules()
        self._sums: dict[str, Sum] = {}
        self.finish = self.model.new_int_var(0, self._horizon(self._lengths), "")
        """No stage ends later, once a measure's total has asked for it."""

    def columns(self, among: Iterable[Cited]) -> list[int]:
        """The variables that say whether these are used."""
        return [self.used[cited].index for cited in among if cited in self.used]

    def total(self, name: str) -> Sum:
        """No less than a measure's total where that is known, and equal to it at its lowest."""
        if name not in self._sums:
            self._sums[name] = self._total(name)
        return self._sums[name]

    def known(self, name: str) -> Row:
        """The measure's total rests on no unknown fact."""
        if self.project.problem.measures[name].finish:
            unknown = (way for way in self.ways if way.is_stage and way.length is None)
        else:
            unknown = (way for way in self.ways if name in way.terms and way.terms[name].unknown)
        return at_most(0, self.columns(way.cited for way in unknown))

    def limit(self, name: str, side: Side, value: Decimal | Fraction) -> list[Row]:
        """The rows by which a measure's total is known, and on the right side of a value."""
        return [self.known(name), self.total(name).limit(side, value)]

    def asking(self, rows: Iterable[Row], cost: Linear, start: Sequence[int]) -> CpModel:
        """A copy of the model, with rows to meet, a sum to minimise and values to try first."""
        model = self.model.clone()
        for column, value in enumerate(start):
            model.add_hint(model.get_int_var_from_proto_index(column), value)

        def summed(terms: Linear) -> LinearExpr:
            variables = [model.get_int_var_from_proto_index(column) for column in terms]
            return LinearExpr.weighted_sum(variables, list(terms.values()))

        for terms, bound in (*self.required, *rows):
            model.add(summed(terms) <= max(-2 * _MOST_UNITS, min(bound, 2 * _MOST_UNITS)))
        if cost:
            model.minimize(summed(cost))
        return model

    def greedy(self, cost: Linear) -> list[Row]:
        """Rows that fix one schedule: the cheapest ways, or the shortest, each at its earliest."""
        stages = self.project.draft(
            lambda way: (cost.get(self.used[way.cited].index, 0), self._lengths.get(way.cited, 0))
        )
        index = {cited: i for i, cited in enumerate(stages)}
        tasks = [
            Task(way.length or Fraction(), tuple(index[each] for each in after), way.holds)
            for cited, after in stages.items()
            for way in [self.project.ways[cited]]
        ]
        spans = placed(tasks, self.project.resources) or []
        rows = self.exactly(stages)
        for job, timing in zip(self.jobs, self._timings, strict=True):
            for i in (index[way.cited] for way in job.ways if way.cited in index):
                tick, start = int(spans[i].start / self._tick), [timing.start.index]
                rows += [at_least(tick, start), at_most(tick, start)]
        return rows

    def within(self, chosen: Collection[Cited]) -> Row:
        """Nothing else is used."""
        return at_most(0, self.columns(cited for cited in self.used if cited not in chosen))

    def exactly(self, chosen: Collection[Cited]) -> list[Row]:
        """All of these are used, and nothing else."""
        return [self.within(chosen), at_least(len(chosen), self.columns(chosen))]

    def choice(self, values: Sequence[int]) -> Choice:
        """What the values of the model's variables stand for."""
        chosen = {
            number: way.cited
            for number, job in enumerate(self.jobs)
            for way in job.ways
            if values[self.used[way.cited].index]
        }
        return Choice(
            {
                c: values[self._timings[n].start.index] if self._timings else 0
                for n, c in chosen.items()
            },
            {
                state: chosen[number]
                for state, givers in self._rests_on.items()
                for number, counts in givers.items()
                if values[counts.index]
            },
        )

    def _one_way_for_each_job(self) -> None:
        for job in self.jobs:
            if job.ways[1:]:
                self.model.add_exactly_one([~job.used, *self._uses(job.ways)])

    def _each_need_has_a_giver(self) -> None:
        model, goals = self.model, set(self.project.goals)
        for number, job in enumerate(self.jobs):
            for state in job.gives:
                self._rests_on[state][number] = counts = model.new_bool_var("")
                model.add_implication(counts, job.used)
        for state, givers in self._rests_on.items():
            if state in goals:
                model.add_exactly_one(givers.values())
                continue
            needers = [use for job in self._needed_by[state] for use in self._needing(job, state)]
            model.add_exactly_one([~self._any(needers), *givers.values()])

    def _nothing_is_done_for_nothing(self) -> None:
        for number, job in enumerate(self.jobs):
            if job.is_spare:
                self.model.add_bool_or([~job.used, *(self._rests_on[s][number] for s in job.gives)])

    def _givers_end_first(self) -> None:
        if self._timings:
            self._in_order(self._timings)

    def _nothing_rests_on_itself(self) -> None:
        """Time rules out a circle, unless its stages take none. Those get places in an order."""
        instant = {n for n, j in enumerate(self.jobs) if not all(way.length for way in j.ways)}
        graph: TopologicalSorter[int | str] = TopologicalSorter()
        for state, givers in self._rests_on.items():
            graph.add(state, *instant.intersection(givers))
            for number in self._needed_by[state]:
                graph.add(number, state)
        try:
            graph.prepare()
        except CycleError:
            self._in_order(self._timeline(dict.fromkeys(self.used, 1)))

    def _resources_suffice(self) -> None:
        for name, there in self.project.resources.items() if self._timings else ():
            held = {w.cited: w.holds[name] for w in self.ways if name in w.holds and w.length}
            if sum(held.values()) <= there:
                continue
            if sum(sorted(held.values())[:2]) > there:
                self.model.add_no_overlap(self._intervals_of(held))
                continue
            amounts, unit = self._whole(held, name)
            holders = [n for n, j in enumerate(self.jobs) if any(w.cited in held for w in j.ways)]
            self.model.add_cumulative(
                [self._timings[number].interval for number in holders],
                [self._by_way(self.jobs[number], amounts) for number in holders],
                int(there / unit),
            )

    def _total(self, name: str) -> Sum:
        model, measure = self.model, self.project.problem.measures[name]
        terms = {way.cited: way.terms[name] for way in self.ways if name in way.terms}
        if measure.finish:
            for job, timing in zip(self.jobs, self._timings, strict=True):
                model.add(self.finish >= timing.end).only_enforce_if(job.used)
            return Sum({self.finish.index: 1}, self._tick)
        if measure.count:
            members = defaultdict(list)
            for cited in terms:
                members[measure.member(*cited)].append(self.used[cited])
            return Sum({self._any(each).index: 1 for each in members.values()})
        if measure.highest:
            facts = {cited: Fraction(term.highest or 0) for cited, term in terms.items()}
            peaks, unit = self._whole(facts, name, _MOST_UNITS)
            peak = model.new_int_var_from_domain(Domain.from_values([0, *peaks.values()]), "")
            model.add(peak >= 0).only_enforce_if([~self.used[cited] for cited in terms])
            for cited in terms:
                model.add(peak >= peaks.get(cited, 0)).only_enforce_if(self.used[cited])
            return Sum({peak.index: 1}, unit)
        facts = {cited: Fraction(term.once or 0) for cited, term in terms.items()}
        amounts, unit = self._whole(facts, name, _MOST_UNITS)
        return Sum({self.used[cited].index: n for cited, n in amounts.items()}, unit)

    def _jobs(self, aims: Collection[Aim], wanted: set[Cited]) -> list[Job]:
        """A way is spare if dropping it harms no aim. Of two alike, the later one can go."""
        needed = {*self.project.goals, *(need for way in self.ways for need in way.needs)}
        alike: dict[tuple[tuple[str, ...], Cited | None], list[Way]] = defaultdict(list)
        for way in self.ways:
            is_spare = way.cited not in wanted and not any(self._helps(way, *aim) for aim in aims)
            gives = tuple(sorted(needed.intersection(way.gives)))
            alike[gives, None if is_spare else way.cited].append(way)
        return [
            Job(ways, gives, own is None, self._any(self._uses(ways)))
            for (gives, own), ways in alike.items()
        ]

    def _helps(self, way: Way, name: str, side: Side) -> bool:
        if (term := way.terms.get(name)) is None:
            return False
        brings = 1 if self.project.problem.measures[name].count else term.once or term.highest or 0
        return SIGN[side] * brings < 0

    def _timeline(self, lengths: Mapping[Cited, int]) -> list[Timing]:
        """One interval for each job, whose length depends on the way that it is done."""
        model, horizon, timings = self.model, self._horizon(lengths), []
        for job in self.jobs:
            start, end = model.new_int_var(0, horizon, ""), model.new_int_var(0, horizon, "")
            length = self._by_way(job, lengths)
            model.add(start + length == end)
            interval = model.new_optional_interval_var(start, length, end, job.used, "")
            timings.append(Timing(start, end, interval))
        return timings

    def _horizon(self, lengths: Mapping[Cited, int]) -> int:
        return sum(max(lengths.get(way.cited, 0) for way in job.ways) for job in self.jobs)

    def _in_order(self, timings: list[Timing]) -> None:
        model = self.model
        for state, givers in self._rests_on.items():
            ready = timings[next(iter(givers))].end
            if len(givers) > 1:
                ready = model.new_int_var(0, max(ready.proto.domain), "")
                for number, counts in givers.items():
                    model.add(ready >= timings[number].end).only_enforce_if(counts)
            for number in self._needed_by[state]:
                for use in self._needing(number, state):
                    model.add(timings[number].start >= ready).only_enforce_if(use)

    def _intervals_of(self, held: Collection[Cited]) -> list[IntervalVar]:
        """The times at which these ways run, if they are used."""
        intervals = []
        for job, timing in zip(self.jobs, self._timings, strict=True):
            if len(own := [way.cited for way in job.ways if way.cited in held]) == len(job.ways):
                intervals.append(timing.interval)
                continue
            intervals += [
                self.model.new_optional_fixed_size_interval_var(
                    timing.start, self._lengths[cited], self.used[cited], ""
                )
                for cited in own
            ]
        return intervals

    def _by_way(self, job: Job, amounts: Mapping[Cited, int]) -> IntVar | int:
        """The amount of whichever way does the job."""
        own = [amounts.get(way.cited, 0) for way in job.ways]
        if len(set(own)) == 1:
            return own[0]
        amount = self.model.new_int_var_from_domain(Domain.from_values(own), "")
        for use, each in zip(self._uses(job.ways), own, strict=True):
            self.model.add(amount == each).only_enforce_if(use)
        return amount

    def _needing(self, number: int, state: str) -> list[IntVar]:
        """Variables of which one is true just if the job is done in a way that needs the state."""
        job = self.jobs[number]
        ways = [way for way in job.ways if state in way.needs]
        return [job.used] if len(ways) == len(job.ways) else self._uses(ways)

    def _uses(self, ways: Iterable[Way]) -> list[IntVar]:
        return [self.used[way.cited] for way in ways]

    def _any(self, flags: list[IntVar]) -> IntVar:
        if len(flags) == 1:
            return flags[0]
        some = self.model.new_bool_var("")
        self.model.add_bool_or([~some, *flags])
        self.model.add_bool_and([~flag for flag in flags]).only_enforce_if(~some)
        return some

    def _whole(
        self, amounts: Mapping[Cited, Fraction], name: str, most: int = _MOST_TICKS
    ) -> tuple[dict[Cited, int], Fraction]:
        """Those that are not zero, as multiples of the largest unit that makes all whole."""
        order = list(amounts)
        terms, unit, _ = Sum.of(dict(enumerate(amounts.values())))
        if sum(map(abs, terms.values())) > most:
            finest = max(order, key=lambda cited: amounts[cited].denominator)
            raise InputError(
                f"request: the figures for {quoted(name)} have too many digits to be scheduled "
                f"exactly. Round them, starting with that of {quoted(finest[1])} from "
                f"{quoted(finest[0])}."
            )
        return {order[i]: n for i, n in terms.items()}, unit
