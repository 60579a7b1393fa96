"""`show`."""

import re
from contextlib import suppress

import click

from loop.cli.draft_screens import show_draft
from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.cli.plans import show_card, show_decision, show_plans
from loop.errors import InputError
from loop.records.choice import Choice
from loop.records.draft import Draft
from loop.records.inputs import PlanInputs
from loop.report.decision import decision
from loop.report.overview import overview
from loop.report.reading import Reading, read_run
from loop.report.story import read_story
from loop.runs.chain import read_result
from loop.runs.references import find_run, numbered, round_of, split_reference
from loop.runs.store import Run
from loop.verify.audit import Replay, examine


@click.command()
@click.argument("reference", metavar="RUN[:N]")
@runs_option
@json_option
def show(reference: str, runs: str, as_json: bool) -> None:
    """Print a run's plans again, or plan N in full.

    RUN is a folder, the start of an id, or `last`. N may be `2.1`, as in a report.
    """
    name, number = split_reference(reference)
    if in_round := re.fullmatch(r"(.+):(\d{1,6})\.(\d{1,6})", reference):
        run = round_of(find_run(in_round[1], runs), int(in_round[2]))
        _show_plan(run, int(in_round[3]), as_json)
    elif number is None:
        show_run(run := find_run(reference, runs), as_json)
        if as_json:
            _warn(examine(run).replay)
    else:
        _show_plan(find_run(name, runs), number, as_json)


def show_run(run: Run, as_json: bool) -> None:
    """Print a run's result."""
    result = read_result(run)
    if as_json:
        say_json(result)
        return
    reading = read_run(run)
    if isinstance(result, Choice) and reading.start.job == "choose":
        _show_choice(run, reading, result)
    elif reading.result and isinstance(reading.start.inputs, PlanInputs):
        show_plans(overview(reading), reading.result)
    say(f"Log: {result.path}\nDigest: {result.digest}")
    if isinstance(result, Draft):
        show_draft(result)
    _warn(reading.replay)


def _show_plan(run: Run, number: int, as_json: bool) -> None:
    reading = read_run(run)
    if not reading.result:
        raise InputError(f"{run}: has no plans. Name the run that made them.")
    plan, _ = numbered(reading.result, number)
    if as_json:
        say_json(plan)
        _warn(reading.replay)
        return
    shown = overview(reading, chosen=[number])
    for card in (each for each in shown.cards if each.label == str(number)):
        show_card(card, shown)
    _warn(reading.replay)


def _show_choice(run: Run, reading: Reading, choice: Choice) -> None:
    """Its totals and its award come from the run that it chose from, if that is still there."""
    story = None
    with suppress(InputError):
        story = read_story(run)
    made = decision(reading, story.rounds if story else [])
    stands = not story or story.thread.standing is story.thread.asked
    show_decision(made, choice, story.rivals if story and stands else [], stands)
    for warning in story.warnings if story else []:
        note(f"Warning: {warning}")


def _warn(found: Replay) -> None:
    if found.status != "verified":
        note(f"Warning: the log is {found.status}. {found.difference}")
