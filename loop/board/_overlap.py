"""Find the tasks that overlap a piece of work: fetch candidates, score them, say why."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from loop.board import _index as index
from loop.board import _scores as scores
from loop.board._meaning import cosines
from loop.board._records import Suggestion
from loop.board._state import COLUMNS
from loop.board._work import Work
from loop.database.connection import Database
from loop.database.sql import among
from loop.database.tables import tasks
from loop.records.markers import jaccard_distance, markers
from loop.records.plan import Plan
from loop.records.text import listed

_NEWEST = 100  # With embeddings these are candidates too, since a paraphrase may share no word.
_POOL = 25
_FLOOR = 0.01

_SIZE = sa.select(sa.func.max(tasks.c.id))
_NEWEST_IDS = sa.select(tasks.c.id).order_by(tasks.c.id.desc()).limit(_NEWEST)
_SHOWN = "id", "title", "plan", "status", "claimed_by_agent_id", "replaced_by_task_id"
_CANDIDATES = sa.select(*(COLUMNS[name] for name in _SHOWN), tasks.c.terms).where(
    among(tasks.c.id, "ids")
)


_Row = sa.Row[*tuple[Any, ...]]


@dataclass
class _Match:
    task: _Row
    shared: dict[str, float]
    meaning: float | None
    raw: float
    by_plan: float
    structure: str


def overlaps(
    db: Database,
    work: Work,
    task_id: int | None,
    limit: int,
    symmetric: Collection[str],
    embed: bool,
) -> list[Suggestion]:
    """The best matches for a task, or for work that is not on the board if `task_id` is None."""
    # Work that is not yet a task is counted in, so that it scores as it would once submitted.
    own_id, unsaved = task_id or 0, int(task_id is None)
    with db.read() as connection:
        size = (connection.scalar(_SIZE) or 0) + unsaved
        used = index.uses(connection, work.keys)
        used = {term: count + unsaved for term, count in used.items()}

        def closest(weights: dict[str, float]) -> list[int]:
            # The index ranks by rare terms alone, so it is asked for more than will be shown.
            found = index.search(connection, weights, used, size, max(_POOL, limit + 15) + 1)
            return [each for each in found if each != own_id]

        worth = scores.importance(work.terms, used, size)
        by_text = closest(worth | scores.importance(work.title_key, used, size))
        by_plan = closest(scores.importance(work.plan_keys, used, size)) if work.plan else []
        newest = connection.scalars(_NEWEST_IDS).all() if embed else []
        ids = {*by_text, *by_plan, *newest} - {own_id}
        candidates = connection.execute(_CANDIDATES, {"ids": list(ids)}).all()

    meanings = cosines(db, work.text, own_id, ids) if embed else {}
    total = sum(worth[term] * weight for term, weight in work.terms.items())

    def match(task: _Row) -> _Match:
        terms, meaning = task.terms, meanings.get(task.id)
        shared = {term: worth[term] for term in worth.keys() & terms.keys()}
        words = scores.likeness(shared, work.terms, terms, total)
        raw = scores.raw_similarity(words, meaning, abs((task_id or size) - task.id))
        return _Match(task, shared, meaning, raw, *_compare_plans(work.plan, task.plan, symmetric))

    matches = {task.id: match(task) for task in candidates}
    # From the same neighbours whatever the limit, so that no score depends on it.
    bar = scores.review_bar((matches[each].raw for each in by_text[:_POOL]), embed)
    scored = {
        each: round(max(scores.text_score(found.raw, bar), found.by_plan), 4)
        for each, found in matches.items()
    }
    best = sorted(scored, key=lambda each: (-scored[each], each))[:limit]
    return [
        _suggestion(matches[each], scored[each], work, task_id)
        for each in best
        if scored[each] >= _FLOOR
    ]


def _compare_plans(plan: Plan | None, stored: Any, symmetric: Collection[str]) -> tuple[float, str]:
    if not plan or not stored:
        return 0, ""
    other = Plan.model_validate(stored)
    ours, theirs = markers(plan, symmetric), markers(other, symmetric)
    cast, other_cast = ({role.participant for role in each.roles} for each in (plan, other))
    people = sorted(cast & other_cast)
    return (
        scores.structure_score(1 - jaccard_distance(ours, theirs), bool(people)),
        f"Their plans share {len(ours & theirs)} of {len(ours | theirs)} structural markers"
        + (f", and both involve {listed(people, 5)}." if people else ", but no participant."),
    )


def _suggestion(match: _Match, score: float, work: Work, task_id: int | None) -> Suggestion:
    task = match.task
    both = (task_id or 0) + task.id
    return Suggestion(
        id=both * (both + 1) // 2 + task.id,  # Cantor's pairing: one lasting number for each pair.
        task_id=task_id,
        candidate_task_id=task.id,
        similarity_score=score,
        evidence=_evidence(match, work),
        suggested_action=scores.action(score),
        candidate_title=task.title,
        candidate_status=task.status,
        candidate_claimed_by_agent_id=task.claimed_by_agent_id,
    )


def _evidence(match: _Match, work: Work) -> str:
    telling = sorted(match.shared, key=lambda term: (-match.shared[term], term))
    sentences = [
        "The texts have the same keywords."
        if work.terms.keys() == match.task.terms.keys()
        else f"Both mention {listed((work.spelling[term] for term in telling), 6)}."
        if telling
        else "The texts share no keyword.",
        match.structure,
    ]
    if match.meaning is not None:
        sentences.append(f"Their closeness in meaning is {max(0, match.meaning):.2f} of 1.")
    if successor := match.task.replaced_by_task_id:
        sentences.append(f"It was cancelled in favour of task {successor}.")
    return " ".join(filter(None, sentences))
