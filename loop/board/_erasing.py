"""Blank the tasks and messages that concern someone. Their ids and times stay."""

from collections.abc import Callable

import sqlalchemy as sa

from loop.board._records import ENDED
from loop.database.connection import Database
from loop.database.sql import among
from loop.database.tables import messages, task_terms, tasks, terms

Concerns = Callable[[object], bool]

ERASED = "(erased)"

_TASK_TEXTS = "title", "description", "plan", "output"
_TASK_NAMES = "mission_id", "domain_id", "claimed_by_agent_id"
_AGENTS = "agent_id", "recipient_agent_id"
_BLANK = {"title": ERASED, "description": "", "terms": {}} | dict.fromkeys(
    ("plan", "output", "embedding", "lead", "lease_expires_at")
)


def erase(
    db: Database, concerns: Concerns, missions: set[str], dry_run: bool
) -> tuple[list[int], list[int]]:
    """A task goes with its mission, and a message with its task. An open task is cancelled."""
    with db.read() as connection:
        rows = connection.execute(sa.select(*tasks.c["id", "status", *_TASK_TEXTS, *_TASK_NAMES]))
        found_tasks = {
            row["id"]: _BLANK
            | {"status": row["status"] if row["status"] in ENDED else "cancelled"}
            | {name: ERASED for name in _TASK_NAMES if concerns(row[name])}
            for row in rows.mappings()
            if concerns({name: row[name] for name in _TASK_TEXTS + _TASK_NAMES})
            or row["mission_id"] in missions
        }
        found_messages = {
            row["id"]: {"text": ERASED} | names
            for row in connection.execute(messages.select()).mappings()
            for names in [{name: ERASED for name in _AGENTS if concerns(row[name])}]
            if names or concerns(row["text"]) or row["task_id"] in found_tasks
        }
    if not dry_run:
        with db.write() as connection:
            _unindex(connection, list(found_tasks))
            for table, found in ((tasks, found_tasks), (messages, found_messages)):
                for number, values in found.items():
                    connection.execute(table.update().where(table.c.id == number).values(values))
    return sorted(found_tasks), sorted(found_messages)


def _unindex(connection: sa.Connection, ids: list[int]) -> None:
    removal = task_terms.delete().where(among(task_terms.c.task_id, "ids"))
    used = connection.scalars(removal.returning(task_terms.c.term), {"ids": ids}).all()
    if used:
        fewer = terms.update().where(terms.c.term == sa.bindparam("name"))
        connection.execute(fewer.values(uses=terms.c.uses - 1), [{"name": term} for term in used])
        connection.execute(terms.delete().where(terms.c.uses <= 0))
