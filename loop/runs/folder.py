"""The runs folder: finding a run, and its `result.json`."""

import os
import re
import secrets
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from loop.errors import InputError
from loop.readers.files import Document, parse, read_plans
from loop.records.kinds import RESULT_TYPE, AnyResult
from loop.records.plan import Plan
from loop.records.result import Result
from loop.records.text import counted, listed, quoted
from loop.runs.numbering import numbered

RUNS = Path("runs")
EVENTS = "events.jsonl"
RESULT = "result.json"

_RUN_ID = re.compile(r"\d{8}-\d{6}-")


def new_run_id() -> str:
    """An id that sorts by time, and that no other process or machine will pick."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{secrets.token_hex(3)}"


def run_folders(runs: Path) -> list[Path]:
    """The runs in a folder, oldest first. One that was renamed comes before all others."""
    try:
        names = sorted(os.listdir(runs), key=lambda name: (bool(_RUN_ID.match(name)), name))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"{runs}: is not a runs folder ({error.strerror}).") from error
    return [runs / name for name in names if os.path.isfile(f"{runs}/{name}/{EVENTS}")]


def find_run(reference: str | os.PathLike[str], runs: Path) -> Path:
    """The run meant by a folder, the start of an id, or `last`."""
    path, name = Path(reference), str(reference)
    if path.name in (EVENTS, RESULT):
        path = path.parent
    if os.path.isfile(path / EVENTS):
        return path
    known = run_folders(runs)
    found = known[-1:] if name == "last" else [run for run in known if run.name.startswith(name)]
    if len(found) == 1:
        return found[0]
    if found:
        names = listed((run.name for run in found), 3)
        raise InputError(f"{quoted(name)} starts {len(found)} run ids: {names}. Type more of it.")
    if os.path.isdir(path):
        raise InputError(f"{path}: is not a run, as it has no {EVENTS}. Name one run's folder.")
    raise InputError(
        f"No run matches {quoted(name, 200)} in {runs}, which holds {counted(len(known), 'run')}. "
        "`planloop runs` lists them, and --runs names another folder."
    )


def read_result(run: Path) -> AnyResult:
    """A run's result, pointing at where the run lies now."""
    path = run / RESULT
    try:
        return RESULT_TYPE.validate_json(path.read_bytes()).model_copy(update={"path": run})
    except FileNotFoundError:
        raise InputError(
            f"{run}: has no result, as it is still going or was killed. `planloop resume` ends it."
        ) from None
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{path}: is damaged, or from a newer PlanLoop. `planloop replay {run}` says which."
        ) from error


def read_log(run: Path) -> bytes:
    """A run's log as it lies on disk."""
    try:
        return (run / EVENTS).read_bytes()
    except OSError as error:
        raise InputError(f"{run / EVENTS}: cannot be read ({error.strerror}).") from error


def split_reference(reference: str | os.PathLike[str]) -> tuple[str, int | None]:
    """The name and the number in `NAME:N`, or the name alone."""
    found = re.fullmatch(r"(.+):(\d{1,6})", str(reference))
    return (found[1], int(found[2])) if found else (str(reference), None)


def earlier_plans(reference: str, runs: Path) -> list[Plan]:
    """The plans meant by `RUN`, `RUN:N`, `FILE` or `FILE:N`. N counts from 1."""
    name, number = split_reference(reference)
    if os.path.isfile(name):
        items = enumerate(read_plans(Path(name)), 1)
        plans = [parse(Plan, Document(f"{name}, plan {n}", item)) for n, item in items]
    elif isinstance(result := read_result(find_run(name, runs)), Result) and number is not None:
        return [numbered(result, number)[0]]
    else:
        plans = getattr(result, "plans", [])
    if number is None:
        return plans
    if not 1 <= number <= len(plans):
        raise InputError(f"{reference}: there are {counted(len(plans), 'plan')}, counted from 1.")
    return [plans[number - 1]]
