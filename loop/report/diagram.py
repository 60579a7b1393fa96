"""Lay out who gives what to whom: a column for each party, and a row for each arrow.

Only columns are worked out here. The browser sizes the rows, so any text fits at any width.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from loop.records.plan import Edge, Plan
from loop.records.text import is_unspaced, spaced

LETTERS = {4: 8, 3: 11}
"""For so many columns on a phone, the longest word that fits one. Two columns always do."""


class Party(NamedTuple):
    """One participant, or all who hold a role that an edge names."""

    members: tuple[str, ...]
    role: str


class Arrow(NamedTuple):
    """An edge between two columns of a panel, counted from 1."""

    edge: Edge
    source: int
    target: int
    mutual: bool


@dataclass
class Panel:
    """Parties from left to right, and the arrows between them from top to bottom."""

    parties: list[Party] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def panels(plan: Plan, symmetric: Collection[str], name_of: Callable[[str], str]) -> list[Panel]:
    """Every edge, in the first panel that has room for both of its ends."""
    drawn: list[Panel] = []
    for edge in plan.edges:
        ends = [_party(plan, edge.from_), _party(plan, edge.to)]
        panel = next((each for each in drawn if _fit({*each.parties, *ends}, name_of)), None)
        if panel is None:
            drawn.append(panel := Panel())
        panel.parties = list(dict.fromkeys([*panel.parties, *ends]))
        source, target = (panel.parties.index(end) + 1 for end in ends)
        panel.arrows.append(Arrow(edge, source, target, edge.type in symmetric))
    return drawn


def _fit(parties: Collection[Party], name_of: Callable[[str], str]) -> bool:
    """Whether they can stand side by side, with no name broken inside a word."""
    texts = [text for each in parties for text in (*map(name_of, each.members), spaced(each.role))]
    words = (word for text in texts for word in text.split() if not is_unspaced(word))
    return len(parties) <= 2 or max(map(len, words), default=1) <= LETTERS.get(len(parties), 0)


def _party(plan: Plan, end: str) -> Party:
    role = next((role.role for role in plan.roles if role.participant == end), end)
    return Party(tuple(plan.holders(end)), role)
