"""`init`."""

import os
import shlex
from pathlib import Path

import click

from loop.cli.output import json_option, say, say_json
from loop.errors import InputError
from loop.readers.builtin import DATA
from loop.records.text import joined

_EXAMPLES = {"sourcing": ("request.yaml", "suppliers.csv", "calls.md")}


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, default=".")
@click.option(
    "--example",
    type=click.Choice(list(_EXAMPLES), case_sensitive=False),
    help="Start from a spreadsheet of quotes, with limits.",
)
@json_option
def init(folder: Path, example: str | None, as_json: bool) -> None:
    """Write a commented request to start from."""
    origin = DATA / "examples" / example if example else DATA
    paths = [folder / name for name in (_EXAMPLES[example] if example else ["request.yaml"])]
    # A file that is in the way comes first, so that it stops the command before any is written.
    for path in sorted(paths, key=os.path.lexists, reverse=True):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write((origin / path.name).read_bytes())
        except OSError as error:
            raise InputError(
                f"{path}: was not written ({error.strerror}). Name another folder."
            ) from error
    request = shlex.quote(str(paths[0]))
    if as_json:
        say_json({"path": paths[0], "files": paths})
    elif example:
        say(f"Wrote {joined(paths)}. Edit them, then: planloop options {request}")
    else:
        say(f"Wrote {paths[0]}. Edit it, then: planloop run {request}")
