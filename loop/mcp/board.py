"""The tools of the board. A docstring here is what the calling model reads."""

from typing import Any

from loop.board import Conflict, Message, Status, Suggestion, Task
from loop.board._board import Limit
from loop.database.arguments import Name
from loop.errors import InputError
from loop.mcp.confine import plans_named
from loop.mcp.tools import Page, Tools
from loop.mcp.workspace import Workspace
from loop.readers.files import document, parse
from loop.records.plan import Plan
from loop.records.text import counted, quoted
from loop.runs.store import Runs


def add_task_tools(tools: Tools, space: Workspace) -> None:
    @tools.writes
    def submit_mesh_task(
        title: str,
        description: str = "",
        mission_id: str | None = None,
        domain_id: str | None = None,
        plan: dict[str, Any] | str | None = None,
    ) -> Task:
        """Put a ready task on the shared board. Call get_overlap_suggestions before working on it.

        `plan` is a plan as generate_plans returns it, or "RUN:N" for a run's Nth plan, from 1.
        """
        return space.board().submit(
            title,
            description,
            mission_id=mission_id,
            domain_id=domain_id,
            plan=_plan(plan, space.runs),
        )

    @tools.reads
    def get_overlap_suggestions(
        task_id: int | None = None,
        limit: Limit = 10,
        title: str | None = None,
        description: str = "",
        plan: dict[str, Any] | str | None = None,
    ) -> list[Suggestion]:
        """Find tasks that may be the same work, best first.

        Give a `task_id`; or, to check work before it is submitted, a `title` with any `description`
        and `plan`. `suggested_action` is "reference" above 0.8 (build on that task), "review" from
        0.5 (read it first), and else "proceed". An empty result does not prove uniqueness: the
        same work in other words can be missed.
        """
        if task_id is not None and not (title or description or plan):
            return space.board().suggestions(task_id, limit)
        if task_id is None and title is not None:
            return space.board().check(
                title, description, plan=_plan(plan, space.runs), limit=limit
            )
        raise InputError("Give either task_id, or a title with any description and plan.")

    @tools.reads
    def get_mesh_task(task_id: int) -> Task:
        """Get one task, with its status, holder and output."""
        return space.board().get(task_id)

    @tools.reads
    def list_mesh_tasks(
        status: Status | None = None,
        mission_id: str | None = None,
        domain_id: str | None = None,
        claimed_by_agent_id: Name | None = None,
        after: int = 0,
        limit: Page = 50,
    ) -> list[Task]:
        """List the tasks that match every filter, oldest first.

        For the next page, pass the last id as `after`.
        """
        return space.board().tasks(
            status,
            mission_id=mission_id,
            domain_id=domain_id,
            agent_id=claimed_by_agent_id,
            after=after,
            limit=limit,
        )

    @tools.writes
    def claim_mesh_task(
        agent_id: str,
        task_id: int | None = None,
        lease_seconds: float = 300,
        mission_id: str | None = None,
        domain_id: str | None = None,
    ) -> Task:
        """Take a ready task. Only one agent can, and only until its lease runs out.

        Without `task_id`, takes the oldest ready task, within any `mission_id` and `domain_id`.
        Renew the lease with heartbeat_mesh_task, or the task becomes ready for others again.
        """
        if task_id is not None:
            return space.board().claim(task_id, agent_id, lease_seconds=lease_seconds)
        task = space.board().claim_next(
            agent_id, lease_seconds=lease_seconds, mission_id=mission_id, domain_id=domain_id
        )
        if task is None:
            raise Conflict("No matching task is ready. Try again later, or submit one.")
        return task

    @tools.writes
    def heartbeat_mesh_task(
        task_id: int, agent_id: str, lease_seconds: float | None = None
    ) -> Task:
        """Mark your task in progress and renew its lease, by default for as long as before.

        If the error says that you no longer hold the task, stop working on it.
        """
        return space.board().heartbeat(task_id, agent_id, lease_seconds=lease_seconds)

    @tools.writes
    def complete_mesh_task(task_id: int, agent_id: str, output: Any = None) -> Task:
        """Finish a task that you hold. `output` is text or any JSON value, for others to use."""
        return space.board().complete(task_id, agent_id, output)

    @tools.ends
    def fail_mesh_task(task_id: int, agent_id: str, output: Any = None) -> Task:
        """End a task that you hold as failed, for good. `output` says why."""
        return space.board().fail(task_id, agent_id, output)

    @tools.writes
    def release_mesh_task(task_id: int, agent_id: str) -> Task:
        """Give back a task that you hold, so that another agent can claim it."""
        return space.board().release(task_id, agent_id)

    @tools.ends
    def cancel_mesh_task(task_id: int, replaced_by_task_id: int | None = None) -> Task:
        """Cancel a task that has not ended, whoever holds it, perhaps in favour of another."""
        return space.board().cancel(task_id, in_favour_of=replaced_by_task_id)


def add_message_tools(tools: Tools, space: Workspace) -> None:
    @tools.writes
    def send_mesh_message(
        agent_id: str, recipient_agent_id: str, text: str, task_id: int | None = None
    ) -> Message:
        """Leave a message for another agent, perhaps about a task. `agent_id` is you."""
        return space.board().send(agent_id, recipient_agent_id, text, task_id=task_id)

    @tools.reads
    def list_mesh_messages(
        recipient_agent_id: str, after: int = 0, limit: Page = 50
    ) -> list[Message]:
        """List an agent's messages, oldest first. Pass the last id seen as `after` for new ones."""
        return space.board().messages(recipient_agent_id, after=after, limit=limit)


def _plan(given: dict[str, Any] | str | None, runs: Runs) -> Plan | None:
    if not isinstance(given, str):
        return None if given is None else parse(Plan, document(given, "plan"))
    plans = plans_named(given, runs)
    if len(plans) != 1:
        raise InputError(f"{quoted(given)} has {counted(len(plans), 'plan')}. Name one, as RUN:N.")
    return plans[0]
