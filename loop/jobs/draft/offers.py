"""Turn what a party says of price, time and quantity into one capability's facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from loop.jobs.draft.cues import narrowed
from loop.jobs.draft.limits import CERTIFIED, FEE, PRICE, Limits
from loop.jobs.draft.mentions import Mention, mentions
from loop.jobs.draft.needs import forms
from loop.jobs.draft.questions import (
    OTHER,
    Desk,
    Question,
    items_of,
    keyed,
    labelling,
    labels,
    text_of,
)
from loop.jobs.draft.statements import Line, unfounded
from loop.jobs.schemas import record, short_text, some
from loop.jobs.state import Steps
from loop.readers.contradictions import contradiction
from loop.readers.tables.breaks import Band, least, with_breaks
from loop.readers.tables.columns import rounded
from loop.readers.units import factor, may_be
from loop.records.facts import bounds_problem, includes
from loop.records.text import quoted

LONGEST_QUOTE = 1500
_MOST_MENTIONS = 40
_CLAUSE = re.compile(r"[,;] | (?:and|or|but) (?!more|above|over|up\b)")
_OF_BANDS = ("unit_price", "smallest_order", "most_available")

Labelled = list[tuple[str, Line, Mention]]


class Offer(NamedTuple):
    """A capability with facts. Its quote runs from one sentence to another, to hold them all."""

    who: str
    what: str
    first: Line
    last: Line
    facts: dict[str, Any]
    breaks: list[Band]
    thing: str | None
    """Which of the goal's line items it is, if that is known."""


def read_offers(desk: Desk, limits: Limits, said: Mapping[str, list[Line]]) -> Steps[list[Offer]]:
    """`said` has the sentences about each party. Its offers come from one document alone."""
    asked = [
        (who, question)
        for number, (who, lines) in enumerate(said.items(), 1)
        for source in dict.fromkeys(line.document.id for line in lines)
        if (
            question := _question(
                desk, limits, who, number, [x for x in lines if x.document.id == source]
            )
        )
    ]
    answers = yield from desk.ask([question for _, question in asked])
    best: dict[str, list[list[tuple[str, Labelled]]]] = {}
    for (who, _), answer in zip(asked, answers, strict=True):
        best.setdefault(who, []).append(answer)
    offers: list[Offer] = []
    for who, found in best.items():
        fullest = max(found, key=lambda answer: sum(len(labelled) for _, labelled in answer))
        for thing, its in _by_thing(fullest, limits.things).items():
            offers += _offers(desk, limits, who, thing, its)
        taken = {(label, each.value) for _, labelled in fullest for label, _, each in labelled}
        for _, labelled in (each for answer in found if answer is not fullest for each in answer):
            for label, line, mention in labelled:
                if (label, mention.value) not in taken:
                    why = "its facts come from another file. Write in what holds."
                    desk.unsettled.append(_left_out(who, line, mention, why))
    return offers


def _by_thing(
    offers: list[tuple[str, Labelled]], things: list[str]
) -> dict[str | None, list[tuple[str, Labelled]]]:
    """Each figure goes with the line item that its clause names, or else with the last named."""
    if not things[1:]:
        return {next(iter(things), ""): offers}
    telling = {t: forms(t).difference(*(forms(o) for o in things if o != t)) for t in things}

    def named(text: str) -> str | None:
        found = [thing for thing, own in telling.items() if own & forms(text)]
        return found[0] if len(found) == 1 else None

    found: dict[str | None, list[tuple[str, Labelled]]] = defaultdict(list)
    for what, labelled in offers:
        parts: dict[str | None, Labelled] = defaultdict(list)
        common: Labelled = []
        is_one = sum(label == "unit_price" for label, _, _ in labelled) < 2
        last = named(" ".join(line.text for _, line, _ in labelled)) or named(what)
        for each in labelled:
            label, line, mention = each
            own = named(_clause(line, mention)) or named(line.text)
            if not own and label in ("lead_time", "holds", "lacks"):
                common.append(each)
            else:
                parts[last := last if is_one and last else own or last].append(each)
        for thing, part in parts.items():
            found[thing].append(("" if len(parts) > 1 else what, part + common))
    return found


def _clause(line: Line, mention: Mention) -> str:
    text = line.text
    before, after = _CLAUSE.split(text[: mention.start]), _CLAUSE.split(text[mention.end :])
    return f"{before[-1]}{mention.text}{after[0]}"


