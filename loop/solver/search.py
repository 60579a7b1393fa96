"""The best different options of a request.

The best set of capabilities is found and shrunk until no part of it does as well. Every set that
contains it is then ruled out, since none can do better, and the search is repeated.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from loop.errors import InputError
from loop.problem.offers import Cited
from loop.problem.problem import Problem as Meaning
from loop.records.measure import Side
from loop.records.options import Option, Options
from loop.records.text import quoted
from loop.solver.columns import Problem
from loop.solver.conflict import diagnose
from loop.solver.highs import Unbounded, Undecided
from loop.solver.notes import notes
from loop.solver.program import Point, Program, at_least, at_most, extra, items, used

Goal = tuple[str, Side]
"""A measure with `prefer`, and the kind of limit that would hold it to its best."""


def solve(rules: Meaning, count: int, seconds: float, *, explain: bool = True) -> Options:
    """Up to `count` options, best first, or why there is none. The rules must have a request.

    Raises InputError if the ranking has no best value, or the solver's extra is missing.
    """
    problem = Problem(rules, seconds)
    remarks = notes(problem)
    goals = _goals(problem)
    anything = problem.free.meeting(*problem.required, *problem.limits(problem.measures))
    program = anything.meeting(at_least(1, anything.room))
    found: list[Point] = []
    options: list[Option] = []
    complete = False
    try:
        for point in islice(_points(problem, program, goals[:1]), count + 1):
            options.append(problem.option(point))
            found.append(point)
        complete = len(found) <= count
        if not found and problem.may_be_empty and anything.within([]).minimum({}) is not None:
            remarks.append("Only a plan that uses no capability with facts meets the limits.")
            return Options(
                status="feasible", complete=True, options=[problem.option({})], notes=remarks
            )
    except Undecided as reason:
        missing = "further options" if found else "an option"
        remarks.append(f"{reason}, so there may be {missing}.")
    if not found:
        unknown = Options(status="unknown", complete=False, notes=remarks)
        if complete and not explain:
            return Options(status="infeasible", complete=True, notes=remarks)
        return diagnose(problem, remarks) if complete else unknown
    best = _best_totals(problem, program, goals, options[0]) if explain else {}
    with suppress(Undecided):
        options += map(problem.option, _tied(problem, program, goals, found, count))
    distinct = {tuple((q.participant, q.capability) for q in o.quantities): o for o in options}
    ranked = sorted(distinct.values(), key=lambda option: _rank(option, goals))[:count]
    return Options(status="feasible", complete=complete, options=ranked, best=best, notes=remarks)


def best_quantities(rules: Meaning, cited: Collection[Cited], seconds: float) -> Option | None:
    """The best quantities of exactly these capabilities. None if none work, or time runs out.

    Capabilities without facts are passed over, and `require` is not looked at.
    """
    problem = Problem(rules, seconds)
    chosen = sorted({problem.item.get(each, -1) for each in cited if each in rules.offers})
    if not chosen or not problem.free.room.keys() >= set(chosen):
        return None
    program = problem.free.meeting(*problem.limits(problem.measures))
    with suppress(Undecided):
        if (point := _quantities(problem, program, chosen)) is not None:
            return problem.option(point)
    return None


def _goals(problem: Problem) -> list[Goal]:
    return [
        (name, "at_most" if measure.prefer == "low" else "at_least")
        for name, measure in problem.measures.items()
        if measure.prefer
    ]


def _points(problem: Problem, program: Program, goals: list[Goal]) -> Iterator[Point]:
    """Every option's point, in the order of the goals. Those that cannot be ranked come last."""
    fewest = {used(item): 1 for item in program.room}
    while True:
        point, _ = _in_turn(problem, program, goals)
        if point is None and (not goals or problem.unknown(goals[0][0])):
            point = program.minimum(fewest)
        if point is None:
            return
        chosen = items(point)
        if len(chosen) > 1:
            tied = _as_good(problem, program.within(chosen), goals[:1], point)
            chosen = items(tied.meeting(at_most(len(chosen) - 1, chosen)).minimum(fewest) or point)
        if (point := _quantities(problem, program, chosen)) is None:
            raise Undecided("The solver contradicted itself")
        yield point
        program = program.meeting(at_most(len(chosen) - 1, chosen))


def _quantities(problem: Problem, program: Program, chosen: list[int]) -> Point | None:
    """The best point that uses just these capabilities, with no lot that nothing asks for."""
    _, best = _in_turn(problem, program.exactly(chosen), _goals(problem))
    return best.minimum({extra(item): 1 for item in chosen})


def _in_turn(problem: Problem, program: Program, goals: list[Goal]) -> tuple[Point | None, Program]:
    """The best point by each goal among the ties of those before, and the program of such points.

    A goal is passed over if no point has a known total for it.
    """
    point = None
    for goal in goals:
        try:
            better = problem.extreme(program, *goal)
        except Unbounded:
            if goal == goals[0]:
                raise _endless(goal) from None
            continue
        if better is not None:
            point, program = better, _as_good(problem, program, [goal], better)
    return point, program


def _as_good(problem: Problem, program: Program, goals: list[Goal], point: Point) -> Program:
    for name, side in goals:
        if (total := problem.total(point, name)) is not None:
            program = program.meeting(*problem.limit(name, side, total))
    return program


def _tied(
    problem: Problem, program: Program, goals: list[Goal], found: list[Point], count: int
) -> Iterator[Point]:
    """If more options tie for the last places than fit, those that the later goals would choose."""
    if len(goals) < 2 or len(found) <= count:
        return
    totals = [problem.total(point, goals[0][0]) for point in found]
    ahead = [items(point) for point in found[: totals.index(totals[-1])]]
    rest = program.meeting(*(at_most(len(chosen) - 1, chosen) for chosen in ahead))
    yield from islice(_points(problem, rest, goals), count - len(ahead))


def _rank(option: Option, goals: list[Goal]) -> list[tuple[bool, Decimal] | int]:
    totals = [(option.totals[name], 1 if side == "at_most" else -1) for name, side in goals]
    ranks = [(total is None, sign * (total or Decimal())) for total, sign in totals]
    return [*ranks, len(option.quantities)]


def _best_totals(
    problem: Problem, program: Program, goals: list[Goal], first: Option
) -> dict[str, Decimal]:
    best = {name: first.totals[name] for name, _ in goals[:1]}
    for name, side in goals[1:]:
        with suppress(Undecided, Unbounded):
            if (point := problem.extreme(program, name, side)) is not None:
                best[name] = problem.total(point, name)
    return {name: total for name, total in best.items() if total is not None}


def _endless(goal: Goal) -> InputError:
    name, side = goal
    way, limit = ("fall", "at_least") if side == "at_most" else ("rise", "at_most")
    return InputError(
        f"request, measures: {quoted(name)} ranks the options and can {way} without end, so none "
        f"is best. Give the capabilities a max_quantity, or add a limit such as {limit}."
    )
