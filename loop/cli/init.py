"""`init`."""

import os
import shlex
from pathlib import Path

import click

from loop.cli.output import json_option, say, say_json
from loop.errors import InputError
from loop.readers.builtin import DATA
from loop.records.text import joined
from loop.report.saving import create

_NEXT = {"tender": "options", "sourcing": "options", "project": "options", "agent": "run"}
"""Each example, and the command to try first."""


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, default=".")
@click.option(
    "--example",
    type=click.Choice(list(_NEXT), case_sensitive=False),
    help="Start from a bid tab, a list of quotes, a project's tasks or an agent's tools.",
)
@json_option
def init(folder: Path, example: str | None, as_json: bool) -> None:
    """Write a commented request to start from."""
    origin = DATA / "examples" / example if example else DATA
    names = sorted(each.name for each in origin.glob("[!.]*.*")) if example else []
    paths = [folder / name for name in dict.fromkeys(["request.yaml", *names])]
    # A file that is in the way comes first, so that it stops the command before any is written.
    for path in sorted(paths, key=os.path.lexists, reverse=True):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            create(path, (origin / path.name).read_bytes())
        except OSError as error:
            raise InputError(
                f"{path}: was not written ({error.strerror}). Name another folder."
            ) from error
    request = shlex.quote(str(paths[0]))
    if as_json:
        say_json({"path": paths[0], "files": paths})
    elif example:
        say(f"Wrote {joined(paths)}. Edit them, then: planloop {_NEXT[example]} {request}")
    else:
        say(f"Wrote {paths[0]}. Edit it, then: planloop run {request}")
