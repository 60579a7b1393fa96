"""Every two plans of a thread side by side: how far apart they are, in what, and by how much."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations
from typing import NamedTuple

from loop.records.markers import jaccard_distance, markers
from loop.records.request import MAX_PLANS_PER_RUN
from loop.records.text import capital
from loop.report.cards import Card
from loop.report.overview import Overview
from loop.report.story import Story
from loop.report.tables import Figure, Table, Value, change, heading, number, total
from loop.report.words import marker_words

_MOST_AMOUNTS = 12


class Difference(NamedTuple):
    """`a` and `b` index the map's cards. What is only in one, or in both, is in words."""

    a: int
    b: int
    distance: float
    only_a: list[str]
    only_b: list[str]
    shared: list[str]
    decided_by: list[str]
    amounts: Table | None


class Map(NamedTuple):
    cards: list[Card]
    pairs: list[Difference]
    """The closest first."""
    opened: Difference
    """The pair on view at first: the closest, or the chosen plan and the one most like it."""


def differences(story: Story) -> Map | None:
    """On the current facts. Of more plans than one run can return, the latest are taken."""
    rounds, chosen, now = story.rounds, story.chosen, story.current
    every = [
        (now, now.maker.card(card.label, card.plan))
        if card.label in story.repriced
        else (run, card)
        for run in rounds
        for card in run.cards
    ]
    recent = {card.label for _, card in every[1 - MAX_PLANS_PER_RUN :]} | {chosen or ""}
    plans = [each for each in every if len(every) <= MAX_PLANS_PER_RUN or each[1].label in recent]
    if not plans[1:]:
        return None
    first, cards = rounds[0], [card for _, card in plans]
    symmetric, extra = first.rules.vocabulary.symmetric, first.rules.policy.extra_markers
    sets = [markers(card.plan, symmetric, extra) for card in cards]
    amounts = [_amounts(card, run) for run, card in plans]
    words = cache(lambda found: marker_words(found, rounds[-1].name_of))
    rows = story.comparison.rows if story.comparison else []
    notes = {
        row.entry.label: f"Plan {row.entry.label}: {row.entry.note}"
        for row in rows
        if row.entry.note
    }
    decided = {
        (f"{run.prefix}{pair.a + 1}", f"{run.prefix}{pair.b + 1}"): pair.decided_by
        for run in rounds
        for pair in run.pairs
    }
    pairs = [
        Difference(
            *(a, b, jaccard_distance(sets[a], sets[b])),
            *(words(sets[a] - sets[b]), words(sets[b] - sets[a]), words(sets[a] & sets[b])),
            decided.get((cards[a].label, cards[b].label), []),
            _side_by_side(now, (cards[a], cards[b]), (amounts[a], amounts[b]), notes),
        )
        for a, b in combinations(range(len(cards)), 2)
    ]
    pairs.sort(key=lambda pair: pair.distance)
    ours = (pair for pair in pairs if chosen in (cards[pair.a].label, cards[pair.b].label))
    return Map(cards, pairs, next(ours, pairs[0]))


def _amounts(card: Card, run: Overview) -> dict[str, Value]:
    """What each supplier of a tender is paid, or else each quantity."""
    if card.award:
        table = card.award.suppliers
        at, what = (table.heads.index("Total"), "Paid to") if run.private else (1, "Lines for")
        return {f"{what} {row[0]}": row[at] for row in table.rows}
    return {
        f"{capital(item.name)} from {run.name_of(item.participant)}": number(item.quantity)
        for item in card.items
        if item.quantity is not None
    }


def _side_by_side(
    run: Overview,
    cards: tuple[Card, Card],
    amounts: Sequence[dict[str, Value]],
    told: dict[str, str],
) -> Table | None:
    rows: list[list[Value]] = [
        [heading(name, of), total(a, of), total(b, of), change(a, b, of)]
        for name, of in run.measures.items()
        for a, b in [[card.totals.get(name) for card in cards]]
    ]
    moved = list(_moved(*amounts))
    notes = [f"And {len(moved) - _MOST_AMOUNTS} more."] * bool(moved[_MOST_AMOUNTS:])
    notes += [told[card.label] for card in cards if card.label in told]
    heads = ["", *(f"Plan {card.label}" for card in cards), "Difference"]
    return Table("", heads, rows + moved[:_MOST_AMOUNTS], (), notes) if rows else None


def _moved(ours: dict[str, Value], theirs: dict[str, Value]) -> Iterator[list[Value]]:
    for key in ours | theirs:
        both = [each.get(key, "") for each in (ours, theirs)]
        a, b = (Decimal(str(each).replace(",", "") or 0) for each in both)
        if a != b:
            yield [key, *both, Figure(b - a, f"{b - a:+,f}")]
