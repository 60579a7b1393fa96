"""`tasks`: the board, for people and for agents that have a shell."""

import json
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from loop.cli.entries import pages, say_json_pages, say_table_pages, say_text
from loop.cli.flags import db_option, page_options, runs_option, stacked
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.records.text import one_line
from loop.vectors import load_model

if TYPE_CHECKING:
    from loop.board import Board, Task
    from loop.records.plan import Plan

_common = stacked(db_option, json_option)
_task_id = click.argument("task_id", type=int)
_agent = click.option("--agent", "agent_id", required=True, metavar="ID", help="Who you are.")
_held = stacked(_task_id, _agent)
_scope = stacked(
    click.option("--mission", "mission_id", metavar="ID", help="The task's mission."),
    click.option("--domain", "domain_id", metavar="ID", help="The task's domain."),
)
_comparing = stacked(
    click.option(
        "--limit",
        type=click.IntRange(1, 50),
        default=10,
        show_default=True,
        help="How many overlaps.",
    ),
    click.option("--embed", is_flag=True, help="Also compare by meaning (the [embed] extra)."),
    click.option("--vocab", "vocabulary", help="The plans' vocabulary: a name or a path."),
)
_work = stacked(
    click.argument("title", required=False),
    click.argument("description", required=False),
    click.option("--plan", metavar="RUN:N", help="A run's plan, counted from 1, or FILE[:N]."),
    runs_option,
)
if TYPE_CHECKING:
    from loop.board import Message, Suggestion, Task


@click.group()
def tasks() -> None:
    """Share tasks between agents, and see which overlap."""


@tasks.command()
@stacked(_work, _scope, _comparing, _common)
def submit(
    db: str,
    mission_id: str | None,
    domain_id: str | None,
    limit: int,
    embed: bool,
    vocabulary: str | None,
    as_json: bool,
    **work: Any,
) -> None:
    """Put a task on the board, and show what it overlaps.

    With --plan, TITLE and DESCRIPTION default to the plan's title and summary.
    """
    title, description, plan = _describe(**work)
    board = _board(db, embed=embed, vocabulary=vocabulary)
    if embed:
        load_model()  # Fail before anything is added.
    task = board.submit(title, description, mission_id=mission_id, domain_id=domain_id, plan=plan)
    found = board.suggestions(task.id, limit)
    if as_json:
        say_json({**task.model_dump(), "suggestions": found})
        return
    say_task(task, as_json=False)
    if close := [each for each in found if each.suggested_action != "proceed"]:
        say("\nIt may repeat other work:")
        say_suggestions(close, as_json=False)


@tasks.command()
@stacked(_work, _comparing, _common)
def check(
    db: str, limit: int, embed: bool, vocabulary: str | None, as_json: bool, **work: Any
) -> None:
    """Show what some work would overlap, without submitting it."""
    title, description, plan = _describe(**work)
    board = _board(db, embed=embed, vocabulary=vocabulary)
    say_suggestions(board.check(title, description, plan=plan, limit=limit), as_json)


@tasks.command()
@stacked(_task_id, _comparing, _common)
def overlaps(db: str, task_id: int, limit: int, as_json: bool, **settings: Any) -> None:
    """Show the tasks that are most like one on the board."""
    say_suggestions(_board(db, **settings).suggestions(task_id, limit), as_json)


@tasks.command("list")
@click.option("--status", help="ready, claimed, in_progress, finished, failed or cancelled.")
@click.option("--agent", "agent_id", metavar="ID", help="The agent that holds or ended it.")
@stacked(_scope, page_options, _common)
def list_tasks(db: str, as_json: bool, after: int, limit: int | None, **filters: Any) -> None:
    """List tasks, oldest first."""
    found = pages(partial(_board(db).tasks, **filters), after, limit)
    if as_json:
        say_json_pages(found)
    else:
        say_table_pages(found, ("id", "status", "agent", "title"), _row, "No tasks.")


@tasks.command()
@stacked(_task_id, _common)
def show(db: str, task_id: int, as_json: bool) -> None:
    """Print one task."""
    task = _board(db).get(task_id)
    say_task(task, as_json)
    if not as_json:
        say_details(task)


