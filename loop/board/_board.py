"""The board's methods. Each checks its arguments and makes one transaction."""

import os
from typing import Annotated

import sqlalchemy as sa
from pydantic import Field

from loop.board import _index as index
from loop.board import _state as state
from loop.board._erasing import Concerns, erase
from loop.board._overlap import overlaps
from loop.board._records import ENDED, Conflict, Message, Status, Suggestion, Task
from loop.database.arguments import Body, Count, Id, Json, Name, Title, checked
from loop.database.connection import Store
from loop.database.sql import NOW
from loop.database.tables import messages, tasks
from loop.errors import InputError
from loop.readers.files import FileOrData
from loop.readers.vocabulary import load_vocabulary
from loop.records.plan import Plan
from loop.records.vocabulary import Vocabulary

Lease = Annotated[float, Field(gt=0, le=366 * 86400)]
Limit = Annotated[int, Field(ge=1, le=50)]

_ADD_TASK = tasks.insert().values(status="ready", created_at=NOW).returning(*state.COLUMNS.values())
_ADD_MESSAGE = messages.insert().values(created_at=NOW).returning(messages)


class Board(Store):
    """Tasks and messages in a SQLite file or a PostgreSQL database.

    `embed` also compares tasks by meaning, and needs the [embed] extra. `vocabulary` says which
    edges of a plan are symmetric.
    """

    def __init__(
        self,
        db: str | os.PathLike[str],
        *,
        embed: bool = False,
        vocabulary: Vocabulary | FileOrData | None = None,
    ) -> None:
        self._embed = embed
        self._symmetric = load_vocabulary(vocabulary).symmetric
        super().__init__(db)

    @checked
    def submit(
        self,
        title: Title,
        description: Body = "",
        *,
        mission_id: Name | None = None,
        domain_id: Name | None = None,
        plan: Plan | None = None,
    ) -> Task:
        """Add a ready task. Every process's suggestions include it from this moment."""
        with self._db.read() as connection:
            work = index.read_work(connection, title, description, plan)
        row = {
            "title": title,
            "description": description,
            "mission_id": mission_id,
            "domain_id": domain_id,
            "plan": plan,
            "terms": work.english_terms,
        }
        with self._db.write() as connection:
            task = Task(**connection.execute(_ADD_TASK, row).mappings().one())
            index.add(connection, task.id, work.keys)
        return task

    @checked
    def suggestions(self, task_id: Id, limit: Limit = 10) -> list[Suggestion]:
        """The tasks most like this one, best first. Finding none does not prove it unique."""
        with self._db.read() as connection:
            task = state.find(connection, task_id)
            work = index.read_work(connection, task.title, task.description, task.plan, task_id)
        return overlaps(self._db, work, task_id, limit, self._symmetric, self._embed)

    @checked
    def check(
        self, title: Title, description: Body = "", *, plan: Plan | None = None, limit: Limit = 10
    ) -> list[Suggestion]:
        """The suggestions that this work would get if it were submitted. It adds no task."""
        with self._db.read() as connection:
            work = index.read_work(connection, title, description, plan)
        return overlaps(self._db, work, None, limit, self._symmetric, self._embed)

    @checked
    def get(self, task_id: Id) -> Task:
        """One task."""
        with self._db.read() as connection:
            return state.find(connection, task_id)

    @checked
    def tasks(
        self,
        status: Status | None = None,
        *,
        mission_id: Name | None = None,
        domain_id: Name | None = None,
        agent_id: Name | None = None,
        after: Id = 0,
        limit: Count | None = None,
    ) -> list[Task]:
        """The tasks that match every filter given, oldest first, from the id past `after`."""
        wanted = _matching(
            status=status, mission_id=mission_id, domain_id=domain_id, claimed_by_agent_id=agent_id
        )
        query = state.TASKS.where(tasks.c.id > after, *wanted).order_by(tasks.c.id).limit(limit)
        with self._db.read() as connection:
            return [Task(**row) for row in connection.execute(query).mappings()]

    @checked
    def claim(self, task_id: Id, agent_id: Name, *, lease_seconds: Lease = 300) -> Task:
        """Take a ready task until the lease runs out. Raises Conflict if it is not ready."""
        with self._db.write() as connection:
            task = state.find(connection, task_id)
            if task.status != "ready":
                raise Conflict(f"{state.standing(task)} Claim another.")
            return _lease(connection, task_id, agent_id, lease_seconds)

    @checked
    def claim_next(
        self,
        agent_id: Name,
        *,
        lease_seconds: Lease = 300,
        mission_id: Name | None = None,
        domain_id: Name | None = None,
    ) -> Task | None:
        """Claim the oldest ready task, if there is one."""
        wanted = _matching(mission_id=mission_id, domain_id=domain_id)
        oldest = sa.select(sa.func.min(tasks.c.id)).where(tasks.c.status == "ready", *wanted)
        with self._db.write() as connection:
            connection.execute(tasks.update().where(state.LAPSED).values(state.UNCLAIMED))
            task_id = connection.scalar(oldest)
            return _lease(connection, task_id, agent_id, lease_seconds) if task_id else None

    @checked
    def heartbeat(self, task_id: Id, agent_id: Name, *, lease_seconds: Lease | None = None) -> Task:
        """Mark a held task in progress, and renew its lease, by default for as long as before."""
        seconds = lease_seconds or tasks.c.lease_seconds
        renewed = {"lease_seconds": seconds, "lease_expires_at": NOW + seconds}
        return self._change_held(task_id, agent_id, status="in_progress", **renewed)

    @checked
    def complete(self, task_id: Id, agent_id: Name, output: Json = None) -> Task:
        """Finish a held task, and attach any JSON value as its output."""
        ended = {"output": output, "lease_expires_at": None}
        return self._change_held(task_id, agent_id, status="finished", **ended)

    @checked
    def fail(self, task_id: Id, agent_id: Name, output: Json = None) -> Task:
        """End a held task as failed; `output` says why."""
        ended = {"output": output, "lease_expires_at": None}
        return self._change_held(task_id, agent_id, status="failed", **ended)

    @checked
    def release(self, task_id: Id, agent_id: Name) -> Task:
        """Make a held task ready for another agent."""
        return self._change_held(task_id, agent_id, **state.UNCLAIMED)

    @checked
    def cancel(self, task_id: Id, *, in_favour_of: Id | None = None) -> Task:
        """Cancel a task that has not ended. A holder learns of it at its next heartbeat."""
        if in_favour_of == task_id:
            raise InputError(f"Task {task_id} cannot replace itself. Name the task that stays.")
        with self._db.write() as connection:
            task = state.find(connection, task_id)
            if task.status in ENDED:
                raise Conflict(f"{state.standing(task)} There is nothing to cancel.")
            # Two agents that each give way to the other would leave the work undone.
            kept = None if in_favour_of is None else state.find(connection, in_favour_of)
            if kept and kept.status == "cancelled":
                raise Conflict(f"{state.standing(kept)} It cannot replace task {task_id}.")
            ended = {"replaced_by_task_id": in_favour_of, "lease_expires_at": None}
            holder = {"claimed_by_agent_id": task.claimed_by_agent_id}
            return state.change(connection, task_id, status="cancelled", **ended, **holder)

    @checked
    def send(
        self,
        agent_id: Name,
        recipient_agent_id: Name,
        text: Annotated[Body, Field(min_length=1)],
        *,
        task_id: Id | None = None,
    ) -> Message:
        """Leave a message for another agent."""
        row = {"agent_id": agent_id, "recipient_agent_id": recipient_agent_id, "text": text}
        with self._db.write() as connection:
            about = None if task_id is None else state.find(connection, task_id).id
            added = connection.execute(_ADD_MESSAGE, {**row, "task_id": about})
            return Message(**added.mappings().one())

    @checked
    def messages(
        self, recipient_agent_id: Name, *, after: Id = 0, limit: Count | None = None
    ) -> list[Message]:
        """An agent's messages, oldest first. Pass the last id seen as `after` to get new ones."""
        wanted = messages.c.recipient_agent_id == recipient_agent_id, messages.c.id > after
        query = messages.select().where(*wanted).order_by(messages.c.id).limit(limit)
        with self._db.read() as connection:
            return [Message(**row) for row in connection.execute(query).mappings()]

    def erase(
        self, concerns: Concerns, missions: set[str], dry_run: bool
    ) -> tuple[list[int], list[int]]:
        """The board's part of `loop.erase`. Returns the ids of the tasks and of the messages."""
        return erase(self._db, concerns, missions, dry_run)

    def _change_held(self, task_id: int, agent_id: str, **values: object) -> Task:
        with self._db.write() as connection:
            return state.change_held(connection, task_id, agent_id, **values)


def _matching(**wanted: str | None) -> list[sa.ColumnElement[bool]]:
    return [state.COLUMNS[name] == value for name, value in wanted.items() if value is not None]


def _lease(connection: sa.Connection, task_id: int, agent_id: str, seconds: float) -> Task:
    return state.change(
        connection,
        task_id,
        status="claimed",
        claimed_by_agent_id=agent_id,
        lease_seconds=seconds,
        lease_expires_at=NOW + seconds,
    )
