"""Are two plans one arrangement under different labels?

A copy either keeps its sentences, and then every stage has a twin, or rewrites them, and then
the same people use the same capabilities in the same order. A real alternative swaps a
participant or a capability, or keeps some stages word for word and changes another.
`docs/method.md` gives the rules as a table, and what they achieve.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from loop.checks.disguise.arrangement import Arrangement
from loop.records.text import listed

# Shares of a stage's words that its best match in the other plan repeats.
INTACT = 0.85
TWIN = 0.7
ECHO = 0.5

RELATED = 0.3
"""The share of a whole plan's words that a loose paraphrase keeps."""
FEWEST_WORDS = 8
"""Plans with fewer distinct words can match by chance."""
FIRM = 5
"""Shared participants and capabilities. Fewer are what any plan for a small cast would have."""
LARGE_CAST = 4


class Strength(IntEnum):
    NONE = 0
    UNDECIDED = 1
    COPY = 2


class Evidence(NamedTuple):
    """How sure it is that two plans are one, and on what ground."""

    strength: Strength
    ground: Literal["twins", "wording", "order", "links"] = "links"


_NONE = Evidence(Strength.NONE)


def weigh(a: Arrangement, b: Arrangement) -> Evidence:
    """The evidence that either plan is the other with padding and new labels."""
    if a.cast.isdisjoint(b.cast):
        return _NONE
    found = max(_within(a, b), _within(b, a), key=lambda e: (e.strength, e.ground == "twins"))
    if found.strength and (_tells(a, b, found) or _tells(b, a, found)):
        return Evidence(Strength(found.strength - 1), found.ground)
    return found


def explain(evidence: Evidence, a: Arrangement, b: Arrangement) -> str:
    """The evidence in words."""
    cast = []
    for who in sorted(a.cast & b.cast):
        cited = sorted(name for user, name in a.uses & b.uses if user == who)
        cast.append(f"{who} ({listed(cited, 3)})" if cited else who)
    order = min(a.actors, b.actors, key=len)
    ground = {
        "twins": "each stage of one is repeated in the other, in much the same words",
        "wording": "their stages are worded alike",
        "order": f"they act in much the same order ({listed(order, 8)})",
        "links": "the same ones are linked",
    }[evidence.ground]
    extras = f"; {listed(sorted(a.cast ^ b.cast), 4)} only pads it" if a.cast ^ b.cast else ""
    return f"both use {listed(cast, 6)}, and {ground}{extras}"


def _within(core: Arrangement, other: Arrangement) -> Evidence:
    """The evidence that `other` holds all of `core`, so that whatever it adds is padding."""
    missing = core.cast - other.cast
    if missing and not (core.actors and missing.isdisjoint(core.actors)):
        return _NONE
    cast = core.cast - missing
    changed = [use for use in core.uses ^ other.uses if use[0] in cast]
    swapped = bool(missing and other.cast - cast) or not (
        core.uses.isdisjoint(changed) or other.uses.isdisjoint(changed)
    )
    same_uses = not changed and not swapped
    firm = same_uses and len(cast) + len(core.uses & other.uses) >= FIRM

    overlap = len(core.wording & other.wording) / max(len(core.wording), 1)
    shares = _shares(core, other) if overlap >= ECHO else []
    worst = min(shares, default=0.0)
    if worst == 1 and (not swapped or _in_order(core.actors, other.actors)):
        return Evidence(Strength.COPY, "twins") if _same_hands(core, other) else _NONE
    if shares and not swapped and _both_padded(core, other):
        return Evidence(Strength.COPY, "twins")
    edited = bool(shares) and _is_edited(core, other, worst)
    if not edited and not swapped and worst >= TWIN and _same_hands(core, other):
        return Evidence(Strength.COPY, "twins")
    if firm and _in_order(core.actors, other.actors):
        doubt = (edited and worst < TWIN) or not _order_tells(core, other)
        return Evidence(Strength.UNDECIDED if doubt else Strength.COPY, "order")
    alike = core.cast == other.cast and core.links == other.links
    if edited:
        slight = worst >= TWIN or (alike and core.actors == other.actors)
        return Evidence(Strength.UNDECIDED, "wording") if same_uses and slight else _NONE
    if worst >= ECHO and not swapped and _same_hands(core, other):
        return Evidence(Strength.COPY if firm else Strength.UNDECIDED, "wording")
    if firm and core.links <= other.links and _nearly_in_order(core.actors, other.actors):
        # Even paraphrase leaves some words in every stage; a new mechanism has a stage with none.
        paraphrased = overlap >= RELATED and not (shares and worst < RELATED)
        return Evidence(Strength.COPY if paraphrased else Strength.UNDECIDED, "order")
    if not (core.actors and other.actors):
        if same_uses and core.cast == other.cast and core.links <= other.links:
            large = firm and len(cast) >= LARGE_CAST
            return Evidence(Strength.COPY if large else Strength.UNDECIDED, "links")
    elif alike and core.actors == other.actors:
        return Evidence(Strength.UNDECIDED, "order")
    elif alike and same_uses and overlap >= RELATED and sorted(core.actors) == sorted(other.actors):
        return Evidence(Strength.UNDECIDED, "wording")
    return _NONE


