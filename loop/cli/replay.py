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
from loop.verify.audit import Precedence, Replay
from loop.verify.replay import replay as verify
from loop.verify.signatures import Signature
from loop.verify.what_if import WhatIf


@click.command()
@click.argument("references", metavar="RUN...", nargs=-1, required=True)
@click.option("--expect", metavar="DIGEST", help="The digest that you noted when the run ended.")
@click.option("--signers", metavar="FILE", help="Require each choice to be signed by its `by`.")
@click.option("--policy", metavar="NAME|FILE", help="Also show what this policy would decide.")
@runs_option
@json_option
def replay(
    references: tuple[str, ...],
    expect: str | None,
    signers: str | None,
    policy: str | None,
    runs: str,
    as_json: bool,
) -> None:
    """Verify runs from their logs alone. RUN is a folder, the start of an id, or `last`."""
    alone = len(references) == 1
    if expect is not None and not alone:
        raise InputError("A digest belongs to one run. Give --expect with one RUN.")
    other = None if policy is None else frozen_policy(policy)
    found = []
    for reference in references:
        try:
            run = find_run(reference, runs)
            found.append(verify(run, expect=expect, signers=signers, policy=other))
        except InputError as error:
            note(f"Error: {error}")
        else:
            if not as_json:
                _show(found[-1], in_full=alone, has_signers=signers is not None)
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


def _show(found: Replay, in_full: bool, has_signers: bool) -> None:
    verified = found.status == "verified"
    say(f"{found.status}  {found.path}", fg="green" if verified else "red", bold=True)
    lines = [found.difference] if found.difference else []
    if found.superseded_by:
        lines.append(f"This choice is superseded. The thread's latest is {found.superseded_by}.")
    lines += map(_signed, found.signatures)
    if verified and has_signers and not found.signatures:
        lines.append("Its thread has no choice, so nobody has signed anything.")
    if verified and in_full:
        lines += [f"Outcome: {found.outcome}.", f"Digest: {found.digest}"]
        lines += [f"Worked out again: {what}." for what in found.worked_out]
    for kind, origin in found.provenance.items():
        if in_full or origin.precedes_first_call is False:
            lines.append(f"The {kind} {_origin(origin)}.")
    if verified and found.ancestors:
        lines.append(f"The runs that it follows from are verified too: {listed(found.ancestors)}.")
    for what, numbers in found.on_trust.items():
        lines.append(f"Taken on trust: {what} (line{'s' * bool(numbers[1:])} {listed(numbers)}).")
    if found.release and not found.retraced:
        lines.append(f"PlanLoop {found.release} wrote this log, and can retrace it whole.")
    if found.what_if:
        lines += _what_if(found.what_if)
    for line in lines:
        say(f"  {' '.join(line.split())}")


def _signed(signature: Signature) -> str:
    signed = f"Choice {signature.run_id} is signed"
    if signature.confirmed:
        return f"{signed} by {signature.by}, with the key {signature.key}."
    return (
        f"{signed} with the key {signature.key}. No list of --signers has confirmed whose that is."
    )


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
