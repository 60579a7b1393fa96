"""`run` and `resume`."""

import shlex
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from loop.cli.flags import amended, planner_options, request_options, rule_options
from loop.cli.output import json_option, note, say, say_json
from loop.cli.progress import Progress
from loop.cli.show import show_run
from loop.errors import AttemptsExhausted, BudgetExceeded, InputError, RunError
from loop.log.folder import find_run
from loop.readers.request import load_request
from loop.records.result import Result
from loop.runtime.planner import PlanLoop

_UNLOGGED = {"base_url": "--base-url URL", "options": "--option ...", "db": "--db DB"}


@click.command()
@click.argument("path", metavar="REQUEST", type=Path)
@request_options
@rule_options
@planner_options
@click.option("--dry-run", is_flag=True, help="Print the first prompt and its schema, and stop.")
@json_option
def run(
    path: Path,
    plans: int | None,
    differ_from: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Ask a model for different, grounded plans, and log the run."""
    request = amended(load_request(path), plans, differ_from)
    progress = Progress()
    with PlanLoop(**settings, on_event=progress) as planner:
        if not dry_run:
            runs: Path = settings["runs"]
            _carry_out(lambda: planner.run(request), lambda: runs / str(progress.run_id), as_json)
            return
        call = planner.first_call(request)
    if as_json:
        say_json({"messages": call.messages, "schema": call.schema})
        return
    for message in call.messages:
        say(f"--- {message['role']}", bold=True)
        say(message["content"])
    say("--- schema", bold=True)
    say_json(call.schema)


@click.command()
@click.argument("reference", metavar="RUN")
@planner_options
@json_option
def resume(reference: str, as_json: bool, **settings: Any) -> None:
    """Go on with a stopped run, without paying again for any logged reply.

    RUN is a folder, the start of an id, or `last`.
    """
    folder = find_run(reference, settings["runs"])
    with PlanLoop(**settings, on_event=Progress()) as planner:
        _carry_out(lambda: planner.resume(folder), lambda: folder, as_json)


def _carry_out(work: Callable[[], Result], folder: Callable[[], Path], as_json: bool) -> None:
    """Show the result however the run ends; the exception then sets the exit code."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        work()
        show_run(folder(), as_json)
    except (RunError, KeyboardInterrupt) as error:
        with suppress(InputError):  # Stopped before there was a result to show.
            show_run(folder(), as_json)
            if not isinstance(error, AttemptsExhausted):
                flags = click.get_current_context().params
                again = "".join(f" {flag}" for name, flag in _UNLOGGED.items() if flags[name])
                again += " --budget KEY=N" * isinstance(error, BudgetExceeded)
                note(f"To go on: planloop resume {shlex.quote(str(folder()))}{again}")
        raise
    finally:
        signal.signal(signal.SIGTERM, before)
