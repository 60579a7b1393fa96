"""`revise`, `more` and `choose`."""

import re
from typing import Any

import click

from loop.cli.flags import key_values, planner_options, runs_option, strategy_option
from loop.cli.output import json_option
from loop.cli.session import carry_out
from loop.cli.show import show_run
from loop.records.request import MAX_PLANS_PER_RUN
from loop.runs.references import find_run, round_of, split_reference
from loop.runs.store import Run
from loop.runtime import choosing

plan_argument = click.argument("plan", metavar="RUN:N")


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
@click.argument("instruction")
@click.option("--require", multiple=True, metavar="ID", help="It must use this. Repeatable.")
@click.option("--exclude", multiple=True, metavar="ID", help="It may not use this. Repeatable.")
@click.option(
    "--limit",
    "limits",
    multiple=True,
    callback=key_values,
    metavar="MEASURE=N",
    help="A new limit, such as cost=110000. Repeatable.",
)
@strategy_option
@planner_options
@json_option
def revise(
    plan: str,
    instruction: str,
    require: tuple[str, ...],
    exclude: tuple[str, ...],
    limits: dict[str, str] | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Change one plan of a run as asked, and hold it to every check again.

    The model reads INSTRUCTION, but only the flags are checked.
    """
    changes: dict[str, Any] = {"require": require, "exclude": exclude, "limits": limits}
    which = _run_and_number(plan, settings["runs"])
    carry_out(lambda planner: planner.revise(*which, instruction, **changes), settings, as_json)


@click.command()
@click.argument("run")
@click.option(
    "-n",
    "--plans",
    "count",
    type=click.IntRange(1, MAX_PLANS_PER_RUN),
    default=2,
    show_default=True,
    help="How many.",
)
@strategy_option
@planner_options
@json_option
def more(run: str, count: int, as_json: bool, **settings: Any) -> None:
    """Get plans unlike every plan in a run's thread so far."""
    carry_out(lambda planner: planner.more(run, count), settings, as_json)


@click.command()
@plan_argument
@click.option("--by", required=True, metavar="NAME", help="Who chose.")
@click.option("--reason", required=True, help="Why.")
@click.option("--force", is_flag=True, help="Although the plan or its run failed.")
@runs_option
@click.option("--db", metavar="PATH|URL", help="Also put the plan on this database's board.")
@click.option("--learn", is_flag=True, help="With --db, also keep the reason as a lesson.")
@json_option
def choose(plan: str, as_json: bool, **given: Any) -> None:
    """Record a decision. Calls no model."""
    which = _run_and_number(plan, given["runs"])
    show_run(find_run(choosing.choose(*which, **given), given["runs"]), as_json)
