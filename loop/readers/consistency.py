"""See that a request holds together: its ids, its facts, and what its rules name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from loop.readers.details import schema_problem
from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.facts import BOUNDS, Value, bounds_problem, includes, written
from loop.records.measure import COUNT, Measure
from loop.records.request import MAX_PARTICIPANTS, Capability, LoadedRequest, Participant, Source
from loop.records.text import fold, quoted, suggestion


def check_ids(request: LoadedRequest) -> None:
    """There are participants, and no two things of a kind share an id."""
    if not request.participants:
        problem = "is missing or empty. List some, or add `tables` or a `tender`."
        raise Mistake(("participants",), problem)
    if (count := len(request.participants)) > MAX_PARTICIPANTS + bool(request.tender):  # Its buyer.
        problem = f"come to {count:,}. Keep {MAX_PARTICIPANTS:,} at most."
        raise Mistake(("participants",), problem)
    _distinct(("participants",), request.participants)
    _distinct(("sources",), request.sources)
    for i, participant in enumerate(request.participants):
        _distinct(("participants", i, "capabilities"), participant.capabilities)


def check_facts(request: LoadedRequest) -> None:
    """Every fact that a rule names exists, and is a number where one is needed."""
    numbers = dict.fromkeys(BOUNDS, "it bounds a quantity")
    numbers |= dict.fromkeys(("price", "per", "fee") if request.tender else (), "costs rest on it")
    for name, measure in request.measures.items():
        numbers |= dict.fromkeys(measure.summed, f"the measure {quoted(name)} totals it")
    known: dict[str, object] = {}
    counted = False
    for place, capability in capabilities(request):
        for facts in (capability.facts, *capability.breaks[:1]):
            known |= facts
        _check_numbers((*place, "facts"), capability, numbers)
        counted = counted or bool(known) or capability.is_call
    for place, fact in _named_facts(request):
        if fact not in known:
            advice = suggestion(fact, known) if known else "Give capabilities `facts`."
            raise Mistake(place, f"no capability has the fact {quoted(fact)}. {advice}")
    if request.measures and not counted:
        raise Mistake(("measures",), "count only capabilities with `facts`. Give them some.")


def check_constraints(request: LoadedRequest) -> None:
    """`require` and `exclude` name what exists, and leave something to plan with."""
    if not (request.require or request.exclude):
        return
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


def check_calls(request: LoadedRequest) -> None:
    """What stages can use has its arguments, its resources and a length of time."""
    clocks = {each.finish: name for name, each in request.measures.items() if each.finish}
    if len(clocks) > 1:
        first, second, *_ = clocks
        problem = f"is another fact than {quoted(first)}. A plan has one schedule: keep to one."
        raise Mistake(("measures", clocks[second], "finish"), problem)
    for place, capability in capabilities(request):
        for name in capability.holds:
            if name not in request.resources:
                advice = suggestion(name, request.resources) if request.resources else "Add it."
                raise Mistake((*place, "holds", name), f"is not under `resources`. {advice}")
        for fact in clocks:
            lengths = (each.get(fact) for each in (capability.facts, *capability.breaks))
            if any(isinstance(length, Decimal) and length < 0 for length in lengths):
                raise Mistake((*place, "facts", fact), "is a length of time below 0. Correct it.")
        if capability.parameters is not None:
            _check_parameters(place, capability)


def check_terms(request: LoadedRequest) -> None:
    """Only a tender's suppliers have terms, and all their money can be converted."""
    tender = request.tender
    for name, measure in request.measures.items():
        if measure.award and not tender:
            raise Mistake(("measures", name, "award"), "is a total of a `tender`. Add one.")
    for i, participant in enumerate(request.participants):
        if not (terms := participant.terms):
            continue
        if not tender:
            raise Mistake(("participants", i, "terms"), "are for a `tender`. Add one.")
        if terms.currency not in (None, tender.currency, *tender.rates):
            problem = f"has no rate for the currency {terms.currency}. Add one."
            raise Mistake(("tender", "rates"), problem)
        for j, bid in enumerate(participant.capabilities):
            for facts in (bid.facts, *bid.breaks):
                for name in ("price", "fee", "per"):
                    value = facts.get(name)
                    if isinstance(value, Decimal) and (value < 0 or (name == "per" and not value)):
                        place = ("participants", i, "capabilities", j, "facts", name)
                        raise Mistake(place, "should be above 0. Correct it.")


def capabilities(request: LoadedRequest) -> Iterator[tuple[Place, Capability]]:
    """Each, with its place."""
    for i, participant in enumerate(request.participants):
        for j, capability in enumerate(participant.capabilities):
            yield ("participants", i, "capabilities", j), capability


def applies(measure: Measure, facts: Mapping[str, Value | None]) -> bool:
    """Whether a measure's `where` may take in an offer with these facts."""
    return all(
        name in facts and ((fact := facts[name]) is None or value is None or includes(fact, value))
        for name, value in measure.where.items()
    )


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
        if fact in numbers and not (value is None or isinstance(value, Decimal)):
            raise Mistake(
                (*place, fact),
                f"should be a number, not {quoted(written(value))}, as {numbers[fact]}. Write it "
                "as 1200.50, with no unit or separator, or leave it empty if it is unknown.",
            )
    if problem := bounds_problem(capability.facts):
        raise Mistake((*place, problem[0]), problem[1])


def _check_parameters(place: Place, capability: Capability) -> None:
    schema = capability.parameters or {}
    if problem := schema_problem(schema):
        raise Mistake((*place, "parameters"), problem)
    properties = schema.get("properties")
    known = list(properties) if isinstance(properties, dict) else []
    for key in ("needs", "gives", "removes"):
        for i, state in enumerate(getattr(capability, key)):
            for name in re.findall(r"\{([^{}\s]+)\}", state):
                if name not in known:
                    problem = f"{{{name}}} is none of its parameters. {suggestion(name, known)}"
                    raise Mistake((*place, key, i), problem)


def _named_facts(request: LoadedRequest) -> Iterator[tuple[Place, str]]:
    for name, measure in request.measures.items():
        for key in ("each", "once", "highest", "finish"):
            if (fact := getattr(measure, key)) and fact != COUNT:
                yield ("measures", name, key), fact
        for fact in measure.where:
            yield ("measures", name, "where", fact), fact
    for fact in request.only:
        yield ("only", fact), fact
