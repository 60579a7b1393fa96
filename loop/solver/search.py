"""The best different options of a request, with what explains them."""

import time
from collections.abc import Collection
from contextlib import suppress

from loop.errors import needs_extra
from loop.problem.offers import Cited
from loop.problem.problem import Problem
from loop.records.options import Option, Options
from loop.solver.notes import left_out, notes, uncovered, usable
from loop.solver.program import Effort
from loop.solver.rows import Undecided
from loop.solver.unused import reasons

_COLUMNS_PER_OPTION = 2000  # What may be solved, in all, to say why participants are in no option.
_MANY_PIECES = 5000  # With more, a proof is unlikely to be quick, so guesses come first.
# Shares of a tender's time: for whichever comes first, and for both. The rest is for explaining.
_GUESSING, _PROVING, _BOTH = 0.45, 0.6, 0.85
_MOST_PIECES = 130_000  # Of bids at a break and a rebate tier. More would not fit in a gigabyte.


def solve(problem: Problem, count: int, seconds: float, *, explain: bool = True) -> Options:
    """Up to `count` options, best first, or why there is none.

    Without `explain`, there is no conflict, `best` or `unused`. Raises InputError if the ranking
    has no best value, or the solver's extra is missing.
    """
    with needs_extra("solver"):
        from loop.solver.guesses import Guesses, pieces
        from loop.solver.questions import Found, Search

    start, market = time.monotonic(), problem.market
    barred = left_out(problem)
    shortages, remarks = uncovered(problem, barred), notes(problem, barred)
    guesses = Guesses(problem, barred, count) if market and not shortages else None
    size = pieces(market) if market else 0
    effort = Effort(start + seconds * (_PROVING if guesses else 1))
    if size > _MOST_PIECES:
        search, found = None, Found([], bool(shortages), "The tender is too large to solve whole")
    else:
        if guesses and size > _MANY_PIECES:
            guesses.improve(start + _GUESSING * seconds)
            effort.deadline = start + _BOTH * seconds
        search = Search(problem, effort)
        found = search.options(count, guesses.options if guesses else ())
    if guesses and found.doubt and sum(each.gap is None for each in found.options) < count:
        found = guesses.beside(found, start + _BOTH * seconds)
    effort.deadline = start + seconds
    if found.complete and not found.options:
        if explain and search:
            return search.conflict(shortages, remarks)
        return Options(status="infeasible", complete=True, notes=[*shortages, *remarks])
    answer = Options(
        status="feasible" if found.options else "unknown",
        complete=found.complete,
        options=found.options,
        notes=[*remarks, *found.notes],
    )
    if not (explain and found.options and found.options[0].quantities):
        return answer
    best, reaching = search.best_totals(found.options) if search else ({}, {})
    present = {who for option in found.options for who, _ in option.cited}
    absent = {who for who, _ in problem.offers} - present
    is_small = search and len(absent) * len(search.program.upper) <= _COLUMNS_PER_OPTION * count
    trial = search.best_with if search and is_small and found.options[0].gap is None else None
    unused = reasons(problem, answer, barred, trial)
    return answer.model_copy(update={"best": best, "reaching": reaching, "unused": unused})


def best_quantities(problem: Problem, cited: Collection[Cited], seconds: float) -> Option | None:
    """The best quantities of exactly these capabilities. None if none work, or time runs out.

    Capabilities without facts are passed over, and `require` is not looked at.
    """
    with needs_extra("solver"):
        from loop.solver.questions import Search

    wanted = {each for each in cited if each in problem.offers}
    chosen = [each for each in usable(problem) if each in wanted]
    with suppress(Undecided):
        if chosen and len(chosen) == len(wanted):
            return Search(problem, Effort(time.monotonic() + seconds), chosen).with_all(chosen)
    return None
