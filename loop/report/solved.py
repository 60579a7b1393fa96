"""What the solver found beside its options: scenarios, what each rule costs, and who lost why."""

from collections.abc import Collection, Iterator
from decimal import Decimal

from loop.problem.changes import changed
from loop.records.facts import rounded
from loop.records.measure import COUNT, Measure
from loop.records.options import Option, Options
from loop.records.request import Changes, LoadedRequest
from loop.records.text import capital, joined, listed, spaced
from loop.report.tables import (
    Table,
    Value,
    amount,
    change,
    heading,
    is_money,
    shown,
    total,
)


def parties(option: Option, request: LoadedRequest) -> str:
    """Who is in an option."""
    names = [request.name_of(who) for who in dict.fromkeys(who for who, _ in option.cited)]
    return listed(names, 6) if names[6:] else joined(names)


def scenarios(found: Options, request: LoadedRequest) -> Table | None:
    """The best option of each, beside that of the request as it stands."""
    if not found.scenarios:
        return None
    measures, first = request.measures, request.ranking
    base = found.options[0].totals.get(first or "") if found.options else None
    telling = [name for name, each in measures.items() if each.prefer or any(each.limits())]
    names = sorted(telling or measures, key=lambda name: name != first)
    heads = [heading(name, measures[name]) for name in names]
    rows, notes = [], []
    for title, answer in [("Base", found), *found.scenarios.items()]:
        asked = request.scenarios.get(title) if answer is not found else None
        cells: list[Value] = [""] * (len(names) + 1)
        if best := next(iter(answer.options), None):
            cells = [total(best.totals.get(name), measures[name]) for name in names]
            cells.insert(
                1,
                change(base, best.totals.get(first), measures[first])
                if first and answer is not found
                else "",
            )
            notes += [f"{title}: {unproven(best)}"] if best.gap is not None else []
        outcome = parties(best, request) if best else _none(answer)
        rows.append([title, *cells, outcome, "; ".join(_changes(asked, request)) if asked else ""])
    heads = ["Scenario", *heads[:1], "Difference", *heads[1:], "Best option", "What it changes"]
    return Table("Scenarios", heads, rows, notes=notes)


def worth(found: Options, request: LoadedRequest) -> list[str]:
    """'At most 3 suppliers costs 2,140 USD.'"""
    measures, first = request.measures, request.ranking or ""
    if not (ranks := measures.get(first)):
        return []
    of = "" if is_money(ranks) else f" of {spaced(first)}"
    return [
        f"{capital(_limit(name, measures[name]))} costs {shown(value, ranks)}{of}."
        for name, value in found.worth.items()
        if name in measures and not _is_demand(measures[name])
    ]


def unused(found: Options, request: LoadedRequest) -> list[str]:
    """The name of each who is in no option, and why."""
    return [f"{request.name_of(who)}: {why.rstrip('.')}." for who, why in found.unused.items()]


def passed_over(found: Options, request: LoadedRequest, used: Collection[str]) -> list[str]:
    """The same for all who are not `used`, as an option may have become no plan."""
    reasons, name = dict(found.unused), request.ranking or ""
    for option in reversed(found.options):
        ours, best = (each.totals.get(name) for each in (option, found.options[0]))
        why = f"meets every limit in the option of {parties(option, request)}"
        if ours is not None and best is not None and ours != best:
            measure = request.measures[name]
            word = "dearer" if measure.award == "cost" else f"worse on {spaced(name)}"
            why += f", {shown(abs(ours - best), measure)} {word} than the first"
        reasons |= {who: why for who, _ in option.cited}
    rest = {who: why for who, why in reasons.items() if who not in used}
    return unused(found.model_copy(update={"unused": rest}), request)


def reaching(name: str, found: Options, request: LoadedRequest) -> Iterator[str]:
    """Who has a measure's best total, and at what other totals, if that option was logged."""
    best, known = found.best[name], [*found.options, *found.reaching.values()]
    option = next((each for each in known if each.totals.get(name) == best), None)
    if option and name in request.measures:
        others = [
            amount(key, measure, option.totals.get(key))
            for key, measure in request.measures.items()
            if key != name and measure.prefer
        ]
        which = f"The best possible {spaced(name)}, {shown(best, request.measures[name])},"
        yield f"{which} is from {parties(option, request)}{f': {joined(others)}' * bool(others)}."


def unproven(option: Option) -> str:
    """For an option with a gap."""
    gap = max(rounded(option.gap or Decimal(0)), Decimal("0.01")).normalize()
    return f"Time ran out, so it is not proven the best. A better one gains at most {gap:f}%."


def _is_demand(measure: Measure) -> bool:
    """Buying nothing would be cheap, and is no option."""
    return measure.each == COUNT and measure.at_least is not None


def _limit(name: str, measure: Measure) -> str:
    return joined(amount(name, measure, limit, spaced(side)) for side, limit in measure.limits())


def _none(answer: Options) -> str:
    if answer.status != "infeasible":
        return "None was found in time."
    limits = joined(map(spaced, answer.conflict))
    return f"None meets the limits on {limits}." if answer.conflict else "None is possible."


def _changes(changes: Changes, request: LoadedRequest) -> Iterator[str]:
    yield from (f"with {request.name_of(each)}" for each in changes.require)
    yield from (f"without {request.name_of(each)}" for each in changes.exclude)
    limited = changed(request, Changes(limits=changes.limits)).measures
    yield from (_limit(name, of) for name, of in limited.items() if of != request.measures[name])
    yield from (f"{target} {value}" for target, value in changes.set.items())
