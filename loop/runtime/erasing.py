"""`erase`: remove a participant from runs, batch records, the board and lessons."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from loop.database import is_url
from loop.errors import InputError, needs_extra
from loop.records.base import OutputModel
from loop.records.text import well_formed, words
from loop.runs.chain import tombstone_for
from loop.runs.folder import FolderRuns
from loop.runs.references import RUNS, open_runs
from loop.runs.store import Address, Held, Link, Runs
from loop.runs.traces import Traces, search


class Erasure(OutputModel):
    """What was removed, or under `dry_run` would be."""

    dry_run: bool
    searched: list[str]
    """The place of the runs and any other database, without passwords."""
    runs: list[str]
    """Their ids, oldest first."""
    batch_records: list[str]
    """The keys under which batches had claimed those runs."""
    tasks: list[int] = []
    messages: list[int] = []
    lessons: list[int] = []
    mentions: list[str]
    """Runs that stay: it is no party to them, but their prose has the words of its id or name."""


def erase(
    participant: str,
    *,
    dry_run: bool = False,
    mentioning: Iterable[str] = (),
    runs: Address = RUNS,
    db: str | os.PathLike[str] | None = None,
) -> Erasure:
    """Remove the content of every run that holds a participant. It cannot be undone.

    If it is stopped, call it again.

    Args:
        participant: Its id or name.
        dry_run: Only say what would go.
        mentioning: Words, such as another spelling, whose mere mention erases a run too.
        runs: A folder or a database, whose board and lessons are searched as well.
        db: The database of the board and the lessons, if that is another.
    """
    mentioning = [mentioning] if isinstance(mentioning, str) else list(mentioning)
    if not all(map(words, [participant, *mentioning])):
        raise InputError("erase: give a participant's id, and any other text, as words.")
    for path in (runs, db):
        if isinstance(path, str | os.PathLike):
            _refuse_if_missing(path)
    place, traces = open_runs(runs), Traces(well_formed(participant), mentioning)
    found = search(place, traces)
    # The holders go last, as only they can tell a second try what the participant is called.
    doomed = found.carriers + found.holders
    ids, names = {link.run_id for link in doomed}, {link.run.name.encode() for link in doomed}
    keys = sorted(key for key in place.batch_keys() if place.batch_record(key) in names)
    databases = _databases(place, db)
    stored: dict[str, Any] = {"tasks": [], "messages": [], "lessons": []}
    for database in databases.values():
        for kind, numbers in zip(stored, _forget(database, traces, ids, dry_run), strict=True):
            stored[kind] += numbers
    if not dry_run:
        try:
            _erase_runs(place, keys, doomed)
        finally:
            _scrub(databases.values())
    return Erasure(
        dry_run=dry_run,
        searched=list(dict.fromkeys([str(place), *databases])),
        runs=sorted(ids),
        batch_records=keys,
        mentions=[link.run_id for link in found.mentions],
        **stored,
    )


def _refuse_if_missing(path: str | os.PathLike[str]) -> None:
    if is_url(os.fspath(path)):
        with needs_extra("db"):
            from loop.database.address import refuse_if_missing
        refuse_if_missing(path)
    elif path != RUNS and not os.path.exists(os.path.expanduser(path)):
        raise InputError(f"{path}: does not exist, so nothing was erased. Check its name.")


def _erase_runs(place: Runs, keys: list[str], doomed: list[Link]) -> None:
    try:
        for key in keys:
            with place.keeping(key) as keep:
                keep(None)
        for link in doomed:
            with closing(link.run.open()) as store:
                store.replace(tombstone_for(link, store.read()), None)
    except Held as held:
        raise Held(f"{held} The erasure is NOT complete: give this command again.") from None


def _databases(place: Runs, db: str | os.PathLike[str] | None) -> dict[str, str]:
    """Their addresses, by the names under which they may be shown."""
    if isinstance(place, FolderRuns) and db is None:
        return {}
    given = [getattr(place, "address", None), db]
    with needs_extra("db"):
        from loop.database.address import label, to_url
    urls = {to_url(each): os.fspath(each) for each in given if each is not None}
    return {label(url): address for url, address in urls.items()}


def _forget(db: str, traces: Traces, run_ids: set[str], dry_run: bool) -> list[list[int]]:
    """The ids of the tasks, the messages and the lessons."""
    from loop.board import Board
    from loop.lessons import Lessons

    with Board(db) as board, Lessons(db) as lessons:
        learnt = [
            lesson.id
            for lesson in lessons.lessons()
            if run_ids.intersection(lesson.run_ids)
            or traces.concerns([lesson.title, lesson.text, lesson.concepts])
        ]
        for number in () if dry_run else learnt:
            lessons.remove(number)
        return [*board.erase(traces.concerns, run_ids, dry_run), learnt]


def _scrub(addresses: Iterable[str]) -> None:
    for address in addresses:
        from loop.database.connection import Database

        with closing(Database(address)) as database:
            database.scrub()
