"""A measure: how the facts of a plan's capabilities are totalled, and the limits on the total."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema, model_validator

from loop.records.base import InputModel, Mistake, Text, optional
from loop.records.facts import Facts, Number
from loop.records.text import fold

COUNT = "1"
"""In place of a fact's name: count units, or capabilities."""

FactName = Annotated[Text, AfterValidator(fold)]
Side = Literal["at_least", "at_most"]
AwardTotal = Literal["cost", "suppliers", "largest_share", "saving"]

_FactOrCount = Annotated[FactName, WithJsonSchema({"type": ["string", "integer"]})]
_Folded = BeforeValidator(lambda value: fold(str(value)))


class Measure(InputModel):
    """One total of a plan. `docs/limits.md` has examples."""

    each: _FactOrCount | None = None
    """Add quantity times this fact. `1` counts units."""
    once: _FactOrCount | None = None
    """Add this fact once for each capability used, or for each stage that uses it."""
    highest: FactName | None = None
    """Take the greatest of this fact among those used."""
    count: Annotated[Literal["participants", "capabilities"], _Folded] | None = optional(None)
    """How many of these a plan uses."""
    finish: FactName | None = optional(None)
    """When the last stage ends, if each lasts its capability's value of this fact."""
    award: AwardTotal | None = optional(None)
    """One of a tender's own totals. Loading a tender sets it."""
    counted: list[str] = optional([])
    """Members that a `count` leaves out, as stages that are done used them. `replan` sets it."""
    where: Facts = {}
    """Count only capabilities whose facts are, or include, these."""
    at_least: Number | None = None
    """A hard limit. Exactly this passes."""
    at_most: Number | None = None
    """A hard limit. Exactly this passes."""
    prefer: Annotated[Literal["low", "high"], _Folded] | None = None
    """Which way is better. The first measure that has it ranks options."""
    unit: str = ""
    """For display."""

    @model_validator(mode="after")
    def _one_meaning(self) -> Self:
        alone = [key for key in ("highest", "count", "finish", "award") if getattr(self, key)]
        if not (self.each or self.once or alone):
            raise Mistake((), "totals nothing. Add each, once, highest, count or finish.")
        if alone and (self.each or self.once or alone[1:]):
            raise Mistake((alone[0],), "cannot stand beside another total. Make two measures.")
        is_peak = self.highest or self.finish or self.award == "largest_share"
        if is_peak and (self.at_least is not None or self.prefer == "high"):
            raise Mistake((alone[0],), "goes only with at_most and `prefer: low`.")
        if self.where and (self.finish or self.award):
            raise Mistake(("where",), "cannot narrow this total, which is of the whole. Drop it.")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise Mistake(("at_least",), "is above at_most. Swap them, or change one.")
        return self

    @property
    def summed(self) -> list[str]:
        """The facts that it needs as numbers."""
        names = (self.each, self.once, self.highest, self.finish)
        return [name for name in names if name and name != COUNT]

    def member(self, participant: str, capability: str) -> str:
        """What a `count` counts of a capability that is used."""
        return participant if self.count == "participants" else f"{participant}.{capability}"

    def limits(self) -> Iterator[tuple[Side, Decimal]]:
        """Those that are set."""
        if self.at_least is not None:
            yield "at_least", self.at_least
        if self.at_most is not None:
            yield "at_most", self.at_most
