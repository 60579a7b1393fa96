"""`show`."""

from pathlib import Path

import click

from loop.cli.flags import runs_option
from loop.cli.output import json_option, say_json
from loop.cli.screens import show_result
from loop.log.chain import read_start
from loop.log.folder import find_run, read_result


@click.command()
@click.argument("reference", metavar="RUN")
@runs_option
@json_option
def show(reference: str, runs: Path, as_json: bool) -> None:
    """Print a run's plans again. RUN is a folder, the start of an id, or `last`."""
    show_run(find_run(reference, runs), as_json)


def show_run(run: Path, as_json: bool) -> None:
    """Print the result that a run's folder holds."""
    request = read_start(run).inputs.request
    if as_json:
        say_json(read_result(run))
    else:
        show_result(read_result(run), request)
