"""What people type for a place, a run or a plan: a folder, `last`, `RUN:N` or `RUN:2.1`."""

import os
import re
from pathlib import Path

from loop.database import is_url
from loop.errors import InputError, needs_extra
from loop.readers.files import Document, parse, read_plans
from loop.records.plan import Plan
from loop.records.result import JobResult, Result
from loop.records.text import counted, listed, quoted
from loop.runs.chain import read_result
from loop.runs.folder import FolderRuns, run_at
from loop.runs.store import EVENTS, RESULT, Address, Run, Runs

RUNS = "runs"
_SQLITE = (".db", ".sqlite", ".sqlite3")

RunRef = JobResult | Run | str | os.PathLike[str]
"""A result, a run's folder, the start of its id, or `last`."""


def open_runs(address: Address = RUNS, *, create: bool = True) -> Runs:
    """The place that `--runs` names: a database's URL, a SQLite file or else a folder.

    Without `create`, a SQLite file must exist.
    """
    if isinstance(address, Runs):
        return address
    if not (isinstance(address, str | os.PathLike) and os.fspath(address).strip()):
        raise InputError("runs: name a folder or a database, as every run is logged.")
    path = Path(address)
    if not (is_url(os.fspath(address)) or (path.suffix in _SQLITE and not os.path.isdir(path))):
        return FolderRuns(path)
    with needs_extra("db"):
        from loop.database.address import refuse_if_missing
        from loop.runs.database import DatabaseRuns
    if not create:
        refuse_if_missing(address)
    return DatabaseRuns(address)


def find_run(reference: RunRef, runs: Address = RUNS) -> Run:
    """The run that is meant. A folder needs no `runs`."""
    if isinstance(reference, Run):
        return reference
    path = Path(reference.path if isinstance(reference, JobResult) else reference)
    folder = path.parent if path.name in (EVENTS, RESULT) else path
    if os.path.isfile(folder / EVENTS):
        here, is_bare = run_at(folder), reference == folder.name
        twin = open_runs(runs).get(folder.name) if is_bare and runs != RUNS else None
        if twin and (twin.log(), twin.result()) != (here.log(), here.result()):
            raise InputError(
                f"{folder}: is a folder here, and a run in {twin.runs} that differs from it. "
                f"Write ./{folder} for the folder, or give the command from another place."
            )
        return here
    name = reference.run_id if isinstance(reference, JobResult) else str(reference)
    if run := named_run(name, place := open_runs(runs, create=False)):
        return run
    if os.path.isdir(path):
        raise InputError(f"{path}: is not a run, as it has no {EVENTS}. Name one run's folder.")
    held = counted(len(place.names()), "run")
    raise InputError(
        f"No run matches {quoted(name, 200)} in {place}, which holds {held}. "
        "`planloop runs` lists them, and --runs names another folder or a database."
    )


def named_run(name: str, runs: Runs) -> Run | None:
    """The run meant by the start of an id, or `last`. The name is never made into a path."""
    if is_url(name):
        raise InputError("An address is no run. Give the run's id, and the address after --runs.")
    found = runs.names()[-1:] if name == "last" else runs.names(name) if name else []
    if found[1:]:
        names = listed(found, 3)
        raise InputError(f"{quoted(name)} starts {len(found)} run ids: {names}. Type more of it.")
    return Run(runs, found[0]) if found else None


def split_reference(reference: str | os.PathLike[str]) -> tuple[str, int | None]:
    """The name and the number in `NAME:N`, or the name alone."""
    found = re.fullmatch(r"(.+):(\d{1,6})", str(reference))
    return (found[1], int(found[2])) if found else (str(reference), None)


def round_of(run: Run, number: int) -> Run:
    """The run that the report of this thread calls round `number`."""
    rounds = [link.run for link in run.thread() if link.job != "choose"]
    if not 1 <= number <= len(rounds):
        raise InputError(f"{run}: its thread has {counted(len(rounds), 'round')}. Count from 1.")
    return rounds[number - 1]


def earlier_plans(reference: str, runs: Address) -> list[Plan]:
    """The plans meant by `RUN`, `RUN:N`, `FILE` or `FILE:N`. N counts from 1."""
    name, number = split_reference(reference)
    if not os.path.isfile(name):
        return plans_of(find_run(name, runs), number)
    items = enumerate(read_plans(Path(name)), 1)
    return _one(
        [parse(Plan, Document(f"{name}, plan {n}", item)) for n, item in items], name, number
    )


def plans_of(run: Run, number: int | None) -> list[Plan]:
    """The plans that a run returned, or the one of this number."""
    if isinstance(result := read_result(run), Result) and number is not None:
        return [numbered(result, number)[0]]
    return _one(getattr(result, "plans", []), run.name, number)


def numbered(result: Result, number: int) -> tuple[Plan, list[str]]:
    """Plan `number`, with all that failed about it or about its run.

    Plans count from 1: first those that the run returned, then those that it set aside.
    """
    place, kept = f"{result.run_id}:{number}", len(result.plans)
    if 1 <= number <= kept:
        stands = result.passed or result.outcome == "fewer"
        return result.plans[number - 1], [] if stands else [f"Its run ended as {result.outcome}."]
    if kept < number <= kept + len(result.rejected):
        aside = result.rejected[number - kept - 1]
        return parse(Plan, Document(place, aside.plan)), aside.reasons
    others = f", and set aside {len(result.rejected)} more" if result.rejected else ""
    raise InputError(f"{place}: the run has {counted(kept, 'plan')}{others}. Count from 1.")


def _one(plans: list[Plan], name: str, number: int | None) -> list[Plan]:
    if number is None:
        return plans
    if not 1 <= number <= len(plans):
        raise InputError(
            f"{name}:{number}: there are {counted(len(plans), 'plan')}, counted from 1."
        )
    return [plans[number - 1]]
