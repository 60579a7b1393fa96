"""A request's pointer to a spreadsheet, and the meaning of its columns."""

from typing import Literal

from pydantic import field_validator

from loop.records.base import InputModel, Mistake, Text
from loop.records.text import fold, quoted


class Table(InputModel):
    """A spreadsheet with a capability in each row. `docs/tables.md` has examples."""

    path: Text
    """A .csv, .tsv or .xlsx file in the request's folder or below."""
    sheet: Text | None = None
    """The worksheet. By default, the one that has the headings."""
    participant: Text
    """The heading of the column that names who offers it, in any case."""
    capability: Text | None = None
    """The heading of the column that names what is offered. By default, the file's name does."""
    description: Text | None = None
    """The heading of a column that says more, for the model."""
    facts: dict[str, Text] = {}
    """Each fact's name, and the heading of its column."""
    decimal: Literal[".", ","] | None = None
    """The sign before decimals, for a table whose numbers do not show it."""

    @field_validator("facts")
    @classmethod
    def _folded(cls, facts: dict[str, str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, heading in facts.items():
            if fold(name) in found:
                raise Mistake((name,), f"repeats the fact {quoted(fold(name))}. Keep one of them.")
            found[fold(name)] = heading
        return found

    @property
    def headings(self) -> list[str]:
        """Those of all columns that are read, the participant's first."""
        named = (self.participant, self.capability, self.description, *self.facts.values())
        return [heading for heading in dict.fromkeys(named) if heading]
