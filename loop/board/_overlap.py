"""Find the tasks that overlap a piece of work: fetch candidates, score them, say why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from loop.board import _index as index
from loop.board import _scores as scores
from loop.board._meaning import Meanings, compare
from loop.board._records import Suggestion
from loop.board._state import COLUMNS
from loop.board._work import Weights, Work, weigh
from loop.database.connection import Database
from loop.database.sql import among
from loop.database.tables import tasks
from loop.records.languages import ENGLISH
from loop.records.markers import jaccard_distance, markers
from loop.records.plan import Plan
from loop.records.text import listed

_NEWEST = 100  # Candidates too, where the index can miss a match: by meaning, or not in English.
_POOL = 25
_FLOOR = 0.01
_LEADS_KEPT = 300

_SIZE = sa.select(sa.func.max(tasks.c.id))
_NEWEST_IDS = sa.select(tasks.c.id).order_by(tasks.c.id.desc()).limit(_NEWEST)
_SHOWN = "id", "title", "plan", "status", "claimed_by_agent_id", "replaced_by_task_id"
_CANDIDATES = sa.select(*(COLUMNS[name] for name in _SHOWN), tasks.c.terms).where(
    among(tasks.c.id, "ids")
)
_CANDIDATES_IN_FULL = _CANDIDATES.add_columns(tasks.c.description)
_LEADS = sa.select(tasks.c.id, tasks.c.lead).where(
    tasks.c.id.between(sa.bindparam("first"), sa.bindparam("last")), tasks.c.lead.is_not(None)
)
_KEEP_LEAD = tasks.update().where(tasks.c.id == sa.bindparam("task_id"))


_Row = sa.Row[*tuple[Any, ...]]


@dataclass
class _Pool:
    tasks: Sequence[_Row]
    neighbours: set[int]
    """The closest tasks by words and by meaning."""
    cosines: dict[int, float]
    place: int
    """The work's id, or the one that it would get."""
    worth: dict[str, float]
    """What a match on each of the work's terms is worth."""
    total: float
    """The work's score against itself."""


@dataclass
class _Match:
    task: _Row
    terms: Weights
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
    embed = embed and work.language == ENGLISH  # To the model, texts in any other look alike.
    pool = _fetch(db, work, task_id, max(_POOL, limit + 15), embed)
    matches = {task.id: _match(work, task, pool, symmetric) for task in pool.tasks}
    # From the same neighbours whatever the limit, so that no score depends on it.
    near = [matches[each].raw for each in pool.neighbours]
    chance = scores.by_chance(near, embed)
    leads = _leads(db, pool.place, task_id and max(near, default=0) - chance) if embed else []
    bar = scores.review_bar(chance, leads)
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


def _fetch(db: Database, work: Work, task_id: int | None, count: int, embed: bool) -> _Pool:
    """The candidates. The index ranks by rare terms alone, so `count` is more than are shown."""
    # Work that is not yet a task is counted in, so that it scores as it would once submitted.
    own_id, unsaved, english = task_id or 0, int(task_id is None), work.language == ENGLISH
    with db.read() as connection:
        size = (connection.scalar(_SIZE) or 0) + unsaved
        used = {term: uses + unsaved for term, uses in index.uses(connection, work.keys).items()}

        def closest(terms: Weights) -> list[int]:
            found = index.search(
                connection, scores.importance(terms, used, size), used, size, count + 1
            )
            return [each for each in found if each != own_id]

        by_text = closest(work.english_terms | work.terms | work.title_key)
        by_plan = closest(work.plan_keys) if work.plan else []
        newest = connection.scalars(_NEWEST_IDS).all() if embed or not english else []
    ids = {*by_text, *by_plan, *newest} - {own_id}
    meanings = compare(db, work.text, own_id, ids, size, _POOL) if embed else Meanings({}, [])
    with db.read() as connection:
        query = _CANDIDATES if english else _CANDIDATES_IN_FULL
        rows = connection.execute(query, {"ids": [*ids, *meanings.closest]}).all()
    worth = scores.importance(work.terms, used, size)
    return _Pool(
        tasks=rows,
        neighbours={*by_text[:_POOL], *meanings.closest},
        cosines=meanings.cosines,
        place=task_id or size,
        worth=worth,
        total=sum(worth[term] * weight for term, weight in work.terms.items()),
    )


def _match(work: Work, task: _Row, pool: _Pool, symmetric: Collection[str]) -> _Match:
    """Compare the work with a task, which is read in the work's language."""
    english = work.language == ENGLISH
    terms = task.terms if english else weigh(task.title, task.description, work.language)[0]
    shared = {term: pool.worth[term] for term in pool.worth.keys() & terms.keys()}
    words = scores.likeness(shared, work.terms, terms, pool.total)
    meaning = pool.cosines.get(task.id)
    raw = scores.raw_similarity(words, meaning, abs(pool.place - task.id))
    by_plan, structure = _compare_plans(work.plan, task.plan, symmetric)
    return _Match(task, terms, shared, meaning, raw, by_plan, structure)


def _leads(db: Database, place: int, own: float | None) -> list[float]:
    """By how much the best matches of the tasks before this one led chance. Stores its `own`."""
    with db.read() as connection:
        known = dict(
            connection.execute(_LEADS, {"first": place - _LEADS_KEPT, "last": place}).all()
        )
    if known.pop(place, None) is None and own is not None:
        with db.write() as connection:
            connection.execute(_KEEP_LEAD, {"task_id": place, "lead": own})
    return list(known.values())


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
        if work.terms.keys() == match.terms.keys()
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
