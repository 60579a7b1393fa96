"""Print tasks, messages and lessons: a page at a time, and each text inside its own entry."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from textwrap import indent
from typing import Protocol, TypeVar

from pydantic_core import to_jsonable_python

from loop.cli.output import note, say, say_table
from loop.records.text import one_line

_PAGE = 1000


class _Entry(Protocol):
    @property
    def id(self) -> int: ...


E = TypeVar("E", bound=_Entry)


def pages(read: Callable[..., list[E]], after: int, limit: int | None) -> Iterator[list[E]]:
    """What `read(after=, limit=)` gives, in parts, so that memory stays flat."""
    while page := read(after=after, limit=_PAGE if limit is None else min(limit, _PAGE)):
        yield page
        after, limit = page[-1].id, limit and limit - len(page)
        if limit == 0:
            return


def say_json_pages(parts: Iterable[Sequence[object]], key: str | None = None) -> None:
    """Print the pages as one JSON list, or as an object that has the list under `key`."""
    before, after, margin = (f'{{\n  "{key}": ', "\n}", "  ") if key else ("", "", "")
    held = ""
    for page in parts:
        say(f"{held}," if held else f"{before}[")
        held = indent(json.dumps(to_jsonable_python(page), indent=2)[2:-2], margin)
    say(f"{held}\n{margin}]{after}" if held else f"{before}[]{after}")


def say_table_pages(
    parts: Iterable[list[E]], header: Sequence[str], row: Callable[[E], Sequence[object]], none: str
) -> None:
    """Print the pages under one header, or else the note `none`."""
    first = True
    for page in parts:
        say_table(header, map(row, page), headed=first)
        first = False
    if first:
        note(none)


def say_text(lead: str, text: str) -> None:
    """Print a text after its lead. Further lines are set in, so none passes for another entry."""
    say(one_line(lead) + " " + "\n    | ".join(text.splitlines()))
