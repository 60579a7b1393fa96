"""A supplier's terms."""

from typing import Any, NamedTuple

from loop.records.data import Place

FACT = "facts."


class Term(NamedTuple):
    supplier: str
    key: str
    value: Any
    where: str | None
    place: Place
    problem: str = ""

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)
