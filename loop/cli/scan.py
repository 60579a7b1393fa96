"""`scan`: find duplicate capabilities."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

import loop.scan
from loop.cli.output import json_option, note, say, say_json
from loop.errors import InputError
from loop.records.text import counted, listed
from loop.report.saving import save
from loop.scan import ScanReport
from loop.scan._report import Pair

_FILE = click.Path(dir_okay=False, path_type=Path)
_SHOWN = 50


@click.command()
@click.argument("file", type=_FILE)
@click.option("--embed", is_flag=True, help="Compare meaning too (English; a 90 MB model).")
@click.option("--router", metavar="MODULE:FUNCTION", help="Find the pairs that it mixes up.")
@click.option("--held-out", type=_FILE, help="Utterances that the router was not trained on.")
@click.option("--accepted", type=_FILE, help="Pairs to keep: a list of {a, b, reason}.")
@click.option("--out", type=_FILE, help="Write the JSON report to this file.")
@json_option
def scan(
    file: Path,
    embed: bool,
    router: str | None,
    held_out: Path | None,
    accepted: Path | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Find capabilities that are really one, or too alike.

    FILE is a YAML or JSON list of capabilities, a request, an MCP tools/list reply, or a CSV with
    the columns text and label. Findings do not change the exit code.
    """
    if out and out.resolve() in [path.resolve() for path in (file, held_out, accepted) if path]:
        raise InputError(f"{out}: is an input of this scan. Give --out another name.")
    if router:
        sys.path.insert(0, str(Path.cwd()))
    with redirect_stdout(sys.stderr):  # What a router prints is not part of the result.
        report = loop.scan.scan(
            file, embed=embed, router=router, held_out=held_out, accepted=accepted
        )
    _warn(report)
    if as_json:
        say_json(report)
    else:
        _show(report)
    if out:
        _write(report, out)


def _warn(report: ScanReport) -> None:
    for pair in [pair for pair in report.confusable if not pair.accepted][:_SHOWN]:
        rate = pair.scores["router"]
        note(f"MODEL CONFUSION: the router mixes up {pair.a} and {pair.b} ({rate:.0%} misrouted).")
    for each in report.scans:
        if each.status == "failed":
            note(f"Warning: the {each.name} scan has no result. {each.detail}")


def _show(report: ScanReport) -> None:
    sections = {
        "Duplicates": report.duplicates,
        "Overlapping": report.overlapping,
        "Confusable by the router": report.confusable,
    }
    for title, pairs in sections.items():
        if pairs:
            say(f"{title} ({len(pairs):,})", bold=True)
            for pair in sorted(pairs, key=lambda pair: bool(pair.accepted))[:_SHOWN]:
                _show_pair(pair)
            if len(pairs) > _SHOWN:
                say(f"  ... and {len(pairs) - _SHOWN:,} more; --json and --out list all.")
            say()
    say("Scans", bold=True)
    for each in report.scans:
        say(f"  {each.name}: {each.status.replace('_', ' ')}. {each.detail}")
        if each.status == "ran":
            say(f"    Blind to {each.blind_to}.", dim=True)
    say()
    for stale in report.stale_accepted:
        say(f"Stale accepted pair: {stale.problem}")
    for remark in report.notes:
        say(remark)
    _show_totals(report)


def _show_pair(pair: Pair) -> None:
    facts = [] if pair.separability is None else [f"separability {pair.separability:.2f}"]
    facts.append(f"basis: {', '.join(pair.basis)}")
    say(f"  {pair.a} and {pair.b}  ({'; '.join(facts)})")
    if pair.accepted:
        say(f"    Accepted: {pair.accepted}")
        return
    say(f"    both say: {listed(pair.shared_terms)}")
    say(f"    only {pair.a}: {listed(pair.only_a)}")
    say(f"    only {pair.b}: {listed(pair.only_b)}")
    say(f"    {pair.advice}")


def _show_totals(report: ScanReport) -> None:
    counts = report.counts
    if counts.pairs_skipped:
        say(
            f"Skipped, so not known to be clean: {counted(counts.pairs_skipped, 'pair')}. "
            f"Add examples to {listed(report.too_few_examples)}; each needs 3."
        )
    if compared := counts.pairs_by_examples + counts.pairs_by_description:
        say(
            f"Compared {counted(compared, 'pair')}: "
            f"{counted(len(report.duplicates), 'duplicate')}, "
            f"{len(report.overlapping):,} overlapping.",
            bold=True,
        )
    else:
        say("No pair could be compared. That takes two with examples or descriptions.", bold=True)


def _write(report: ScanReport, out: Path) -> None:
    save(out, f"{report.model_dump_json(indent=2)}\n".encode())
    note(f"Wrote {out}")
