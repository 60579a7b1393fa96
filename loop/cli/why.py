"""`why`."""

from collections.abc import Iterator
from typing import Any

import click

from loop.cli.flags import change_options, policy_option, runs_option
from loop.cli.output import json_option, paragraph, say, say_json
from loop.problem.problem import Problem
from loop.records.options import Options
from loop.records.request import LoadedRequest
from loop.records.text import capital, spaced
from loop.records.why import Why
from loop.report.solved import parties, unproven
from loop.report.tables import shown
from loop.runtime.options import SECONDS, is_proven, worse_by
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
    say(_headline(found, called), bold=True)
    for line in _lines(found, called, problem):
        paragraph(line)


def _headline(found: Why, called: str) -> str:
    if not found.best.options:
        return (
            f"There is no {'' if is_proven(found.best) else 'known '}option for {called} to be in."
        )
    which = "the best option" if is_proven(found.best) else "the option found in the time"
    return f"{called} is {'' if found.used else 'not '}in {which}."


def _lines(found: Why, called: str, problem: Problem) -> Iterator[str]:
    request, other = problem.request, f"{'Without' if found.used else 'With'} {called}"
    yield f"As the request stands: {_answer(found.best, request)}."
    yield f"{other}: {_answer(found.other, request)}."
    if found.measure and (difference := worse_by(problem, found.best, found.other)) is not None:
        by = shown(abs(difference), request.measures[found.measure])
        way = f"{by} {'worse' if difference > 0 else 'better'}" if difference else "the same"
        doubt = (
            "" if is_proven(found.best, found.other) else ", going by what was found in the time"
        )
        yield f"{other}, the {spaced(found.measure)} is {way}{doubt}."
    if found.other.options:
        yield from (note for note in found.other.notes if note not in found.best.notes)
    if found.price_cut:
        yield f"{called} would win with all its prices {found.price_cut:.1f}% lower."
    for bar in found.bars:
        yield from bar.splitlines()


def _answer(found: Options, request: LoadedRequest) -> str:
    if not found.options:
        return "no option meets the limits" if found.status == "infeasible" else "time ran out"
    option, name = found.options[0], request.ranking
    total = f"{spaced(name)} {shown(option.totals[name], request.measures[name])}, " if name else ""
    doubt = "" if option.gap is None else f". {unproven(option).rstrip('.')}"
    return f"{total}from {parties(option, request)}{doubt}"
