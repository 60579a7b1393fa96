"""`check`."""

from pathlib import Path

import click

from loop.checks.admission import admit
from loop.checks.verdict import judge
from loop.cli.flags import policy_option, runs_option, vocab_option
from loop.cli.output import json_option, note, say, say_json
from loop.cli.screens import show_verdict
from loop.readers.plans import read_plans
from loop.readers.request import load_request
from loop.records.text import counted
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
    verdict = judge(admit(plans, rules), rules)
    if as_json:
        say_json(verdict)
    else:
        show_verdict(verdict)
        errors = sum(finding.is_error for finding in verdict.findings)
        outcome = "Passed" if verdict.passed else f"Failed with {counted(errors, 'error')}"
        say(
            f"{outcome}: {counted(len(plans), 'plan')}.", fg="red" if errors else "green", bold=True
        )
    remark = note if as_json else say
    if not rules.request:
        remark("Grounding was not checked: that needs --request.")
    elif rules.request.constraints:
        remark("The request's constraints are sentences for the model, and were not checked.")
    click.get_current_context().exit(0 if verdict.passed else 1)
