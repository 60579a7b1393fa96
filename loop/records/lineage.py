"""How a run follows from an earlier one."""

from loop.records.base import OutputModel
from loop.records.facts import Total
from loop.records.plan import Plan


class Parent(OutputModel):
    """The run that another follows from."""

    run_id: str
    """Its id."""
    digest: str
    """Its log's digest at the time."""
    plan: int | None
    """The plan that was revised or chosen, from 1. None for `more`."""


class Revision(OutputModel):
    """What `revise` was asked."""

    plan: Plan
    """The plan to change."""
    instruction: str
    """How, in the user's words."""


class QuantityChange(OutputModel):
    """A capability's quantity in two plans. None where a plan does not state one."""

    participant: str
    capability: str
    before: Total | None
    after: Total | None


class TotalChange(OutputModel):
    """A measure's total in two plans. None is unknown."""

    measure: str
    before: Total | None
    after: Total | None


class Difference(OutputModel):
    """What a revision changed."""

    parties_added: list[str]
    """Ids of participants."""
    parties_removed: list[str]
    """Ids of participants."""
    quantities: list[QuantityChange]
    """Those that changed."""
    totals: list[TotalChange]
    """Every measure, changed or not."""
    stages_added: list[str]
    """Descriptions that only the revision has."""
    stages_removed: list[str]
    """Descriptions that only its parent has."""
