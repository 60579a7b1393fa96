"""The commands that follow from a run: `revise`, `more`, `replan`, `update` and `choose`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from loop.cli.flags import Command, change_options, planner_options, runs_option, strategy_option
from loop.cli.output import json_option
from loop.cli.session import carry_out
from loop.cli.show import show_run
from loop.records.request import MAX_PLANS_PER_RUN
from loop.runs.references import find_run, round_of, split_reference
from loop.runs.store import Run
from loop.runtime import choosing
from loop.runtime.follow_ups import HowFar
from loop.runtime.options import ChangeOptions
from loop.runtime.planner import update as update_run

plan_argument = click.argument("plan", metavar="RUN:N")
logged_facts_option = click.option(
    "--logged-facts", is_flag=True, help="Although the request's files have changed since."
)


def _count_option(default: int) -> Callable[[Command], Command]:
    many = click.IntRange(1, MAX_PLANS_PER_RUN)
    return click.option(
        "-n", "--plans", "count", type=many, default=default, show_default=True, help="How many."
    )


def _numbers(_ctx: object, _param: object, items: tuple[str, ...]) -> list[int]:
    parts = " ".join(items).replace(",", " ").split()
    if not all(re.fullmatch(r"[0-9]{1,6}", part) for part in parts):
        raise click.BadParameter("write the stages' numbers, as in 1,2.")
    return [int(part) for part in parts]


def _run_and_number(reference: str, runs: str) -> tuple[str | Run, int]:
    """N may be `2.1`, as the report of a thread has it."""
    if in_round := re.fullmatch(r"(.+):(\d{1,6})\.(\d{1,6})", reference):
        return round_of(find_run(in_round[1], runs), int(in_round[2])), int(in_round[3])
    run, number = split_reference(reference)
    if number is None:
        raise click.BadParameter(f"add the plan's number, as in {run}:2.", param_hint="RUN:N")
    return run, number


@click.command()
@plan_argument
@click.argument("instruction", default="")
@change_options
@logged_facts_option
@strategy_option
@planner_options
@json_option
def revise(plan: str, instruction: str, as_json: bool, **settings: Any) -> None:
    """Change one plan of a run as asked, and hold it to every check again.

    The model reads INSTRUCTION, but only the flags are checked.
    """
    flags = {key: settings.pop(key) for key in (*ChangeOptions.__optional_keys__, "logged_facts")}
    which = _run_and_number(plan, settings["runs"])
    carry_out(lambda planner: planner.revise(*which, instruction, **flags), settings, as_json)


@click.command()
@click.argument("run")
@_count_option(2)
@logged_facts_option
@strategy_option
@planner_options
@json_option
def more(run: str, count: int, logged_facts: bool, as_json: bool, **settings: Any) -> None:
    """Get plans unlike every plan in a run's thread so far."""
    carry_out(
        lambda planner: planner.more(run, count, logged_facts=logged_facts), settings, as_json
    )


@click.command()
@plan_argument
@click.argument("note", metavar="WHAT_HAPPENED", default="")
@click.option("--done", multiple=True, callback=_numbers, metavar="N,...", help="Finished stages.")
@click.option("--failed", type=int, metavar="N", help="The stage that failed.")
@click.option("--may-repeat", is_flag=True, help="A failed call may be made again unchanged.")
@_count_option(1)
@strategy_option
@planner_options
@json_option
def replan(plan: str, count: int, as_json: bool, **settings: Any) -> None:
    """Plan what is left of a plan that was being carried out."""
    told = {key: settings.pop(key) for key in HowFar._fields}
    which = _run_and_number(plan, settings["runs"])
    carry_out(lambda planner: planner.replan(*which, n=count, **told), settings, as_json)


@click.command()
@click.argument("run")
@click.argument("request", type=Path, required=False)
@runs_option
@json_option
def update(run: str, request: Path | None, runs: str, as_json: bool) -> None:
    """Read a run's files again, and price its thread's plans anew. Calls no model.

    REQUEST is by default the file that the run read.
    """
    kept = find_run(run, runs)
    result = update_run(kept, request, runs=kept.runs)
    show_run(find_run(result, kept.runs), as_json)
    click.get_current_context().exit(int(result.outcome == "infeasible"))


@click.command()
@plan_argument
@click.option("--by", required=True, metavar="NAME", help="Who chose.")
@click.option("--reason", required=True, help="Why.")
@click.option("--force", is_flag=True, help="Although the plan or its run failed.")
@click.option("--sign", metavar="KEY", help="Sign it with this SSH key, as git does.")
@logged_facts_option
@runs_option
@click.option("--db", metavar="PATH|URL", help="Also put the plan on this database's board.")
@click.option("--learn", is_flag=True, help="With --db, also keep the reason as a lesson.")
@json_option
def choose(plan: str, as_json: bool, **given: Any) -> None:
    """Record a decision. Calls no model."""
    which = _run_and_number(plan, given["runs"])
    show_run(find_run(choosing.choose(*which, **given), given["runs"]), as_json)
