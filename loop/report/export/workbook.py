"""A story as a workbook: a flat table on each sheet, numbers as numbers, and text as text."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from io import BytesIO

from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.text import capital, spaced
from loop.report.comparison import Cell, Column
from loop.report.story import Story
from loop.report.words import data_items, data_text, inert

Value = str | Decimal | int | datetime | None
Rows = Iterator[Sequence[Value]]
"""A sheet, headings first."""

_WIDEST = 60


def workbook(story: Story) -> bytes:
    """Sheets that would have only headings are left out."""
    from xlsxwriter import Workbook

    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
        for name, sheet_of in _SHEETS.items():
            if len(rows := list(sheet_of(story))) < 2:
                continue
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for x, column in enumerate(zip(*rows, strict=True)):
                sheet.set_column(x, x, _width(column))
                for y, value in enumerate(column):
                    look = book.add_format(_look(value)) if y else heading
                    if isinstance(value, str) and value:  # Never `write`, which makes formulas.
                        sheet.write_string(y, x, inert(value), look)
                    elif isinstance(value, datetime):
                        sheet.write_datetime(y, x, value.astimezone(UTC).replace(tzinfo=None), look)
                    elif isinstance(value, Decimal | int):
                        sheet.write_number(y, x, value, look)
    return file.getvalue()


def _look(value: Value) -> dict[str, object]:
    if isinstance(value, datetime):
        return {"valign": "top", "align": "left", "num_format": "yyyy-mm-dd hh:mm"}
    if isinstance(value, Decimal):
        places = len(written(value).partition(".")[2])
        return {"valign": "top", "num_format": f"#,##0.{'0' * places}".rstrip(".")}
    # With the prefix, text stays text even after someone edits the cell.
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@"))
    return {"valign": "top", "text_wrap": True, "quote_prefix": risky}


def _width(column: Sequence[Value]) -> int:
    texts = [*str(column[0]).split(), *(str(value or "") for value in column[1:])]
    return min(_WIDEST, max(10, *map(len, texts)) + 3)


def _summary(story: Story) -> Rows:
    yield ["Item", "Value"]
    yield ["Goal", story.goal]
    yield from (["Warning", warning] for warning in story.warnings)
    for decision in story.decisions[:1]:
        yield ["Decision", capital(decision.sentence)]
    for run in story.rounds:
        end, lineage = run.ending, run.lineage
        told = [lineage.instruction, *lineage.terms, end.summary, end.why]
        yield [lineage.heading, "\n".join(filter(None, [*told, *end.more, *end.remedies]))]
        yield from (["Check this", run.remark(finding)] for finding in run.findings)


def _options(story: Story) -> Rows:
    table = story.comparison
    parts = [(i, *part) for i, c in enumerate(table.columns if table else []) for part in _parts(c)]
    parts.sort(key=lambda part: part[1] != "total")
    rows = {row.entry.label: row for row in table.rows} if table else {}
    heads = [head for _, _, head in parts]
    yield ["Plan", "Title", "Chosen", *heads, "Beaten by", "Approach", "Summary", "Check this"]
    for run in story.rounds:
        for card in run.cards:
            row, plan = rows.get(card.label), card.plan
            yield [
                *(card.label, plan.title, "yes" if card.label == story.chosen else ""),
                *(_number(row.cells[i], part) for i, part, _ in parts if row),
                row.beaten_by if row else "",
                *(spaced(plan.operator), plan.summary, "\n".join(map(run.remark, card.findings))),
            ]


def _parts(column: Column) -> Iterator[tuple[str, str]]:
    """The columns that a measure takes, with their headings."""
    name = capital(column.name)
    yield "total", _heading(column.key, column.measure)
    if column.limit:
        yield "room", f"{name}: room left"
    if column.best is not None:
        yield "gap", f"{name}: gap to the best"


def _heading(name: str, measure: Measure) -> str:
    return capital(spaced(name)) + f" ({measure.unit})" * bool(measure.unit)


def _number(cell: Cell, part: str) -> Value:
    if cell.total is None:
        return "unknown"
    return {"total": cell.total, "room": cell.room, "gap": cell.gap}[part]


def _choices(story: Story) -> Rows:
    measures = story.rounds[0].measures
    heads = (_heading(name, each) for name, each in measures.items())
    yield ["Plan", "Title", "Status", "By", "When (UTC)", "Reason", *heads, "Chosen despite"]
    for at, (entry, _, by, reason, time, forced, despite) in enumerate(story.decisions):
        status, totals = "superseded" if at else "stands", map(entry.totals.get, measures)
        failed = "\n".join([forced, *despite]).strip()
        yield [entry.label, entry.title, status, by, time, reason, *totals, failed]


def _limits(story: Story) -> Rows:
    yield ["Round", "Measure", "Unit", "At least", "At most", "Prefer", "Best possible"]
    for number, run in enumerate(story.rounds, 1):
        for name, of in run.measures.items():
            yield [
                number,
                spaced(name),
                of.unit,
                of.at_least,
                of.at_most,
                of.prefer,
                run.best.get(name),
            ]


def _quantities(story: Story) -> Rows:
    yield ["Plan", "Party", "Capability", "Quantity", "Evidence"]
    for run in story.rounds:
        for card in run.cards:
            for use in card.uses:
                yield [
                    card.label,
                    run.name_of(use.participant),
                    use.name,
                    use.quantity,
                    use.evidence,
                ]


def _stages(story: Story) -> Rows:
    yield ["Plan", "Stage", "Action", "By", "Description"]
    for run in story.rounds:
        for card in run.cards:
            for stage in card.plan.stages:
                by = stage.by and run.name_of(stage.by)
                yield [card.label, stage.number, spaced(stage.action), by, stage.description]


def _details(story: Story) -> Rows:
    yield ["Plan", "Detail", "Value"]
    for card in (card for run in story.rounds for card in run.cards):
        for path, value in data_items(card.details):
            number = isinstance(value, int | float) and not isinstance(value, bool)
            yield [card.label, path, Decimal(repr(value)) if number else data_text(value)]


def _checks(story: Story) -> Rows:
    yield ["What", "Checked"]
    yield from ([point.text, point.how] for point in story.scope)


def _record(story: Story) -> Rows:
    yield ["Run", "Its log", "Digest"]
    yield from ([run.path.name, run.status, run.digest] for run in story.replays)


_SHEETS = {
    "Summary": _summary,
    "Options": _options,
    "Choices": _choices,
    "Limits": _limits,
    "Quantities": _quantities,
    "Stages": _stages,
    "Details": _details,
    "Checks": _checks,
    "Record": _record,
}
