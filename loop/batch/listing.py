"""Read requests from files, folders and JSON Lines, one at a time."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from loop.errors import InputError
from loop.readers.files import Document, decoding, parse
from loop.readers.request import Request, load_request
from loop.records.data import JSON, MAX_BYTES, tidy

_LINES = (".jsonl", ".ndjson")
_KNOWN = (".yaml", ".yml", ".json", *_LINES)

Listed = tuple[str, Request | InputError]
"""Where a request stands, and the request or what is wrong with it."""


def requests_in(paths: Iterable[Path]) -> Iterator[Listed]:
    """Every request in order. Nothing is raised, so that a bad one hides no other."""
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


def _tried(place: str, load: Callable[[], Request]) -> Listed:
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
