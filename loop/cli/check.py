"""`check`."""

from pathlib import Path
from typing import Any

import click

from loop.checks.admission import admit
from loop.checks.candidate import Candidate
from loop.checks.rules import Rules
from loop.checks.verdict import judge
from loop.cli.flags import budget_option, policy_option, reviewer_options, runs_option, vocab_option
from loop.cli.output import json_option, note, say_json
from loop.cli.screens import show_check
from loop.errors import InputError
from loop.readers.files import read_plans
from loop.readers.request import load_request
from loop.records.verdict import Verdict
from loop.runtime.evaluate import rules_for


@click.command()
@click.argument("path", metavar="PLANS", type=Path)
@click.option("--request", type=Path, metavar="FILE", help="Check grounding against this request.")
@policy_option
@vocab_option
@reviewer_options
@budget_option
@runs_option
@json_option
def check(
    path: Path,
    request: Path | None,
    policy: str | None,
    vocabulary: str | None,
    runs: str,
    as_json: bool,
    **reviewing: Any,
) -> None:
    """Judge plans from anywhere. Without --reviewer it calls no model, and writes nothing."""
    plans = read_plans(path)
    loaded, review = load_request(request) if request else None, "off"
    rules = rules_for(loaded, policy, vocabulary, runs)
    if reviewing["reviewer"] or reviewing["reviewer_base_url"]:
        candidates, verdict, review = _reviewed(
            plans, rules, runs=runs, policy=policy, vocabulary=vocabulary, **reviewing
        )
    else:
        candidates = admit(plans, rules)
        verdict = judge(candidates, rules)
    if not as_json:
        show_check(candidates, verdict, rules, review)
    else:
        say_json(verdict)
        if not rules.request:
            note("Grounding was not checked: that needs --request.")
        elif rules.request.constraints and review != "error":
            note("The request's constraints are sentences for the model, and were not checked.")
    click.get_current_context().exit(0 if verdict.passed else 1)


def _reviewed(
    plans: list[Any], rules: Rules, **settings: Any
) -> tuple[list[Candidate], Verdict, str]:
    """A reviewer's calls are paid for, so they are logged as a run."""
    from loop.runtime.checking import check_plans
    from loop.runtime.planner import PlanLoop, launcher_of

    if not rules.request:
        raise InputError("A reviewer reads plans against the record. Add --request.")
    with PlanLoop(**settings) as planner:
        launcher = launcher_of(planner)
        verdict, job, folder = check_plans(launcher, plans, rules.request, launcher.hooks)
    note(f"The review is logged in {folder}.")
    return job.pool.candidates, verdict, job.inputs.review
