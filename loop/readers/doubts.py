"""Requests that are well formed, and would still give a wrong answer. Most are refused."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise

from loop.readers.consistency import applies, capabilities
from loop.readers.figures import figures, states
from loop.readers.tables.breaks import least
from loop.readers.tables.stated import MONEY, in_heading
from loop.readers.units import is_time, unit_of
from loop.records.base import Mistake
from loop.records.facts import written
from loop.records.measure import COUNT
from loop.records.request import Capability, LoadedRequest, Participant
from loop.records.text import listed, quoted, spaced, words
from loop.records.vocabulary import form, label_words

_ANY_GOODS = "unit quantity qty part item piece good total count order need amount volume supply"
_PARTS = "gasket seal kit cover cap bracket handle holder adapter spares lid label"
_BAND_WORDS = re.compile(
    r"small|medium|large|low|high|bulk|volume|standard|base|tier|band|break|bracket|discount(ed)?"
    r"|qty|price|orders?|lots?|batch|pcs|units?|from|to|up|over|under|above|below|plus|and|or|more"
)


def doubts(request: LoadedRequest) -> list[str]:
    """Raise a Mistake at what is surely wrong, and give remarks on what only may be."""
    _check_counts(request)
    for i, participant in enumerate(request.participants):
        if not participant.terms and (bands := _bands(participant)):
            raise Mistake(
                ("participants", i) if not bands[0].name else (),
                f"{listed(quoted(each.name or each.id) for each in bands)} from "
                f"{quoted(participant.id)} are price bands of one offer, whose stock and fee would "
                "count for each. Give their rows one name, or write one capability with "
                "`breaks: [{min_quantity: 100, price: 2.00}]`.",
            )
    found = [
        f"{owner.name or owner.id}'s {quoted(each.id)} has {fact} {written(value)}, which is not "
        "in its quote and is taken as stated. Check the number."
        for owner in request.participants
        if not owner.terms  # Part of a bid may come from a table.
        for each in owner.capabilities
        if each.quote
        for fact, value in each.facts.items()
        if isinstance(value, Decimal) and not states(each.quote, value)
        if not (
            is_time(in_heading(fact).unit) and unit_of(each.quote).times - {in_heading(fact).unit}
        )
    ]
    if not request.tender:
        offers = [each for _, each in capabilities(request) if each.facts]
        for name, problem, is_sure in other_goods(offers, request):
            if is_sure:
                raise Mistake(("measures", name), problem)
            found.append(f"The measure {quoted(name)} {problem}")
    for doubt in found:
        logging.getLogger("loop").warning("%s", doubt)
    return found


def other_goods(
    offers: list[Capability], request: LoadedRequest
) -> Iterator[tuple[str, str, bool]]:
    """Each need for, say, valves that gaskets would meet too, and what to do about it.

    It is sure if some offers are called valves, and not merely described so.
    """
    for name, measure in request.measures.items():
        if measure.each != COUNT or measure.where or not measure.at_least:
            continue
        vague = set(map(form, _ANY_GOODS.split()))
        called = name if unit_of(measure.unit, beside_number=True).is_familiar else measure.unit
        wanted = [word for word in map(form, label_words(called)) if word not in vague][-1:]
        described: dict[str, set[str]] = defaultdict(set)
        for each in offers if wanted else ():
            described[each.name or each.id].add(f"{each.description} {each.quote or ''}")
        by_name = {each for each in described if _has(wanted, [each])}
        sizes = {word for word in words(spaced(name)) if re.fullmatch(r"[a-z]+\d+", word)}
        by_name = {each for each in by_name if sizes <= set(words(spaced(each)))} or by_name
        fitting = by_name | {
            each
            for each, texts in described.items()
            if not by_name or (re.search(r"\d|_", each) and not _has(wanted, [each]))
            if _has(wanted, texts)
        }
        if fitting and (others := [each for each in described if each not in fitting]):
            yield (
                name,
                f"counts {listed(map(quoted, others), 5)} as {spaced(name)} too. Give offers a "
                "fact such as `part`, and the measure a `where`. If all count, call it `units`.",
                bool(by_name) and not any(_has(wanted, described[each]) for each in others),
            )


def _has(wanted: list[str], texts: Iterable[str]) -> bool:
    """Whether a text names the goods, as `ball valve` does and `valve gasket` does not."""
    parts = set(map(form, _PARTS.split()))
    for text in texts:
        found = [*map(form, label_words(re.split(r"(?i)[ _]for[ _]", text)[0])), ""]
        if any(word in wanted and after not in parts for word, after in pairwise(found)):
            return True
    return False


def _check_counts(request: LoadedRequest) -> None:
    """`once: 1` is often meant to count suppliers, and counts their offers."""
    for name, measure in request.measures.items():
        for each in request.participants if measure.once == COUNT else ():
            counted = [c for c in each.capabilities if c.facts or c.breaks or c.is_call]
            if sum(applies(measure, c.facts) for c in counted) > 1:
                raise Mistake(
                    ("measures", name, "once"),
                    f"would count {quoted(each.id)} once for each of its capabilities. Write "
                    "`count: participants` or `count: capabilities` in place of `once: 1`.",
                )


def _bands(participant: Participant) -> list[Capability]:
    """Capabilities whose names differ only in the size of the order, as their smallest do."""
    groups: dict[object, list[Capability]] = defaultdict(list)
    offers = [each for each in participant.capabilities if each.facts and not each.is_call]
    if len(offers) < 2 or not any(least(each.facts) for each in offers):
        return []
    bounds = [each.facts.get(name) for each in offers for name in ("min_quantity", "max_quantity")]
    sizes = {n + d for n in bounds if isinstance(n, Decimal) for d in (-1, 0, 1)}
    for each in offers:
        name = re.sub(r"(?i)(tier|band|break|bracket)[ _-]?(\d|[a-e])\b", " ", each.name or each.id)
        start = f"{least(each.facts):f}"
        name = spaced(
            re.sub(rf"(?<!\d)({start})(?: ?[-–] ?|[ _]to[ _])\d+k?", r"\1", name.replace(",", ""))
        )
        own = {least(each.facts), each.facts.get("max_quantity")}
        for figure in reversed(figures(name)):
            is_size = figure.values[0] in own or (figure.values[0] in sizes and _is_range(name))
            if is_size and not name[figure.start - 1 : figure.start].isalpha():
                name = f"{name[: figure.start]} {name[figure.end :]}"
        stem = tuple(word for word in words(name) if not _BAND_WORDS.fullmatch(word))
        texts = repr([value for value in each.facts.values() if isinstance(value, str | list)])
        groups[stem, texts.replace(each.name or "\0", "")].append(each)
    for group in groups.values():
        group.sort(key=lambda each: least(each.facts))
        if group[1:] and all(_is_next_band(*pair) for pair in pairwise(group)):
            return group
    return []


def _is_range(name: str) -> bool:
    return bool(re.search(r"(?i)\d ?[-–+]|[<>≤≥]|\b(to|under|over|below|above)\b", name))


def _is_next_band(one: Capability, other: Capability) -> bool:
    """A larger order, at a lower price."""
    numbers = [
        (value, other.facts[name])
        for name, value in one.facts.items()
        if MONEY.search(spaced(name)) and isinstance(other.facts.get(name), Decimal)
    ]
    cheaper = any(isinstance(a, Decimal) and isinstance(b, Decimal) and b < a for a, b in numbers)
    return cheaper and least(one.facts) < least(other.facts)
