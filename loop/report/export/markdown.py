"""A story as Markdown. Text from a request or a model never becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from loop.records.facts import written
from loop.records.text import capital, spaced
from loop.report.comparison import Comparison
from loop.report.decision import Decision
from loop.report.overview import Card, Overview
from loop.report.story import Story
from loop.report.words import data_lines, inert, when

# What is markup anywhere, and what is markup only at the start of a line or in an address.
_MARKUP = re.compile(r"[\\`*\[\]<>|#~$]|\b_+|_+\b|&(?=#?\w+;)|^[-+=]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown(story: Story) -> bytes:
    """The whole document."""
    return inert("\n\n".join(filter(None, _blocks(story))) + "\n").encode()


def _blocks(story: Story) -> Iterator[str]:
    yield f"# {_text(story.goal)}"
    yield from (f"> **{_text(warning)}**" for warning in story.warnings)
    if story.decisions:
        yield "## Decision"
        yield from _decision(story.decisions[0])
        yield from (_text(f"Superseded: {each.sentence}") for each in story.decisions[1:])
    if table := story.comparison:
        yield "## The options side by side"
        yield _comparison(table, story.chosen)
        yield _list([*(row.verdict for row in table.rows), *story.rounds[0].notes])
    for run in story.rounds:
        yield from _round(run)
    if points := story.scope:
        yield "## What was checked, and what was not"
        yield _table(["What", "Checked"], ([point.text, point.how] for point in points))
    yield "## The record"
    logs = ([run.path.name, run.status, run.digest or "none"] for run in story.replays)
    yield _table(["Run", "Its log", "Digest"], logs)
    yield "To check a log, run `planloop replay FOLDER --expect DIGEST`."


def _decision(decision: Decision) -> Iterator[str]:
    plan, by = _text(capital(decision.plan)), _text(decision.by)
    yield f"**{plan}**, chosen by {by}, {when(decision.time)}."
    yield f"> {_text(decision.reason)}"
    yield decision.forced and f"**{_text(decision.forced)}**"
    yield _list(decision.despite)
    yield _text(" · ".join(f"{name}: {total}" for name, total in decision.totals))


def _comparison(table: Comparison, chosen: str | None) -> str:
    columns, rows = table.columns, table.bounds
    for entry, cells, *_ in table.rows:
        title = f"Plan {entry.label}: {entry.title}{' (chosen)' * (entry.label == chosen)}"
        notes = ["; ".join(filter(None, (cell.room_text, cell.gap_text))) for cell in cells]
        texts = (c.text + f" ({note})" * bool(note) for c, note in zip(cells, notes, strict=True))
        rows.append([title, *texts])
    return _table(["Plan", *(capital(column.name) for column in columns)], rows)


def _round(run: Overview) -> Iterator[str]:
    end = run.ending
    yield f"## {_text(run.lineage.heading)}"
    yield run.lineage.instruction and f"> {_text(run.lineage.instruction)}"
    yield _list(run.lineage.terms)
    yield _text(end.summary)
    yield from map(_text, (end.why, *end.more))
    yield _list(end.remedies)
    if changes := run.lineage.changes:
        rows = ([part, *change] for part, each in changes.items() for change in each)
        yield _table(["Part", "Change", "What"], rows)
    yield _list(run.remark(finding) for finding in run.findings)
    for card in run.cards:
        yield from _card(card, run)


def _card(card: Card, run: Overview) -> Iterator[str]:
    yield f"### Plan {card.label}: {_text(card.plan.title)}"
    yield _text(card.plan.summary)
    yield _list(f"Check this: {run.remark(finding)}" for finding in card.findings)
    rows = []
    for role in card.plan.roles:
        party = [run.name_of(role.participant), spaced(role.role)]
        uses = [use for use in card.uses if use.participant == role.participant]
        rows += [
            [*party, use.name, "" if use.quantity is None else written(use.quantity), use.evidence]
            for use in uses
        ] or [[*party, "", "", ""]]
    yield _table(["Party", "Role", "Provides", "Quantity", "Evidence"], rows)
    yield "\n".join(
        f"{stage.number}. {_text(capital(spaced(stage.action)))}"
        + f" ({_text(run.name_of(stage.by))})" * bool(stage.by)
        + f": {_text(stage.description)}" * bool(stage.description)
        for stage in card.plan.stages
    )
    yield _list(data_lines(card.details))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Columns that are empty throughout are left out."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    head, *body = [" | ".join(map(_text, row)) for row in zip(*columns, strict=True)]
    return "\n".join(f"| {row} |" for row in (head, " | ".join(["---"] * len(columns)), *body))


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items if item)


def _text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(_escaped, " ".join(text.split())))


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"\\{letter}" for letter in found[0])
