"""Turn what a party says of price, time and quantity into one capability's facts."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from loop.jobs.draft.cues import narrowed
from loop.jobs.draft.limits import CERTIFIED, FEE, PRICE, Limits
from loop.jobs.draft.mentions import Mention, mentions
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
from loop.readers.units import may_be
from loop.records.facts import bounds_problem, includes
from loop.records.text import quoted

LONGEST_QUOTE = 1500
_MOST_MENTIONS = 40

Labelled = list[tuple[str, Line, Mention]]


class Offer(NamedTuple):
    """A capability with facts. Its quote runs from one sentence to another, to hold them all."""

    who: str
    what: str
    first: Line
    last: Line
    facts: dict[str, Any]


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
    offers = []
    for who, found in best.items():
        fullest = max(found, key=lambda answer: sum(len(labelled) for _, labelled in answer))
        offers += [_offer(desk, limits, who, what, labelled) for what, labelled in fullest]
        for _, labelled in (each for answer in found if answer is not fullest for each in answer):
            for _, line, mention in labelled:
                _drop(desk, who, line, mention, "its facts come from another file. Compare them.")
    return offers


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
        record({"offers": some(offer, 1 if desk.small else 6)}),
        read,
    )


def _options(mention: Mention, limits: Limits, priced: bool) -> list[str]:
    """A bare number can be a price only where no other has a currency."""
    money, time = ["unit_price", "one_off_fee"], ["lead_time"]
    counts = [label for label in limits.facts if label not in (*money, *time)]
    kinds = {"money": money, "time": time, "count": counts if priced else counts + money}
    return [*kinds.get(mention.kind, ["holds", "lacks"]), OTHER]


def _offer(desk: Desk, limits: Limits, who: str, what: str, labelled: Labelled) -> Offer:
    anchor = next((line for label, line, _ in labelled if label == "unit_price"), labelled[0][1])
    first = last = anchor
    facts: dict[str, Any] = {}
    certificates: dict[str, str] = {}
    for label, line, mention in labelled:
        fact = limits.facts.get(label)
        span = sorted((first, last, line), key=lambda each: each.number)
        if len(span[0].until(span[-1])) > LONGEST_QUOTE:
            _drop(desk, who, line, mention, "it stands too far from the price for one quote.")
        elif fact and (problem := _problem(fact, mention, facts, limits)):
            _drop(desk, who, line, mention, problem)
        else:
            first, last = span[0], span[-1]
            if not fact:
                certificates[mention.text] = label
                continue
            facts[fact] = mention.value
            if mention.doubtful:
                desk.doubts.append(f"{who}: {quoted(mention.text)} is read as {mention.value:f}.")
    units = {PRICE: limits.currency or "", FEE: limits.currency or ""}
    while wrong := contradiction(first.until(last), facts, [], units):
        (_, fact_name), value, said = wrong
        del facts[str(fact_name)]
        desk.dropped.append(f"{who}: {value:f} is no {fact_name}, as the words say {said}.")
    for name in limits.needed:
        facts.setdefault(name, None)
    if limits.certificates:
        facts[CERTIFIED] = _certified(limits.certificates, certificates)
    return Offer(who, what, first, last, facts)


def _problem(fact: str, mention: Mention, facts: dict[str, Any], limits: Limits) -> str | None:
    """Why a figure cannot be this fact."""
    if fact in facts:
        return None if facts[fact] == mention.value else f"the {fact} is {facts[fact]:f} already."
    if mention.kind == "time" and mention.unit != limits.time_unit:
        return f"lead times are in {limits.time_unit}. Convert it, and fill it in."
    if fact in (PRICE, FEE) and mention.kind == "money" and mention.unit and limits.currency:
        return (
            None
            if may_be(mention.unit, limits.currency)
            else f"amounts are in {limits.currency}. Convert it."
        )
    problem = bounds_problem({**facts, fact: mention.value})
    return problem and " ".join(problem)


def _certified(required: Iterable[str], labelled: dict[str, str]) -> list[str] | None:
    """Unknown, unless the notes settle whether it holds all that are required."""
    held = [name for name, label in labelled.items() if label == "holds"]
    return held if len(held) < len(labelled) or includes(held, list(required)) else None


def _drop(desk: Desk, who: str, line: Line, mention: Mention, why: str) -> None:
    desk.dropped.append(
        f"{line.document.name}, {who}: {quoted(mention.text)} is left out, as {why}"
    )
