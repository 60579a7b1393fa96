"""The table of plans by measures, in a terminal."""

import shutil
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from loop.cli.output import say, say_table
from loop.records.text import capital
from loop.report.comparison import Comparison

_TITLE = 30


def show_totals(table: Comparison) -> None:
    """Measures that do not fit the terminal go on in a second table."""
    from rich.cells import cell_len

    header, *lines = _lines(table)
    widths = [max(map(cell_len, column)) + 2 for column in zip(header, *lines, strict=True)]
    room = shutil.get_terminal_size((100, 0)).columns - widths[0]
    groups: list[list[int]] = []
    for column in range(1, len(header)):
        if not groups or sum(widths[each] for each in (*groups[-1], column)) > room:
            groups.append([])
        groups[-1].append(column)
    for group in groups:
        cut = ([line[each] for each in (0, *group)] for line in (header, *lines))
        say_table(next(cut), filter(any, cut))
        say()


def _lines(table: Comparison) -> Iterator[list[str]]:
    columns = table.columns
    yield ["Plan", *(capital(column.name) for column in columns)]
    yield from table.bounds
    for entry, cells, *_ in table.rows:
        texts = [(cell.text, _aside(cell.room_text), _aside(cell.gap_text)) for cell in cells]
        lines = [line for line in zip(*texts, strict=True) if any(line)]
        title = f"{entry.label}. {'' if entry.sound else '(fails) '}{entry.title}"
        parts = textwrap.wrap(
            title, _TITLE, max_lines=len(lines), placeholder="…", subsequent_indent="   "
        )
        for part, line in zip_longest(parts, lines, fillvalue=""):
            yield [_short(part), *line]


def _aside(text: str) -> str:
    return text and f"({text})"


def _short(title: str) -> str:
    """Chinese letters take two places each, which `textwrap` does not count."""
    from rich.cells import cell_len, set_cell_size

    return title if cell_len(title) <= _TITLE else set_cell_size(title, _TITLE - 1) + "…"