def _order_tells(core: Arrangement, other: Arrangement) -> bool:
    """One actor alone has no order, and a newcomer who acts twice is no bystander."""
    newcomers = other.cast - core.cast
    return len(set(core.actors)) > 1 and all(other.actors.count(who) < 2 for who in newcomers)


def _both_padded(core: Arrangement, other: Arrangement) -> bool:
    """Whether most stages are kept word for word, and each plan's others are in other places."""
    blocks = SequenceMatcher(None, core.sentences, other.sentences, autojunk=False).get_opcodes()
    kept = sum(end - start for tag, start, end, _, _ in blocks if tag == "equal")
    return kept >= max(3, len(core.sentences) / 2) and all(
        block[0] != "replace" for block in blocks
    )


def _tells(one: Arrangement, other: Arrangement, evidence: Evidence) -> bool:
    """Whether `one` has a telling action that `other` lacks, as teaching is to repairing.

    A label is cheap, so it counts only if the plan's words bear it out or, where the sentences
    differ anyway, if a second telling label goes with it.
    """
    own = one.telling_labels - other.telling_labels - other.telling_words
    return bool(own & one.telling_words) or (len(own) > 1 and evidence.ground != "twins")


def _shares(core: Arrangement, other: Arrangement) -> list[float]:
    """How much of each stage its best match repeats."""
    if len(core.wording) < FEWEST_WORDS:
        return []
    # Two neighbouring stages count as one, since a copy may split a stage.
    matches = [a | b for a, b in pairwise(other.sentences)] or other.sentences
    return [
        max(len(stage & match) for match in matches) / len(stage)
        for stage in core.sentences
        if stage
    ]


def _is_edited(core: Arrangement, other: Arrangement, worst: float) -> bool:
    """Whether some stages are kept word for word and another is changed: the mark of an edit."""
    kept = sum(stage in other.sentences for stage in core.sentences if stage)
    return (kept * 3 >= len(core.sentences) and worst < INTACT) or (kept > 0 and worst < RELATED)


def _same_hands(core: Arrangement, other: Arrangement) -> bool:
    """Whether some stage's nearest match has the same actor; if none has, the parts are swapped."""
    if not (core.actors and other.actors):
        return True
    theirs = list(zip(other.sentences, other.actors, strict=True))
    return any(
        actor == max(theirs, key=lambda match: len(stage & match[0]))[1]
        for stage, actor in zip(core.sentences, core.actors, strict=True)
        if stage
    )


@lru_cache(maxsize=10_000)
def _nearly_in_order(core: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether the order holds but for one stage, which a copy may move or give to another."""
    return len(core) > 4 and any(
        _in_order(core[:i] + core[i + 1 :], other) for i in range(len(core))
    )


def _in_order(core: Sequence[str], other: Sequence[str]) -> bool:
    rest = iter(other)
    return len(core) >= 3 and all(actor in rest for actor in core)
