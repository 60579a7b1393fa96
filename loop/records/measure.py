"""A measure: how the facts of a plan's capabilities are totalled, and the limits on the total."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from loop.records.base import InputModel, Mistake, Text
from loop.records.facts import Facts, Number
from loop.records.text import fold

COUNT = "1"
"""In place of a fact's name: count units, or capabilities."""

FactName = Annotated[Text, AfterValidator(fold)]
Side = Literal["at_least", "at_most"]


class Measure(InputModel):
    """One total of a plan. `docs/limits.md` has examples."""

    each: FactName | None = None
    """Add quantity times this fact. `1` counts units."""
    once: FactName | None = None
    """Add this fact once for each capability used. `1` counts them."""
    highest: FactName | None = None
    """Take the greatest of this fact among those used."""
    where: Facts = {}
    """Count only capabilities whose facts are, or include, these."""
    at_least: Number | None = None
    """A hard limit. Exactly this passes."""
    at_most: Number | None = None
    """A hard limit. Exactly this passes."""
    prefer: Annotated[Literal["low", "high"], BeforeValidator(lambda v: fold(str(v)))] | None = None
    """Which way is better. The first measure that has it ranks options."""
    unit: str = ""
    """For display."""

    @model_validator(mode="after")
    def _one_meaning(self) -> Self:
        if not (self.each or self.once or self.highest):
            raise Mistake((), "totals nothing. Add each, once or highest, with a fact's name.")
        if self.highest and (self.each or self.once):
            raise Mistake(("highest",), "cannot stand beside each or once. Make two measures.")
        if self.highest and (self.at_least is not None or self.prefer == "high"):
            raise Mistake(("highest",), "goes only with at_most and `prefer: low`.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise Mistake(("at_least",), "is above at_most. Swap them, or change one.")
        return self

    @property
    def summed(self) -> list[str]:
        """The facts that it needs as numbers."""
        return [name for name in (self.each, self.once, self.highest) if name and name != COUNT]

    def limits(self) -> Iterator[tuple[Side, Decimal]]:
        """Those that are set."""
        if self.at_least is not None:
            yield "at_least", self.at_least
        if self.at_most is not None:
            yield "at_most", self.at_most
