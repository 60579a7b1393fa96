"""Carry out a job's tasks: all that it needs from outside, other than a model's replies."""

import logging
import re

from loop.errors import InputError
from loop.jobs.plan.tasks import (
    AttemptVerdict,
    FindOptions,
    FitQuantities,
    MendSyntax,
    RunUserChecks,
)
from loop.jobs.state import Task
from loop.records.options import Options
from loop.records.text import well_formed
from loop.runs.events import AnyEvent, Checked, Fitted, Mended, Solved
from loop.runtime.hooks import Hooks
from loop.runtime.options import SECONDS, explore
from loop.runtime.user_checks import run_checks

FITTING_SECONDS = 2.0


def perform(task: Task, hooks: Hooks) -> AnyEvent:
    """The event that answers a task."""
    match task:
        case AttemptVerdict():
            return task.event
        case RunUserChecks():
            findings = run_checks(hooks.checks, task.plans, task.request, hooks.awaiter)
            return Checked(plans=task.origins, findings=list(findings))
        case MendSyntax():
            return Mended(texts=[_mended(text) for text in task.texts])
        case FindOptions():
            return Solved(answer=_options(task))
        case FitQuantities():
            return _fitted(task)
    raise TypeError(f"Nothing carries out a {type(task).__name__}.")


def _mended(text: str) -> str:
    from json_repair import repair_json

    # The library would keep the backslash of a Markdown escape, as in `cold\_room`.
    plain = re.sub(r"(\\\\)|\\(?=[_*#$%&-])", lambda found: found[1] or "", text)
    try:
        return well_formed(str(repair_json(plain, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return ""


def _options(task: FindOptions) -> Options:
    """Where the solver cannot be used, a run goes on: its plans are held to the limits anyway."""
    assert task.rules.problem
    try:
        return explore(task.rules.problem, task.wanted, SECONDS)
    except InputError as error:
        note = f"The limits are checked, but no options were worked out. {error}"
        logging.getLogger("loop").warning("%s", note)
        return Options(status="unknown", complete=False, notes=[note])


def _fitted(task: FitQuantities) -> Fitted:
    from loop.solver.search import best_quantities

    problem = task.rules.problem
    assert problem
    try:
        options = [best_quantities(problem, cited, FITTING_SECONDS) for cited in task.cited]
    except InputError:  # The run was resumed where there is no solver.
        options = [None] * len(task.cited)
    return Fitted(plans=task.origins, options=options)
