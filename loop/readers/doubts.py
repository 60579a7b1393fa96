"""Facts that are well formed but probably not what was meant. Each draws a warning."""

import logging
import re
from collections.abc import Iterator
from decimal import Decimal

from loop.readers.figures import states
from loop.readers.units import currency_of
from loop.records.facts import written
from loop.records.measure import COUNT
from loop.records.request import Capability, LoadedRequest
from loop.records.text import listed, quoted, spaced
from loop.records.vocabulary import form, label_words

_NOT_HELD = re.compile(r"\b(expired|lapsed|suspended|withdrawn|pending|applied|in progress)", re.I)


def warn_of_doubts(request: LoadedRequest) -> None:
    """Arithmetic is only as true as its facts."""
    offers = [(each.id, c) for each in request.participants for c in each.capabilities if c.facts]
    doubts = [
        f"{quoted(capability.id)} from {quoted(who)} {doubt}"
        for who, capability in offers
        for doubt in _of_facts(capability, request)
    ]
    for doubt in (*doubts, *_other_things_counted([each for _, each in offers], request)):
        logging.getLogger("loop").warning("%s", doubt)


def _of_facts(capability: Capability, request: LoadedRequest) -> Iterator[str]:
    prices = {measure.each for measure in request.measures.values() if currency_of(measure.unit)}
    for name, value in capability.facts.items():
        has = f"has {name} {written(value)}"
        if not isinstance(value, Decimal):
            if name in request.only and _NOT_HELD.search(written(value)):
                yield f"has {name} {quoted(written(value))}. Take out what it does not hold now."
        elif (quote := capability.quote) and not states(quote, value):
            yield f"{has}, which is not in its quote {quoted(quote, 120)}. Check the number."
        elif name in prices and value <= 0:
            where = f" in {capability.source}" if capability.source else ""
            yield f"{has}{where}, so it costs nothing. Leave a price empty if it is unknown."


def _other_things_counted(offers: list[Capability], request: LoadedRequest) -> Iterator[str]:
    """A need for housings that gaskets would meet too."""
    for name, measure in request.measures.items():
        if measure.each != COUNT or measure.where or not measure.at_least:
            continue
        wanted = set(map(form, label_words(name)))
        others = [
            each.name or each.id
            for each in offers
            if wanted.isdisjoint(map(form, label_words(f"{each.id} {each.description}")))
        ]
        if 0 < len(others) < len(offers):
            names = listed(map(quoted, dict.fromkeys(others)), 5)
            yield (
                f"The measure {quoted(name)} counts {names} as {spaced(name)} too. If that is "
                "wrong, give each offer a fact such as `part`, and the measure a `where`."
            )
