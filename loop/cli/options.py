"""`options`."""

from collections.abc import Iterator
from pathlib import Path

import click

from loop.cli.flags import policy_option
from loop.cli.output import json_option, say, say_json, say_table
from loop.cli.screens import paragraph
from loop.problem.problem import Problem
from loop.problem.wording import explain, limits_of
from loop.readers.request import load_request
from loop.records.facts import written
from loop.records.options import Options
from loop.records.request import LoadedRequest
from loop.records.text import counted, spaced
from loop.runtime.options import SECONDS
from loop.runtime.options import options as find_options


@click.command()
@click.argument("path", metavar="REQUEST", type=Path)
@click.option("-n", type=click.IntRange(1), default=5, show_default=True, help="How many to find.")
@click.option("--seconds", default=SECONDS, show_default=True, help="The time limit.")
@policy_option
@json_option
def options(path: Path, n: int, seconds: float, policy: str | None, as_json: bool) -> None:
    """Find the best ways to meet a request's limits. Calls no model."""
    request = load_request(path)
    found = find_options(request, n, seconds=seconds, policy=policy)
    if as_json:
        say_json(found)
    elif found.options:
        _show(found, request, n)
    elif found.status == "infeasible":
        _paragraphs(explain(found, request))
        say("Infeasible.", fg="red", bold=True)
    else:
        _paragraphs("\n".join(found.notes))
        say("Unknown: neither found nor ruled out. Try more --seconds.", fg="red", bold=True)
    click.get_current_context().exit(0 if found.options else 1)


def _show(found: Options, request: LoadedRequest, wanted: int) -> None:
    measures = request.measures
    say_table(["", *map(spaced, measures), "takes"], _rows(found, request))
    say()
    limits = [f"{spaced(name)} {limits_of(m)}" for name, m in measures.items() if any(m.limits())]
    best = [f"{spaced(n)} {written(total, measures[n].unit)}" for n, total in found.best.items()]
    lines = [f"Limits, all met: {'; '.join(limits)}."] if limits else []
    lines += [f"Best possible, each by itself: {'; '.join(best)}."] if best[1:] else []
    if request.constraints:
        lines.append(f"Not checked, as they are sentences: {' '.join(request.constraints)}")
    _paragraphs("\n".join([*lines, *found.notes]))
    order = (
        f"{measure.prefer}est {spaced(name)}"
        for name, measure in measures.items()
        if measure.prefer
    )
    first = f", {next(order, 'simplest')} first" if found.options[1:] else ""
    flag = "-n" if len(found.options) == wanted else "--seconds"
    more = "There is no other." if found.complete else f"For more, raise {flag}."
    say(f"{counted(len(found.options), 'option')}{first}. {more}", fg="green", bold=True)


def _rows(found: Options, request: LoadedRequest) -> Iterator[list[str]]:
    """Each option's totals, beside a line for each capability that it takes."""
    offered = Problem(request).offers
    for number, option in enumerate(found.options, 1):
        totals = [written(option.totals[name], m.unit) for name, m in request.measures.items()]
        takes = []
        for each in option.quantities:
            cited = each.participant, each.capability
            counts = cited in offered and offered[cited].needs_quantity
            amount = f"{written(each.quantity)} x " if counts else ""
            takes.append(f"{amount}{request.name_of(*cited)} from {request.name_of(cited[0])}")
        yield [str(number), *totals, takes[0] if takes else "nothing that has facts"]
        yield from (["", *[""] * len(totals), line] for line in takes[1:])


def _paragraphs(text: str) -> None:
    for line in text.splitlines():
        paragraph(line)
