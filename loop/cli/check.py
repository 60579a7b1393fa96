"""`check`."""

from pathlib import Path

import click

from loop.checks.admission import admit
from loop.checks.verdict import judge
from loop.cli.flags import policy_option, runs_option, vocab_option
from loop.cli.output import json_option, note, say_json
from loop.cli.screens import show_check
from loop.readers.plans import read_plans
from loop.readers.request import load_request
from loop.runtime.evaluate import rules_for


@click.command()
@click.argument("path", metavar="PLANS", type=Path)
@click.option("--request", type=Path, metavar="FILE", help="Check grounding against this request.")
@policy_option
@vocab_option
@runs_option
@json_option
def check(
    path: Path,
    request: Path | None,
    policy: str | None,
    vocabulary: str | None,
    runs: Path,
    as_json: bool,
) -> None:
    """Judge plans from anywhere. Calls no model, and writes nothing."""
    plans = read_plans(path)
    rules = rules_for(load_request(request) if request else None, policy, vocabulary, runs)
    candidates = admit(plans, rules)
    verdict = judge(candidates, rules)
    if not as_json:
        show_check(candidates, verdict, rules)
    else:
        say_json(verdict)
        if not rules.request:
            note("Grounding was not checked: that needs --request.")
        elif rules.request.constraints:
            note("The request's constraints are sentences for the model, and were not checked.")
    click.get_current_context().exit(0 if verdict.passed else 1)
