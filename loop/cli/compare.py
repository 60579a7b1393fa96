"""`compare`."""

import click

from loop.batch import comparing
from loop.cli.output import json_option, paragraph, say, say_json, say_table
from loop.records.comparison import Comparison, Figure, Side
from loop.records.text import counted, listed

_SHOWN = 20
_FORMATS = {
    "pass_rate": ("pass rate", ".1%"),
    "first_try_rate": ("first-try rate", ".1%"),
    "attempts": ("attempts", ".2f"),
    "closest": ("closest pair", ".2f"),
    "gap": ("gap to the best", ".1%"),
    "findings": ("findings", ".2f"),
    "tokens": ("tokens", ",.0f"),
    "cost": ("cost in USD", ",.5f"),
}


@click.command()
@click.argument("a")
@click.argument("b")
@json_option
def compare(a: str, b: str, as_json: bool) -> None:
    """Say whether the runs in B are better than those in A, request by request.

    A and B are runs folders, SQLite files or database URLs.
    """
    found = comparing.compare(a, b)
    (say_json if as_json else _show)(found)


def _show(found: Comparison) -> None:
    alone = f" {found.only_a:,} only in A, {found.only_b:,} only in B."
    alone *= bool(found.only_a or found.only_b)
    say(f"A: {found.a}\nB: {found.b}\n{counted(found.paired, 'request')} in both.{alone}\n")
    say_table(
        ["a request's", "A", "B", "B - A", f"{comparing.CONFIDENCE:.0%} interval", "of", "B is"],
        (_row(*_FORMATS[name], figure) for name, figure in found.figures.items()),
    )
    for text in found.notes:
        say()
        paragraph(text, fg="yellow")
    cut = f" The first {_SHOWN} are listed, and --json has all." * (len(found.changed) > _SHOWN)
    say(f"\n{counted(len(found.changed), 'request')} changed.{cut}", bold=True)
    if shown := found.changed[:_SHOWN]:
        rows = ([_brief(c.a), _brief(c.b), c.b.runs[-1], c.goal[:120]] for c in shown)
        say_table(["in A", "in B", "run in B", "goal"], rows)


def _row(label: str, form: str, figure: Figure) -> list[object]:
    if not figure.requests:
        return [label, "-", "-", "-", "-", 0, "unknown"]
    ends = " to ".join(f"{end:+{form}}" for end in figure.interval or ()) or "-"
    values = f"{figure.a:{form}}", f"{figure.b:{form}}", f"{figure.difference:+{form}}"
    return [label, *values, ends, f"{figure.requests:,}", figure.verdict]


def _brief(side: Side) -> str:
    figures, parts = side.figures, [listed(dict.fromkeys(side.outcomes)).replace(", ", "/")]
    for name in ("attempts", "findings"):
        if value := figures.get(name):
            parts.append(f"{value:.3g} {name.removesuffix('s' * (value == 1))}")
    if figures.get("gap"):
        parts.append(f"gap {figures['gap']:.1%}")
    return ", ".join(parts)
