"""`runs`."""

from collections.abc import Iterator
from datetime import datetime
from typing import get_args

import click

from loop.cli.flags import key_values, runs_option
from loop.cli.output import json_option, say, say_json, say_table
from loop.records.result import Outcome
from loop.records.text import counted, dollars, listed, quoted
from loop.runs.references import open_runs
from loop.runs.summaries import Row, Summary, rows, summarise

_OUTCOMES = [*get_args(Outcome), "incomplete", "unreadable", "erased"]
_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option("--outcome", type=click.Choice(_OUTCOMES))
@click.option("--model", help="Part of the model's name.")
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="From this day, in UTC.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="Up to and with this day.")
@click.option(
    "--metadata", multiple=True, callback=key_values, metavar="KEY=VALUE", help="Repeatable."
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    help="List only the newest N; the sums cover all.  [default: 20; with --json, all]",
)
@runs_option
@json_option
def runs(
    outcome: str | None,
    model: str | None,
    since: datetime | None,
    until: datetime | None,
    metadata: dict[str, str] | None,
    limit: int | None,
    runs: str,
    as_json: bool,
) -> None:
    """List runs, and sum them up."""
    wanted = outcome, model, since and since.date(), until and until.date(), metadata or {}
    place = open_runs(runs)
    found = [row for row in rows(place) if row.matches(*wanted)]
    limit = (len(found) if as_json else 20) if limit is None else limit
    newest = found[max(0, len(found) - limit) :]
    if as_json:
        say_json({"runs": newest, "summary": summarise(found)})
    elif found:
        say_table(["run", "outcome", "tries", "closest", "model", "goal"], _lines(newest))
        _show(summarise(found), len(newest))
    else:
        say(f"No runs{' match' if any(wanted) else ''} in {place}.")


def _lines(shown: list[Row]) -> Iterator[list[object]]:
    """Oldest first, but each run that follows from another stands under it."""
    listed_ids = {row.run_id for row in shown}
    children: dict[str | None, list[Row]] = {}
    for row in shown:
        parent = row.parent and row.parent.run_id
        # A parent is older than its child, so that no edited result can make a circle.
        under = parent if parent and parent in listed_ids and parent < row.run_id else None
        children.setdefault(under, []).append(row)
    waiting = [(row, 0) for row in reversed(children.get(None, []))]
    while waiting:
        row, depth = waiting.pop()
        waiting += [(child, depth + 1) for child in reversed(children.pop(row.run_id, []))]
        name = f"└{'─' * min(depth - 1, 4)} " * bool(depth) + row.run_id
        what = _what(row, named=not depth)[:120]
        if row.job == "choose" and row.outcome == "passed":
            yield [name, "superseded" if row.superseded else "chosen", "-", "-", "-", what]
        elif row.outcome == "erased":
            yield [name, row.outcome, "-", "-", "-", row.job]
        else:
            closest = "-" if row.closest is None else f"{row.closest:.2f}"
            yield [name, row.outcome, row.attempts, closest, row.model[-40:], what]


def _what(row: Row, named: bool) -> str:
    """A run's goal, or how it follows from its parent, which is `named` if it is not listed."""
    if not row.parent:
        return row.goal if row.job == "plan" else f"{row.job}: {row.goal}"
    of = f" of {row.parent.run_id}" * named
    if row.parent.plan is None:
        return f"{'update' if row.is_update else 'more plans'}{of}"
    plan = f"plan {row.parent.plan}{of}"
    if row.job == "choose":
        return f"{plan}{', which failed' * bool(row.despite)}, by {row.by}: {row.reason}"
    return f"revises {plan}: {row.instruction}" if row.instruction else f"replans {plan}"


def _show(summary: Summary, shown: int) -> None:
    outcomes = listed(f"{count:,} {outcome}" for outcome, count in summary.outcomes.items())
    newest = f" The newest {shown} are listed." if shown < summary.runs else ""
    say(f"\n{counted(summary.runs, 'run')}: {outcomes}.{newest}", bold=True)
    for rate in summary.rates:
        under = f" ({counted(rate.runs, 'run')} under {rate.rules})" * (len(summary.rates) > 1)
        say(
            f"Passed at the first try: {rate.first_try_pass_rate:.0%}. "
            f"Attempts on average: {rate.mean_attempts:.2f}.{under}"
        )
    cost = dollars(summary.usage.cost)
    if summary.known_cost and (unknown := summary.runs_of_unknown_cost):
        cost = f"{dollars(summary.known_cost)} and {counted(unknown, 'run')} of unknown cost"
    say(f"Spent: {summary.usage.tokens:,} tokens, {cost}.")
    for heading, counts in (("findings", summary.findings), ("stray labels", summary.strays)):
        if counts:
            say(f"Commonest {heading}: {listed(f'{quoted(k)} {n:,}' for k, n in counts.items())}.")
    if summary.warning:
        say(f"Warning: {summary.warning}", fg="yellow")
