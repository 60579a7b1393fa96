"""Read YAML into plain data, within the size limits, keeping scalars as typed."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from loop.errors import InputError
from loop.records.data import MAX_BYTES, MAX_DEPTH, TOO_DEEP, Bare, Place, dotted, tidy
from loop.records.text import quoted

_NODE = 100
"""What a value counts for beside its text, as it costs far more than a character to handle."""
_NO_TEXT = re.compile(r"[-+]?[\d_.]+%?|true|false|null|~", re.IGNORECASE)
_UNFINISHED = re.compile(r"\s(?:the|an?|of|to|by|with|and|or|for|per|its|your)$|\b(?i:press|dial)$")


def read_yaml(name: str, text: str) -> tuple[Any, dict[Place, int]]:
    """The data, and the line of each place in it. Messages call the text `name`."""
    try:
        reader = _Reader(text)
        return reader.data(), reader.lines
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{name}, {_advice(error, text)}") from error
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{name}, line {line}: holds a control character. Remove it.") from error


class _Reader:
    """Builds data from parser events, where depth and alias growth can be stopped in time."""

    def __init__(self, text: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self.lines: dict[Place, int] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = self._expanded = 0
        self._text = re.split("[\n\x85\u2028\u2029]", text) if "#" in text else []

    def data(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, ())) is not None:
                if found is not None:
                    raise _refusal(event, "starts a second document. Keep one to a file.")
                found = value
        return tidy(found)

    def _value(self, event: Any, place: Place) -> Any:
        self.lines.setdefault(place, _line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        before = self._size
        self._size += _NODE
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            value = event.value if event.style else Bare(event.value)
            if self._text and not event.style:
                self._refuse_cut(event)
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

    def _refuse_cut(self, event: Any) -> None:
        """YAML ends a text at " #". That is right only if what follows reads as a comment."""
        number, column = event.end_mark.line, event.end_mark.column
        line, below = [*self._text[number : number + 2], "", ""][:2]
        rest = line[column : column + 200]
        is_next = "#" in below and not rest.strip() and below.lstrip().startswith("#")
        if is_next and _indent(below) > _indent(self._text[event.start_mark.line]):
            rest = f" {below}"  # It stands where the text would go on.
        if "#" in rest and _is_cut(event.value, rest):
            whole = f"{event.value} {rest.strip()}".strip()
            raise _refusal(
                event,
                f"YAML takes {quoted(rest.strip(), 40)} for a comment, and would drop it. Put the "
                f"text in quotes, as in {quoted(whole, 80)}. If it is a comment, put two spaces "
                "before the # and one after it.",
            )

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
            self.lines[(*place, key.value)] = _line(key)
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
        self._expanded += size
        if self._expanded > MAX_BYTES:
            raise _refusal(
                event, "has aliases that expand past 10 MB or 100,000 values. Use fewer."
            )
        return value


def _is_cut(text: str, rest: str) -> bool:
    if re.match(r"\s+#\d", rest):
        return True
    if not re.match("[ \t]#", rest) or _NO_TEXT.fullmatch(text):
        return False
    is_open = bool(text) and not text.endswith((".", "!", "?"))
    return bool(
        re.match(r".#[^\s#]", rest)
        or (is_open and (re.match(r".#(?:\s*$| \S*\d| of )", rest) or _UNFINISHED.search(text)))
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _refusal(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem_mark=event.start_mark, note=problem)


def _advice(error: yaml.MarkedYAMLError, text: str) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    if error.note or "nesting" in str(error.problem):
        return f"line {number + 1}: {error.note or TOO_DEEP}"
    began = error.context_mark.line if error.context_mark else number
    context = f", {error.context} that starts on line {began + 1}" if began != number else ""
    fix = "Check the indentation, and put quotes around text that holds ': ' or starts with a sign."
    nearby = "\n".join(text.split("\n")[max(0, min(began, number - 5)) : number + 1])
    if re.search(r"[{\[][^}\]\n]* #.*[}\]]", nearby):
        fix = "Put quotes around text that holds ' #', which otherwise starts a comment."
    if re.search(r"^ *[\t\u00a0\u3000]|[:-][\u00a0\u3000]|^[ -]*\w+：", nearby, re.MULTILINE):
        fix = "Use plain spaces and colons, not tabs, no-break spaces or full-width ones."
    return f"line {number + 1}: is not valid YAML ({error.problem}{context}). {fix}"
