"""How a run follows from its parent: what was asked, what changed, and with what result."""

from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from loop.problem.wording import limits_of
from loop.records.facts import as_number, written
from loop.records.inputs import PlanInputs
from loop.records.lineage import Difference, FactChange, Replan, Repriced
from loop.records.measure import Measure
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.records.text import capital, counted, joined, spaced
from loop.report.tables import Table, Value, amount, heading, number, shown, total
from loop.report.words import without_advice


class Change(NamedTuple):
    kind: Literal["added", "dropped", "changed", "same"]
    what: str


class Lineage(NamedTuple):
    """What a run was asked, beyond its request."""

    heading: str
    instruction: str = ""
    """In the user's words."""
    terms: tuple[str, ...] = ()
    """What holds for it that did not for its parent."""
    changes: dict[str, list[Change]] = {}
    """Of a revision that passed, by parties, quantities, totals and stages."""
    standing: str = ""
    """Of an update: what became of the thread's choice."""
    repriced: Table | None = None


class Place(NamedTuple):
    """Where a run stands in a thread. Rounds count from 1."""

    round: int
    parent_round: int | None = None
    parent_request: LoadedRequest | None = None


def lineage(
    inputs: PlanInputs, result: Result | None, place: Place | None, private: bool
) -> Lineage:
    """A run that is shown by itself has no `place`."""
    request, revision, replan = inputs.request, inputs.revision, inputs.replan
    if not inputs.parent:
        return Lineage(f"Round {place.round}: the first plans" if place else "The plans")
    what, before = _what(inputs, place and place.parent_round), place and place.parent_request
    said = revision.instruction if revision else replan.note if replan else ""
    terms = [*(_progress(replan, request) if replan else ())]
    terms += _terms(before, inputs, private) if before else ()
    return Lineage(
        heading=f"Round {place.round}: {what}" if place else capital(what),
        instruction=said if private else "",
        terms=tuple(terms),
        changes=_changes(result.difference, request) if result and result.difference else {},
        standing=_standing(result, request) if result else "",
        repriced=_repriced(result.repriced, request, private)
        if result and result.repriced
        else None,
    )


def basis(request: LoadedRequest) -> object:
    """Totals can be compared only among requests for which this is the same."""
    facts = [(each.id, each.terms, each.capabilities) for each in request.participants]
    return request.tender, request.given, facts


def fact_changes(changes: list[FactChange], hidden: Collection[str] = ()) -> Table:
    """What an update found. Changes to the `hidden` participants are only counted."""
    theirs = tuple(f"{who}." for who in hidden)
    rows = [
        [each.what, _fact(each.before, "new"), _fact(each.after, "gone")]
        for each in changes
        if not f"{each.what}.".startswith(theirs)
    ]
    rest = len(changes) - len(rows)
    notes = [f"Not listed: {counted(rest, 'change')} to those whom no plan uses."] * bool(rest)
    return Table(
        f"{counted(len(changes), 'change')} in the files", ["What", "Was", "Now"], rows, (), notes
    )


def _fact(text: str | None, lacking: str) -> Value:
    return f"({lacking})" if text is None else number(as_number(text)) or text


def _what(inputs: PlanInputs, known: int | None) -> str:
    parent = inputs.parent
    assert parent
    which = f"{known}.{parent.plan}" if known else f"{parent.plan} of run {parent.run_id}"
    if inputs.revision:
        return f"a revision of plan {which}"
    if inputs.replan:
        return f"what is left of plan {which}, planned again"
    what = (
        "the files read again" if inputs.update else counted(inputs.request.plans or 0, "more plan")
    )
    return what + f" for run {parent.run_id}" * (not known)


