"""How rules version 1 judged copies, where that differs. Only its logs come here."""

from loop.checks.disguise import evidence
from loop.checks.disguise.arrangement import Arrangement
from loop.checks.disguise.comparison import ECHO, RELATED, TWIN, Comparison, Evidence, copy


def _same_order(pair: Comparison) -> Evidence | None:
    sure = pair.order_tells and not (pair.edited and pair.worst < TWIN)
    return copy("order", sure=sure) if pair.firm and pair.in_order else None


def _every_stage_is_reworded(pair: Comparison) -> Evidence | None:
    echoes = pair.worst >= ECHO and not pair.swapped and pair.same_hands
    return copy("wording", sure=pair.firm) if echoes else None


def _one_stage_is_moved(pair: Comparison) -> Evidence | None:
    sure = pair.overlap >= RELATED and not (pair.shares and pair.worst < RELATED)
    moved = pair.firm and pair.core.links <= pair.other.links and pair.nearly_in_order
    return copy("order", sure=sure) if moved else None


RULES: list[evidence.Rule] = [
    evidence.an_actor_is_missing,
    evidence.every_word_is_kept,
    evidence.both_are_padded,
    evidence.every_stage_has_a_twin,
    _same_order,
    evidence.one_stage_is_edited,
    _every_stage_is_reworded,
    _one_stage_is_moved,
    evidence.same_links,
    evidence.same_frame_and_order,
    evidence.same_turns_shuffled,
]


def tells(one: Arrangement, other: Arrangement, found: Evidence) -> bool:
    """Two telling labels in new sentences counted without any word to bear them out."""
    own = one.telling.keys() - other.telling.keys() - other.hinted
    return bool(own & one.hinted) or (len(own) > 1 and found.ground != "twins")
