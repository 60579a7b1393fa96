"""Read and change a task's state. No job ends a lease: readers compare it with the clock."""

from typing import Any

import sqlalchemy as sa

from loop.board._records import Conflict, Task
from loop.database.sql import NOW
from loop.database.tables import tasks
from loop.errors import InputError
from loop.records.text import quoted

UNCLAIMED = {"status": "ready", "claimed_by_agent_id": None, "lease_expires_at": None}
LAPSED = tasks.c.lease_expires_at <= NOW

COLUMNS = {name: tasks.c[name] for name in Task.model_fields} | {
    name: sa.case((LAPSED, sa.literal(value, tasks.c[name].type)), else_=tasks.c[name]).label(name)
    for name, value in UNCLAIMED.items()
}
"""Each field of a Task, as it stands at this moment."""

TASKS = sa.select(*COLUMNS.values())
_BY_ID = TASKS.where(tasks.c.id == sa.bindparam("task_id"))


def find(connection: sa.Connection, task_id: int) -> Task:
    """The task with this id."""
    row = connection.execute(_BY_ID, {"task_id": task_id}).mappings().first()
    if row is None:
        raise InputError(f"There is no task {task_id} on this board. List the tasks for their ids.")
    return Task(**row)


def change(connection: sa.Connection, task_id: int, **values: Any) -> Task:
    """Set some of a task's columns."""
    connection.execute(tasks.update().where(tasks.c.id == task_id).values(values))
    return find(connection, task_id)


def change_held(connection: sa.Connection, task_id: int, agent_id: str, **values: Any) -> Task:
    """Set some of a task's columns, provided that this agent's lease on it is running."""
    task = find(connection, task_id)
    if task.status == "ready":
        raise Conflict(f"Task {task_id} is not claimed, or its lease ran out. Claim it first.")
    if not task.lease_expires_at or task.claimed_by_agent_id != agent_id:
        raise Conflict(f"{standing(task)} {quoted(agent_id)} cannot change it.")
    return change(connection, task_id, **values)


def standing(task: Task) -> str:
    """A sentence on who holds a task, or how it ended."""
    if task.lease_expires_at:
        until = f"{task.lease_expires_at:%Y-%m-%d %H:%M:%S} UTC"
        return f"Task {task.id} is held by {quoted(task.claimed_by_agent_id)} until {until}."
    if task.replaced_by_task_id:
        return f"Task {task.id} was cancelled in favour of task {task.replaced_by_task_id}."
    return f"Task {task.id} has ended ({task.status})."
