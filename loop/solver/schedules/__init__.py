"""The best different schedules of a request with `done_when`, with what explains them."""

from loop.errors import needs_extra
from loop.problem.problem import Problem
from loop.records.options import Options
from loop.records.text import spaced
from loop.solver.conflict import diagnose
from loop.solver.notes import notes
from loop.solver.schedules.project import Project
from loop.solver.unused import reasons


def solve(problem: Problem, count: int, seconds: float, *, explain: bool = True) -> Options:
    """Up to `count` options, best first, or why there is none.

    Without `explain`, there is no conflict, `worth`, `best` or `unused`. Raises InputError if the
    request cannot be scheduled exactly, or the solver's extra is missing.
    """
    with needs_extra("schedule"):
        from loop.solver.schedules.planning import Planning

    project = Project(problem)
    remarks = [*notes(problem, project.left_out), *project.doubts()]
    if project.dead_ends:
        return Options(status="infeasible", complete=True, notes=[*project.dead_ends, *remarks])
    planning = Planning(project, seconds)
    answer = planning.options(count)
    said = [*remarks, *project.doubled(answer.options), *answer.notes]
    answer = answer.model_copy(update={"notes": said})
    if not explain or answer.status == "unknown":
        return answer
    if answer.status == "infeasible":
        return diagnose(problem, planning, remarks)
    gains = planning.worth(answer.options[0])
    worth = {name: gain for name, gain in gains.items() if gain}
    said = said + [
        f"What the limit on {spaced(name)} costs was not proven in the time."
        for name in gains
        if name not in worth
    ]
    best, reaching = planning.best_totals(answer.options)
    unused = reasons(problem, answer, project.left_out, planning.trials())
    return answer.model_copy(
        update={"worth": worth, "best": best, "reaching": reaching, "unused": unused, "notes": said}
    )
