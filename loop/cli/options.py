"""`options`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Unpack

import click

from loop.cli.flags import change_options, policy_option
from loop.cli.output import json_option, paragraph, say, say_json
from loop.cli.plans import show_award, takes
from loop.cli.screens import show_lists, show_sections
from loop.cli.totals import show_schedule, show_table
from loop.problem.problem import Problem
from loop.problem.wording import explain, limits_of, own_notes
from loop.readers.request import load_request
from loop.records.options import Option, Options
from loop.records.request import LoadedRequest
from loop.records.text import capital, counted, spaced
from loop.report import cards, remarks, solved
from loop.report.award import Awards
from loop.report.tables import Table, heading, total
from loop.runtime.options import SECONDS, ChangeOptions, explore, problem_of


@click.command()
@click.argument("path", metavar="REQUEST", type=Path)
@click.option("-n", type=click.IntRange(1), default=5, show_default=True, help="How many to find.")
@click.option("--seconds", default=SECONDS, show_default=True, help="The time limit.")
@click.option("--all", "in_full", is_flag=True, help="Show every option's award or schedule.")
@change_options
@policy_option
@click.option("--runs", expose_value=False, hidden=True)  # So that a script can give it to all.
@json_option
def options(
    path: Path,
    n: int,
    seconds: float,
    in_full: bool,
    policy: str | None,
    as_json: bool,
    **changes: Unpack[ChangeOptions],
) -> None:
    """Find the best ways to meet a request's limits. Calls no model."""
    problem = problem_of(load_request(path), policy, changes)
    found = explore(problem, n, seconds)
    if as_json:
        say_json(found)
    else:
        _show(found, problem, n, in_full)
    click.get_current_context().exit(0 if found.options else 1)


def _show(found: Options, problem: Problem, wanted: int, in_full: bool) -> None:
    request, awards = problem.request, Awards(problem) if problem.market else None
    if found.options:
        show_table(_side_by_side(found, request))
    for number, option in enumerate(found.options, 1):
        if in_full or number == 1 or not (option.award or option.stages):
            say(f"Option {number}", bold=True)
            _show_option(option, problem, awards)
    if not in_full and any(each.award or each.stages for each in found.options[1:]):
        say("--all shows the other options in full.\n")
    show_table(solved.scenarios(found, request))
    show_lists(
        {
            "What each limit costs": solved.worth(found, request),
            "In no option": solved.unused(found, request),
            "How the files were read": [*remarks.brief(request.remarks)],
        }
    )
    is_impossible = found.status == "infeasible"
    found = found.model_copy(update={"notes": own_notes(found, request)})
    for line in explain(found, request).splitlines() if is_impossible else _notes(found, request):
        paragraph(line)
    say(_outcome(found, request, wanted), fg="green" if found.options else "red", bold=True)


def _side_by_side(found: Options, request: LoadedRequest) -> Table:
    measures = request.measures
    rows = [
        [
            str(number),
            *(total(each.totals[n], of) for n, of in measures.items()),
            solved.parties(each, request),
        ]
        for number, each in enumerate(found.options, 1)
    ]
    return Table("", ["Option", *map(heading, measures, measures.values()), "With"], rows)


def _show_option(option: Option, problem: Problem, awards: Awards | None) -> None:
    use, name_of = problem.use_of(option), problem.request.name_of
    ordered = {(each.supplier, each.line) for each in option.award.orders} if option.award else ()
    items = cards.items([each for each in option.cited if each not in ordered], use, problem)
    steps = cards.steps_of(option.stages, problem.schedule(use))
    stages = [f"{s.stage.number}. {s.call} ({name_of(s.stage.by)}), {s.order}" for s in steps]
    show_sections(
        {"Takes": takes([i for i in items if i.sums or not steps], name_of), "Stages": stages}
    )
    if schedule := cards.schedule(steps, problem):
        show_schedule(schedule)
    if awards and option.award:
        show_award(awards.sheet(option.award))
    else:
        say()


def _notes(found: Options, request: LoadedRequest) -> Iterator[str]:
    measures = request.measures
    limits = [f"{spaced(name)} {limits_of(m)}" for name, m in measures.items() if any(m.limits())]
    if limits and found.options:
        yield f"Limits, all met: {'; '.join(limits)}."
    for name in (each for each in found.best if each != request.ranking):
        yield from solved.reaching(name, found, request)
    for number, option in enumerate(found.options, 1):
        if option.gap is not None:
            yield f"Option {number}: {solved.unproven(option)}"
    if request.constraints and found.options:
        yield f"Not checked, as they are sentences: {' '.join(request.constraints)}"
    yield from map(capital, found.notes)


def _outcome(found: Options, request: LoadedRequest, wanted: int) -> str:
    if found.status == "infeasible":
        return "Infeasible."
    if not found.options:
        return "Unknown: neither found nor ruled out. Try more --seconds."
    name, is_proven = request.ranking, all(each.gap is None for each in found.options)
    order = f"{request.measures[name].prefer}est {spaced(name)}" if name else "simplest"
    first = f", {order} first" if found.options[1:] else ""
    first += "" if is_proven else ", found in the time given"
    flag = "-n" if len(found.options) == wanted else "--seconds"
    more = "There is no other." if found.complete else f"For more, raise {flag}."
    return f"{counted(len(found.options), 'option')}{first}. {more}"
