"""The best different schedules of a request with `done_when`, with what explains them."""

import time

from loop.errors import needs_extra
from loop.problem.problem import Problem
from loop.records.options import Options
from loop.solver.conflict import diagnose
from loop.solver.notes import notes
from loop.solver.schedules.project import Project
from loop.solver.unused import reasons


def solve(problem: Problem, count: int, seconds: float, *, explain: bool = True) -> Options:
    """Up to `count` options, best first, or why there is none.

    Without `explain`, there is no conflict, `best` or `unused`. Raises InputError if the request
    cannot be scheduled exactly, or the solver's extra is missing.
    """
    with needs_extra("schedule"):
        from loop.solver.schedules.planning import Planning

    deadline, project = time.monotonic() + seconds, Project(problem)
    remarks = notes(problem, project.left_out)
    if project.dead_ends:
        return Options(status="infeasible", complete=True, notes=[*project.dead_ends, *remarks])
    planning = Planning(project, deadline)
    answer = planning.options(count)
    answer = answer.model_copy(update={"notes": [*remarks, *answer.notes]})
    if not explain or answer.status == "unknown":
        return answer
    if answer.status == "infeasible":
        return diagnose(problem, planning, remarks)
    best, reaching = planning.best_totals(answer.options)
    unused = reasons(problem, answer, project.left_out, planning.trials())
    return answer.model_copy(update={"best": best, "reaching": reaching, "unused": unused})
