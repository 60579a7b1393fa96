"""What a schedule can be made of, and how a solver's choice becomes an option. Needs no solver."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from graphlib import TopologicalSorter
from typing import NamedTuple

from loop.checks.exact.options import option_fault, option_of
from loop.problem.offers import ONE, Cited, Term
from loop.problem.problem import Problem, Use
from loop.problem.states import state, step
from loop.records.facts import written
from loop.records.options import Option, OptionStage
from loop.records.text import listed, quoted, spaced, suggestion
from loop.solver.notes import left_out, required, usable
from loop.solver.rows import Undecided


class Way(NamedTuple):
    """A capability, as one way to get something done."""

    cited: Cited
    needs: tuple[str, ...]
    gives: tuple[str, ...]
    """Neither has a state that is given."""
    length: Fraction | None
    """None if it is unknown, or no measure has `finish`."""
    holds: Mapping[str, Fraction]
    terms: Mapping[str, Term]
    is_stage: bool
    """False for one that is only paid for or counted, with no states, resources or length."""


class Choice(NamedTuple):
    """Who does what and when, as a solver proposes it."""

    starts: Mapping[Cited, int]
    """For each capability that is used. Only their order counts."""
    givers: Mapping[str, Cited]
    """For each state that is needed, the capability that it rests on."""


class Project:
    """The ways that could ever be used, and why the others could not."""

    def __init__(self, problem: Problem) -> None:
        self.problem, request = problem, problem.request
        self._given = set(map(state, request.given))
        self.goals = self._open(map(state, request.done_when))
        self.resources = {name: Fraction(amount) for name, amount in request.resources.items()}
        self._recorded = {cited: self._way(cited) for cited in problem.capabilities}
        everything = usable(problem)
        self.required = list(required(problem, everything).values())
        """Of each of these, one must be used."""
        # What only a limit bars stays in, since the search for a conflict drops limits.
        bars = {c: cause for c in everything if (cause := self._bar(c))}
        self._allowed = [self._recorded[cited] for cited in everything if cited not in bars]
        self._reached = {s for ready in _rounds(self._allowed) for way in ready for s in way.gives}
        self.ways = {w.cited: w for w in self._allowed if self._reached.issuperset(w.needs)}
        stuck = {
            way.cited: f"it rests on {self._lack(way.needs)[0]}"
            for way in self._allowed
            if way.cited not in self.ways
        }
        self.left_out = self._untimed() | left_out(problem) | stuck | bars
        """For each, what completes "left out, as ..."."""

    @property
    def dead_ends(self) -> list[str]:
        """Sentences on the parts of `done_when` that nothing reaches, whatever the limits."""
        lacks = {self._lack([goal]): goal for goal in self.goals if goal not in self._reached}
        return [f"`done_when` rests on {lack}.{self._advice(lacking)}" for lack, lacking in lacks]

    def doubts(self) -> Iterator[str]:
        """Sentences on what a slip in a table of tasks looks like, though it may be meant."""
        ways, name_of = self._recorded.values(), self.problem.request.name_of
        needed = _needed(self.goals, ways)
        tasks = {way.cited[1] for way in ways if not needed.isdisjoint(way.gives)}
        loose = (w.cited for w in self.ways.values() if w.gives and w.cited[1] not in tasks)
        required = {cited for named in self.required for cited in named if not named[1:]}
        if names := dict.fromkeys(name_of(*cited) for cited in loose if cited not in required):
            yield (
                f"Nothing in `done_when` rests on {listed(names)}. If that work must be done, add "
                "what it gives to `done_when`."
            )
        waiting = {way.cited[1] for way in ways if way.needs}
        if names := dict.fromkeys(
            f"{name_of(*cited)} from {name_of(cited[0])}"
            for cited in self.ways
            if cited[1] in waiting and not self.problem.capabilities[cited].needs
        ):
            yield f"Waits for nothing, unlike others of its name: {listed(names)}."

    def doubled(self, options: list[Option]) -> Iterator[str]:
        """Sentences on work that is done twice over, as when a firm is required but too slow."""
        name_of = self.problem.request.name_of
        for number, option in enumerate(options, 1):
            doers = defaultdict(list)
            for cited in option.cited:
                if self.ways[cited].gives:
                    doers[name_of(*cited)].append(name_of(cited[0]))
            for task, names in doers.items():
                if names[1:]:
                    yield f"Option {number} has {task} more than once: from {listed(names)}."

    def option(self, choice: Choice) -> Option:
        """The choice in the request's terms, once the exact checks have passed it."""
        before = {
            cited: [choice.givers[need] for need in self.ways[cited].needs]
            for cited in choice.starts
            if self.ways[cited].is_stage
        }
        # Placed in the order of their starts, no stage starts later than the solver had it.
        order = sorted(TopologicalSorter(before).static_order(), key=choice.starts.__getitem__)
        numbers = {cited: number for number, cited in enumerate(order, 1)}
        if not self.problem.clock:
            self._take_turns(order, before)
        stages = [
            OptionStage(number=n, by=c[0], uses=c[1], after=sorted({numbers[e] for e in before[c]}))
            for c, n in numbers.items()
        ]
        option = option_of(self.problem, dict.fromkeys([*order, *choice.starts], ONE), stages)
        if option_fault(option, self.problem):
            raise Undecided("An answer of the solver failed the exact check")
        return option

    def draft(self, cost: Callable[[Way], tuple[int, int]]) -> dict[Cited, list[Cited]]:
        """Ways that reach `done_when`, chosen greedily, each after those that it rests on."""
        givers: dict[str, Way] = {}
        order = [way for ready in _rounds(sorted(self.ways.values(), key=cost)) for way in ready]
        for way in order:
            givers |= {each: way for each in way.gives if each not in givers}
        chosen = {givers[goal].cited for goal in self.goals}
        for named in self.required:
            chosen.update([way.cited for way in order if way.cited in named][:1])
        for way in reversed(order):
            if way.cited in chosen:
                chosen.update(givers[need].cited for need in way.needs)
        return {w.cited: [givers[n].cited for n in w.needs] for w in order if w.cited in chosen}

    def is_lean(self, chosen: Collection[Cited]) -> bool:
        """Whether it is plain that no smaller part of this set reaches `done_when`."""
        givers = _givers(self.ways[cited] for cited in chosen)
        found, wanted = set(), list(self.goals)
        while wanted:
            if len(ways := givers.pop(wanted.pop(), [])) == 1:
                found.add(ways[0].cited)
                wanted += ways[0].needs
        return found == set(chosen)

    def _take_turns(self, order: list[Cited], before: dict[Cited, list[Cited]]) -> None:
        """With no times, only `after` can keep two stages from holding one resource at once."""
        holder: dict[str, Cited] = {}
        for cited in order:
            held = self.ways[cited].holds
            before[cited] += [holder[name] for name in held if name in holder]
            holder |= dict.fromkeys(held, cited)

    def _way(self, cited: Cited) -> Way:
        problem, capability = self.problem, self.problem.capabilities[cited]
        call, offer = step(cited, capability, {}, ()), problem.offers.get(cited)
        clock = problem.clock
        length = problem.length(cited, Use({cited: ONE}), clock) if clock else None
        return Way(
            cited,
            self._open(call.needs),
            self._open(call.gives),
            None if length is None else Fraction(length),
            {name: Fraction(amount) for name, amount in capability.holds.items() if amount},
            offer.band(ONE).terms if offer else {},
            capability.is_call or not clock or clock in capability.facts,
        )

    def _open(self, states: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for each in dict.fromkeys(states) if each not in self._given)

    def _bar(self, cited: Cited) -> str | None:
        for name, amount in self.problem.capabilities[cited].holds.items():
            if amount > (there := self.problem.request.resources.get(name, Decimal())):
                return f"it holds more of {quoted(name)} than the {written(there)} that there is"
        return next((bar.cause for bar in self.problem.bars(cited) if not bar.measure), None)

    def _untimed(self) -> dict[Cited, str]:
        limited = (m.finish for m in self.problem.measures.values() if any(m.limits()))
        return {
            way.cited: f"its {spaced(fact)} is unknown"
            for fact in filter(None, limited)
            for way in self.ways.values()
            if way.is_stage and way.length is None
        }

    def _lack(self, states: Iterable[str]) -> tuple[str, str]:
        """Why one of these states is never reached, and the state that is at the root of it."""
        trail: list[str] = []
        while (lacking := next(each for each in states if each not in self._reached)) not in trail:
            trail.append(lacking)
            if giver := next((way for way in self._allowed if lacking in way.gives), None):
                states = giver.needs
            elif any(lacking in way.gives for way in self._recorded.values()):
                return f"{quoted(lacking)}, and all that gives it is excluded or left out", lacking
            else:
                return f"{quoted(lacking)}, and nothing gives {quoted(lacking)}", lacking
        circle = trail[trail.index(lacking) :]
        first = circle.index(min(circle))
        said = ", which needs ".join(map(quoted, [*circle[first:], *circle[: first + 1]]))
        return f"a circle: {said}", circle[first]

    def _advice(self, lacking: str) -> str:
        known = [*self._given, *(each for way in self._recorded.values() for each in way.gives)]
        return "" if lacking in known or not known else f" {suggestion(lacking, sorted(known))}"


def _givers(ways: Iterable[Way]) -> dict[str, list[Way]]:
    givers = defaultdict(list)
    for way in ways:
        for each in way.gives:
            givers[each].append(way)
    return givers


def _needed(goals: Iterable[str], ways: Iterable[Way]) -> set[str]:
    """These states, and all that any way to one of them needs."""
    givers, needed, wanted = _givers(ways), set(), list(goals)
    while wanted:
        needed.add(each := wanted.pop())
        wanted += (need for way in givers.pop(each, []) for need in way.needs)
    return needed


def _rounds(ways: list[Way]) -> Iterator[list[Way]]:
    """The ways that need nothing, then those that need only what these give, and so on."""
    reached: set[str] = set()
    while ready := [way for way in ways if reached.issuperset(way.needs)]:
        ways = [way for way in ways if not reached.issuperset(way.needs)]
        reached.update(each for way in ready for each in way.gives)
        yield ready
