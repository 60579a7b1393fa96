"""`report`."""

from pathlib import Path

import click

from loop.audit.export import save
from loop.audit.report.page import page
from loop.audit.story import Story, read_story
from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.log.folder import EVENTS, RESULT, find_run

plans_only_option = click.option(
    "--plans-only", is_flag=True, help="Leave out the attempts and the request's private parts."
)


@click.command()
@click.argument("reference", metavar="RUN")
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="Where to write.  [default: RUN_ID.html]"
)
@plans_only_option
@runs_option
@json_option
def report(reference: str, out: Path | None, plans_only: bool, runs: Path, as_json: bool) -> None:
    """Write a run and its thread as one HTML file.

    RUN is a folder, the start of an id, or `last`.
    """
    run = find_run(reference, runs)
    out = out or Path(f"{run.resolve().name}{'-plans' if plans_only else ''}.html")
    if out.resolve().name in (EVENTS, RESULT):
        raise InputError(f"{out}: is the name of a run's own file. Give -o a name ending in .html.")
    story = read_story(run, private=not plans_only)
    say_written(save(out, page(story).encode()), story, plans_only, as_json)


def say_written(out: Path, story: Story, plans_only: bool, as_json: bool) -> None:
    """Name the file, and warn of what is wrong with the logs behind it."""
    for warning in story.warnings:
        note(f"Warning: {warning}")
    if as_json:
        logs = {"status": story.status, "digest": story.asked.digest}
        say_json({"path": out, "plans_only": plans_only} | logs)
    else:
        say(str(out))
