"""`export`."""

from pathlib import Path

import click

from loop.audit.export import write_export
from loop.audit.story import read_story
from loop.cli.flags import runs_option
from loop.cli.output import json_option
from loop.cli.report import Written, plans_only_option, say_written
from loop.log.folder import find_run


@click.command()
@click.argument("reference", metavar="RUN")
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="A .md or .xlsx file.  [default: RUN_ID.md]"
)
@plans_only_option
@runs_option
@json_option
def export(reference: str, out: Path | None, plans_only: bool, runs: Path, as_json: bool) -> None:
    """Write the options, totals and choice as Markdown or a workbook.

    RUN is a folder, the start of an id, or `last`. Its whole thread is written.
    """
    run = find_run(reference, runs)
    story = read_story(run, private=not plans_only)
    out = out or Path(f"{run.resolve().name}{'-plans' if plans_only else ''}.md")
    write_export(story, out)
    say_written(Written(out, plans_only, story.status, story.asked.digest), story.warnings, as_json)
