"""`draft`."""

from pathlib import Path
from typing import Any

import click

from loop.cli.flags import planner_options, strategy_option
from loop.cli.output import json_option
from loop.cli.session import carry_out


@click.command()
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@click.option("--goal", required=True, help="What you want, with any quantity, deadline or budget.")
@click.option(
    "-o",
    "--out",
    type=Path,
    default="request.yaml",
    metavar="FILE",
    show_default=True,
    help="Where to write.",
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@strategy_option
@planner_options
@json_option
def draft(
    files: tuple[Path, ...], goal: str, out: Path, force: bool, as_json: bool, **settings: Any
) -> None:
    """Write a request from your notes and spreadsheets, for you to check.

    FILE is text, Markdown, PDF, Word, e-mail (.eml), CSV, TSV or XLSX, or a folder of them.
    Quotes and bid tabs with plain headings become a tender, with no model.
    """
    carry_out(
        lambda planner: planner.draft(files, goal=goal, output=out, force=force), settings, as_json
    )
