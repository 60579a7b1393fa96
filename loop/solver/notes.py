"""What a request lets a solver use, and what a person should know of the rest. Needs no solver."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from loop.problem.offers import Cited, Offer
from loop.problem.problem import Problem
from loop.problem.tenders import Market
from loop.records.facts import written
from loop.records.text import capital, fold, listed, quoted, spaced
from loop.solver.columns import stretches

_NAMED = 5


def usable(problem: Problem) -> list[Cited]:
    """The capabilities that are not excluded, and have any source needed."""
    return [(each.id, c.id) for each in problem.usable for c in each.capabilities]


def required(problem: Problem, among: Sequence[Cited]) -> dict[str, list[Cited]]:
    """For each `require`, the capabilities of which it wants one, if it names any of these."""
    return {
        name: named
        for name in problem.request.require
        if (named := [cited for cited in among if fold(name) in map(fold, cited)])
    }


def left_out(problem: Problem) -> dict[Cited, str]:
    """The usable offers that no option can have, each with what completes "left out, as ..."."""
    offers = (
        (cited, problem.offers[cited]) for cited in usable(problem) if cited in problem.offers
    )
    return {c: cause for c, offer in offers if (cause := next(_causes(problem, c, offer), None))}


def notes(problem: Problem, barred: Mapping[Cited, str]) -> list[str]:
    """One sentence for each cause. `barred` is what `left_out` gives."""
    causes: dict[str, list[Cited]] = defaultdict(list)
    everything = usable(problem)
    for cited in filter(problem.offers.__contains__, everything):
        terms = problem.offers[cited].terms.values()
        if cited in barred:
            causes[f"Left out, as {barred[cited]}"].append(cited)
        elif fact := next((fact for term in terms for fact in term.unknown), None):
            causes[f"Some totals cannot be known, as {spaced(fact)} is unknown"].append(cited)
    found = [f"{cause}: {_some(cited, problem)}." for cause, cited in causes.items()]
    for name, named in required(problem, everything).items():
        if barred.keys() >= set(named):
            found.append(f"{quoted(name)} is required, but is left out.")
    return [*problem.request.remarks, *found]


def uncovered(problem: Problem, barred: Mapping[Cited, str]) -> list[str]:
    """Sentences on the lines of a tender that the bids cannot cover, whatever else is bought."""
    if not (market := problem.market):
        return []
    stocks: dict[str, list[Decimal | None]] = {line: [] for _, line in market.bids}
    for cited in usable(problem):
        if cited in market.bids and cited not in barred:
            stocks[cited[1]].append(market.bids[cited].bound("max_quantity"))
    lines: dict[str, list[str]] = defaultdict(list)
    for line in market.lines:
        if cause := _shortage(market, line, stocks.get(line)):
            lines[cause[0]].append(cause[1])
    return [f"{capital(cause)} {listed(named)}." for cause, named in lines.items()]


def _shortage(
    market: Market, line: str, stocks: list[Decimal | None] | None
) -> tuple[str, str] | None:
    if not stocks:
        return "nobody quotes" if stocks is None else "every bid is left out for", line
    if None in stocks:
        return None
    known, needed = [stock or Decimal() for stock in stocks], market.lines[line].quantity
    most = sum(known, Decimal()) if market.tender.split else max(known)
    cause = "the bids do not cover" if market.tender.split else "no one bid covers"
    return (cause, f"{line} ({written(most)} of {written(needed)})") if most < needed else None


def _causes(problem: Problem, cited: Cited, offer: Offer) -> Iterator[str]:
    yield from (bar.cause for bar in problem.bars(cited))
    for name, term in offer.terms.items():
        measure = problem.measures[name]
        if term.highest is not None and measure.at_most is not None:
            peaks = (band.terms.get(name, term).highest or 0 for band in offer.bands)
            if min(peaks) > measure.at_most:
                yield f"{spaced(name)} would be over {written(measure.at_most, measure.unit)}"
    if offer.bound("max_quantity") is not None and not any(stretches(offer)):
        yield "no quantity fits min_quantity, max_quantity and step"


def _some(offers: list[Cited], problem: Problem) -> str:
    """By participant, so that one with many offers does not hide the others."""
    owned = defaultdict(list)
    for participant, capability in offers:
        owned[participant].append(capability)
    name_of, names = problem.request.name_of, []
    for who, what in list(owned.items())[:_NAMED]:
        which = f"{len(what):,} offers" if what[3:] else ", ".join(name_of(who, c) for c in what)
        names.append(f"{name_of(who)} ({which})")
    more = len(owned) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")
