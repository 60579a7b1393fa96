"""`show`."""

import click

from loop.cli.draft_screens import show_draft
from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.cli.plans import show_decision, show_plans
from loop.records.choice import Choice
from loop.records.draft import Draft
from loop.records.inputs import PlanInputs
from loop.report.decision import decision
from loop.report.overview import overview
from loop.report.reading import read_run
from loop.runs.chain import read_result, read_start
from loop.runs.events import Started
from loop.runs.references import find_run
from loop.runs.store import Run


@click.command()
@click.argument("reference", metavar="RUN")
@runs_option
@json_option
def show(reference: str, runs: str, as_json: bool) -> None:
    """Print a run's plans again. RUN is a folder, the start of an id, or `last`."""
    show_run(find_run(reference, runs), as_json)


def show_run(run: Run, as_json: bool) -> None:
    """Print the result that a run's folder holds."""
    result = read_result(run)
    if as_json:
        say_json(result)
        return
    reading = read_run(run)
    if isinstance(result, Choice) and reading.start.job == "choose":
        _show_choice(run, reading.start, result)
    elif reading.result and isinstance(reading.start.inputs, PlanInputs):
        show_plans(overview(reading), reading.result)
    say(f"Log: {result.path}\nDigest: {result.digest}")
    if isinstance(result, Draft):
        show_draft(result)
    if reading.replay.status != "verified":
        note(f"Warning: the log is {reading.replay.status}. {reading.replay.difference}")


def _show_choice(run: Run, start: Started, choice: Choice) -> None:
    """The units of its totals are in the request, which only the chosen plan's run has."""
    parent = run.runs.get(choice.parent.run_id)
    inputs = parent and read_start(parent).inputs
    measures = inputs.request.measures if isinstance(inputs, PlanInputs) else {}
    show_decision(decision(start, None, measures), choice)
