"""`copy` and `erase`."""

import os
from collections.abc import Sequence

import click

from loop.cli.flags import DEFAULT_DB, db_option, runs_option
from loop.cli.output import json_option, note, say, say_json, say_table
from loop.records.text import counted, joined
from loop.runs import copying
from loop.runtime import erasing


@click.command()
@click.argument("reference", metavar="RUN")
@click.option("--to", required=True, metavar="DIR|URL", help="Another place for runs.")
@runs_option
@json_option
def copy(reference: str, to: str, runs: str, as_json: bool) -> None:
    """Copy a run's thread, byte for byte. RUN is a folder, the start of an id, or `last`."""
    done = copying.copy(reference, to, runs=runs)
    if done.missing:
        note(f"Warning: the thread names runs that are gone: {joined(done.missing)}.")
    if as_json:
        say_json(done)
        return
    say_table(["run", "digest"], ([run.run_id, run.digest] for run in done.runs))
    written = sum(run.written for run in done.runs)
    before = f" {len(done.runs) - written} had been copied before." * (written < len(done.runs))
    say(f"Copied {counted(written, 'run')} to {done.to}.{before}", bold=True)


@click.command()
@click.option("--participant", required=True, metavar="ID", help="Its id or name.")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@click.option(
    "--mentioning",
    multiple=True,
    metavar="TEXT",
    help="Also erase whatever merely mentions these words. Repeatable.",
)
@runs_option
@db_option
@json_option
def erase(
    participant: str, dry_run: bool, mentioning: tuple[str, ...], runs: str, db: str, as_json: bool
) -> None:
    """Remove a participant from runs, batch records, the board and lessons, for good."""
    used = None if db == DEFAULT_DB and not os.path.exists(db) else db
    done = erasing.erase(participant, dry_run=dry_run, mentioning=mentioning, runs=runs, db=used)
    if as_json:
        say_json(done)
        return
    gone: dict[str, Sequence[object]] = {
        "run": done.runs,
        "batch record": done.batch_records,
        "task": done.tasks,
        "message": done.messages,
        "lesson": done.lessons,
    }
    for kind, items in gone.items():
        for item in items:
            say(f"{kind} {item}")
    counts = [counted(len(items), kind) for kind, items in gone.items() if items]
    verb = "Would erase" if dry_run else "Erased"
    what = f"{verb} {joined(counts)}" if counts else "Found nothing to erase"
    say(f"{what} in {joined(done.searched)}.", bold=True)
    if done.mentions:
        say(
            f"These runs stay, as only their prose has the same words: {joined(done.mentions)}. "
            "If they mean this participant, erase them with --mentioning TEXT."
        )
