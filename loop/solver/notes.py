"""What a person should know about the capabilities that the solver could not use or rank."""

from collections import defaultdict
from collections.abc import Iterator

from loop.problem.offers import Cited, Offer
from loop.records.facts import includes, written
from loop.records.request import LoadedRequest
from loop.records.text import quoted, spaced
from loop.solver.columns import Problem, lots, named_by

_NAMED = 5


def notes(problem: Problem) -> list[str]:
    """One sentence for each cause."""
    request = problem.request
    causes: dict[str, list[Cited]] = defaultdict(list)
    barred = set()
    for cited, offer in problem.offers.items():
        if cause := next(_bars(offer, request), None):
            barred.add(cited)
            causes[f"Left out, as {cause}"].append(cited)
        elif fact := next((fact for t in offer.terms.values() for fact in t.unknown), None):
            causes[f"Some totals cannot be known, as {spaced(fact)} is unknown"].append(cited)
    found = [f"{cause}: {_some(cited, request)}." for cause, cited in causes.items()]
    for name in request.require:
        if (named := named_by(name, problem.offers)) and barred.issuperset(named):
            found.append(f"{quoted(name)} is required, but is left out.")
    return found


def _bars(offer: Offer, request: LoadedRequest) -> Iterator[str]:
    for name, wanted in request.only.items():
        if name in offer.facts and wanted is not None:
            if (fact := offer.facts[name]) is None:
                yield f"{spaced(name)} is unknown"
            elif not includes(fact, wanted):
                yield f"{spaced(name)} does not include {quoted(written(wanted))}"
    for name, term in offer.terms.items():
        measure = request.measures[name]
        if term.unknown and any(measure.limits()):
            yield f"{spaced(term.unknown[0])} is unknown"
        if (
            term.highest is not None
            and (most := measure.at_most) is not None
            and term.highest > most
        ):
            yield f"{spaced(name)} would be over {written(most, measure.unit)}"
    if offer.needs_quantity and offer.facts.get("max_quantity", 0) is None:
        yield "max_quantity is unknown"
    fewest, most_lots = lots(offer)
    if fewest > most_lots:
        yield "no quantity fits min_quantity, max_quantity and step"


def _some(capabilities: list[Cited], request: LoadedRequest) -> str:
    names = [f"{request.name_of(c[0])} ({request.name_of(*c)})" for c in capabilities[:_NAMED]]
    more = len(capabilities) - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")
