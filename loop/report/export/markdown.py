"""A story as Markdown. Text from a request or a model never becomes markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from loop.records.text import capital, one_line, spaced
from loop.report.cards import Card
from loop.report.comparison import Comparison
from loop.report.decision import Decision
from loop.report.lineage import fact_changes
from loop.report.overview import Overview
from loop.report.story import Story
from loop.report.tables import Table, Value, number
from loop.report.words import data_items, data_text, inert, when

# What is markup anywhere, and what is markup only at the start of a line or in an address.
_MARKUP = re.compile(r"[\\`*\[\]<>|#~$]|\b_+|_+\b|&(?=#?\w+;)|^[-+=]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown(story: Story) -> bytes:
    """The whole document."""
    return inert("\n\n".join(filter(None, _blocks(story))) + "\n").encode()


def _blocks(story: Story) -> Iterator[str]:
    yield f"# {_text(story.goal)}"
    yield from (f"> **{_text(warning)}**" for warning in story.warnings)
    if (last := story.rounds[-1].ending).why and story.rounds[1:]:
        yield f"> **{_text(f'The latest request: {last.why}')}**"
    if story.decision or story.superseded:
        yield "## Decision" + ", as claimed" * story.is_claimed
        yield from _decision(story.decision, story) if story.decision else ["None stands."]
        yield from (_text(f"Superseded: {each.sentence}") for each in story.superseded)
    yield from _titled(story.timeline, "##")
    if table := story.comparison:
        yield "## The options side by side"
        yield _comparison(table, story.chosen)
        told = (f"Plan {row.entry.label}: {row.entry.note}" for row in table.rows if row.entry.note)
        yield _list([*(row.verdict for row in table.rows), *told, *story.notes])
    if (card := story.foremost) and card.award:
        yield f"## The award: plan {card.label}"
        yield from (*_titled(card.award.suppliers), *_titled(card.award.lines))
    for title, notes in {
        **story.current.insights,
        "How the files were read": story.remarks,
    }.items():
        yield from (f"## {title}", _list(notes)) if notes else ()
    for run in story.rounds:
        yield from _round(run, story)
    if points := story.scope:
        yield "## What was checked, and what was not"
        yield _table(["What", "Checked"], ([point.text, point.how] for point in points))
    yield "## The record"
    logs = ([log.run_id, log.status, log.digest or "none"] for log in story.thread.logs)
    yield _table(["Run", "Its log", "Digest"], logs)
    yield "To check a log, run `planloop replay RUN --expect DIGEST`."


def _decision(made: Decision, story: Story) -> Iterator[str]:
    plan, by = _text(capital(made.plan)), _text(made.by)
    yield f"**{plan}**, chosen by {by}, {when(made.time)}. {_text(made.signature)}".strip()
    yield f"> {_text(made.reason)}"
    yield made.forced and f"**{_text(made.forced)}**"
    yield _list(made.despite)
    yield _text(" · ".join(f"{capital(cell.column.name)}: {cell.text}" for cell in made.cells))
    yield _text(made.terms)
    yield _list(story.rivals)
    yield story.standing and f"**The files have changed since. {_text(story.standing)}**"


def _comparison(table: Comparison, chosen: str | None) -> str:
    columns, rows = table.columns, table.bounds
    for entry, cells, *_ in table.rows:
        title = f"Plan {entry.label}: {entry.title}{' (chosen)' * (entry.label == chosen)}"
        notes = ["; ".join(filter(None, (cell.room_text, cell.gap_text))) for cell in cells]
        texts = (c.text + f" ({note})" * bool(note) for c, note in zip(cells, notes, strict=True))
        rows.append([title, *texts])
    return _table(["Plan", *(capital(column.name) for column in columns)], rows)


def _round(run: Overview, story: Story) -> Iterator[str]:
    end = run.ending
    yield f"## {_text(run.lineage.heading)}"
    yield run.lineage.instruction and f"> {_text(run.lineage.instruction)}"
    yield _list(run.lineage.terms)
    yield _text(f"{run.lineage.standing} {end.summary}")
    yield from map(_text, (end.why, *end.more))
    yield _list(end.remedies)
    if changes := run.lineage.changes:
        rows = ([part, *change] for part, each in changes.items() for change in each)
        yield _table(["Part", "Change", "What"], rows)
    yield from _titled(run.lineage.repriced)
    if run.private and (update := run.reading.inputs.update):
        yield from _titled(fact_changes(update.changes, story.hidden))
    yield from _titled(run.scenarios)
    yield _list(run.remark(finding) for finding in run.findings)
    for card in run.cards:
        yield from _card(card, run, card is story.foremost)


def _card(card: Card, run: Overview, is_above: bool) -> Iterator[str]:
    yield f"### Plan {card.label}: {_text(card.plan.title)}"
    yield _list(f"It failed: {fault}" for fault in card.faults)
    yield _text(card.plan.summary)
    yield _list(f"Check this: {run.remark(finding)}" for finding in card.findings)
    for table in () if is_above or not card.award else reversed(card.award):
        yield _grid(table)
    if card.award and not (run.has_model or card.items):
        return
    rows: list[list[Value]] = []
    for role in card.plan.roles:
        party = [run.name_of(role.participant), spaced(role.role)]
        rows += [
            [*party, item.name, number(item.quantity), item.working, item.evidence]
            for item in card.items
            if item.participant == role.participant
        ] or [[*party, "", "", "", ""]]
    yield _table(["Party", "Role", "Provides", "Quantity", "Comes to", "Evidence"], rows)
    yield _grid(card.stages(run.name_of))
    yield _list(f"{path}: {data_text(value)}" for path, value in data_items(card.details))


def _titled(table: Table | None, level: str = "###") -> list[str]:
    if not table:
        return []
    return [f"{level} {_text(table.title)}", _grid(table), _text(" ".join(table.notes))]


def _table(heads: Sequence[str], rows: Iterable[Sequence[Value]]) -> str:
    return _grid(Table("", heads, list(rows)))


def _grid(whole: Table) -> str:
    table = whole.trimmed()
    head, *body = (
        [_text(value) if isinstance(value, str) else value.text for value in row]
        for row in (table.heads, *table.rows, *filter(None, [table.foot]))
    )
    rule = ["---:" if is_numeric else "---" for is_numeric in table.numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body) if table.rows)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items if item)


def _text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(_escaped, one_line(text)))


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"\\{letter}" for letter in found[0])