def _offers(
    desk: Desk, limits: Limits, who: str, thing: str | None, found: list[tuple[str, Labelled]]
) -> Iterator[Offer]:
    """One, if the prices are bands of one offer. Its stock and its fee then count once."""
    every = {(x[1].number, x[2].start): x for _, labelled in found for x in labelled}
    whole = [every[key] for key in sorted(every)]
    if bands := _bands(whole):
        yield _offer(desk, limits, who, thing, "" if found[1:] else found[0][0], whole, bands)
        return
    offers = [_offer(desk, limits, who, thing, what, labelled, []) for what, labelled in found]
    priced = [each for each in offers if each.facts.get(PRICE)]
    if thing is None:
        desk.unsettled += [
            f"{who}: which of the goal's items is {quoted(each.first.until(each.last), 120)}? "
            "Give that capability the fact `item`, as a measure's `where` has it."
            for each in priced
        ]
    elif priced[1:]:
        desk.unsettled.append(
            f"{who}: has {len(priced)} offers, and a plan could use all of them in full. If one "
            "replaces another, delete that. If they are price bands, make one with `breaks`."
        )
    yield from offers


def _bands(labelled: Labelled) -> list[Band]:
    """Prices that fall as orders grow, each with the bounds in its clause. Otherwise none."""
    prices = [(line, each) for label, line, each in labelled if label == "unit_price"]
    if len({each.unit for _, each in prices}) > 1 or len(prices) < 2:
        return []
    bands: list[Band] = []
    for line, price in prices:
        is_alone = sum(other == line for other, _ in prices) == 1
        band: Band = {PRICE: price.value}
        for label, its, each in labelled:
            is_near = its == line and (is_alone or _clause(line, each) == _clause(line, price))
            if is_near and label == "smallest_order":
                is_past = re.search(r"(?i)(over|above|more than|>) ?$", line.text[: each.start])
                band["min_quantity"] = each.value + bool(is_past)
            elif is_near and label == "most_available":
                band["max_quantity"] = each.value
        bands.append(band)
    if any(not least(each) for each in bands[1:]):
        return []
    bands.sort(key=least)
    is_falling = all(
        least(one) < least(other) and Decimal(str(other[PRICE])) < Decimal(str(one[PRICE]))
        for one, other in pairwise(bands)
    )
    return bands if is_falling else []


def _question(
    desk: Desk, limits: Limits, who: str, number: int, lines: list[Line]
) -> Question[list[tuple[str, Labelled]]] | None:
    said = [(line, each) for line in lines for each in mentions(line.text)][:_MOST_MENTIONS]
    priced = any(each.kind == "money" for _, each in said)
    asked = keyed(
        (each.context, (line, each))
        for line, each in said
        if each.kind != "certificate" or includes(limits.certificates, each.text)
    )
    options = {key: _options(each, limits, priced) for key, (_, each) in asked.items()}
    if desk.small:
        options = {key: narrowed(options[key], each) for key, (_, each) in asked.items()}
    if all(each.kind == "certificate" for _, each in asked.values()):
        return None

    def read(answer: dict[str, Any], faults: list[str]) -> list[tuple[str, Labelled]]:
        found = []
        for item in items_of(answer.get("offers")):
            given = item if isinstance(item, dict) else {}
            chosen = labels(given.get("figures"), options, faults)
            labelled = [(label, *asked[key]) for key, label in chosen.items()]
            what = text_of(given.get("what"))
            if figure := unfounded(what, " ".join(line.text for _, line, _ in labelled)):
                faults.append(f"{quoted(what)} has the figure {quoted(figure)}. Leave it out.")
                what = ""
            if any(mention.kind != "certificate" for _, _, mention in labelled):
                found.append((what, labelled))
        return found

    # A small model's words for an offer are its figures again, or the prompt's example.
    offer = record(
        ({} if desk.small else {"what": short_text(100)}) | {"figures": labelling(options)}
    )
    return Question(
        f"offers.{lines[0].document.id}.{number}",
        f"{lines[0].document.name}, {who}",
        desk.render(
            "offers",
            who=who,
            worded=not desk.small,
            sentences=[line.text for line in lines[:_MOST_MENTIONS]],
            mentions={key: each.text for key, (_, each) in asked.items()},
            labels=[*limits.facts, *(["holds", "lacks"] if limits.certificates else [])],
        ),
        record({"offers": some(offer, 1 if desk.small else max(6, len(limits.things)))}),
        read,
    )


