"""How alike two tasks are, and what that means on the scale that agents act on."""

import heapq
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from loop.board._records import Action
from loop.board._work import Weights
from loop.records.languages import stem
from loop.records.text import words

REVIEW, REFERENCE = 0.5, 0.8

_EVERYDAY = {
    stem(word)
    for word in words(
        """add allow bug change check create error fix get implement improve issue make need new
        please problem remove set support task update use user work write"""
    )
}

_CROWD = 10
# The raw similarity that reaches `reference`, and the most that `review` ever asks for.
_SAME, _ALIKE = 0.85, 0.75

# How far a match must lead chance to reach `review`: at first, and at least and at most.
_LEAD, _LEAST_LEAD, _MOST_LEAD = 0.36, 0.27, 0.42
_ENOUGH_LEADS = 150

# Plans that are 0.4 apart pass the default policy as different.
_BY_STRUCTURE = 0.6, 0.8


def importance(terms: Weights, used: Mapping[str, int], size: int) -> dict[str, float]:
    """What a match on each term is worth: much more for a rare one.

    A small board cannot show which words are common. So it is counted as fifty tasks larger,
    twenty of them with the everyday words, and a word that two tasks share is as rare as any.
    """
    uses = {term: max(2, used.get(term, 0)) + 20 * (term in _EVERYDAY) for term in terms}
    return {
        term: weight * math.log((size + 50) / uses[term]) ** 2 for term, weight in terms.items()
    }


def likeness(shared: Mapping[str, float], own: Weights, other: Weights, total: float) -> float:
    """Another task's score on the `shared` terms, as a share of the task's own `total` score.

    Only one text's word counts are needed, so no stored weight goes stale as the board grows.
    A short text would score too well on one rare word; no cosine exceeds the second bound.
    """
    matched = sum(worth * other[term] for term, worth in shared.items())
    covered = sum(worth * own[term] for term, worth in shared.items())
    return min(matched / total, math.sqrt(covered / total))


def raw_similarity(wording: float, meaning: float | None, apart: int) -> float:
    """How alike two texts are, which were filed `apart` tasks from each other."""
    raw = wording if meaning is None else 0.55 * wording + 0.45 * max(0, meaning)
    # Repeated work is mostly filed close together. That lifts a doubtful match, never a sure one.
    return raw + 0.6 * raw * max(0, 1 - raw / _SAME) * 50 / (50 + apart)


def by_chance(raws: Iterable[float], with_meaning: bool) -> float:
    """The part of a raw similarity that chance explains, given that of the closest neighbours.

    The tenth closest shows how alike tasks are by chance. That is more on a large board, and
    more in a series such as "Port X", "Port Y", so a match must stand out from it.
    """
    least = 0.22 if with_meaning else 0.06
    return 0.7 * heapq.nlargest(_CROWD, [*raws, *[least] * _CROWD])[-1]


def review_bar(chance: float, earlier_leads: Sequence[float]) -> float:
    """The raw similarity that deserves a review.

    People who report a fault in their own words lead chance by less than those who fill in a
    pattern. So a board that knows its tasks' leads asks for one that a fifth of them reach.
    """
    lead = _LEAD
    if len(earlier_leads) >= _ENOUGH_LEADS:
        lead = min(max(statistics.quantiles(earlier_leads, n=5)[-1], _LEAST_LEAD), _MOST_LEAD)
    return min(chance + lead, _ALIKE)


def text_score(raw: float, bar: float) -> float:
    """The calibrated score of two texts."""
    return _calibrated(raw, bar, _SAME)


def structure_score(share: float, same_people: bool) -> float:
    """The calibrated score of two plans that have this share of their markers in common."""
    score = _calibrated(share, *_BY_STRUCTURE)
    # Any two plans share some shape. Among other participants it is not the same work.
    return score if same_people else score / 2


def action(score: float) -> Action:
    """What an agent should do about a score."""
    return "reference" if score > REFERENCE else "review" if score >= REVIEW else "proceed"


def _calibrated(raw: float, review: float, same: float) -> float:
    """Straight lines that take `review` and `same` to the edges of their bands."""
    for (x0, y0), (x1, y1) in pairwise([(0, 0), (review, REVIEW), (same, REFERENCE), (1, 1)]):
        if raw <= x1:
            return y0 + (y1 - y0) * (raw - x0) / (x1 - x0)
    return 1
