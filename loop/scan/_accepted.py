"""Pairs that the user has looked at and keeps, each with a reason."""

from typing import Any

from loop.errors import InputError
from loop.readers.files import Document, document, parse
from loop.records.base import InputModel, Text
from loop.records.text import quoted, suggestion
from loop.scan._inputs import ScanInput
from loop.scan._report import Pair, Stale


class Entry(InputModel):
    """Two ids, in either order."""

    a: Text
    b: Text
    reason: Text


class _Entries(InputModel):
    accepted: list[Any] = []


def read_accepted(source: ScanInput) -> list[Entry | Stale]:
    """The entries. One that is malformed is stale, and does not stop the scan."""
    found = document(source, "accepted")
    bare = isinstance(found.data, list)
    items = found.data if bare else parse(_Entries, found).accepted
    return [
        _entry(Document(found.where((i,) if bare else ("accepted", i)), item))
        for i, item in enumerate(items)
    ]


def accept(
    lists: dict[str, list[Pair]], entries: list[Entry | Stale], ids: list[str]
) -> tuple[dict[str, list[Pair]], list[Stale]]:
    """The lists with each accepted pair's reason filled in, and the entries that did nothing."""
    reasons = {_key(each): each.reason for each in entries if isinstance(each, Entry)}
    flagged = {_key(pair) for pairs in lists.values() for pair in pairs}
    marked = {
        name: [pair.model_copy(update={"accepted": reasons.get(_key(pair))}) for pair in pairs]
        for name, pairs in lists.items()
    }
    stale = [
        each if isinstance(each, Stale) else Stale(a=each.a, b=each.b, problem=_why(each, ids))
        for each in entries
        if isinstance(each, Stale) or _key(each) not in flagged
    ]
    return marked, stale


def _entry(source: Document) -> Entry | Stale:
    try:
        return parse(Entry, source)
    except InputError as error:
        return Stale(problem=str(error))


def _key(pair: Entry | Pair) -> frozenset[str]:
    return frozenset((pair.a, pair.b))


def _why(entry: Entry, ids: list[str]) -> str:
    for name in (entry.a, entry.b):
        if name not in ids:
            return f"No capability is called {quoted(name)}. {suggestion(name, ids)}"
    return f"No scan that ran flags {quoted(entry.a)} with {quoted(entry.b)}. The entry can go."
