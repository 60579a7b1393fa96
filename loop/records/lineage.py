"""How a run follows from an earlier one."""

from loop.records.base import OutputModel, optional
from loop.records.facts import Total
from loop.records.plan import Plan
from loop.records.tender import Award
from loop.records.verdict import Totals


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


class Replan(OutputModel):
    """What `replan` was told. The run's request starts from the states that were left."""

    plan: Plan
    """The plan that was being carried out."""
    done: list[int]
    """The numbers of its stages that finished."""
    failed: int | None
    """The number of the one that did not."""
    note: str
    """What happened, in the user's words."""
    may_repeat: bool
    """Whether the failed call may be made again unchanged."""
    spent: Totals
    """What has been used up. The request's limits are lower by this."""


class FactChange(OutputModel):
    """Something that a request's files now say otherwise."""

    what: str
    """As `--set` would name it, such as `rhein.P-102.price`."""
    before: str | None
    """None if it is new."""
    after: str | None
    """None if it is gone."""


class ThreadPlan(OutputModel):
    """One of the plans that a thread's runs returned or that was chosen."""

    label: str
    """As the report numbers it, such as `1.2`."""
    run_id: str
    number: int
    plan: Plan


class Update(OutputModel):
    """What `update` found, and the plans that it is to price anew."""

    changes: list[FactChange]
    plans: list[ThreadPlan]
    chosen: str | None
    """The label of the plan whose choice stands."""


class Repriced(OutputModel):
    """An earlier plan of the thread, under the facts and limits as they are now."""

    plan: str
    """As the report numbers it, such as `1.2`."""
    totals: Totals
    passed: bool
    """Whether it still passes the exact checks."""
    reasons: list[str] = []
    """Why not."""
    award: Award | None = optional(None)


class Standing(OutputModel):
    """The thread's choice, under the facts as they are now."""

    plan: str
    passed: bool
    """Whether it still meets the limits."""
    best: bool | None
    """Whether no option ranks better. None if that was not proven."""
    behind: Total | None
    """By how much the best option beats it on the ranking total."""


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
