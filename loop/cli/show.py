"""`show`."""

from pathlib import Path

import click

from loop.audit.overview import overview
from loop.audit.reading import read_run
from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.cli.plans import show_plans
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
    result = read_result(run)
    if as_json:
        say_json(result)
        return
    reading = read_run(run)
    show_plans(overview(reading), reading.result or result)
    say(f"Log: {result.path}\nDigest: {result.digest}")
    if reading.replay.status != "verified":
        note(f"Warning: the log is {reading.replay.status}. {reading.replay.difference}")
