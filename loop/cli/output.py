"""Printing. Results go to stdout, notes to stderr, and outside text never acts on the terminal."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import click
from pydantic_core import to_jsonable_python

from loop.errors import InputError
from loop.records.text import one_line

# Control characters but the line feed, and the marks that reverse the direction of text.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

LOG_FORMAT = "PLANLOOP_LOG_FORMAT"

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def say(text: str = "", **style: Any) -> None:
    """Print a result. `style` is as for `click.style`."""
    _echo(click.style(_inert(text), **style) if style else _inert(text))


def paragraph(text: str, indent: int = 0, heading: str = "", **style: Any) -> None:
    """One paragraph. Its line breaks are dropped, so that no text can pose as a line of ours."""
    say(
        textwrap.fill(
            one_line(text),
            min(100, max(40, shutil.get_terminal_size((100, 0)).columns)),
            initial_indent=heading.ljust(indent),
            subsequent_indent=" " * (indent if 0 < indent <= 3 else indent + 2),
            break_on_hyphens=False,
        ),
        **style,
    )


def note(text: str) -> None:
    """Print progress, a warning or an error. Among JSON logs it is a line of JSON too."""
    if os.environ.get(LOG_FORMAT, "").lower() == "json":
        if text:
            print(json.dumps({"event": "note", "message": text}), file=sys.stderr, flush=True)
    else:  # Not on click's stream, as a progress bar swaps this one.
        print(_inert(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    """Print records, dataclasses or plain data as JSON."""
    _echo(json.dumps(to_jsonable_python(value), indent=2))


def say_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], headed: bool = True, fit: bool = True
) -> None:
    """Print aligned columns. To `fit` a terminal, only the last one is cut."""
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console

    cells = [[_on_one_line(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    console = Console()
    room = max(20, console.width - sum(widths[:-1]) - 2 * len(widths[:-1]))
    lines = []
    for *first, last in cells:
        if fit and console.is_terminal and cell_len(last) > room:
            last = set_cell_size(last, room - 1) + "…"
        lines.append("  ".join([*map(set_cell_size, first, widths), last]).rstrip())
    if headed:
        say(lines[0], bold=True)
    if lines[1:]:
        say("\n".join(lines[1:]))


def _on_one_line(text: str) -> str:
    indent = len(text) - len(text.lstrip(" "))
    return " " * indent + one_line(_inert(text))


def _echo(text: str) -> None:
    try:
        click.echo(text)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Python would try again as it exits, and print that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise InputError(
            f"The output cannot be written ({error.strerror}). Any run is still in its folder."
        ) from error


def _inert(text: str) -> str:
    return _ACTIVE.sub(lambda found: " " if found[0] == "\t" else "\ufffd", text)
