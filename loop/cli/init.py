"""`init`."""

import shlex
from pathlib import Path

import click

from loop.cli.output import json_option, say, say_json
from loop.errors import InputError
from loop.readers.builtin import DATA


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, default=".")
@json_option
def init(folder: Path, as_json: bool) -> None:
    """Write a commented request to start from."""
    path = folder / "request.yaml"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write((DATA / path.name).read_bytes())
    except OSError as error:
        raise InputError(
            f"{path}: was not written ({error.strerror}). Name another folder."
        ) from error
    if as_json:
        say_json({"path": path})
    else:
        say(f"Wrote {path}. Edit it, then: planloop run {shlex.quote(str(path))}")
