"""What the checks say about a list of plans. Indexes point into that list, from 0."""

from typing import Literal

from pydantic import Field

from loop.records.base import Frozen


class Finding(Frozen):
    """One fault. An error on one plan bars that plan; one on several bars only that combination."""

    check: str = "user"
    code: str
    severity: Literal["error", "warning"] = "error"
    plans: list[int] = []
    message: str

    @property
    def is_error(self) -> bool:
        return self.severity == "error"


class Closest(Frozen):
    """Two plans and the distance between them."""

    a: int
    b: int
    distance: float


class Pair(Closest):
    """Two plans, with the markers behind their distance."""

    shared: list[str]
    only_a: list[str]
    only_b: list[str]
    decided_by: list[str] = Field(default=[], exclude_if=lambda facets: not facets)
    """The decisive facets on which they differ."""


class Mapped(Frozen):
    """A stray label or id, and what it was read as."""

    plan: int
    kind: str
    from_: str = Field(alias="from")
    to: str


class Verdict(Frozen):
    """The judgement of a batch. It passes when no finding is an error."""

    passed: bool
    closest: Closest | None
    pairs: list[Pair]
    findings: list[Finding]
    mapped: list[Mapped]
