"""Threads: a run with all that follows from it. They lie side by side in one runs folder."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from loop.errors import InputError
from loop.records.choice import Choice
from loop.records.kinds import AnyResult
from loop.records.text import counted
from loop.runs.folder import EVENTS, read_result, run_folders


class _Link(NamedTuple):
    folder: Path
    run_id: str
    parent: str | None
    job: str | None


def thread(run: Path) -> list[Path]:
    """The folders of the run's whole thread, oldest first. Nothing here verifies them."""
    links = list(_links(_neighbours(run)))
    parents = {link.run_id: link.parent for link in links}

    def root(run_id: str) -> str:
        seen = set()
        while (parent := parents.get(run_id)) and run_id not in seen:
            seen.add(run_id)
            run_id = parent
        return run_id

    own = next(_links([run]), None)
    if not own:
        return [run]
    ours = root(own.run_id)
    members = {link.run_id: link.folder for link in links if root(link.run_id) == ours}
    return [folder for _, folder in sorted((members | {own.run_id: run}).items())]


def results(run: Path) -> list[AnyResult]:
    """Those of the thread's runs that have ended, oldest first."""
    found = []
    for folder in thread(run):
        with suppress(InputError):
            found.append(read_result(folder))
    return found


def round_of(run: Path, number: int) -> Path:
    """The run that the report of this thread calls round `number`."""
    rounds = [link.folder for link in _links(thread(run)) if link.job != "choose"]
    if not 1 <= number <= len(rounds):
        raise InputError(f"{run}: its thread has {counted(len(rounds), 'round')}. Count from 1.")
    return rounds[number - 1]


def decision(run: Path) -> Choice | None:
    """The choice that stands in the run's thread."""
    return next((each for each in reversed(results(run)) if isinstance(each, Choice)), None)


def sibling(run: Path, run_id: str) -> Path | None:
    """The run of that id in the same runs folder, even if its own folder was renamed."""
    folders = sorted(_neighbours(run), key=lambda folder: folder.name != run_id)
    if folders and folders[0].name == run_id:
        return folders[0]
    return next((link.folder for link in _links(folders) if link.run_id == run_id), None)


def _neighbours(run: Path) -> list[Path]:
    return run_folders((run.resolve() if run.name in ("", "..") else run).parent)


def _links(folders: list[Path]) -> Iterator[_Link]:
    """From each log's first line, unchecked, since a folder may hold thousands."""
    for folder in folders:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            with (folder / EVENTS).open("rb") as file:
                start = json.loads(file.readline())
            parent = start["inputs"].get("parent")
            yield _Link(
                folder, str(start["run_id"]), parent and str(parent["run_id"]), start.get("job")
            )