def _options(mention: Mention, limits: Limits, priced: bool) -> list[str]:
    """A bare number can be a price only where no other has a currency."""
    money, time = ["unit_price", "one_off_fee"], ["lead_time"]
    counts = [label for label in limits.facts if label not in (*money, *time)]
    kinds = {"money": money, "time": time, "count": counts if priced else counts + money}
    return [*kinds.get(mention.kind, ["holds", "lacks"]), OTHER]


def _offer(
    desk: Desk,
    limits: Limits,
    who: str,
    thing: str | None,
    what: str,
    labelled: Labelled,
    bands: list[Band],
) -> Offer:
    anchor = next((line for label, line, _ in labelled if label == "unit_price"), labelled[0][1])
    first = last = anchor
    facts: dict[str, Any]
    facts, breaks = with_breaks(bands) if bands else ({}, [])
    banded = {value for band in bands for value in band.values()}
    certificates: dict[str, str] = {}
    for label, line, mention in labelled:
        fact = limits.facts.get(label)
        span = sorted((first, last, line), key=lambda each: each.number)
        is_banded = label in _OF_BANDS and banded & {mention.value, mention.value + 1}
        value = _converted(mention, limits)
        if len(span[0].until(span[-1])) > LONGEST_QUOTE:
            problem: str | None = "it stands too far from the price for one quote. Write it in."
        else:
            problem = fact and _problem(fact, mention, value, {} if is_banded else facts, limits)
        if problem:
            # An offer whose price or lead time is unknown is not used. Any other gap misleads.
            is_safe = fact in limits.needed and fact not in facts
            (desk.dropped if is_safe else desk.unsettled).append(
                _left_out(who, line, mention, problem)
            )
            continue
        first, last = span[0], span[-1]
        if not fact:
            certificates[mention.text] = label
        elif not is_banded:
            facts[fact] = value
        if fact and (mention.doubtful or value != mention.value):
            desk.doubts.append(f"{who}: {quoted(mention.text)} is read as {value:f} for {fact}.")
    units = {PRICE: limits.currency or "", FEE: limits.currency or ""}
    while wrong := contradiction(first.until(last), facts, breaks, units):
        place, number, said = wrong
        if breaks:
            breaks = []
        else:
            del facts[str(place[-1])]
        is_safe = place[-1] in limits.needed and place[-1] not in facts
        (desk.dropped if is_safe else desk.unsettled).append(
            f"{who}: {number:f} is no {place[-1]}, as the words say {said}. Write in what holds."
        )
    for name in limits.needed:
        facts.setdefault(name, None)
    if limits.certificates:
        facts[CERTIFIED] = _certified(limits.certificates, certificates)
    return Offer(who, what, first, last, facts, breaks, thing)


def _converted(mention: Mention, limits: Limits) -> Decimal:
    """A lead time in the deadline's unit, where that is exact."""
    size = factor(mention.unit, limits.time_unit) if mention.kind == "time" else None
    return rounded(Fraction(mention.value) * size) if size else mention.value


def _problem(
    fact: str, mention: Mention, value: Decimal, facts: dict[str, Any], limits: Limits
) -> str | None:
    """Why a figure cannot be this fact."""
    if fact in facts:
        said = f"the {fact} is {facts[fact]:f} already. Write in the one that holds."
        return None if facts[fact] == value else said
    if mention.kind == "time" and not factor(mention.unit, limits.time_unit):
        return f"lead times are in {limits.time_unit}. Convert it, and fill it in."
    if fact in (PRICE, FEE) and mention.kind == "money" and mention.unit and limits.currency:
        return (
            None
            if may_be(mention.unit, limits.currency)
            else f"amounts are in {limits.currency}. Convert it."
        )
    problem = bounds_problem({**facts, fact: value})
    return problem and " ".join(problem)


def _certified(required: Iterable[str], labelled: dict[str, str]) -> list[str] | None:
    """Unknown, unless the notes settle whether it holds all that are required."""
    held = [name for name, label in labelled.items() if label == "holds"]
    return held if len(held) < len(labelled) or includes(held, list(required)) else None


def _left_out(who: str, line: Line, mention: Mention, why: str) -> str:
    return f"{line.document.name}, {who}: {quoted(mention.text)} is left out, as {why}"
