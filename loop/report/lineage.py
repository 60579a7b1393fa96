"""How a run follows from its parent, and what a revision changed, in words."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from loop.problem.wording import limits_of
from loop.records.facts import written
from loop.records.lineage import Difference
from loop.records.request import LoadedRequest
from loop.records.text import capital, counted, spaced
from loop.report.reading import Reading


class Change(NamedTuple):
    kind: Literal["added", "dropped", "changed", "same"]
    what: str


class Lineage(NamedTuple):
    """What a run was asked, beyond its request."""

    heading: str
    instruction: str = ""
    terms: tuple[str, ...] = ()
    """What it requires, excludes or limits that its parent did not."""
    changes: dict[str, list[Change]] = {}
    """Of a revision that passed, by parties, quantities, totals and stages."""


class Place(NamedTuple):
    """Where a run stands in a thread. Rounds count from 1."""

    round: int
    parent_round: int | None = None
    parent_request: LoadedRequest | None = None


def lineage(reading: Reading, place: Place | None, private: bool) -> Lineage:
    """A run that is shown by itself has no `place`."""
    request, parent, revision = (
        reading.inputs.request,
        reading.inputs.parent,
        reading.inputs.revision,
    )
    if not parent:
        return Lineage(f"Round {place.round}: the first plans" if place else "The plans")
    known = place and place.parent_round
    if revision:
        which = f"{known}.{parent.plan}" if known else f"{parent.plan} of run {parent.run_id}"
        what = f"a revision of plan {which}"
    else:
        what = counted(request.plans or 0, "more plan") + f" for run {parent.run_id}" * (not known)
    before = place and place.parent_request
    difference = reading.result and reading.result.difference
    return Lineage(
        heading=f"Round {place.round}: {what}" if place else capital(what),
        instruction=revision.instruction if revision and private else "",
        terms=tuple(_terms(before, request, private)) if before else (),
        changes=_changes(difference, request) if difference else {},
    )


def _terms(before: LoadedRequest, after: LoadedRequest, private: bool) -> Iterator[str]:
    for name, measure in after.measures.items():
        if (old := before.measures.get(name)) and old != measure:
            was = limits_of(old) or "no limit"
            yield f"{capital(spaced(name))}: {limits_of(measure)}, in place of {was}."
    if private:
        yield from (
            f"Must use {after.name_of(n)}." for n in after.require if n not in before.require
        )
        yield from (
            f"Without {after.name_of(n)}." for n in after.exclude if n not in before.exclude
        )


def _changes(difference: Difference, request: LoadedRequest) -> dict[str, list[Change]]:
    name, units = request.name_of, {key: each.unit for key, each in request.measures.items()}
    parts = {
        "Parties": [
            *(Change("dropped", name(each)) for each in difference.parties_removed),
            *(Change("added", name(each)) for each in difference.parties_added),
        ],
        "Quantities": [
            _quantity(
                f"{name(q.participant, q.capability)} from {name(q.participant)}", q.before, q.after
            )
            for q in difference.quantities
        ],
        "Totals": [
            _number(spaced(total.measure), total.before, total.after, units.get(total.measure, ""))
            for total in difference.totals
        ],
        "Stages": [
            *(Change("dropped", each) for each in difference.stages_removed),
            *(Change("added", each) for each in difference.stages_added),
        ],
    }
    return {part: changes for part, changes in parts.items() if changes}


def _quantity(what: str, before: Decimal | None, after: Decimal | None) -> Change:
    if before is None:
        return Change("added", f"{capital(what)}: {written(after)}")
    if after is None:
        return Change("dropped", f"{capital(what)}: {written(before)}")
    return _number(what, before, after)


def _number(what: str, before: Decimal | None, after: Decimal | None, unit: str = "") -> Change:
    if before == after:
        return Change("same", f"{capital(what)}: {written(after, unit)}")
    text = f"{capital(what)}: {written(before)} → {written(after, unit)}"
    if before is not None and after is not None:
        text += f" ({written(abs(after - before))} {'more' if after > before else 'less'})"
    return Change("changed", text)
