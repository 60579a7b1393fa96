"""Read a tender's tables."""

from collections.abc import Callable
from typing import Any, NamedTuple

from loop.readers.tables.breaks import Band
from loop.records.base import Mistake
from loop.records.data import Place

Sheets = Callable[..., Any]
Tab = Any


class Priced(NamedTuple):
    supplier: str
    line: str
    facts: Band
    source: str | None
    quote: str | None
    where: str | None
    place: Place


class Tabs:
    def __init__(self, *given: Any) -> None: ...

    def expect(self, lines: Any) -> None: ...

    def read(self, entry: Any, place: Place) -> Any:
        raise Mistake(place, "is a table, which a tender does not read yet. Write it out.")
