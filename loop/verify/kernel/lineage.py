"""Hold a run to the runs that it names. Each fault completes "it follows run X, which ..."."""

from contextlib import suppress

from pydantic import ValidationError

from loop.records.base import OutputModel
from loop.records.choice import ChoiceInputs
from loop.records.data import difference
from loop.records.inputs import PlanInputs
from loop.records.lineage import Parent, Repriced
from loop.records.logged import plan_as_meant
from loop.records.plan import Plan
from loop.records.result import Result
from loop.runs.events import AnyEvent, Carried, Ended, Replied, Started
from loop.verify.kernel.plans import Worked
from loop.verify.kernel.record import Record, read_record

NOT_RECORDED = "does not have the digest that was recorded"


def failures(result: Result, number: int) -> list[str]:
    """All that a choice of this plan, counted from 1, is made in spite of."""
    if number > len(result.plans):
        return result.rejected[number - len(result.plans) - 1].reasons
    return [] if result.outcome in ("passed", "fewer") else [f"Its run ended as {result.outcome}."]


def misfit(
    child: Record, parent: Record, at: AnyEvent, update: tuple[Started, Ended] | None
) -> str | None:
    """`at` is the parent's line that the child recorded, and `update` the latest since then."""
    start, link = child.start, child.start.parent
    assert link
    if start.carried:
        return _not_carried(start.carried, start, read_record(parent.events[: at.seq + 1]))
    if not (isinstance(at, Ended) and isinstance(at.result, Result) and parent.planning):
        return NOT_RECORDED
    inputs, theirs = start.inputs, parent.planning.inputs
    if isinstance(inputs, PlanInputs):
        if any(_dump(inputs, key) != _dump(theirs, key) for key in ("policy", "vocabulary")):
            return "has another policy or vocabulary"
        if not (subject := inputs.revision or inputs.replan):
            return None
    numbered = parent.planning.numbered[at.seq]
    if link.plan is None or not 1 <= link.plan <= len(numbered):
        return f"has no plan {link.plan}"
    worked = numbered[link.plan - 1]
    readings = _readings(at.result, link.plan, worked, {parent.start.v, start.v})
    taken = inputs.plans if isinstance(inputs, ChoiceInputs) else [subject.plan] if subject else []
    if len(taken) != 1 or taken[0].model_dump() not in readings:
        return f"has another plan {link.plan} than was recorded"
    if not isinstance(inputs, ChoiceInputs):
        return None
    right = {
        "goal": at.result.goal,
        "metadata": at.result.metadata,
        "totals": worked.totals,
        "despite": (despite := failures(at.result, link.plan)),
        "priced_by": None,
    }
    if update:
        if not (now := _repriced(*update, link, readings)):
            return f"has a plan {link.plan} that a later update did not price"
        despite = [*despite, *now.reasons]
        right |= {"totals": now.totals, "despite": despite, "priced_by": update[0].run_id}
    found = difference(inputs.model_dump(), inputs.model_copy(update=right).model_dump())
    return found and f"does not bear the choice out: {found}"


def _repriced(
    start: Started, end: Ended, chosen: Parent, readings: list[object]
) -> Repriced | None:
    assert isinstance(start.inputs, PlanInputs)
    assert isinstance(end.result, Result)
    plans = start.inputs.update.plans if start.inputs.update else []
    for entry, now in zip(plans, end.result.repriced or [], strict=True):
        if (entry.run_id, entry.number) == (chosen.run_id, chosen.plan):
            return now if entry.plan.model_dump() in readings else None
    return None


def _readings(result: Result, number: int, worked: Worked, versions: set[int]) -> list[object]:
    """A plan that was set aside may be recorded as it was written, or as it was judged."""
    found = [worked.plan] if worked.plan else []
    for version in versions if number > len(result.plans) else ():
        with suppress(ValidationError):
            raw = result.rejected[number - len(result.plans) - 1].plan
            found.append(Plan.model_validate(plan_as_meant(raw, version)))
    return [plan.model_dump() for plan in found]


def _not_carried(carried: Carried, child: Started, parent: Record) -> str | None:
    replies = {(e.key, e.text, e.stop) for e in parent.events if isinstance(e, Replied)}
    before = parent.start.carried
    replies |= {(paid.key, paid.text, paid.stop) for paid in (before.replies if before else [])}
    for paid in carried.replies:
        is_late = paid.usage is not None and paid.key in parent.open_calls
        if not is_late and (paid.key, paid.text, paid.stop) not in replies:
            return "was not given the replies that were carried over"
    if carried.plans and not (parent.planning and carried.plans == parent.planning.finished()):
        return "does not have the plans that were carried over"
    for key in ("request", "policy", "vocabulary", "revision", "plans", "documents", "sheets"):
        if _dump(child.inputs, key) != _dump(parent.start.inputs, key):
            return f"has another {key}"
    return None


def _dump(inputs: OutputModel, key: str) -> object:
    return inputs.model_dump(include={key})
