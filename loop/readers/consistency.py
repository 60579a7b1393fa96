"""See that a request holds together: its ids, its facts, and what its rules name."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.facts import BOUNDS, bounds_problem, written
from loop.records.measure import COUNT
from loop.records.request import MAX_PARTICIPANTS, Capability, LoadedRequest, Participant, Source
from loop.records.text import fold, quoted, suggestion


def check_ids(request: LoadedRequest) -> None:
    """There are participants, and no two things of a kind share an id."""
    if not request.participants:
        raise Mistake(("participants",), "is missing or empty. List some, or add `tables`.")
    if (count := len(request.participants)) > MAX_PARTICIPANTS:
        problem = f"bring the participants to {count:,}. Keep {MAX_PARTICIPANTS} at most."
        raise Mistake(("tables",), problem)
    _distinct(("participants",), request.participants)
    _distinct(("sources",), request.sources)
    for i, participant in enumerate(request.participants):
        _distinct(("participants", i, "capabilities"), participant.capabilities)


def check_facts(request: LoadedRequest) -> None:
    """Every fact that a rule names exists, and is a number where one is needed."""
    numbers = dict.fromkeys(BOUNDS, "it bounds a quantity") | {
        fact: f"the measure {quoted(name)} totals it"
        for name, measure in request.measures.items()
        for fact in measure.summed
    }
    known: dict[str, None] = {}
    for i, participant in enumerate(request.participants):
        for j, capability in enumerate(participant.capabilities):
            known |= dict.fromkeys(capability.facts)
            _check_numbers(("participants", i, "capabilities", j, "facts"), capability, numbers)
    for place, fact in _named_facts(request):
        if fact not in known:
            advice = suggestion(fact, known) if known else "Give capabilities `facts`."
            raise Mistake(place, f"no capability has the fact {quoted(fact)}. {advice}")
    if request.measures and not known:
        raise Mistake(("measures",), "count only capabilities with `facts`. Give them some.")


def check_constraints(request: LoadedRequest) -> None:
    """`require` and `exclude` name what exists, and leave something to plan with."""
    known = {fold(name): name for each in request.participants for name in each.ids}
    for key, names in (("require", request.require), ("exclude", request.exclude)):
        for i, name in enumerate(names):
            if fold(name) not in known:
                advice = suggestion(name, known.values())
                raise Mistake((key, i), f"{quoted(name)} is no participant or capability. {advice}")
    allowed = {fold(name) for each in request.usable() for name in each.ids}
    if not allowed:
        raise Mistake(("exclude",), "leaves no participant. Exclude fewer.")
    for i, name in enumerate(request.require):
        if fold(name) not in allowed:
            raise Mistake(("require", i), f"{quoted(name)} is ruled out by exclude. Drop one.")


def _distinct(place: Place, records: Iterable[Participant | Capability | Source]) -> None:
    seen: set[str] = set()
    for i, record in enumerate(records):
        if fold(record.id) in seen:
            raise Mistake(
                (*place, i, "id"),
                f"{quoted(record.id)} is used twice (case and separators aside). Rename one.",
            )
        seen.add(fold(record.id))


def _check_numbers(place: Place, capability: Capability, numbers: dict[str, str]) -> None:
    for fact, value in capability.facts.items():
        if fact in numbers and not isinstance(value, Decimal | None):
            raise Mistake(
                (*place, fact),
                f"should be a number, not {quoted(written(value))}, as {numbers[fact]}. Write it "
                "as 1200.50, with no unit or separator, or leave it empty if it is unknown.",
            )
    if problem := bounds_problem(capability.facts):
        raise Mistake((*place, problem[0]), problem[1])


def _named_facts(request: LoadedRequest) -> Iterator[tuple[Place, str]]:
    for name, measure in request.measures.items():
        for key in ("each", "once", "highest"):
            if (fact := getattr(measure, key)) and fact != COUNT:
                yield ("measures", name, key), fact
        for fact in measure.where:
            yield ("measures", name, "where", fact), fact
    for fact in request.only:
        yield ("only", fact), fact
