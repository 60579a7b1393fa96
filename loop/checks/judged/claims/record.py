"""All that a request has on record, as the `claims` check looks things up in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from loop.checks.judged.claims.amounts import Amount, Amounts, Unit, amounts_in, unit_named, unit_of
from loop.checks.judged.claims.credentials import Holdings
from loop.checks.judged.claims.prose import Names, spellings
from loop.records.facts import BOUNDS, written
from loop.records.languages import ENGLISH, language_code
from loop.records.request import LoadedRequest, Participant
from loop.records.text import fold


class Record:
    """Each part is worked out when a plan first needs it, since sources can be long."""

    def __init__(self, request: LoadedRequest) -> None:
        self.request = request
        self.english = language_code(request.language) == ENGLISH
        self.units = {name: unit_of(name, measure) for name, measure in request.measures.items()}
        self.barred = {fold(name) for name in request.exclude}
        self.first_words = {(p.id, name[0]) for p in request.participants for name in spellings(p)}
        self.able = {each.id for each in request.participants if each.capabilities}
        self.suppliers = {
            each.id for each in request.participants if any(c.facts for c in each.capabilities)
        }

    @cached_property
    def names(self) -> Names:
        said = (text for each in self.request.participants for text in _said_of(each))
        return Names(self.request, [*self._rules(), *said, *(s.text for s in self.request.sources)])

    @cached_property
    def holdings(self) -> Holdings:
        own = {each.id: list(_said_of(each)) for each in self.request.participants}
        return Holdings(self.request, own, self.names, self.suppliers)

    @cached_property
    def general(self) -> Amounts:
        """The limits, and the figures in the goal, the context and the rules."""
        measures = self.request.measures.items()
        limits = [self.units[name].of(n) for name, each in measures for _, n in each.limits()]
        return Amounts([*limits, *self._amounts_in(self._rules())])

    @cached_property
    def owned(self) -> dict[str, Amounts]:
        """By participant: its facts, and the figures in what is said of it."""
        return {
            each.id: Amounts([*self._facts(each), *self._amounts_in(_said_of(each))])
            for each in self.request.participants
        }

    @cached_property
    def sourced(self) -> Amounts:
        """The figures in the sources. A fact says better than its table row what it is of."""
        facts: dict[str | None, set[Decimal]] = defaultdict(set)
        for each in self.request.participants:
            for capability in each.capabilities:
                numbers = (v for v in capability.facts.values() if isinstance(v, Decimal))
                facts[capability.source].update(numbers)
        return Amounts(
            amount
            for source in self.request.sources
            for amount in amounts_in(source.text, english=self.english)
            if amount.sort != "bare" or amount.value not in facts[source.id]
        )

    def _rules(self) -> list[str]:
        request = self.request
        only = map(written, request.only.values())
        return [request.goal, request.context, *request.constraints, *only]

    def _amounts_in(self, texts: Iterable[str]) -> Iterator[Amount]:
        return (each for text in set(texts) for each in amounts_in(text, english=self.english))

    def _facts(self, participant: Participant) -> Iterator[Amount]:
        units = dict.fromkeys(BOUNDS, Unit("count"))
        for name, measure in self.request.measures.items():
            units |= dict.fromkeys(measure.summed, self.units[name])
        for fact, value in (item for c in participant.capabilities for item in c.facts.items()):
            if isinstance(value, Decimal):
                yield (units.get(fact) or unit_named(fact)).of(value)
                if fact not in units:  # An `on_time` of 98 or 0.98, or a `discount` of 5.
                    yield from (Amount("share", value), Amount("share", value * 100))


def _said_of(participant: Participant) -> Iterator[str]:
    yield participant.about
    for capability in participant.capabilities:
        yield from (capability.description, capability.quote or "")
        for name, value in capability.facts.items():
            if value and not isinstance(value, Decimal):
                values = value if isinstance(value, list) else [value]
                yield from (f"{name.replace('_', ' ')}: {each}" for each in values)
    for condition in participant.conditions:
        yield from (condition.description, condition.quote or "")
