"""`revise`, `more` and `choose`."""

from typing import Any

import click

from loop.cli.flags import key_values, planner_options, runs_option, strategy_option
from loop.cli.output import json_option
from loop.cli.session import carry_out
from loop.cli.show import show_run
from loop.log.folder import split_reference
from loop.records.request import MAX_PLANS_PER_RUN
from loop.runtime import choosing


def _run_and_number(_ctx: object, _param: object, reference: str) -> tuple[str, int]:
    run, number = split_reference(reference)
    if number is None:
        raise click.BadParameter(f"add the plan's number, as in {run}:2.")
    return run, number


plan_argument = click.argument("plan", metavar="RUN:N", callback=_run_and_number)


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
    plan: tuple[str, int],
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
    carry_out(lambda planner: planner.revise(*plan, instruction, **changes), settings, as_json)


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
def choose(plan: tuple[str, int], as_json: bool, **given: Any) -> None:
    """Record a decision. Calls no model."""
    show_run(choosing.choose(*plan, **given).path, as_json)
