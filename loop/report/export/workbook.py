"""A story as a workbook: a flat table on each sheet, numbers as numbers, and text as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, partial
from io import BytesIO
from itertools import groupby

from loop.records.text import capital, spaced
from loop.report.comparison import Cell, Column
from loop.report.lineage import fact_changes
from loop.report.overview import Overview
from loop.report.story import Story
from loop.report.tables import Figure, Table, heading, number, price, total
from loop.report.words import data_items, data_text, inert

Value = str | Figure | Decimal | int | datetime | None
Rows = Iterator[Sequence[Value]]
"""A sheet, headings first."""

_WIDEST = 60


def workbook(story: Story) -> bytes:
    """Sheets that would have only headings are left out. Numbers are stored unrounded."""
    from xlsxwriter import Workbook

    with Workbook(file := BytesIO(), {"in_memory": True}) as book:
        look = cache(lambda **style: book.add_format({"valign": "top", **style}))
        for name, sheet_of in _SHEETS.items():
            if len(rows := list(sheet_of(story))) < 2:
                continue
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.repeat_rows(0)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            for x, column in enumerate(zip(*rows, strict=True)):
                sheet.set_column(x, x, _width(column))
                sheet.write_string(
                    0, x, inert(str(column[0])), look(bold=True, bottom=1, text_wrap=True)
                )
                for y, given in enumerate(column[1:], 1):
                    value = number(given) if isinstance(given, Decimal | int) else given
                    if isinstance(value, Figure):
                        places = "0" * len(value.text.partition(".")[2])
                        sheet.write_number(
                            y, x, value.value, look(num_format=f"#,##0.{places}".rstrip("."))
                        )
                    elif isinstance(value, datetime):
                        time = value.astimezone(UTC).replace(tzinfo=None)
                        sheet.write_datetime(
                            y, x, time, look(align="left", num_format="yyyy-mm-dd hh:mm")
                        )
                    elif value:  # With the prefix, text stays text even after someone edits it.
                        risky = value.startswith(("=", "+", "-", "@"))
                        sheet.write_string(
                            y, x, inert(value), look(text_wrap=True, quote_prefix=risky)
                        )
    return file.getvalue()


def _width(column: Sequence[Value]) -> int:
    texts = [*str(column[0]).split(), *(str(value or "") for value in column[1:])]
    return min(_WIDEST, max(10, *map(len, texts)) + 3)


def _stacked(key: str, tables: Iterable[tuple[str, Table | None]], foot: bool = False) -> Rows:
    """Tables as one, whose first column says which each row is from, or as one for each layout."""
    found = [(label, table) for label, table in tables if table and table.rows]
    for heads, group in groupby(found, lambda each: list(each[1].heads)):
        alike = list(group)
        rows, sums = [[label, *row] for label, t in alike for row in t.rows], alike[-1][1].foot
        whole = Table("", [key, *heads], rows, ["", *sums] if foot and sums else ()).trimmed()
        yield from filter(None, (whole.heads, *whole.rows, whole.foot))


def _award(part: str, story: Story) -> Rows:
    card = story.foremost
    return _stacked(
        "Plan", [(card.label, getattr(card.award, part))] if card and card.award else [], True
    )


def _other_awards(part: str, story: Story) -> Rows:
    others = (card for card in story.cards if card.award and card is not story.foremost)
    return _stacked("Plan", ((card.label, getattr(card.award, part)) for card in others))


def _by_round(table_of: Callable[[Overview, Story], Table | None], story: Story) -> Rows:
    rounds = story.rounds if story.private else []
    return _stacked("Round", ((run.round, table_of(run, story)) for run in rounds))


def _changes(run: Overview, story: Story) -> Table | None:
    update = run.reading.inputs.update
    return fact_changes(update.changes, story.hidden) if update else None


def _summary(story: Story) -> Rows:
    yield ["Item", "Value"]
    yield ["Goal", story.goal]
    yield from (["Warning", warning] for warning in story.warnings)
    if made := story.decision:
        yield ["Decision", capital(made.sentence)]
        yield from (["Chosen despite", fault] for fault in made.despite)
        yield from (["Its terms", terms] for terms in [made.terms] if terms)
        yield from (["Beside it", rival] for rival in story.rivals)
    if story.standing:
        yield ["Since the decision", story.standing]
    for run in story.rounds:
        end, lineage = run.ending, run.lineage
        told = [lineage.instruction, *lineage.terms, lineage.standing, end.summary, end.why]
        yield [lineage.heading, "\n".join(filter(None, [*told, *end.more, *end.remedies]))]
        yield from (["Check this", run.remark(finding)] for finding in run.findings)


def _notes(story: Story) -> Rows:
    yield ["About", "Note"]
    award = story.foremost and story.foremost.award
    sums = dict.fromkeys([*award.lines.notes, *award.suppliers.notes]) if award else {}
    parts = {"The options": story.notes, "The award": sums, **story.current.insights}
    for about, notes in (parts | {"How the files were read": story.remarks}).items():
        yield from ([about, note] for note in notes)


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
            remarks = [*card.faults, row.entry.note if row else "", *map(run.remark, card.findings)]
            yield [
                *(card.label, plan.title, "yes" if card.label == story.chosen else ""),
                *(_number(row.cells[i], part) for i, part, _ in parts if row),
                row.beaten_by if row else "",
                *(spaced(plan.operator), plan.summary, "\n".join(filter(None, remarks))),
            ]


def _parts(column: Column) -> Iterator[tuple[str, str]]:
    """The columns that a measure takes, with their headings."""
    name = capital(column.name)
    yield "total", heading(column.key, column.measure)
    if column.limit:
        yield "room", f"{name}: room left"
    if column.best is not None:
        yield "gap", f"{name}: gap to the best"


def _number(cell: Cell, part: str) -> Value:
    value = {"total": cell.total, "room": cell.room, "gap": cell.gap}[part]
    return None if value is None and cell.total is not None else total(value, cell.measure)


def _choices(story: Story) -> Rows:
    measures = story.current.measures
    heads = map(heading, measures, measures.values())
    yield [
        "Plan",
        "Title",
        "Status",
        "By",
        "When (UTC)",
        "Reason",
        *heads,
        "Chosen despite",
        "Signature",
    ]
    for made in filter(None, (story.decision, *story.superseded)):
        status = (
            "superseded"
            if made is not story.decision
            else "as claimed"
            if story.is_claimed
            else "stands"
        )
        totals = made.card.totals if made.card else {}
        yield [
            *(made.label, made.title, status, made.by, made.time, made.reason),
            *(total(totals.get(name), of) for name, of in measures.items()),
            *("\n".join([made.forced, *made.despite]).strip(), made.signature),
        ]


def _limits(story: Story) -> Rows:
    yield [
        "Round",
        "Measure",
        "Unit",
        "At least",
        "At most",
        "Prefer",
        "Best possible",
        "Its limit costs",
    ]
    for run in story.rounds:
        best, worth = run.solved.best, run.solved.worth if run.private else {}
        for name, of in run.measures.items():
            yield [
                *(int(run.round), spaced(name), of.unit, of.at_least, of.at_most, of.prefer),
                total(best[name], of) if name in best else None,
                total(worth[name], run.measures.get(run.request.ranking or "", of))
                if name in worth
                else None,
            ]


def _quantities(story: Story) -> Rows:
    items = [(run, card, item) for run in story.rounds for card in run.cards for item in card.items]
    summed = {each.name: each.measure for _, _, item in items for each in item.sums}
    parts = ("each", "once", "line total")
    heads = (f"{heading(name, of)}: {part}" for name, of in summed.items() for part in parts)
    yield ["Plan", "Party", "Capability", "Quantity", *heads, "Evidence"]
    for run, card, item in items:
        sums: dict[str, list[Value]] = {
            each.name: [
                price(each.each),
                each.once and each.once * each.calls,
                total(each.total, each.measure),
            ]
            for each in item.sums
        }
        cells = (cell for name in summed for cell in sums.get(name, [None] * 3))
        yield [
            card.label,
            run.name_of(item.participant),
            item.name,
            item.quantity,
            *cells,
            item.evidence,
        ]


def _stages(story: Story) -> Rows:
    """An award that no model put into words has only stock ones."""
    cards = ((r, card) for r in story.rounds for card in r.cards if r.has_model or not card.award)
    return _stacked("Plan", ((card.label, card.stages(run.name_of)) for run, card in cards))


def _details(story: Story) -> Rows:
    yield ["Plan", "Detail", "Value"]
    for card in story.cards:
        for path, value in data_items(card.details):
            is_number = isinstance(value, int | float) and not isinstance(value, bool)
            yield [card.label, path, Decimal(repr(value)) if is_number else data_text(value)]


def _checks(story: Story) -> Rows:
    yield ["What", "Checked"]
    yield from ([point.text, point.how] for point in story.scope)


def _record(story: Story) -> Rows:
    yield ["Run", "Its log", "Digest"]
    yield from ([log.run_id, log.status, log.digest] for log in story.thread.logs)


_SHEETS: dict[str, Callable[[Story], Rows]] = {
    "Summary": _summary,
    "Award": partial(_award, "lines"),
    "Suppliers": partial(_award, "suppliers"),
    "Options": _options,
    "Scenarios": partial(_by_round, lambda run, _: run.scenarios),
    "Notes": _notes,
    "Choices": _choices,
    "Limits": _limits,
    "Changes": partial(_by_round, _changes),
    "Priced anew": partial(_by_round, lambda run, _: run.lineage.repriced),
    "Other awards": partial(_other_awards, "lines"),
    "Other suppliers": partial(_other_awards, "suppliers"),
    "Quantities": _quantities,
    "Stages": _stages,
    "Details": _details,
    "Checks": _checks,
    "Record": _record,
}
