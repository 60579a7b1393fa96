"""A request with other limits, facts or parties, as a scenario or a revision asks."""

from collections.abc import Callable, Iterator, Mapping
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

from loop.errors import InputError
from loop.readers.consistency import check_constraints
from loop.readers.files import document, parse
from loop.readers.units import PERCENT, unit_of
from loop.records.base import Mistake
from loop.records.facts import DIGITS, Value, as_number, written
from loop.records.lineage import FactChange
from loop.records.measure import COUNT, Measure
from loop.records.request import Capability, Changes, LoadedRequest, Participant
from loop.records.tender import Line
from loop.records.text import fold, quoted, suggestion

_SIDES = ("at_least", "at_most")
_TERMS = ("fee", "min_order", "capacity")
_ABOVE_ZERO = ("quantity", "per", "step")


def changed(request: LoadedRequest, changes: Changes) -> LoadedRequest:
    """What is now required is no longer excluded, and the other way round."""
    for target, value in changes.set.items():
        request = _Setting(target, value).applied_to(request)
    measures = dict(request.measures)
    for key, value in changes.limits.items():
        name, side = _limit(key, measures)
        if _is_share(measures[name]) and value.strip()[:1].isdigit():
            value = value.strip().removesuffix("%")
        limit = _amount(value, f"--limit {key}")(getattr(measures[name], side))
        if limit is None:
            raise InputError(f"--limit {key}: there is no limit yet to change. Give a number.")
        data = dict(measures[name]) | {side: limit}
        measures[name] = parse(Measure, document(data, f"--limit {key}"))
    request = request.model_copy(
        update={
            "measures": measures,
            "require": _with(request.require, changes.require, changes.exclude),
            "exclude": _with(request.exclude, changes.exclude, changes.require),
        }
    )
    try:
        check_constraints(request)
    except Mistake as mistake:
        raise InputError(f"--{mistake.place[0]}: {mistake}") from None
    return request


def scenarios(request: LoadedRequest) -> dict[str, LoadedRequest]:
    """The request as each of its scenarios has it."""
    found = {}
    for name, changes in request.scenarios.items():
        try:
            found[name] = changed(request, changes)
        except InputError as error:
            raise InputError(f"request, scenarios.{name}, {str(error).lstrip('-')}") from None
    return found


def scenario(request: LoadedRequest, name: str) -> Changes:
    """The changes that the request lists under this name."""
    for known, changes in request.scenarios.items():
        if fold(known) == fold(name):
            return changes
    advice = suggestion(name, request.scenarios) if request.scenarios else "Add `scenarios`."
    raise InputError(f"--scenario: the request has none called {quoted(name)}. {advice}")


def differences(before: LoadedRequest, after: LoadedRequest) -> list[FactChange]:
    """All that bears on a plan's totals or its limits, and is not as it was."""
    old, new = dict(_facts_of(before)), dict(_facts_of(after))
    return [
        FactChange(what=what, before=old.get(what), after=new.get(what))
        for what in old | new
        if old.get(what) != new.get(what)
    ]


def _facts_of(request: LoadedRequest) -> Iterator[tuple[str, str]]:
    rules = {"measures", "only", "require", "exclude", "given", "done_when", "resources"}
    yield from _leaves(
        "", request.model_dump(include={*rules, "constraints"}, exclude_defaults=True)
    )
    if tender := request.tender:
        yield from _leaves("tender", tender.model_dump(exclude={"lines"}))
        for line in tender.lines:
            yield from _leaves(line.id, line.model_dump(include={"quantity", "baseline"}))
    states = {"needs", "gives", "removes", "holds"}
    for who in request.participants:
        yield from _leaves(who.id, who.terms.model_dump(exclude_defaults=True) if who.terms else {})
        for each in who.capabilities:
            name = f"{who.id}.{each.id}"
            yield from ((f"{name}.{fact}", written(value)) for fact, value in each.facts.items())
            for band in each.breaks:
                least = written(band["min_quantity"])
                priced = (fact for fact in band if fact != "min_quantity")
                yield from ((f"{name}.{fact} from {least}", written(band[fact])) for fact in priced)
            if each.is_call:
                yield from _leaves(name, each.model_dump(include=states))
            elif not each.facts:
                yield name, "on record"


def _leaves(name: str, data: Any) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _leaves(f"{name}.{key}" if name else key, value)
    elif data not in (None, []):
        number = as_number(data)
        yield name, written(number or data) if number or isinstance(data, list) else str(data)


def _with(names: list[str], added: list[str], dropped: list[str]) -> list[str]:
    gone = {fold(name) for name in (*added, *dropped)}
    return [*(name for name in names if fold(name) not in gone), *added]


def _limit(key: str, measures: Mapping[str, Measure]) -> tuple[str, str]:
    """The measure and the side that `cost` or `cost.at_most` means."""
    typed, _, side = key.rpartition(".")
    typed, side = (typed, fold(side)) if fold(side) in _SIDES else (key, "")
    name = next((name for name in measures if fold(name) == fold(typed)), None)
    if name is None:
        advice = suggestion(typed, measures)
        raise InputError(f"--limit: no measure is called {quoted(typed)}. {advice}")
    measure = measures[name]
    if measure.prefer == "high" or measure.award == "saving":
        natural = ["at_least"]
    else:
        natural = ["at_most"] if measure.prefer or not (measure.each or measure.once) else []
    sides = [side] if side else [each for each, _ in measure.limits()] or natural
    if len(sides) != 1:
        raise InputError(f"--limit: say which limit, as {name}.at_most=N or {name}.at_least=N.")
    return name, sides[0]


def _is_share(measure: Measure) -> bool:
    return measure.award == "largest_share" or unit_of(measure.unit).name == PERCENT


