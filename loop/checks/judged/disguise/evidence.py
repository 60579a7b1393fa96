"""Are two plans one arrangement under different labels? The rules, in the order that they apply.

A copy either keeps its sentences, and then every stage has a twin, or rewrites them, and then
the same people use the same capabilities in the same order. A real alternative swaps a
participant or a capability, or keeps some stages word for word and changes another.
A rule that returns None leaves the pair to the next. `docs/method.md` says what they achieve.
"""

from collections.abc import Callable, Iterator
from statistics import fmean, median

from loop.checks.judged.disguise.comparison import (
    DIFFERENT,
    ECHO,
    FIRM,
    RELATED,
    TWIN,
    Comparison,
    Evidence,
    copy,
)

Rule = Callable[[Comparison], Evidence | None]

LARGE_CAST = 4
LONG_ORDER = 5
"""So many turns in the same order make up for one participant or capability."""
TRACE = 0.05
"""The share of a whole plan's words that even a free rewriting keeps."""
MOSTLY = 0.6
"""The share of its words that a typical stage keeps under a light rewording."""


def an_actor_is_missing(pair: Comparison) -> Evidence | None:
    """Someone who acts in the core is not in the other plan."""
    idle = pair.core.actors and pair.missing.isdisjoint(pair.core.actors)
    return DIFFERENT if pair.missing and not idle else None


def every_word_is_kept(pair: Comparison) -> Evidence | None:
    """Only labels, citations or padding are new, unless the parts have changed hands."""
    if pair.worst == 1 and (not pair.swapped or pair.in_order):
        return copy("twins") if pair.same_hands else DIFFERENT
    return None


def both_are_padded(pair: Comparison) -> Evidence | None:
    """Most stages are kept word for word, and each plan adds others in different places."""
    if pair.swapped or not pair.shares:
        return None
    return copy("twins") if pair.padded_apart(pair.core.sentences, pair.other.sentences) else None


def every_stage_has_a_twin(pair: Comparison) -> Evidence | None:
    """Each stage is repeated in much the same words, in any order, split or not."""
    twins = pair.worst >= TWIN and not pair.edited and not pair.swapped and pair.same_hands
    return copy("twins") if twins else None


def same_order(pair: Comparison) -> Evidence | None:
    """Enough of the same participants, with the same capabilities, take the same turns."""
    size = pair.size + (len(pair.core.actors) >= LONG_ORDER)
    if not (pair.same_uses and size >= FIRM and pair.in_order):
        return None
    # Working a bystander into a sentence changes more of it than new labels do.
    least = RELATED if pair.newcomers else ECHO if pair.firm else TWIN
    # A few turns are found among many by chance, and then the wording is only half alike.
    turns, among = len(pair.core.actors), len(pair.other.actors)
    by_chance = turns < LONG_ORDER and among - turns > 2 and pair.overlap >= RELATED
    return copy("order", sure=pair.order_tells and not (by_chance or _has_a_new_stage(pair, least)))


def both_are_padded_and_reworded(pair: Comparison) -> Evidence | None:
    """As `both_are_padded`, where stages match by their actor and a part of their words."""
    same_actors = set(pair.core.actors) == set(pair.other.actors) - pair.newcomers
    if not (pair.firm and same_actors and pair.order_tells):
        return None
    ours = range(len(pair.core.sentences))
    # Any two plans may open with padding of their own, so the first stage need not match.
    return copy("order") if pair.padded_apart(ours, list(_echoed(pair)), start=1) else None


def one_stage_is_edited(pair: Comparison) -> Evidence | None:
    """Some stages are kept and another is changed: a real alternative, unless that is slight."""
    if not pair.edited:
        return None
    slight = pair.worst >= TWIN or (pair.same_frame and pair.core.actors == pair.other.actors)
    return copy("wording", sure=False) if pair.same_uses and slight else DIFFERENT


def every_stage_is_reworded(pair: Comparison) -> Evidence | None:
    """Each stage keeps half of its words. In a small cast that is sure only if none stands out."""
    if pair.worst < ECHO or pair.swapped or not pair.same_hands:
        return None
    evenly = pair.same_uses and not pair.kept and fmean(pair.shares) >= MOSTLY
    return copy("wording", sure=pair.firm or evenly)


def one_stage_is_moved(pair: Comparison) -> Evidence | None:
    """As `same_order` but for one stage, where the same participants are still linked."""
    if not (pair.firm and pair.core.links <= pair.other.links and pair.nearly_in_order):
        return None
    least = RELATED if pair.has_new_link else TRACE
    # Even paraphrase leaves some words in every stage; a new mechanism has a stage with none.
    alike = pair.worst >= RELATED if pair.shares else pair.overlap >= least
    return copy("order", sure=alike and (pair.order_tells or pair.overlap >= RELATED))


def same_links(pair: Comparison) -> Evidence | None:
    """Where stages do not say who acts, only the cast, the capabilities and the links are left."""
    if pair.core.actors and pair.other.actors:
        return None
    if pair.same_uses and pair.core.cast == pair.other.cast and pair.core.links <= pair.other.links:
        return copy("links", sure=pair.firm and len(pair.cast) >= LARGE_CAST)
    return DIFFERENT


def same_frame_and_order(pair: Comparison) -> Evidence | None:
    """A small cast, or other citations, with the same links and turns."""
    same = pair.same_frame and pair.core.actors == pair.other.actors
    return copy("order", sure=False) if same else None


def same_turns_shuffled(pair: Comparison) -> Evidence | None:
    """The same links and capabilities, like wording, and the same turns in another order."""
    shuffled = sorted(pair.core.actors) == sorted(pair.other.actors) and pair.overlap >= RELATED
    return copy("wording", sure=False) if shuffled and pair.same_frame and pair.same_uses else None


RULES: list[Rule] = [
    an_actor_is_missing,
    every_word_is_kept,
    both_are_padded,
    every_stage_has_a_twin,
    same_order,
    both_are_padded_and_reworded,
    one_stage_is_edited,
    every_stage_is_reworded,
    one_stage_is_moved,
    same_links,
    same_frame_and_order,
    same_turns_shuffled,
]


def _has_a_new_stage(pair: Comparison, least: float) -> bool:
    """Whether one stage repeats less than `least`, among stages that are kept or nearly so."""
    if not pair.shares or pair.worst >= least:
        return False
    is_edit = pair.kept * 3 >= len(pair.core.sentences)
    return is_edit or (pair.worst < RELATED and median(pair.shares) >= TWIN)


def _echoed(pair: Comparison) -> Iterator[int | None]:
    """For each of the other's stages, the core's stage by the same actor that it echoes."""
    ours = list(enumerate(zip(pair.core.sentences, pair.core.actors, strict=True)))
    for theirs, who in zip(pair.other.sentences, pair.other.actors, strict=True):
        shares = [
            (len(stage & theirs) / len(stage), at)
            for at, (stage, actor) in ours
            if stage and actor == who
        ]
        share, at = max(shares, default=(0, 0))
        yield at if share >= RELATED else None
