"""What the solver finds for a request."""

from typing import Literal

from pydantic import Field

from loop.records.base import OutputModel
from loop.records.facts import Total
from loop.records.plan import Quantity
from loop.records.verdict import Totals


class Option(OutputModel):
    """Capabilities, with the quantities that meet every limit and rank best."""

    quantities: list[Quantity]
    """A capability that is simply used or not has the quantity 1."""
    totals: Totals
    """By measure."""

    @property
    def cited(self) -> list[tuple[str, str]]:
        """Each participant and capability that it takes."""
        return [(each.participant, each.capability) for each in self.quantities]


class Relaxation(OutputModel):
    """The nearest value of one limit that would make a request feasible by itself."""

    measure: str
    """The measure's name."""
    at_least: Total | None = Field(default=None, exclude_if=lambda value: value is None)
    """The lower limit that works, if that is the one to change."""
    at_most: Total | None = Field(default=None, exclude_if=lambda value: value is None)
    """The upper limit that works, if that is the one to change."""


class Options(OutputModel):
    """The best different ways to meet a request's limits, or why there is none."""

    status: Literal["feasible", "infeasible", "unknown"]
    """`unknown` when time ran out first."""
    complete: bool
    """Whether no further option exists."""
    options: list[Option] = []
    """Best first."""
    conflict: list[str] = []
    """When infeasible: measures whose limits cannot hold together, none of them needless."""
    relax: list[Relaxation] = []
    """When infeasible: each change of one limit that would be enough."""
    best: dict[str, Total] = {}
    """For each measure with `prefer`: its best total within the limits, where that was proven."""
    notes: list[str] = []
    """What a person should know, such as capabilities left out because a fact is unknown."""
