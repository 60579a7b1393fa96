"""Did a plan come from the logged replies?

Releases read replies in their own ways, so this takes any JSON in a reply for a possible plan.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from loop.records.data import JSON, MAX_BYTES, Bare, tidy, typed
from loop.records.text import fold, well_formed

MOST_READ = 100
"""No release reads more plans from one reply."""
_MOST_FAILURES = 5000
_OPENING = re.compile(r'\{\s*"|\[\s*\{|"(?:\\+")*+(?:\s|\\+[nrt])*+[\[{](?:[\s\[{]|\\+[nrt])*+\\')
_ESCAPE = re.compile(r"(?:\\+u[0-9a-fA-F]{4})+|\\+[nrtbf]")
_TOKEN = re.compile(r"-?\d+(?:\.\d+)*|[^\W\d_]+")
_COMMENT = re.compile(r"(?://|#).*|/\*(?s:.*?)\*/")


class Said:
    """All that a model said in one attempt, and what a library mended it to."""

    def __init__(self, replies: Sequence[str], mended: Sequence[str] = ()) -> None:
        self._replies, self._mended = list(map(well_formed, replies)), mended

    @cached_property
    def batch(self) -> list[Any] | None:
        """The plans of a reply that is just what was asked for. Every release reads those alike."""
        text = self._replies[0] if len(self._replies) == 1 else ""
        with suppress(ValueError, RecursionError):
            if len(text) <= MAX_BYTES and text.count('"plans"') == 1:
                match tidy(JSON.decode(text)):
                    case {"plans": [*plans], **rest} if rest.keys() <= {"shortfall"}:
                        is_plain = all(isinstance(each, dict) for each in plans)
                        return plans[:MOST_READ] if is_plain else None
        return None

    def candidates(self) -> Iterator[Any]:
        """All that may have been read as a plan. Numbers are as they were written."""
        yield from self._values
        yield from (each for text in self._mended for each in _values(text) if self._bears(each))

    def has_text(self, text: str) -> bool:
        """Whether a reply has these letters and digits in this order."""
        return _letters(text) in self._letters

    def has_object(self, data: object) -> bool:
        """Whether a reply has these `details` or `arguments`."""
        return loose(data, True) in (loose(value, True) for value in self._values)

    @cached_property
    def _values(self) -> list[Any]:
        return [value for text in self._replies for value in _values(text)]

    @cached_property
    def _letters(self) -> str:
        return " ".join(map(_letters, self._readings))

    @cached_property
    def _tokens(self) -> list[str]:
        return list(map(_tokens, self._readings))

    @cached_property
    def _readings(self) -> list[str]:
        """Each reply as it stands, and with its escapes read, and with no comments."""
        plain = [_ESCAPE.sub(_unescaped, text) for text in self._replies]
        bare = [_ESCAPE.sub(_unescaped, _COMMENT.sub("", text)) for text in self._replies]
        return [*self._replies, *plain, *bare]

    @cached_property
    def _repaired(self) -> str:
        """The replies' words and numbers, as the library reads them today."""
        from json_repair import repair_json

        with suppress(ValueError, RecursionError):
            texts = [str(repair_json(text, ensure_ascii=False)) for text in self._replies]
            return _tokens(_ESCAPE.sub(_unescaped, " ".join(texts)))
        return ""

    def _bears(self, mended: Any) -> bool:
        """Mending changes signs alone: the raw reply has each value after its key, in turn."""
        phrases = list(_phrases(mended, ""))
        is_raw = any(_in_turn(phrases, text) for text in self._tokens)
        return is_raw or _in_turn(phrases, self._repaired)


def loose(data: Any, has_schema: bool = False) -> Any:
    """Equal for what differs only by a model's slips: "12.5" for 12.5, a null, JSON in a text.

    Where a user's schema holds, "Low" may also stand for "low".
    """
    data = unpacked(data)
    if isinstance(data, dict):
        return {
            key: loose(value, has_schema or key in ("details", "arguments"))
            for key, value in data.items()
            if value is not None and (value or key != "arguments")
        }
    if isinstance(data, list):
        return [loose(item, has_schema) for item in data]
    if isinstance(data, str) and isinstance(data := typed(Bare(data.strip())), str) and has_schema:
        return fold(data)
    return data


def unpacked(value: Any) -> Any:
    """The object or list that a text spells, or else the value itself."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
            return tidy(JSON.decode(value))
    return value


def _values(text: str) -> Iterator[Any]:
    """Each object and each item of a list, however deep, and also inside a text."""
    at, failures = 0, 0
    while failures < _MOST_FAILURES and (opening := _OPENING.search(text, at)):
        at = opening.start() + 1
        try:
            value, end = JSON.raw_decode(text, opening.start())
            value = tidy(value)
        except (ValueError, RecursionError):
            failures += 1
            continue
        at = at if isinstance(value, str) else end  # Its quotes may be those of two other texts.
        yield from _parts(value)


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, str):
        yield from _values(value)
    elif isinstance(value, dict):
        yield value
        for part in value.values():
            yield from _parts(part)
    elif isinstance(value, list):
        for item in value:
            yield from () if isinstance(item, dict) else (item,)
            yield from _parts(item)


def _phrases(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _phrases(part, name)
    elif isinstance(value, list):
        for item in value:
            yield from _phrases(item, "")
    elif value is not None:
        yield _tokens(f"{key} {value}")


def _in_turn(phrases: list[str], text: str) -> bool:
    at = 0
    for phrase in phrases:
        if (at := text.find(phrase, at)) < 0:
            return False
        at += len(phrase) - 1
    return True


def _tokens(text: str) -> str:
    """Its words and numbers, each between two spaces."""
    return " ".join(["", *_TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()), ""])


def _unescaped(escape: re.Match[str]) -> str:
    return well_formed(json.loads('"' + re.sub(r"\\+", r"\\", escape[0]) + '"'))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
