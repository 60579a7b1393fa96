"""What the checks say about a list of plans. Indexes point into that list, from 0."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from loop.records.base import OutputModel, optional
from loop.records.facts import Total
from loop.records.tender import Award

Totals = dict[str, Total | None]
"""One plan's total on each measure. None is unknown."""


class Finding(OutputModel):
    """One fault. An error on one plan bars that plan; one on several bars only that combination."""

    check: str = "user"
    """The check that made it."""
    code: str
    """The kind of fault. It stays the same across releases."""
    severity: Literal["error", "warning"] = "error"
    """A warning bars nothing."""
    plans: list[int] = []
    """Indexes of the plans at fault. None means the list as a whole."""
    message: str
    """What is wrong and how to mend it, for people and models."""
    quote: str | None = Field(default=None, exclude_if=lambda quote: quote is None)
    """The words at fault, exactly as the plan has them."""

    @property
    def is_error(self) -> bool:
        return self.severity == "error"


def has_error(findings: Iterable[Finding]) -> bool:
    """Whether any of them bars what it is about."""
    return any(finding.is_error for finding in findings)


def at(finding: Finding, *indexes: int) -> Finding:
    """The finding, pointing at these plans."""
    return finding.model_copy(update={"plans": list(indexes)})


class Closest(OutputModel):
    """Two plans and the distance between them."""

    a: int
    """The index of the earlier plan."""
    b: int
    """The index of the later plan."""
    distance: float
    """The share of their markers that differ, from 0 to 1."""


class Pair(Closest):
    """Two plans, with the markers behind their distance."""

    shared: list[str]
    """Markers of both."""
    only_a: list[str]
    """Markers of the earlier plan alone."""
    only_b: list[str]
    """Markers of the later plan alone."""
    decided_by: list[str] = Field(default=[], exclude_if=lambda facets: not facets)
    """The decisive facets on which they differ, and the measures on which they trade off."""


class Mapped(OutputModel):
    """A stray label or id, and what it was read as."""

    plan: int
    """The plan's index."""
    kind: str
    """What it labels, such as a role or a participant."""
    from_: str = Field(alias="from")
    """As it was written. `from` in JSON."""
    to: str
    """As it was read."""


class Slot(OutputModel):
    """When one stage runs."""

    number: int
    """The stage's."""
    start: Total
    end: Total
    decides: bool
    """Whether the plan's end waits on it."""


class Verdict(OutputModel):
    """The judgement of a batch."""

    passed: bool
    """Whether no finding is an error."""
    closest: Closest | None
    """The two most alike, if two plans are valid."""
    pairs: list[Pair]
    """Every pair of valid plans; past 50 plans, the closest 1,000."""
    findings: list[Finding]
    """Every error and warning."""
    mapped: list[Mapped]
    """Every label and id that was read as another."""
    totals: list[Totals] = []
    """For each plan in order, its total on each of the request's measures."""
    awards: list[Award | None] = optional([])
    """For a tender: each plan's award, or None if its cost is unknown."""
    schedules: list[list[Slot]] = optional([])
    """Under a measure with `finish`: each plan's stages in time, or none if that is unknown."""
