"""`report` and `export`."""

from pathlib import Path
from typing import NamedTuple

import click

from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.records.draft import Draft
from loop.report.export import write_export
from loop.report.page import draft_page, page
from loop.report.saving import save
from loop.report.story import read_story
from loop.runs.chain import read_result, read_start
from loop.runs.references import find_run
from loop.runs.store import EVENTS, RESULT
from loop.verify.replay import examine

plans_only_option = click.option(
    "--plans-only", is_flag=True, help="Leave out the attempts and the request's private parts."
)
signers_option = click.option(
    "--signers", metavar="FILE", help="Check who signed each choice, by this allowed-signers file."
)


class Written(NamedTuple):
    """What `--json` prints."""

    path: Path
    plans_only: bool
    status: str
    digest: str | None


@click.command()
@click.argument("reference", metavar="RUN")
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="Where to write.  [default: RUN_ID.html]"
)
@plans_only_option
@click.option(
    "--everyone",
    is_flag=True,
    help="Also show those whom no plan uses, and the prompts and sources that describe them.",
)
@signers_option
@runs_option
@json_option
def report(
    reference: str,
    out: Path | None,
    plans_only: bool,
    everyone: bool,
    signers: str | None,
    runs: str,
    as_json: bool,
) -> None:
    """Write a run and its thread as one HTML file.

    RUN is a folder, the start of an id, or `last`.
    """
    run = find_run(reference, runs)
    out = out or Path(f"{run.name}{'-plans' if plans_only else ''}.html")
    if out.resolve().name in (EVENTS, RESULT):
        raise InputError(f"{out}: is the name of a run's own file. Give -o a name ending in .html.")
    if read_start(run).job == "draft" and not plans_only:
        draft, found = read_result(run), examine(run).replay
        if isinstance(draft, Draft):
            warnings = [f"The log is {found.status}. {found.difference}"] * bool(found.difference)
            save(out, draft_page(draft, found).encode())
            say_written(Written(out, plans_only, found.status, found.digest), warnings, as_json)
            return
    story = read_story(run, private=not plans_only, everyone=everyone, signers=signers)
    save(out, page(story).encode())
    say_written(
        Written(out, plans_only, story.thread.status, story.thread.asked.replay.digest),
        story.warnings,
        as_json,
    )


def say_written(written: Written, warnings: list[str], as_json: bool) -> None:
    """Name the file, and warn of what is wrong with the logs behind it."""
    for warning in warnings:
        note(f"Warning: {warning}")
    if as_json:
        say_json(written._asdict())
    else:
        say(str(written.path))


@click.command()
@click.argument("reference", metavar="RUN")
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="A .md or .xlsx file.  [default: RUN_ID.md]"
)
@plans_only_option
@signers_option
@runs_option
@json_option
def export(
    reference: str,
    out: Path | None,
    plans_only: bool,
    signers: str | None,
    runs: str,
    as_json: bool,
) -> None:
    """Write the options, totals and choice as Markdown or a workbook.

    RUN is a folder, the start of an id, or `last`. Its whole thread is written.
    """
    run = find_run(reference, runs)
    story = read_story(run, private=not plans_only, signers=signers)
    out = out or Path(f"{run.name}{'-plans' if plans_only else ''}.md")
    write_export(story, out)
    say_written(
        Written(out, plans_only, story.thread.status, story.thread.asked.replay.digest),
        story.warnings,
        as_json,
    )
