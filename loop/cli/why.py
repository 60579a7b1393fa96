"""`why`."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import click

from loop.cli.flags import change_options, policy_option, runs_option
from loop.cli.output import json_option, say, say_json
from loop.cli.screens import paragraph
from loop.records.facts import written
from loop.records.options import Options
from loop.records.request import LoadedRequest
from loop.records.text import capital, listed, spaced
from loop.records.why import Why
from loop.runtime.options import SECONDS
from loop.runtime.why import subject, why_of


@click.command()
@click.argument("source", metavar="REQUEST|RUN")
@click.argument("name", metavar="ID")
@change_options
@click.option("--seconds", default=SECONDS, show_default=True, help="The time limit.")
@policy_option
@runs_option
@json_option
def why(
    source: str,
    name: str,
    seconds: float,
    policy: str | None,
    runs: str,
    as_json: bool,
    **changes: Any,
) -> None:
    """Say why the best option has a participant or capability, or has not. Calls no model."""
    problem = subject(source, policy, runs, changes)  # type: ignore[arg-type]
    found = why_of(problem, name, seconds)
    if as_json:
        say_json(found)
        return
    called = capital(problem.request.name_of(found.id))
    say(f"{called} is {'' if found.used else 'not '}in the best option.", bold=True)
    for line in _lines(found, called, problem.request):
        paragraph(line)


def _lines(found: Why, called: str, request: LoadedRequest) -> Iterator[str]:
    other = f"{'Without' if found.used else 'With'} {called}"
    yield f"As the request stands: {_answer(found.best, request)}."
    yield f"{other}: {_answer(found.other, request)}."
    if found.measure and found.difference is not None:
        by = _amount(abs(found.difference), found.measure, request)
        way = "worse" if found.difference > 0 else "better"
        same = f"The {spaced(found.measure)} is the same either way."
        yield f"{other}, the {spaced(found.measure)} is {by} {way}." if found.difference else same
    if found.price_cut:
        yield f"{called} would win with all its prices {found.price_cut:.1f}% lower."
    for bar in found.bars:
        yield from bar.splitlines()


def _answer(found: Options, request: LoadedRequest) -> str:
    if not found.options:
        return "no option meets the limits" if found.status == "infeasible" else "time ran out"
    option, name = found.options[0], request.ranking
    parties = listed(dict.fromkeys(request.name_of(who) for who, _ in option.cited))
    total = f"{spaced(name)} {_amount(option.totals[name], name, request)}, " if name else ""
    return f"{total}from {parties}" + ("" if option.gap is None else ", not proven to be the best")


def _amount(total: Decimal | None, name: str, request: LoadedRequest) -> str:
    return written(total and round(total, 2), request.measures[name].unit)
