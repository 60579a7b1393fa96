"""`replay`."""

from collections import Counter

import click

from loop.cli.flags import runs_option
from loop.cli.output import json_option, note, say, say_json
from loop.cli.screens import finding_line
from loop.errors import InputError
from loop.readers.policy import frozen_policy
from loop.records.text import counted, listed
from loop.runs.references import find_run
from loop.verify.replay import Precedence, Replay
from loop.verify.replay import replay as verify
from loop.verify.what_if import WhatIf


@click.command()
@click.argument("references", metavar="RUN...", nargs=-1, required=True)
@click.option("--expect", metavar="DIGEST", help="The digest that you noted when the run ended.")
@click.option("--policy", metavar="NAME|FILE", help="Also show what this policy would decide.")
@runs_option
@json_option
def replay(
    references: tuple[str, ...], expect: str | None, policy: str | None, runs: str, as_json: bool
) -> None:
    """Verify runs from their logs alone. RUN is a folder, the start of an id, or `last`."""
    alone = len(references) == 1
    if expect is not None and not alone:
        raise InputError("A digest belongs to one run. Give --expect with one RUN.")
    other = None if policy is None else frozen_policy(policy)
    found = []
    for reference in references:
        try:
            found.append(verify(find_run(reference, runs), expect=expect, policy=other))
        except InputError as error:
            note(f"Error: {error}")
        else:
            if not as_json:
                _show(found[-1], in_full=alone)
    statuses = Counter(each.status for each in found)
    if as_json and found:
        say_json(found[0] if alone else found)
    elif found[1:]:
        say(listed(f"{count:,} {status}" for status, count in statuses.items()) + ".", bold=True)
        if other:
            turned = sum(bool(each.what_if and each.what_if.turned) for each in found)
            say(f"{policy} would have turned {counted(turned, 'run')}.", bold=True)
    unread, unverified = len(found) < len(references), statuses.keys() - {"verified"}
    click.get_current_context().exit(2 if unread else 1 if unverified else 0)


def _show(found: Replay, in_full: bool) -> None:
    verified = found.status == "verified"
    say(f"{found.status}  {found.path}", fg="green" if verified else "red", bold=True)
    lines = [found.difference] if found.difference else []
    if verified and in_full:
        lines.append(
            f"The chain is whole, and every prompt and {counted(found.verdicts, 'verdict')} "
            f"were recomputed. Outcome: {found.outcome}."
        )
        lines.append(f"Digest: {found.digest}")
    for kind, origin in found.provenance.items():
        if in_full or origin.precedes_first_call is False:
            lines.append(f"The {kind} {_origin(origin)}.")
    if verified and found.ancestors:
        lines.append(f"The runs that it follows from are verified too: {listed(found.ancestors)}.")
    for what, numbers in found.on_trust.items():
        lines.append(f"Taken on trust: {what} (line{'s' * bool(numbers[1:])} {listed(numbers)}).")
    if found.trusted_checks:
        lines.append(f"The user's checks were {listed(found.trusted_checks)}.")
    if found.what_if:
        lines += _what_if(found.what_if)
    for line in lines:
        say(f"  {' '.join(line.split())}")


def _origin(origin: Precedence) -> str:
    if origin.kind == "package":
        return "came with the package"
    if origin.kind == "unproven":
        return "is unproven: it was in no commit, so nothing shows that it came first"
    when = {True: ", before the first call", False: ", AFTER the first call", None: ""}
    commit = f"is from commit {str(origin.commit)[:12]} of {origin.committed}"
    return commit + when[origin.precedes_first_call]


def _what_if(other: WhatIf) -> list[str]:
    verb = f"passed in attempt {other.attempts}" if other.passed else "failed on these replies"
    change = "TURNED" if other.turned else "No change"
    lines = [f"{change}: under the other policy it would have {verb}."]
    return lines + [finding_line(finding) for finding in other.findings[:3]]
