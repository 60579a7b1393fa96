"""All that a request has on record, as the `claims` check looks things up in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from loop.checks.judged.claims.amounts import Amount, Amounts, Unit, amounts_in, unit_named, unit_of
from loop.checks.judged.claims.credentials import Holdings
from loop.checks.judged.claims.prose import Names
from loop.records.facts import BOUNDS, written
from loop.records.languages import ENGLISH, language_code
from loop.records.request import LoadedRequest, Participant, Source
from loop.records.tender import Line
from loop.records.text import fold, words

_ID = re.compile(r"\w+(?:[-./]\w+)*")


class Record:
    """Each part is worked out when a plan first needs it, since a request can be very large."""

    def __init__(self, request: LoadedRequest) -> None:
        self.request, self.measures = request, request.measures
        self.language = language_code(request.language)
        self.english = self.language == ENGLISH
        self.participants = {each.id: each for each in request.participants}
        self.barred = {fold(name) for name in request.exclude}
        self.suppliers = {
            each.id
            for each in request.participants
            if any(c.facts or c.breaks for c in each.capabilities)
        }
        self.units = {
            name: self.money() if each.award in ("cost", "saving") else unit_of(name, each)
            for name, each in self.measures.items()
        }
        self._owned: dict[str, Amounts] = {}

    @cached_property
    def sellers(self) -> set[str]:
        """The suppliers that a plan takes a quantity from."""
        each = {measure.each for measure in self.measures.values()}
        return {
            who.id
            for who in self.request.participants
            if who.terms or any(not each.isdisjoint(c.facts) for c in who.capabilities)
        }

    @cached_property
    def currencies(self) -> set[str]:
        """What its money is in: that of its measures, or else of its goal and rules."""
        measured = {unit.currency for unit in self.units.values()} - {""}
        return measured or {each.currency for each in self._amounts_in(self._rules())} - {""}

    @cached_property
    def names(self) -> Names:
        said = (text for texts in self._said.values() for text in texts)
        return Names(self.request, [*self._rules(), *said, *(s.text for s in self._sources)])

    @cached_property
    def holdings(self) -> Holdings:
        request = self.request.model_copy(update={"sources": self._sources})
        return Holdings(request, self._said, self.names, self.suppliers)

    @cached_property
    def general(self) -> Amounts:
        """The limits, a tender's rates, and the figures in the goal, the context and the rules."""
        measures = self.measures.items()
        found = [self.units[name].of(n) for name, each in measures for _, n in each.limits()]
        if tender := self.request.tender:
            found += [*map(self.money().of, tender.rates.values()), Amount("share", tender.surplus)]
            found += [Amount("money", Decimal(1), currency) for currency in tender.rates]
        return Amounts([*found, *self._amounts_in(self._rules())])

    @cached_property
    def sourced(self) -> Amounts:
        """The figures in the sources. A fact says better than its table row what it is of."""
        facts: dict[str | None, set[Decimal]] = defaultdict(set)
        for each in (each for each in self.request.participants if not each.terms):
            for capability in each.capabilities:
                numbers = (v for v in capability.facts.values() if isinstance(v, Decimal))
                facts[capability.source].update(numbers)
        return Amounts(
            amount
            for source in self._sources
            for amount in self._amounts_in(source.text.splitlines())
            if amount.sort != "bare" or amount.value not in facts[source.id]
        )

    def owned(self, who: str) -> Amounts:
        """A participant's facts, and the figures in what is said of it."""
        if who not in self._owned:
            each = self.participants[who]
            said = self._amounts_in(self._said[who])
            self._owned[who] = Amounts([*self._facts(each), *said])
        return self._owned[who]

    @cached_property
    def baselines(self) -> Amounts:
        """The prices that a tender's lines are compared with."""
        lines = self.request.tender.lines if self.request.tender else []
        return Amounts(self.money().of(line.baseline) for line in lines if line.baseline)

    def terms(self, who: str) -> Amounts:
        """What a tender's supplier asks of all its orders together."""
        return Amounts(self._terms(self.participants[who]))

    def money(self, who: str | None = None) -> Unit:
        """A tender's currency, or one of its suppliers'."""
        terms, tender = self.participants[who].terms if who else None, self.request.tender
        currency = (terms and terms.currency) or (tender and tender.currency)
        return Unit("money", currency=currency or "")

    def fact_unit(self, fact: str) -> Unit:
        """That of the measure that totals it, or else the one that its name suggests."""
        return self._fact_units.get(fact) or unit_named(fact)

    def lines_in(self, text: str) -> list[Line]:
        """The lines of a tender that a text names by their ids."""
        ids = _ID.findall(text) if self._lines else []
        return [self._lines[each] for each in set(map(fold, ids)) & self._lines.keys()]

    def lines_called(self, text: str) -> list[Line]:
        """Those whose name, or id of letters, it has. Plurals count."""
        said = _singular(text)
        return [line for name, line in self._names if name in said]

    @cached_property
    def _names(self) -> list[tuple[str, Line]]:
        lines = self.request.tender.lines if self.request.tender else []
        names = ((_singular(each), line) for line in lines for each in (line.name, line.id))
        return [(name, line) for name, line in names if re.search(r"[^\W\d]{3}", name)]

    @cached_property
    def _lines(self) -> dict[str, Line]:
        """An id of digits alone, or of letters, could be any number or word."""
        lines = self.request.tender.lines if self.request.tender else []
        coded = (line for line in lines if re.search(r"[^\W\d].*\d|\d.*[^\W\d]", line.id))
        return {fold(line.id): line for line in coded}

    @cached_property
    def _fact_units(self) -> dict[str, Unit]:
        units = dict.fromkeys((*BOUNDS, "per"), Unit("count"))
        for name, measure in self.measures.items():
            units |= dict.fromkeys(measure.summed, self.units[name])
        return units

    @cached_property
    def _said(self) -> dict[str, list[str]]:
        return {who: list(dict.fromkeys(_said_of(each))) for who, each in self.participants.items()}

    @cached_property
    def _sources(self) -> list[Source]:
        """Without the rows that bids were read from, which are many and say no more."""
        bidders = (each for each in self.request.participants if each.terms)
        rows = {bid.quote for each in bidders for bid in each.capabilities}
        return [
            Source(id=s.id, text="\n".join(t for t in s.text.splitlines() if t not in rows))
            for s in self.request.sources
        ]

    def _rules(self) -> list[str]:
        request = self.request
        only = map(written, request.only.values())
        states = (*request.given, *request.done_when)
        return [request.goal, request.context, *request.constraints, *only, *states]

    def _amounts_in(self, texts: Iterable[str]) -> Iterator[Amount]:
        return (each for text in set(texts) for each in amounts_in(text, english=self.english))

    def _facts(self, who: Participant) -> Iterator[Amount]:
        numbers = {
            item
            for capability in who.capabilities
            for facts in (capability.facts, *capability.breaks)
            for item in facts.items()
            if isinstance(item[1], Decimal)
        }
        for fact, value in numbers:
            assert isinstance(value, Decimal)
            if who.terms and fact in ("price", "fee"):
                yield self.money(who.id).of(value)
                continue
            yield self.fact_unit(fact).of(value)
            if fact not in self._fact_units:  # An `on_time` of 98 or 0.98, or a `discount` of 5.
                yield from (Amount("share", value), Amount("share", value * 100))

    def _terms(self, who: Participant) -> Iterator[Amount]:
        if terms := who.terms:
            yield from map(self.money(who.id).of, (terms.fee, terms.min_order))
            yield Amount("count", terms.capacity or Decimal(0))
            if terms.rebate:
                yield self.money(who.id).of(terms.rebate.from_)
                yield Amount("share", terms.rebate.percent)


def _singular(text: str) -> str:
    return " ".join(["", *(re.sub(r"e?s$|e$", "", word) for word in words(text)), ""])


def _said_of(participant: Participant) -> Iterator[str]:
    yield participant.about
    for capability in participant.capabilities:
        yield from (capability.description, *capability.needs, *capability.gives)
        if capability.quote and not participant.terms:
            yield capability.quote
        for name, value in capability.facts.items():
            if value and not isinstance(value, Decimal):
                values = value if isinstance(value, list) else [value]
                yield from (f"{name.replace('_', ' ')}: {each}" for each in values)
    for condition in participant.conditions:
        yield from (condition.description, condition.quote or "")
