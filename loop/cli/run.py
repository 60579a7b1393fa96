"""`run` and `resume`."""

from pathlib import Path
from typing import Any

import click

from loop.cli.flags import amended, planner_options, request_options, rule_options
from loop.cli.output import json_option, say, say_json
from loop.cli.session import carry_out
from loop.readers.request import load_request
from loop.runtime.planner import PlanLoop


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
    if not dry_run:
        carry_out(lambda planner: planner.run(request), settings, as_json)
        return
    with PlanLoop(**settings) as planner:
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
    carry_out(lambda planner: planner.resume(reference), settings, as_json)
