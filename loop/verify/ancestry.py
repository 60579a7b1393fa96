"""Hold a run to the run that it says it follows from."""

from collections.abc import Sequence
from itertools import pairwise

from loop.errors import InputError
from loop.records.choice import ChoiceInputs
from loop.records.inputs import PlanInputs
from loop.records.result import Result
from loop.runs.events import AnyEvent, Ended, Started
from loop.runs.references import numbered


def misfit(child: Started, events: Sequence[AnyEvent], digest: str | None) -> str | None:
    """What is wrong between a run and its parent's log, which may since have been resumed."""
    assert child.parent
    if not events:
        return "has an empty log"
    hashed = {later.prev: event for event, later in pairwise(events)} | {digest: events[-1]}
    end = hashed.get(child.parent.digest)
    if not (isinstance(end, Ended) and isinstance(end.result, Result)):
        return "does not have the digest that was recorded"
    if child.parent.plan is None:
        return None
    try:
        plan, failed = numbered(end.result, child.parent.plan)
    except InputError:
        return f"has no plan {child.parent.plan}"
    match child.inputs:
        case ChoiceInputs(plans=[ours], despite=despite) if despite == failed:
            same = ours.model_dump() == plan.model_dump()
        case PlanInputs(revision=revision) if revision:
            same = revision.plan.model_dump() == plan.model_dump()
        case _:
            same = False
    return None if same else f"has another plan {child.parent.plan} than was recorded"
