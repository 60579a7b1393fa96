"""Read YAML and JSON files into plain data, within the size limits, keeping scalars as typed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from loop.errors import InputError
from loop.records.text import quoted, well_formed

MAX_BYTES = 10_000_000
MAX_DEPTH = 50
TOO_DEEP = f"is nested more than {MAX_DEPTH} deep. Flatten it."

Place = tuple[str | int, ...]

_LITERAL = re.compile(r"true|false|-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d\d?)?")


class Bare(str):
    """A scalar that had no quotes. It stays text, so that `no` and `1.10` can be ids."""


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


def dotted(place: Place) -> str:
    """A place as people write it."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:40]}" for part in place)
    return well_formed("".join(parts).removeprefix("."))


def read_text(path: Path) -> str:
    """A file's text, from UTF-8, UTF-16 or UTF-32, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be read ({reason}). Check the path.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: is larger than 10 MB. Shorten or split it.")
    try:
        return re.sub("\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: is not UTF-8 text. Save it as UTF-8.") from error


def read_document(path: Path) -> Document:
    """A file's data. Text that is not JSON is read as YAML, unless the name ends in `.json`."""
    text = read_text(path)
    if text.lstrip().startswith("```"):
        raise InputError(f"{path}: starts with a Markdown fence. Delete the ``` lines.")
    if not text.strip():
        raise InputError(f"{path}: is empty. Write its content and save it.")
    try:
        with suppress(*(() if path.suffix.lower() == ".json" else [json.JSONDecodeError])):
            return Document(str(path), tidy(JSON.decode(text)))
        return _YamlReader(text).document(str(path))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: is not valid JSON ({error.msg}). "
            "Look for a missing or extra comma, quote or bracket there; JSON has no comments."
        ) from error
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}, {_yaml_advice(error, text)}") from error
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: holds a control character. Remove it.") from error
    except RecursionError as error:
        raise InputError(f"{path}: {TOO_DEEP}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def tidy(data: Any, depth: int = 0) -> Any:
    """A copy of JSON data whose text can be encoded. Raises ValueError if it nests too deep."""
    if type(data) is str:
        return well_formed(data)
    if not isinstance(data, dict | list | tuple):
        return data
    if depth >= MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(data, dict):
        return {well_formed(str(key)): tidy(value, depth + 1) for key, value in data.items()}
    return [tidy(item, depth + 1) for item in data]


def typed(data: Any, *, exact: bool = False) -> Any:
    """The data with bare numbers and booleans as such, for fields that take any JSON.

    With `exact`, a number that would be written differently, such as `1.10`, stays text.
    """
    if isinstance(data, dict):
        return {key: typed(value, exact=exact) for key, value in data.items()}
    if isinstance(data, list):
        return [typed(item, exact=exact) for item in data]
    if not isinstance(data, Bare):
        return data
    value = json.loads(data.lower()) if _LITERAL.fullmatch(data.lower()) else str(data)
    return str(data) if exact and json.dumps(value) != data.lower() else value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"repeats the key {quoted(key)} in one object. Keep one of them.")
        found[key] = value
    return found


JSON = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=Bare, parse_float=Bare, parse_constant=Bare, strict=False
)


class _YamlReader:
    """Builds data from parser events, where depth and alias growth can be stopped in time."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self._lines: dict[Place, int] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def document(self, name: str) -> Document:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, ())) is not None:
                if found is not None:
                    raise _refusal(event, "starts a second document. Keep one to a file.")
                found = value
        return Document(name, tidy(found), self._lines)

    def _value(self, event: Any, place: Place) -> Any:
        self._lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        before = self._size
        self._size += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = event.value if event.style else Bare(event.value)
            if not event.style and value in ("", "~", "null"):
                value = None
        elif len(place) >= MAX_DEPTH:
            raise _refusal(event, TOO_DEEP)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*place, i)) for i, item in enumerate(self._children())]
        else:
            value = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, place: Place) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key in self._children():
            if not isinstance(key, yaml.ScalarEvent):
                raise _refusal(key, "uses a list or mapping as a key. Put the text in quotes.")
            if key.value in found:
                raise _refusal(key, f"repeats the key {quoted(key.value)}. Keep one of them.")
            self._lines[(*place, key.value)] = _line(key)
            found[key.value] = self._value(next(self._events), (*place, key.value))
        merged = found.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise ValueError(f"{dotted(place)} merges no mapping. Correct its '<<'.")
            found = defaults | found
        return found

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _refusal(event, "has an alias with no anchor. Quote text that starts with *.")
        value, size = self._anchors[event.anchor]
        self._size += size
        if self._size > MAX_BYTES:
            raise _refusal(event, "has aliases that expand past 10 MB. Use fewer of them.")
        return value


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _refusal(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem_mark=event.start_mark, note=problem)


def _yaml_advice(error: yaml.MarkedYAMLError, text: str) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    if error.note or "nesting" in str(error.problem):
        return f"line {number + 1}: {error.note or TOO_DEEP}"
    began = error.context_mark.line if error.context_mark else number
    context = f", {error.context} that starts on line {began + 1}" if began != number else ""
    fix = "Check the indentation, and put quotes around text that holds ': ' or starts with a sign."
    nearby = "\n".join(text.split("\n")[max(0, min(began, number - 5)) : number + 1])
    if re.search(r"^ *[\t\u00a0\u3000]|[:-][\u00a0\u3000]|^[ -]*\w+：", nearby, re.MULTILINE):
        fix = "Use plain spaces and colons, not tabs, no-break spaces or full-width ones."
    return f"line {number + 1}: is not valid YAML ({error.problem}{context}). {fix}"
