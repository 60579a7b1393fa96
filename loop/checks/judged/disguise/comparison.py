"""What two plans have in common, seen from the one that may be the other's original."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from loop.checks.judged.disguise.arrangement import Arrangement

# Shares of a stage's words that its best match in the other plan repeats.
INTACT = 0.85
TWIN = 0.7
ECHO = 0.5
RELATED = 0.3

FEWEST_WORDS = 8
"""Plans with fewer distinct words can match by chance."""
FIRM = 5
"""Shared participants and capabilities. Fewer are what any plan for a small cast would have."""

Ground = Literal["twins", "wording", "order", "links", "labels", "uses"]


class Strength(IntEnum):
    NONE = 0
    UNDECIDED = 1
    COPY = 2


class Evidence(NamedTuple):
    """How sure it is that two plans are one, and on what ground."""

    strength: Strength
    ground: Ground = "links"


DIFFERENT = Evidence(Strength.NONE)


def copy(ground: Ground, *, sure: bool = True) -> Evidence:
    """Evidence of a copy, or of a pair that may be one."""
    return Evidence(Strength.COPY if sure else Strength.UNDECIDED, ground)


class Comparison:
    """Asks whether `other` holds all of `core`, so that whatever it adds is padding."""

    def __init__(self, core: Arrangement, other: Arrangement) -> None:
        self.core, self.other = core, other
        self.cast = core.cast & other.cast
        self.missing, self.newcomers = core.cast - other.cast, other.cast - core.cast

    @cached_property
    def _changed_uses(self) -> list[tuple[str, str]]:
        return [use for use in self.core.uses ^ self.other.uses if use[0] in self.cast]

    @cached_property
    def swapped(self) -> bool:
        """Whether each plan has a participant, or a capability, that the other lacks."""
        uses = (self.core.uses, self.other.uses)
        both = not any(each.isdisjoint(self._changed_uses) for each in uses)
        return both or bool(self.missing and self.newcomers)

    @property
    def same_uses(self) -> bool:
        """Whether those in both plans cite the same capabilities, and nobody is swapped."""
        return not self._changed_uses and not self.swapped

    @property
    def size(self) -> int:
        """How many participants and capabilities they share."""
        return len(self.cast) + len(self.core.uses & self.other.uses)

    @property
    def firm(self) -> bool:
        return self.same_uses and self.size >= FIRM

    @property
    def same_frame(self) -> bool:
        """Whether the same participants are linked in the same way."""
        return self.core.cast == self.other.cast and self.core.links == self.other.links

    @property
    def has_new_link(self) -> bool:
        """Whether the other links two of the core's participants that the core does not."""
        return any(link <= self.cast for link in self.other.links - self.core.links)

    @cached_property
    def overlap(self) -> float:
        """The share of the core's words that the other repeats."""
        return len(self.core.wording & self.other.wording) / max(len(self.core.wording), 1)

    @cached_property
    def shares(self) -> list[float]:
        """How much of each stage its best match repeats. Empty if the wording is unlike."""
        if self.overlap < ECHO or len(self.core.wording) < FEWEST_WORDS:
            return []
        # Two neighbouring stages count as one, since a copy may split a stage.
        matches = [a | b for a, b in pairwise(self.other.sentences)] or self.other.sentences
        return [
            max(len(stage & match) for match in matches) / len(stage)
            for stage in self.core.sentences
            if stage
        ]

    @cached_property
    def worst(self) -> float:
        return min(self.shares, default=0.0)

    @cached_property
    def kept(self) -> int:
        """How many stages are kept word for word."""
        return sum(stage in self.other.verbatim for stage in self.core.verbatim if stage)

    @property
    def edited(self) -> bool:
        """Whether some stages are kept word for word and another is changed."""
        if not self.shares or not self.kept:
            return False
        return self.worst < (INTACT if self.kept * 3 >= len(self.core.sentences) else RELATED)

    @cached_property
    def same_hands(self) -> bool:
        """Whether some stage's nearest match has the same actor; if none, the parts are swapped."""
        if not (self.core.actors and self.other.actors):
            return True
        theirs = list(zip(self.other.sentences, self.other.actors, strict=True))
        return any(
            actor == max(theirs, key=lambda match: len(stage & match[0]))[1]
            for stage, actor in zip(self.core.sentences, self.core.actors, strict=True)
            if stage
        )

    @cached_property
    def in_order(self) -> bool:
        """Whether the core's actors take their turns in the other too."""
        return _in_order(self.core.actors, self.other.actors)

    @property
    def nearly_in_order(self) -> bool:
        """Whether they do but for one stage, which a copy may move or give to another."""
        actors = self.core.actors
        shorter = (actors[:i] + actors[i + 1 :] for i in range(len(actors)))
        return len(actors) > 4 and any(_in_order(each, self.other.actors) for each in shorter)

    @property
    def order_tells(self) -> bool:
        """One actor alone has no order, and a newcomer who acts twice is no bystander."""
        turns = (self.other.actors.count(who) for who in self.newcomers)
        return len(set(self.core.actors)) > 1 and all(count < 2 for count in turns)

    def padded_apart(
        self, ours: Sequence[object], theirs: Sequence[object], start: int = 0
    ) -> bool:
        """Whether most stages match, and each plan's others, from `start`, are in other places."""
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
        kept = sum(end - at for tag, at, end, _, _ in blocks if tag == "equal")
        replaced = any(tag == "replace" and end > start for tag, _, end, _, _ in blocks)
        return kept >= max(3, len(ours) / 2) and not replaced


def _in_order(core: Sequence[str], other: Sequence[str]) -> bool:
    rest = iter(other)
    return len(core) >= 3 and all(actor in rest for actor in core)
