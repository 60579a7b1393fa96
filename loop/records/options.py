"""What the solver finds for a request."""

from typing import Literal

from pydantic import Field

from loop.records.base import OutputModel, optional
from loop.records.facts import Total
from loop.records.plan import Quantity
from loop.records.tender import Award
from loop.records.verdict import Totals


class OptionStage(OutputModel):
    """One capability's turn in a solver's schedule. Its keys are those of a plan's stage."""

    number: int
    by: str
    uses: str
    after: list[int]
    start: Total | None = optional(None)
    """Under a measure with `finish`."""
    end: Total | None = optional(None)


class Option(OutputModel):
    """Capabilities, with the quantities that meet every limit and rank best."""

    quantities: list[Quantity]
    """A capability that is simply used or not has the quantity 1."""
    totals: Totals
    """By measure."""
    award: Award | None = optional(None)
    """For a tender."""
    stages: list[OptionStage] = optional([])
    """For a request with `done_when`: who does what, in order."""
    gap: Total | None = optional(None)
    """Set only if time ran out: the percent by which its ranking total may be short of the best."""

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
    """`unknown` when neither an option nor a proof that there is none was found."""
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
    reaching: dict[str, Option] = optional({})
    """By measure: the best-ranking way to reach its `best` total, where no option does."""
    notes: list[str] = []
    """What a person should know, such as capabilities left out because a fact is unknown."""
    unused: dict[str, str] = optional({})
    """For each participant that has offers and is in no option, why."""
    worth: dict[str, Total] = optional({})
    """By measure: how much better the ranking total would be without its limit, if at all."""
    scenarios: "dict[str, Options]" = optional({})
    """For each of the request's scenarios, its own answer with the best option alone."""


UNSOLVED = Options(status="unknown", complete=False)
"""Where no solver was asked."""
