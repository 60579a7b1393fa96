"""Read requests from files, folders, JSON Lines and logged runs, one at a time."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import get_args

from loop.batch.identity import builtin_name, first_inputs, request_digest, up_to_date
from loop.database import is_url
from loop.errors import InputError
from loop.readers.builtin import Setting
from loop.readers.files import Document, decoding, parse
from loop.readers.request import Request, load_request
from loop.records.data import JSON, MAX_BYTES, tidy
from loop.records.request import LoadedRequest
from loop.records.text import listed
from loop.runs.chain import Erased, read_start
from loop.runs.events import Started
from loop.runs.folder import FolderRuns
from loop.runs.references import find_run, named_run, open_runs
from loop.runs.store import EVENTS, RESULT, Run, Runs
from loop.runtime.launcher import Launcher

_LINES = (".jsonl", ".ndjson")
_KNOWN = (".yaml", ".yml", ".json", *_LINES)

Listed = tuple[str, LoadedRequest | InputError]
"""Where a request stands, and the request or what is wrong with it."""


def requests_named(names: Iterable[str], launcher: Launcher) -> Iterator[Listed]:
    """Every request in order. Nothing is raised, so that a bad one hides no other."""
    for name in names:
        try:
            match _logged(name, launcher.runs):
                case Run() as run:
                    yield _tried(str(run), partial(_again, run, launcher))
                case Runs() as place:
                    yield from _all_again(place, launcher)
                case None:
                    yield from requests_in([Path(name)])
        except InputError as error:
            yield "a database" if is_url(name) else name, error


def _logged(name: str, runs: Runs) -> Run | Runs | None:
    """The run or the place of runs that is meant, if it is no file of requests."""
    if not (is_url(name) or os.path.exists(name)):
        return named_run(name, runs)
    if os.path.isfile(Path(name, EVENTS)) or Path(name).name in (EVENTS, RESULT):
        return find_run(name, runs)
    place = open_runs(name)
    is_files = isinstance(place, FolderRuns) and not (os.path.isdir(name) and place.names())
    return None if is_files else place


def _all_again(place: Runs, launcher: Launcher) -> Iterator[Listed]:
    """Where the new runs go among these, a request is taken once, or the list would grow."""
    seen, is_own = set[str](), _whereabouts(place) == _whereabouts(launcher.runs)
    for run in place.all():
        try:
            start = read_start(run)
            if (inputs := first_inputs(start)) and not start.carried:
                key = request_digest(inputs.request) if is_own else ""
                if not (is_own and key in seen):
                    seen.add(key)
                    yield str(run), _request_of(run, start, launcher)
        except Erased:
            continue
        except InputError as error:
            seen.add("")
            yield str(run), error
    if not seen:
        yield str(place), InputError(f"{place}: holds no run of a request. Check its name.")


def _whereabouts(place: Runs) -> object:
    return place.folder.resolve() if isinstance(place, FolderRuns) else place


def _again(run: Run, launcher: Launcher) -> LoadedRequest:
    return _request_of(run, read_start(run), launcher)


def _request_of(run: Run, start: Started, launcher: Launcher) -> LoadedRequest:
    """It names the logged model, and holds a policy or vocabulary itself unless it is built in."""
    if not (inputs := first_inputs(start)):
        raise InputError(f"{run}: was not made of a request alone. Name its thread's first run.")
    if start.checks:
        raise InputError(
            f"{run}: had the user checks [{listed(start.checks)}], which a batch would leave out. "
            "Run it again from Python."
        )
    if not launcher.models.given:  # Or a private server's requests would go to the vendor.
        launcher.models.config_to_resume(start.setup, None)
    rules = {
        kind: builtin_name(kind, inputs) or getattr(inputs, kind) for kind in get_args(Setting)
    }
    return up_to_date(inputs.request).model_copy(update=rules | {"model": start.setup.model})


def requests_in(paths: Iterable[Path]) -> Iterator[Listed]:
    """Those in files and folders."""
    for path in paths:
        problem = ""
        try:
            found = _contents(path)
            if first := next(found, None):
                yield first
                yield from found
            else:
                problem = "holds no request. Name YAML, JSON or JSON Lines files, or their folder."
        except (OSError, UnicodeError) as error:
            problem = f"cannot be read ({getattr(error, 'strerror', error)}). Check the file."
        if problem:
            yield str(path), InputError(f"{path}: {problem}")


def _contents(path: Path) -> Iterator[Listed]:
    if path.is_dir():
        names = sorted(filter(_is_request, os.listdir(path)))
        yield from requests_in(path / name for name in names if os.path.isfile(path / name))
    elif path.suffix.lower() in _LINES:
        for number, line in enumerate(_lines(path), 1):
            if line.strip():
                place = f"{path}, line {number}"
                yield _tried(place, partial(_from_line, place, line, path.parent))
    else:
        yield _tried(str(path), partial(load_request, path))


def _is_request(name: str) -> bool:
    return name.lower().endswith(_KNOWN) and not name.startswith(".")


def _tried(place: str, load: Callable[[], LoadedRequest]) -> Listed:
    try:
        return place, load()
    except InputError as error:
        return place, error


def _lines(path: Path) -> Iterator[str]:
    """Lines, each cut just past the size limit. Bytes that are not text spoil only their line."""
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4))
        with io.TextIOWrapper(file, encoding, errors="surrogateescape") as text:
            while line := (rest := text.readline(MAX_BYTES + 1)):
                while rest and not rest.endswith("\n"):
                    rest = text.readline(MAX_BYTES)
                yield line.removesuffix("\n")


def _from_line(place: str, line: str, folder: Path) -> Request:
    advice = "Each line should hold one whole request, with no comma after it."
    with decoding(place, advice, one_line=True):
        if len(line.encode()) > MAX_BYTES:
            raise ValueError("is larger than 10 MB. Shorten it.")
        data = tidy(JSON.decode(line))
    return parse(Request, Document(place, data), folder)