def _amount(typed: str, place: str) -> Callable[[Value | None], Decimal | None]:
    """From an old value to the new one. A percent of what is unknown stays unknown."""
    text = "".join(typed.split())
    is_percent = text.endswith("%")
    number = as_number(text.removesuffix("%"))
    # A bare `8%` could mean "to" or "by", and a bare `+8` "by 8" or "to 8".
    if number is None or (text[0] not in "+-" if is_percent else text[0] == "+"):
        raise InputError(
            f"{place}: give a number such as 1200.50, +8% or -5%, not {quoted(typed)}."
        )

    def new(old: Value | None) -> Decimal | None:
        if not is_percent:
            return number
        return (
            Context(DIGITS).plus(old * (100 + number) / 100) if isinstance(old, Decimal) else None
        )

    return new


class _Setting:
    """One `--set`. It notes whether it has found anything to change."""

    def __init__(self, target: str, value: str) -> None:
        owner, _, fact = target.rpartition(".")
        self._target, self._value = target, value
        self._owner, self._fact = fold(owner), fold(fact)
        self._amount = _amount(value, f"--set {target}")
        self._is_percent, self._found = value.strip().endswith("%"), False

    def applied_to(self, request: LoadedRequest) -> LoadedRequest:
        update: dict[str, Any] = {
            "participants": [self._participant(each) for each in request.participants],
            "remarks": [*request.remarks, f"Supposing {self._target} {self._told()}."],
        }
        if tender := request.tender:
            lines = [self._line(line) for line in tender.lines]
            rates = {code: self._rate(code, rate) for code, rate in tender.rates.items()}
            update["tender"] = tender.model_copy(update={"lines": lines, "rates": rates})
        elif not self._found and self._fact == "quantity":
            update["measures"] = {n: self._demand(n, of) for n, of in request.measures.items()}
        if not self._found:
            raise self._error(self._advice(request))
        return request.model_copy(update=update)

    def _participant(self, who: Participant) -> Participant:
        is_named = self._owner == fold(who.id)
        terms = who.terms
        if terms and self._fact in _TERMS and (is_named or not self._owner):
            terms = terms.model_copy(update={self._fact: self._new(getattr(terms, self._fact))})
            if is_named:  # Its bids' own fees are named as SUPPLIER.LINE.fee.
                return who.model_copy(update={"terms": terms})
        capabilities = [self._capability(who, each, is_named) for each in who.capabilities]
        return who.model_copy(update={"terms": terms, "capabilities": capabilities})

    def _capability(self, who: Participant, each: Capability, is_named: bool) -> Capability:
        fact, in_breaks = self._fact, bool(each.breaks) and self._fact in each.breaks[0]
        if fact not in each.facts and not in_breaks:
            return each
        if not (is_named or self._owner in ("", fold(each.id), fold(f"{who.id}.{each.id}"))):
            return each
        if isinstance(each.facts.get(fact), str | list):
            raise self._error(f"{who.id}.{each.id} has a text there. Only numbers can be set.")
        if in_breaks and fact != "min_quantity" and not self._is_percent:
            raise self._error(f"{who.id}.{each.id} has breaks in it. Give a percent, such as +8%.")
        facts, *breaks = (
            of | {fact: self._new(of[fact])} if fact in of else of
            for of in (each.facts, *each.breaks)
        )
        breaks = each.breaks if fact == "min_quantity" else breaks
        return each.model_copy(update={"facts": facts, "breaks": breaks})

    def _line(self, line: Line) -> Line:
        if self._fact not in ("quantity", "baseline") or self._owner not in ("", fold(line.id)):
            return line
        new = self._new(getattr(line, self._fact))
        if new and self._fact == "quantity" and self._is_percent:  # Nobody buys 0.6 of a bushing.
            new = new.quantize(line.grain, ROUND_CEILING)
        return line.model_copy(update={self._fact: new})

    def _rate(self, code: str, rate: Decimal) -> Decimal | None:
        return self._new(rate) if (self._owner, self._fact) == (fold(code), "rate") else rate

    def _demand(self, name: str, measure: Measure) -> Measure:
        """Without a tender, the quantity that is needed is the least of a count of units."""
        if measure.each != COUNT or measure.at_least is None or self._owner not in ("", fold(name)):
            return measure
        sides = [side for side, value in measure.limits() if value == measure.at_least]
        return measure.model_copy(update=dict.fromkeys(sides, self._new(measure.at_least)))

    def _new(self, old: Value | None) -> Decimal | None:
        self._found = True
        new = self._amount(old)
        was_negative = isinstance(old, Decimal) and old < 0
        if new is not None and (new <= 0 if self._fact in _ABOVE_ZERO else new < 0) > was_negative:
            raise self._error(f"that would make it {written(new)}. Give a larger value.")
        return new

    def _told(self) -> str:
        return f"changes by {self._value}" if self._is_percent else f"is {self._value}"

    def _advice(self, request: LoadedRequest) -> str:
        ids = [name for who in request.participants for name in who.ids]
        pairs = (f"{who.id}.{each.id}" for who in request.participants for each in who.capabilities)
        facts = {f for who in request.participants for c in who.capabilities for f in c.facts}
        if tender := request.tender:
            ids += [line.id for line in tender.lines]
            facts |= {*_TERMS, "quantity", "baseline"}
        if self._owner and self._owner not in map(fold, (*ids, *pairs)):
            return f"nothing is called {quoted(self._owner)}. {suggestion(self._owner, ids)}"
        others = suggestion(self._fact, sorted(facts - {self._fact}))
        return f"there is no fact {quoted(self._fact)} to set. {others}"

    def _error(self, problem: str) -> InputError:
        return InputError(f"--set {self._target}: {problem}")
