"""Are two plans one arrangement under different labels?

A copy either keeps its sentences, and then every stage has a twin, or rewrites them, and then
the same people use the same capabilities in the same order. A real alternative swaps a
participant or a capability, or keeps some stages word for word and changes another.
`docs/method.md` gives the reasons for the thresholds, and what they achieve.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import Literal, NamedTuple

from loop.checks.arrangement import Arrangement
from loop.records.text import listed

TWIN = 0.7
"""The share of a stage's words that its twin repeats."""
ECHO = 0.5
"""The share at which a stage may be a paraphrase of another."""
INTACT = 0.85
"""The share above which a stage has been carried over, not edited."""
FEWEST_WORDS = 8
"""Plans with fewer distinct words can match by chance."""
TELLING_USES = 3
"""Fewer shared capabilities than this are what any plan for a small cast would cite."""
LARGE_CAST = 4


class Strength(IntEnum):
    NONE = 0
    UNDECIDED = 1
    COPY = 2


class Evidence(NamedTuple):
    """How sure it is that two plans are one, and on what ground."""

    strength: Strength
    ground: Literal["stages", "order", "cast"] = "cast"


_NONE = Evidence(Strength.NONE)


def weigh(a: Arrangement, b: Arrangement) -> Evidence:
    """The evidence that either plan is the other with padding and new labels."""
    if a.cast.isdisjoint(b.cast):
        return _NONE
    found = max(_within(a, b), _within(b, a))
    if found.strength and (a.claims - b.hints or b.claims - a.hints):
        return Evidence(Strength(found.strength - 1), found.ground)
    return found


def explain(evidence: Evidence, a: Arrangement, b: Arrangement) -> str:
    """The evidence in words."""
    shared = sorted(a.cast & b.cast)
    cited = {who: sorted(name for user, name in a.uses & b.uses if user == who) for who in shared}
    cast = listed(
        (f"{who} ({listed(names, 3)})" if names else who for who, names in cited.items()), 6
    )
    order = min(a.actors, b.actors, key=len)
    ground = {
        "stages": "each stage of one is repeated in the other, in much the same words",
        "order": f"they act in the same order ({listed(order, 8)})",
        "cast": "the same ones are linked",
    }[evidence.ground]
    extras = f"; {listed(sorted(a.cast ^ b.cast), 4)} only adds to it" if a.cast ^ b.cast else ""
    return f"both use {cast}, and {ground}{extras}"


def _within(core: Arrangement, other: Arrangement) -> Evidence:
    """The evidence that `other` holds all of `core`, so that whatever it adds is padding."""
    if (missing := core.cast - other.cast) and not (
        core.actors and missing.isdisjoint(core.actors)
    ):
        return _NONE
    changed = [
        use for use in core.uses ^ other.uses if use[0] in core.cast and use[0] in other.cast
    ]
    swapped = not (core.uses.isdisjoint(changed) or other.uses.isdisjoint(changed))
    swapped = swapped or bool(missing and other.cast - core.cast)

    shares = _shares(core, other)
    worst = min(shares, default=0.0)
    if worst == 1 and (not swapped or _in_order(core.actors, other.actors)):
        return Evidence(Strength.COPY if _same_hands(core, other) else Strength.NONE, "stages")
    edited = bool(shares) and worst < INTACT and _kept(core, other) * 3 >= len(shares)

    same_uses = not changed and not swapped
    firm = same_uses and len(core.uses & other.uses) >= TELLING_USES
    if firm and _in_order(core.actors, other.actors):
        return Evidence(Strength.UNDECIDED if edited and worst < TWIN else Strength.COPY, "order")
    if edited:
        return Evidence(Strength.UNDECIDED, "stages") if same_uses and worst >= TWIN else _NONE
    if worst >= ECHO and not swapped and _same_hands(core, other):
        return Evidence(Strength.COPY if firm or worst >= TWIN else Strength.UNDECIDED, "stages")
    if core.actors and other.actors:
        alike = core.actors == other.actors and core.links == other.links
        return Evidence(Strength.UNDECIDED, "order") if alike and core.cast == other.cast else _NONE
    if same_uses and core.links <= other.links and core.cast == other.cast:
        large = firm and len(core.cast) >= LARGE_CAST
        return Evidence(Strength.COPY if large else Strength.UNDECIDED, "cast")
    return _NONE


def _shares(core: Arrangement, other: Arrangement) -> list[float]:
    """How much of each stage its best match repeats. Empty if the plans share little wording."""
    if not (core.sentences and other.sentences) or len(core.wording) < FEWEST_WORDS:
        return []
    if len(core.wording & other.wording) < ECHO * len(core.wording):
        return []
    # Two neighbouring stages count as one, since a copy may split a stage.
    matches = [a | b for a, b in pairwise(other.sentences)] or other.sentences
    return [max(len(stage & match) for match in matches) / len(stage) for stage in core.sentences]


def _kept(core: Arrangement, other: Arrangement) -> int:
    return sum(stage in other.sentences for stage in core.sentences)


def _same_hands(core: Arrangement, other: Arrangement) -> bool:
    """Whether some stage's nearest match has the same actor; if none has, the parts are swapped."""
    if not (core.actors and other.actors):
        return True
    theirs = list(zip(other.sentences, other.actors, strict=True))
    return any(
        actor == max(theirs, key=lambda match: len(stage & match[0]))[1]
        for stage, actor in zip(core.sentences, core.actors, strict=True)
    )


def _in_order(core: Sequence[str], other: Sequence[str]) -> bool:
    rest = iter(other)
    return len(core) >= 3 and all(actor in rest for actor in core)
