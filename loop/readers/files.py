"""Read a YAML or JSON file, and make a record of it or say what is wrong on which line."""

import json
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from loop.errors import InputError
from loop.readers.yaml import read_yaml
from loop.records.base import Mistake, mistakes
from loop.records.data import JSON, MAX_BYTES, TOO_DEEP, Place, dotted, tidy
from loop.records.plan import MAX_PLANS, batch_items
from loop.records.text import fold

R = TypeVar("R", bound=BaseModel)

FileOrData = str | os.PathLike[str] | Mapping[str, Any]
"""Where a record can come from: a file, or its content."""
MAX_DATA = 32_000_000
"""Of YAML or JSON. The largest tender, written out, takes about a third of it."""
MAX_UNPACKED = 100_000_000


@dataclass(frozen=True)
class Document:
    """Data with what an error message needs: its source's name, and the line of each place."""

    name: str
    data: Any
    lines: dict[Place, int] = field(default_factory=dict)

    def where(self, place: Place) -> str:
        """'request.yaml, line 4, participants[1].id'. List items count from 1."""
        known = (place[:end] for end in range(len(place), 0, -1) if place[:end] in self.lines)
        line = [f"line {self.lines[found]}"] if (found := next(known, None)) else []
        return ", ".join([self.name, *line, *([dotted(place)] if place else [])])


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A file's content, if it is within the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be read ({reason}). Check the path.") from error
    if len(data) > limit:
        raise InputError(f"{path}: is larger than {limit // 10**6} MB. Shorten or split it.")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A file's text, from UTF-8, UTF-16 or UTF-32, with plain line ends."""
    data = read_bytes(path, limit)
    try:
        return re.sub("\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: is not UTF-8 text. Save it as UTF-8.") from error


def read_document(path: Path) -> Document:
    """A file's data. Text that is not JSON is read as YAML, unless the name ends in `.json`."""
    text = read_text(path, MAX_DATA)
    if text.lstrip().startswith("```"):
        raise InputError(f"{path}: starts with a Markdown fence. Delete the ``` lines.")
    if not text.strip():
        raise InputError(f"{path}: is empty. Write its content and save it.")
    advice = "Look for a missing or extra comma, quote or bracket there; JSON has no comments."
    with decoding(str(path), advice):
        with suppress(*(() if path.suffix.lower() == ".json" else [json.JSONDecodeError])):
            return Document(str(path), tidy(JSON.decode(text)))
        return Document(str(path), *read_yaml(str(path), text))


@contextmanager
def decoding(place: str, advice: str, *, one_line: bool = False) -> Iterator[None]:
    """Turn what reading JSON raises into an InputError. `advice` is for broken syntax."""
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"{place}: is not UTF-8 text. Save the file as UTF-8.") from error
    except json.JSONDecodeError as error:
        at = f"{'' if one_line else f'line {error.lineno}, '}column {error.colno}"
        raise InputError(f"{place}, {at}: is not valid JSON ({error.msg}). {advice}") from error
    except RecursionError as error:
        raise InputError(f"{place}: {TOO_DEEP}") from error
    except ValueError as error:
        raise InputError(f"{place}: {error}") from error


def document(source: object, name: str) -> Document:
    """The content of a file, or data passed from Python, which messages call `name`."""
    if isinstance(source, str | os.PathLike):
        return read_document(Path(source))
    try:
        return Document(name, tidy(dict(source) if isinstance(source, Mapping) else source))
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error


def parse(record: type[R], source: Document, context: Any = None) -> R:
    """Validate a document, or raise an InputError that lists its mistakes by line and field."""
    try:
        return record.model_validate(source.data, context=context)
    except ValidationError as error:
        found = mistakes(error)
        lines = [f"{source.where(_as_typed(source.data, at))}: {what}" for at, what in found[:10]]
        more = [f"... and {len(found) - 10} more."] if len(found) > 10 else []
        raise InputError("\n".join(lines + more)) from None


def _as_typed(data: Any, place: Place) -> Place:
    """The place with each key spelt as in the file, so that its line can be found."""
    if not place:
        return ()
    head, inner = place[0], None
    if isinstance(data, dict):
        if head not in data:
            head = next((key for key in data if fold(key) == fold(str(head))), head)
        inner = data.get(head)
    elif isinstance(data, list) and isinstance(head, int) and head < len(data):
        inner = data[head]
    return (head, *_as_typed(inner, place[1:]))


def inside(folder: Path, typed: str, place: Place) -> Path:
    """The file that a request names at this place. Links are followed before it is judged."""
    path = folder / typed.replace("\\", "/")
    if "\0" in typed or not is_inside(folder, path):
        raise Mistake(place, "lies outside the request's folder. Move the file into it.")
    return path


def is_inside(folder: Path, path: Path) -> bool:
    """Whether a file is in the folder or below."""
    return Path(os.path.realpath(path)).is_relative_to(folder.resolve())


def read_archive(path: Path, kind: str) -> bytes:
    """The file's content, if it is an archive of bounded size. `kind` is what it should be."""
    data = read_bytes(path, MAX_UNPACKED)
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(
            f"{path}: is not {kind}, or is locked by a password. Save it as one, with no password."
        ) from error
    if size > MAX_UNPACKED:
        raise InputError(f"{path}: unpacks to more than 100 MB. Shorten or split it.")
    return data


def read_plans(path: Path) -> list[Any]:
    """The unchecked plans in a file."""
    items = batch_items(read_document(path).data)
    if items is None:
        raise InputError(f'{path}: holds no plans. Write them as {{"plans": [...]}} or as a list.')
    if len(items) > MAX_PLANS:
        raise InputError(f"{path}: holds {len(items):,} plans. Check {MAX_PLANS:,} at most.")
    return items
