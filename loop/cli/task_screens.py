"""How `tasks` prints a task, its overlaps and a message."""

import json
from typing import TYPE_CHECKING

from loop.cli.entries import one_line, say_text
from loop.cli.output import note, say, say_json

if TYPE_CHECKING:
    from loop.board import Message, Suggestion, Task


def say_task(task: "Task", as_json: bool) -> None:
    """Print a task's state and title."""
    if as_json:
        say_json(task)
        return
    state = task.status.replace("_", " ")
    if task.replaced_by_task_id:
        state += f" in favour of task {task.replaced_by_task_id}"
    elif task.claimed_by_agent_id and task.status != "cancelled":
        state += f" by {task.claimed_by_agent_id}"
    if task.lease_expires_at:
        state += f" until {task.lease_expires_at:%Y-%m-%d %H:%M:%S} UTC"
    say(one_line(f"Task {task.id} ({state}): {task.title}"))


def say_suggestions(found: list["Suggestion"], as_json: bool) -> None:
    """Print overlaps, each with its evidence."""
    if as_json:
        say_json(found)
        return
    for each in found:
        holder = each.candidate_claimed_by_agent_id
        state = each.candidate_status.replace("_", " ") + (f", {holder}" if holder else "")
        verdict = f"{each.similarity_score:.2f} {each.suggested_action:9}"
        task = one_line(f"task {each.candidate_task_id} ({state}): {each.candidate_title}")
        say(f"{verdict}  {task}")
        say(f"{'':16}{one_line(each.evidence)}", dim=True)
    if not found:
        note("No overlap found. That does not prove the work is unique.")


def say_details(task: "Task") -> None:
    """Print what `say_task` leaves out."""
    output = task.output
    if not isinstance(output, str | None):
        output = json.dumps(output, ensure_ascii=False)
    details = {
        "Mission": task.mission_id,
        "Domain": task.domain_id,
        "Submitted": f"{task.created_at:%Y-%m-%d %H:%M:%S} UTC",
        "Plan": task.plan and f"{task.plan.title} ({task.plan.operator}); --json prints it whole",
        "Output": output,
        "Description": task.description,
    }
    for name, value in details.items():
        if value:
            say_text(f"{name}:", value)


def say_message(message: "Message") -> None:
    """Print a message, with its sender."""
    about = f", about task {message.task_id}" if message.task_id else ""
    say_text(f"Message {message.id} from {message.agent_id}{about}:", message.text)
