"""`report`."""

from pathlib import Path

import click

from loop.audit.report.page import page
from loop.audit.story import read_story
from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.log.folder import EVENTS, RESULT, find_run


@click.command()
@click.argument("reference", metavar="RUN")
@click.option(
    "-o", "--out", type=Path, metavar="FILE", help="Where to write.  [default: RUN_ID.html]"
)
@click.option(
    "--plans-only", is_flag=True, help="Leave out the attempts and the request's private parts."
)
@runs_option
@json_option
def report(reference: str, out: Path | None, plans_only: bool, runs: Path, as_json: bool) -> None:
    """Write a run as one HTML file. RUN is a folder, the start of an id, or `last`."""
    run = find_run(reference, runs)
    out = out or Path(f"{run.resolve().name}{'-plans' if plans_only else ''}.html")
    if out.resolve().name in (EVENTS, RESULT):
        raise InputError(f"{out}: is the name of a run's own file. Give -o a name ending in .html.")
    story = read_story(run, private=not plans_only)
    try:
        out.write_bytes(page(story).encode())
    except OSError as error:
        raise InputError(f"{out}: cannot be written ({error.strerror}). Check the path.") from error
    found = story.rounds[0].replay
    if found.status != "verified":
        note(f"Warning: the replay's status is {found.status}, and the page says so.")
        note(str(found.difference))
    if as_json:
        say_json(
            {"path": out, "plans_only": plans_only, "status": found.status, "digest": found.digest}
        )
    else:
        say(str(out))
