"""`batch`."""

import asyncio
import json
import signal
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import click

from loop.batch.listing import requests_named
from loop.batch.rows import Row, State
from loop.batch.runner import JOBS, BatchRunner
from loop.batch.state import BatchState, OnRow
from loop.cli.flags import amended, limits, planner_options, request_options, rule_options
from loop.cli.output import json_option, note, say
from loop.errors import InputError
from loop.readers.files import document, parse
from loop.records.budget import Caps
from loop.records.text import counted, dollars

_EXIT_CODES: dict[State, int] = {
    "passed": 0,
    "exhausted": 1,
    "infeasible": 1,
    "fewer": 1,
    "bad_input": 2,
    "model_error": 3,
    "budget": 3,
    "interrupted": 3,
    "pending": 3,
}


def _total_budget(ctx: object, param: object, items: tuple[str, ...]) -> Caps:
    return parse(Caps, document(limits(ctx, param, items) or {}, "--total-budget"))


@click.command()
@click.argument("names", metavar="REQUEST|RUN...", nargs=-1, required=True)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help=f"Runs at once.  [default: {JOBS} a machine; 1 for the local model]",
)
@click.option(
    "--workers",
    type=click.IntRange(0),
    metavar="N",
    help="Processes on each machine.  [default: as many as pay, up to one a core]",
)
@click.option("--ray", "address", metavar="ADDRESS", help="Run on this Ray cluster.")
@click.option(
    "--deferred", is_flag=True, help="Use the vendor's batch service: half the price, up to a day."
)
@click.option(
    "--total-budget",
    multiple=True,
    callback=_total_budget,
    metavar="KEY=N",
    help="tokens, usd or seconds, for all runs together. Repeatable.",
)
@request_options
@rule_options
@planner_options
@click.option("--dry-run", is_flag=True, help="List what is done, bad and left to do, and stop.")
@json_option
def batch(
    names: tuple[str, ...],
    address: str | None,
    plans: int | None,
    differ_from: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Run many requests. Given again, it skips what is done and resumes the rest.

    REQUEST is a YAML or JSON file, a JSON Lines file, or a folder of them. RUN is a logged run,
    or a folder or database of them, whose requests are to run again.
    """
    if address is not None and (settings["deferred"] or settings["workers"] == 0):
        raise click.UsageError("--ray goes with neither --deferred nor --workers 0.")
    with closing(BatchRunner(**settings)) as runner, ExitStack() as cluster:
        work = runner.state
        amend: Any = partial(amended, plans=plans, differ_from=differ_from)
        listed = (
            (place, each if isinstance(each, InputError) else amend(each))
            for place, each in requests_named(names, work.launcher)
        )
        if address is not None and not dry_run:
            cluster.enter_context(runner.on_ray(address))
        if settings["model"] and not dry_run:
            runner.try_model()
        with _progress("Reading", None, work) as advance:
            runner.survey(listed, advance, dry_run)
        try:
            if not dry_run:
                with _progress("Running", work.queue.counts["pending"], work) as advance:
                    asyncio.run(_until_terminated(runner.carry_out(advance)))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
        finally:
            cluster.close()
            (_say_json if as_json else _say_rows)(work)
            if not dry_run:
                _advise(work)
        found = (state for state in +work.queue.counts if not (dry_run and state == "pending"))
        code = max((_EXIT_CODES[state] for state in found), default=0)
    click.get_current_context().exit(code)


async def _until_terminated(work: Coroutine[Any, Any, None]) -> None:
    """SIGTERM cancels the work, as asyncio has Ctrl-C do."""
    task, loop = asyncio.create_task(work), asyncio.get_running_loop()
    before = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await task
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress(doing: str, total: int | None, work: BatchState) -> Iterator[OnRow]:
    """A bar on a terminal, and elsewhere a line for each run that ends. Bad input shows at once."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task, done = bar.add_task(doing, total=total), 0

    def advance(row: Row) -> None:
        nonlocal done
        if total and (row.outcome == "pending" or row.error in work.halts.values()):
            return  # What halts a batch is said once, at the end.
        done += 1
        bar.advance(task)
        if row.outcome == "bad_input":
            note(f"Error: {row.error}")
        elif total and (row.outcome != "passed" or not console.is_terminal):
            note(f"[{done}/{total}] {row.request}: {row.outcome}. {row.error or ''}".strip())

    with bar:
        yield advance


def _say_rows(work: BatchState) -> None:
    for row in work.queue.rows():
        say(f"{row.outcome:<11}  {row.run_id or '-':<29}  {row.request}")
    counts, usage = work.queue.counts, work.queue.usage()
    states = ", ".join(f"{counts[state]:,} {state}" for state in _EXIT_CODES if counts[state])
    skipped = f" ({work.queue.skipped:,} done before)" if work.queue.skipped else ""
    say(f"\n{counted(counts.total(), 'request')}: {states}{skipped}.", bold=True)
    say(f"{counted(usage.tokens, 'token')}, {dollars(usage.cost)}, {work.spending.seconds:,.1f} s.")
    if repeated := work.queue.repeated_calls:
        say(f"{counted(repeated, 'call')} had to be made again, and may have been billed twice.")


def _say_json(work: BatchState) -> None:
    """One JSON object, written a request at a time."""
    summary = {
        "counts": {state: work.queue.counts[state] for state in _EXIT_CODES},
        "skipped": work.queue.skipped,
        "usage": work.queue.usage().model_dump(),
        "seconds": work.spending.seconds,
        "repeated_calls": work.queue.repeated_calls,
        "halted": list(dict.fromkeys(work.halts.values())),
    }
    click.echo(f'{{"summary": {json.dumps(summary)},\n "requests": [', nl=False)
    for i, row in enumerate(work.queue.rows()):
        click.echo(f"{',' if i else ''}\n  {json.dumps(row.model_dump(mode='json'))}", nl=False)
    click.echo("\n]}")


def _advise(work: BatchState) -> None:
    for reason in dict.fromkeys(work.halts.values()):
        note(f"Stopped early. {reason}")
    if any(_EXIT_CODES[state] == 3 for state in +work.queue.counts):
        note(work.spending.refusal() or "To go on, give the same command again.")
