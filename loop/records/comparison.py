"""How two sets of runs differ, request by request."""

from typing import Literal

from loop.records.base import OutputModel


class Figure(OutputModel):
    """One figure, over the requests that have it on both sides. Each request counts once."""

    requests: int
    a: float | None = None
    """Its mean in the first set."""
    b: float | None = None
    """Its mean in the second."""
    difference: float | None = None
    """`b` less `a`."""
    interval: tuple[float, float] | None = None
    """Where the difference lies for requests like these, at 99% confidence."""
    verdict: Literal["better", "worse", "unclear"] = "unclear"
    """Of the second set. It is `unclear` unless the whole interval is on one side of 0."""


class Side(OutputModel):
    """One request in one set."""

    runs: list[str]
    """Their ids, oldest first."""
    outcomes: list[str]
    """In that order."""
    figures: dict[str, float]
    """The means of those that its runs have."""


class Change(OutputModel):
    """A request whose outcome, attempts, findings or gap differ."""

    goal: str
    a: Side
    b: Side


class Comparison(OutputModel):
    """What `compare` found."""

    a: str
    """The first place, without any password."""
    b: str
    """The second."""
    paired: int
    """Requests that both have."""
    only_a: int
    """Requests that the first alone has."""
    only_b: int
    """Requests that the second alone has."""
    figures: dict[str, Figure]
    """`pass_rate`, `first_try_rate`, `attempts`, `closest`, `gap`, `findings`, `tokens`, `cost`."""
    changed: list[Change]
    """Those that no longer pass come first."""
    notes: list[str]
    """What was left out, and what makes the sets hard to compare."""
