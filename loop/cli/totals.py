"""Tables and schedules in a terminal."""

import shutil
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from loop.cli.output import paragraph, say, say_table
from loop.records.facts import written
from loop.records.text import capital, listed, one_line
from loop.report.cards import Schedule
from loop.report.comparison import Comparison
from loop.report.tables import Table

_TITLE = 30
_BAR = 40


def show_table(whole: Table | None) -> None:
    """Figures stand to the right. If room is short, the widest texts are wrapped."""
    from rich.cells import cell_len

    if not whole:
        return
    table = whole.trimmed()
    if table.title:
        say(table.title, bold=True)
    if table.rows:
        every = filter(None, (table.heads, *table.rows, table.foot))
        rows = [[one_line(str(value)) for value in row] for row in every]
        columns, numeric = list(zip(*rows, strict=True)), table.numeric
        widths = [max(map(cell_len, column)) for column in columns]
        least = [max(map(cell_len, " ".join(column).split())) for column in columns]
        while sum(widths) + 2 * len(widths) - 2 > _room() and widths != least:
            widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
        wrapped = (zip_longest(*map(_wrapped, row, widths, numeric), fillvalue="") for row in rows)
        first, *lines = (line for row in wrapped for line in row)
        say_table(first, lines, fit=False)
    for note in table.notes:
        paragraph(note)
    say()


def _wrapped(text: str, width: int, is_figure: bool) -> list[str]:
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]
    return [line.rjust(width) for line in lines] if is_figure else lines


def show_schedule(schedule: Schedule) -> None:
    """A bar for each stage."""
    rows = []
    for step, slot in schedule.steps:
        start, end = (round(schedule.place(time) * _BAR / 100) for time in (slot.start, slot.end))
        start = min(start, _BAR - 1)
        bar = ("." * start + "-#"[slot.decides] * max(1, end - start)).ljust(_BAR, ".")
        after = listed(step.after, 4) if step.after else ""
        who = [_short(schedule.doers.get(step.stage.by or "", "")), after]
        times = written(slot.start), written(slot.end)
        name = f"   {slot.number}. {_short(step.stage.uses)}"
        rows.append([name, *(who if schedule.doers else ()), *times, bar])
    heads = ["   Schedule", *(("By", "After") if schedule.doers else ()), "From", "To"]
    say_table([*heads, f"In {schedule.unit}; # decides the end"], rows, fit=False)


def _room() -> int:
    return shutil.get_terminal_size((120, 0)).columns


def show_totals(table: Comparison) -> None:
    """Measures that do not fit the terminal go on in a second table."""
    from rich.cells import cell_len

    header, *lines = _lines(table)
    widths = [max(map(cell_len, column)) + 2 for column in zip(header, *lines, strict=True)]
    room = _room() - widths[0]
    groups: list[list[int]] = []
    for column in range(1, len(header)):
        if not groups or sum(widths[each] for each in (*groups[-1], column)) > room:
            groups.append([])
        groups[-1].append(column)
    for group in groups:
        cut = ([line[each] for each in (0, *group)] for line in (header, *lines))
        bare = {bound[0] for bound in table.bounds} | {""}
        say_table(next(cut), (line for line in cut if any(line[1:]) or line[0] not in bare))
        say()


def _lines(table: Comparison) -> Iterator[list[str]]:
    columns = table.columns
    yield ["Plan", *(capital(column.name) for column in columns)]
    yield from table.bounds
    for entry, cells, *_ in table.rows:
        texts = ([c.text, *(f"({t})" for t in (c.room_text, c.gap_text) if t)] for c in cells)
        lines = list(zip_longest(*texts, fillvalue=""))
        title = f"{entry.label}. {'' if entry.sound else '(fails) '}{entry.title}"
        parts = textwrap.wrap(
            title, _TITLE, max_lines=len(lines), placeholder="…", subsequent_indent="   "
        )
        for part, line in zip_longest(parts, lines, fillvalue=""):
            yield [_short(part), *line]


def _short(title: str) -> str:
    """Chinese letters take two places each, which `textwrap` does not count."""
    from rich.cells import cell_len, set_cell_size

    return title if cell_len(title) <= _TITLE else set_cell_size(title, _TITLE - 1) + "…"