def _progress(replan: Replan, request: LoadedRequest) -> Iterator[str]:
    uses = {stage.number: stage.uses or spaced(stage.action) for stage in replan.plan.stages}

    def stages(numbers: list[int]) -> str:
        named = joined(f"{n} ({uses.get(n, 'unknown')})" for n in numbers)
        return f"stage{'s' * bool(numbers[1:])} {named}"

    yield f"Done: {stages(replan.done)}." if replan.done else "No stage was done."
    if replan.failed:
        again = "may" if replan.may_repeat else "may not"
        yield f"Failed: {stages([replan.failed])}, which {again} be repeated unchanged."
    measures = request.measures
    if spent := [amount(n, measures[n], v) for n, v in replan.spent.items() if v and n in measures]:
        yield f"Spent so far, and not in the totals below: {joined(spent)}."


def _terms(before: LoadedRequest, inputs: PlanInputs, private: bool) -> Iterator[str]:
    after = inputs.request
    for name, measure in after.measures.items():
        if (old := before.measures.get(name)) and limits_of(old) != limits_of(measure):
            now, was = (limits_of(each) or "no limit" for each in (measure, old))
            yield f"{capital(spaced(name))}: {now}, in place of {was}."
    if private:
        yield from (
            f"Must use {after.name_of(n)}." for n in after.require if n not in before.require
        )
        yield from (
            f"Without {after.name_of(n)}." for n in after.exclude if n not in before.exclude
        )
        if inputs.revision:  # A `--set` leaves a remark.
            yield from (each for each in after.remarks if each not in before.remarks)


def _standing(result: Result, request: LoadedRequest) -> str:
    if not (choice := result.choice):
        return ""
    chosen, first = f"The choice, plan {choice.plan},", request.ranking
    if not choice.passed:
        return f"{chosen} no longer passes the checks."
    if choice.best:
        return f"{chosen} still meets the limits, and is still the best."
    if choice.behind and first:
        by = f"{shown(choice.behind, request.measures[first])} better on {spaced(first)}"
        return f"{chosen} still meets the limits, but another option is {by}."
    return f"{chosen} still meets the limits. Whether it is the best was not proven."


def _repriced(plans: list[Repriced], request: LoadedRequest, private: bool) -> Table:
    measures = request.measures
    rows = [
        [
            each.plan,
            *(total(each.totals.get(name), measure) for name, measure in measures.items()),
            "yes" if each.passed else "no",
            first_reasons(each.reasons) if private else "",
        ]
        for each in plans
    ]
    heads = ["Plan", *map(heading, measures, measures.values()), "Passes", "Why not"]
    return Table("The earlier plans, priced anew", heads, rows)


def first_reasons(reasons: list[str]) -> str:
    """One supplier's going can give a reason for each of its lines."""
    more = f" And {counted(len(reasons) - 2, 'more reason')}." * bool(reasons[2:])
    return " ".join(map(without_advice, reasons[:2])) + more


def _changes(difference: Difference, request: LoadedRequest) -> dict[str, list[Change]]:
    name, measures = request.name_of, request.measures
    parts = {
        "Parties": [
            *(Change("dropped", name(each)) for each in difference.parties_removed),
            *(Change("added", name(each)) for each in difference.parties_added),
        ],
        "Totals": [
            _total(each.measure, measures[each.measure], each.before, each.after)
            for each in difference.totals
            if each.measure in measures
        ],
        "Quantities": [
            _quantity(
                f"{name(q.participant, q.capability)} from {name(q.participant)}", q.before, q.after
            )
            for q in difference.quantities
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
    return _changed(what, before, after, written)


def _total(name: str, measure: Measure, before: Decimal | None, after: Decimal | None) -> Change:
    if before == after:
        return Change("same", f"{capital(spaced(name))}: {shown(after, measure)}")
    return _changed(
        spaced(name), before, after, lambda n: shown(n, measure, unit=False), measure.unit
    )


def _changed(
    what: str,
    before: Decimal | None,
    after: Decimal | None,
    text: Callable[[Decimal | None], str],
    unit: str = "",
) -> Change:
    told = f"{capital(what)}: {text(before)} → {text(after)} {unit}".rstrip()
    if before is not None and after is not None:
        told += f" ({text(abs(after - before))} {'more' if after > before else 'less'})"
    return Change("changed", told)
