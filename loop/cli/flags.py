"""Options that several commands share."""

import json
import os
from collections.abc import Callable
from typing import Any

import click

from loop.cli.output import LOG_FORMAT
from loop.readers.request import Request
from loop.records.request import MAX_PLANS_PER_RUN

Command = Callable[..., Any]

DEFAULT_DB = "planloop.db"
DB_VARIABLE = "PLANLOOP_DB"


def stacked(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator, in the order that --help shows them."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


db_option = click.option(
    "--db",
    default=DEFAULT_DB,
    envvar=DB_VARIABLE,
    show_default=True,
    show_envvar=True,
    metavar="PATH|URL",
    help="A SQLite file or a PostgreSQL URL.",
)
page_options = stacked(
    click.option("--after", default=0, metavar="ID", help="Only those with a higher id."),
    click.option("--limit", type=int, help="At most this many."),
)
runs_option = click.option(
    "--runs",
    default="runs",
    envvar="PLANLOOP_RUNS",
    show_envvar=True,
    metavar="DIR|URL",
    show_default=True,
    help="A folder, a SQLite file or a PostgreSQL URL.",
)
policy_option = click.option("--policy", metavar="NAME|FILE", help="A built-in policy, or a file.")
vocab_option = click.option(
    "--vocab", "vocabulary", metavar="NAME|FILE", help="A built-in vocabulary, or a file."
)


def key_values(_ctx: object, _param: object, items: tuple[str, ...]) -> dict[str, str] | None:
    """Read repeated KEY=VALUE options."""
    if not all("=" in item for item in items):
        raise click.BadParameter("write it as KEY=VALUE.")
    return dict(item.split("=", 1) for item in items) or None


def limits(ctx: object, param: object, items: tuple[str, ...]) -> dict[str, str] | None:
    """Read KEY=N options, repeated or joined by commas."""
    return key_values(ctx, param, tuple(part for item in items for part in item.split(",")))


change_options = stacked(
    click.option("--require", multiple=True, metavar="ID", help="Must be used. Repeatable."),
    click.option("--exclude", multiple=True, metavar="ID", help="May not be used. Repeatable."),
    click.option(
        "--limit",
        "limits",
        multiple=True,
        callback=key_values,
        metavar="MEASURE=N",
        help="A new limit, such as cost=110000. Repeatable.",
    ),
    click.option(
        "--set",
        multiple=True,
        callback=key_values,
        metavar="TARGET=VALUE",
        help="A new fact, such as acme.price=+8% or quantity=+20%. Repeatable.",
    ),
    click.option("--scenario", metavar="NAME", help="The changes of one of its scenarios."),
)
"""The flags that alter a request, named as the keywords of `options` and `revise`."""


def _options(ctx: object, param: object, items: tuple[str, ...]) -> dict[str, Any]:
    def value(text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            return text

    return {key: value(text) for key, text in (key_values(ctx, param, items) or {}).items()}


def _log_format(ctx: click.Context, _param: object, asked: str | None) -> None:
    """Through the environment, so that worker processes log alike."""
    if asked and asked != (before := os.environ.get(LOG_FORMAT, "")):
        os.environ[LOG_FORMAT] = asked
        ctx.find_root().call_on_close(lambda: os.environ.update({LOG_FORMAT: before}))


reviewer_options = stacked(
    click.option("--reviewer", metavar="MODEL", help="Reads each plan against the record."),
    click.option("--reviewer-base-url", metavar="URL", help="The reviewer's server."),
)
budget_option = click.option(
    "--budget",
    multiple=True,
    callback=limits,
    metavar="KEY=N",
    help="tokens, usd, seconds, input_price or output_price. Repeatable.",
)


def planner_options(command: Command) -> Command:
    """The flags for reaching a model and keeping runs, named as `PlanLoop`'s keywords."""
    options = [
        click.option("--model", help="local (the default), anthropic:NAME, openai:NAME or none."),
        click.option("--base-url", metavar="URL", help="A compatible server, such as Ollama."),
        click.option("--api-key", help="Safer in the vendor's variable, or PLANLOOP_API_KEY."),
        click.option("--max-tokens", type=int, help="The output limit of one call."),
        click.option("--timeout", type=float, help="Seconds of silence to bear.  [default: 300]"),
        click.option(
            "--option",
            "options",
            multiple=True,
            callback=_options,
            metavar="KEY=JSON",
            help="Passed to the provider. Repeatable.",
        ),
        click.option("--prompts", metavar="DIR", help="Templates in place of the built-in ones."),
        reviewer_options,
        budget_option,
        runs_option,
        click.option("--db", metavar="PATH|URL", help="Use this database's lessons and board."),
        click.option("--learn", is_flag=True, help="Record what fixed a failed attempt."),
        click.option(
            "--log-format",
            type=click.Choice(["json", "text"]),
            callback=_log_format,
            expose_value=False,
            help="Structured progress logs on stderr, for operators.",
        ),
    ]
    return stacked(*options)(command)


def request_options(command: Command) -> Command:
    """The flags that `amended` takes."""
    many = click.IntRange(1, MAX_PLANS_PER_RUN)
    plans = click.option("--plans", type=many, help="How many to return.")
    differ_from = click.option(
        "--differ-from",
        multiple=True,
        metavar="RUN:N|FILE",
        help="Plans to differ from. Repeatable.",
    )
    return plans(differ_from(command))


def amended(request: Request, plans: int | None, differ_from: tuple[str, ...]) -> Request:
    """The request with what the flags add to it."""
    changes = {"plans": plans or request.plans, "differ_from": [*request.differ_from, *differ_from]}
    return request.model_copy(update=changes)


strategy_option = click.option(
    "--strategy",
    type=click.Choice(["batch", "steps"]),
    help="One reply for all plans, or small questions (the default for local).",
)
rule_options = stacked(policy_option, vocab_option, strategy_option)
"""The flags that a new run takes and a resumed one cannot change."""