@tasks.command()
@click.argument("task_id", type=int, required=False)
@click.option("--lease", default=300.0, metavar="SECONDS", show_default=True, help="How long for.")
@stacked(_agent, _scope, _common)
def claim(
    db: str, task_id: int | None, agent_id: str, lease: float, as_json: bool, **scope: Any
) -> None:
    """Take a task, by default the oldest ready one. Exits 1 if none is ready."""
    if task_id is not None and any(scope.values()):
        raise InputError("--mission and --domain choose a task. Give them or TASK_ID, not both.")
    board = _board(db)
    if task_id is not None:
        say_task(board.claim(task_id, agent_id, lease_seconds=lease), as_json)
    elif task := board.claim_next(agent_id, lease_seconds=lease, **scope):
        say_task(task, as_json)
    else:
        note("No task is ready.")
        raise SystemExit(1)


@tasks.command()
@click.option("--lease", "lease_seconds", type=float, metavar="SECONDS", help="A new length.")
@stacked(_held, _common)
def heartbeat(db: str, as_json: bool, **arguments: Any) -> None:
    """Renew your lease, and mark the task in progress."""
    say_task(_board(db).heartbeat(**arguments), as_json)


@tasks.command()
@click.option("--output", metavar="TEXT", help="The result, or where to find it.")
@stacked(_held, _common)
def complete(db: str, as_json: bool, **arguments: Any) -> None:
    """Finish a task that you hold."""
    say_task(_board(db).complete(**arguments), as_json)


@tasks.command()
@click.option("--output", metavar="TEXT", help="What went wrong.")
@stacked(_held, _common)
def fail(db: str, as_json: bool, **arguments: Any) -> None:
    """End a task that you hold as failed."""
    say_task(_board(db).fail(**arguments), as_json)


@tasks.command()
@stacked(_held, _common)
def release(db: str, as_json: bool, **arguments: Any) -> None:
    """Give back a task that you hold."""
    say_task(_board(db).release(**arguments), as_json)


@tasks.command()
@click.option("--in-favour-of", type=int, metavar="ID", help="The task that covers this one.")
@stacked(_task_id, _common)
def cancel(db: str, as_json: bool, **arguments: Any) -> None:
    """Cancel a task that has not ended."""
    say_task(_board(db).cancel(**arguments), as_json)


@tasks.command()
@click.argument("text")
@click.option("--to", "recipient_agent_id", required=True, metavar="ID", help="The other agent.")
@click.option("--task", "task_id", type=int, metavar="ID", help="The task that it is about.")
@stacked(_agent, _common)
def send(db: str, as_json: bool, **arguments: Any) -> None:
    """Leave a message for another agent."""
    message = _board(db).send(**arguments)
    if as_json:
        say_json(message)
    else:
        say(f"Message {message.id} sent to {one_line(message.recipient_agent_id)}.")


@tasks.command()
@stacked(_agent, page_options, _common)
def messages(db: str, agent_id: str, as_json: bool, **page: Any) -> None:
    """Print the messages sent to you, oldest first."""
    found = pages(partial(_board(db).messages, agent_id), **page)
    if as_json:
        say_json_pages(found)
        return
    last = None
    for last in chain.from_iterable(found):
        say_message(last)
    if last is None:
        note("No messages.")


def _row(task: "Task") -> tuple[object, ...]:
    return task.id, task.status, task.claimed_by_agent_id or "-", task.title


def _board(db: str, **settings: Any) -> "Board":
    from loop.board import Board

    return click.get_current_context().with_resource(Board(db, **settings))


def _describe(
    title: str | None, description: str | None, plan: str | None, runs: str
) -> tuple[str, str, "Plan | None"]:
    if plan is None:
        if title is None:
            raise InputError("Say what the work is: give a TITLE, or --plan RUN:N.")
        return title, description or "", None
    from loop.runs.references import earlier_plans

    found = earlier_plans(plan, runs)
    if len(found) != 1:
        raise InputError(f"--plan {plan}: names {len(found)} plans. Choose one, as in {plan}:1.")
    return title or found[0].title, description or found[0].summary, found[0]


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
