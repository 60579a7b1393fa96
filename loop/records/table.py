"""A request's pointer to a spreadsheet, and the meaning of its columns."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from loop.records.base import InputModel, Mistake, Text
from loop.records.text import fold, quoted


def _folded(headings: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, heading in headings.items():
        if fold(name) in found:
            raise Mistake((name,), f"repeats {quoted(fold(name))}. Keep one of them.")
        found[fold(name)] = heading
    return found


Headings = Annotated[dict[str, Text], AfterValidator(_folded)]
"""By a folded name, the heading of its column."""


class Spreadsheet(InputModel):
    """Where a table is."""

    path: Text
    """A .csv, .tsv or .xlsx file in the request's folder or below."""
    sheet: Text | None = None
    """The worksheet. By default, the one that has the headings."""
    decimal: Literal[".", ","] | None = None
    """The sign before decimals, for a table whose numbers do not show it."""


class Table(Spreadsheet):
    """A spreadsheet with a capability in each row. `docs/tables.md` has examples."""

    participant: Text | None = None
    """The heading of the column that names who offers it. By default, the file's name does."""
    capability: Text | None = None
    """The heading of the column that names what is offered. By default, the file's name does."""
    description: Text | None = None
    """The heading of a column that says more, for the model."""
    facts: Headings = {}
    """Each fact's name, and the heading of its column."""
    needs: Text | None = None
    """The heading of a column of states that must hold first."""
    gives: Text | None = None
    """The heading of a column of states that hold afterwards."""
    holds: Text | dict[Text, Text] | None = None
    """The heading of a column that names resources, or for each resource that of its amounts."""

    @model_validator(mode="after")
    def _tells_rows_apart(self) -> Self:
        if not (self.participant or self.capability):
            raise Mistake((), "names neither a `participant` nor a `capability` column. Add one.")
        return self

    @property
    def headings(self) -> list[str]:
        """Those of all columns that are read, the names' first."""
        held = self.holds.values() if isinstance(self.holds, dict) else [self.holds]
        named = (self.participant, self.capability, self.description, *self.facts.values())
        return [each for each in dict.fromkeys((*named, self.needs, self.gives, *held)) if each]
