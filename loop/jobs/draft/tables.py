"""Have a table's columns labelled, and keep those that the table reader then accepts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from loop.jobs.draft.cues import heading_labels
from loop.jobs.draft.limits import CERTIFIED, ITEM, Limits
from loop.jobs.draft.questions import OTHER, Desk, Question, keyed, labelling, labels
from loop.jobs.state import Steps
from loop.readers.tables.cells import Cell, Row, Sheet
from loop.readers.tables.columns import is_numeric
from loop.readers.tables.joining import Joined, with_tables
from loop.records.base import Mistake
from loop.records.draft import DraftSheet
from loop.records.measure import Measure
from loop.records.request import LoadedRequest
from loop.records.table import Table
from loop.records.text import counted, fold, listed, quoted

_NAMES = {"supplier_name": "participant", "item": "capability", "notes": "description"}
_CERTIFICATES, _NEEDED = "certificates", "needed"
_MOST_COLUMNS = _MOST_ITEMS = 60
_EXAMPLES = 3


class Tables(NamedTuple):
    """Those that a draft refers to."""

    tables: list[Table]
    rows: Joined
    where: dict[str, str]
    """Which rows count towards the quantity, if not all."""


def read_tables(desk: Desk, limits: Limits, logged: Sequence[DraftSheet]) -> Steps[Tables]:
    sheets = [
        Sheet(
            each.path,
            each.title,
            [Row(n, [Cell(*c) for c in cells], r) for n, cells, r in each.rows],
        )
        for each in logged
    ]
    answers = yield from desk.ask(
        [_columns(desk, limits, i, sheet, logged[i].header) for i, sheet in enumerate(sheets)]
    )
    kept: list[tuple[Table, Sheet]] = []
    for sheet, each, columns in zip(sheets, logged, answers, strict=True):
        if "supplier_name" not in columns:
            desk.dropped.append(f"{sheet.name}: no column names who offers each row.")
        elif table := _accepted(desk, limits, kept, _table(sheet, columns, limits), sheet):
            kept.append((table, sheet))
            if unused := [h for h in _of_numbers(sheet, each.header) if h not in columns.values()]:
                desk.doubts.append(f"{sheet.name}: no total counts {listed(map(quoted, unused))}.")
    rows = _load(limits, kept)
    desk.doubts += rows.warnings
    item = yield from _needed_item(desk, limits, rows)
    tables = [table for table, _ in kept]
    if item and all(table.capability for table in tables):
        tables = [t.model_copy(update={"facts": {**t.facts, ITEM: t.capability}}) for t in tables]
        return Tables(tables, rows, {ITEM: item})
    return Tables(tables, rows, {})


def _columns(
    desk: Desk, limits: Limits, number: int, sheet: Sheet, header: int
) -> Question[dict[str, str]]:
    below = sheet.rows[header + 1 :]
    headings = keyed((cell.text, cell) for cell in sheet.rows[header].filled[:_MOST_COLUMNS])
    cells = {key: [row.at(cell.column) for row in below[:50]] for key, cell in headings.items()}
    of_numbers = [key for key, column in cells.items() if is_numeric(column)]
    options = {
        key: [*(limits.facts if key in of_numbers else [*_NAMES, _CERTIFICATES]), OTHER]
        for key in cells
    }
    numeric = {headings[key].text: key for key in of_numbers}
    for heading, label in heading_labels(numeric).items() if desk.small else ():
        if label in options[numeric[heading]]:
            others = {
                key: [each for each in allowed if each != label] for key, allowed in options.items()
            }
            options = others | {numeric[heading]: [label]}
    shown = {
        key: {
            "heading": headings[key].text[:100],
            "examples": [cell.text[:60] for cell in column if cell.text][:_EXAMPLES],
        }
        for key, column in cells.items()
    }

    def read(answer: dict[str, Any], faults: list[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for key, label in labels(answer, options, faults).items():
            if (first := found.setdefault(label, headings[key].text)) != headings[key].text:
                faults.append(f"{quoted(key)} cannot be {label}, since {quoted(first)} is.")
        return found

    used = sorted({label for each in options.values() for label in each})
    return Question(
        f"columns.{number + 1}",
        sheet.name,
        desk.render("columns", name=sheet.name, columns=shown, labels=used),
        labelling(options),
        read,
    )


def _of_numbers(sheet: Sheet, header: int) -> list[str]:
    """The headings of the columns that hold numbers."""
    below = sheet.rows[header + 1 :][:50]
    headings = sheet.rows[header].filled
    return [cell.text for cell in headings if is_numeric(row.at(cell.column) for row in below)]


def _table(sheet: Sheet, columns: dict[str, str], limits: Limits) -> Table:
    facts = limits.facts | {_CERTIFICATES: CERTIFIED}
    return Table.model_validate(
        {
            "path": sheet.file,
            "sheet": sheet.title or None,
            **{key: columns.get(label) for label, key in _NAMES.items()},
            "facts": {facts[label]: column for label, column in columns.items() if label in facts},
        }
    )


def _accepted(
    desk: Desk, limits: Limits, kept: list[tuple[Table, Sheet]], table: Table, sheet: Sheet
) -> Table | None:
    """The table without the columns that the reader refuses. None if it refuses the rows."""

    def refusal(facts: dict[str, str]) -> str | None:
        try:
            _load(limits, [*kept, (table.model_copy(update={"facts": facts}), sheet)])
        except Mistake as mistake:
            return str(mistake)
        return None

    if not refusal(table.facts):
        return table
    if problem := refusal({}):
        desk.dropped.append(f"{problem} The table is left out.")
        return None
    facts: dict[str, str] = {}
    for name, heading in table.facts.items():
        if problem := refusal({**facts, name: heading}):
            desk.dropped.append(f"{problem} Then add `{name}: {heading}` to the table's facts.")
        else:
            facts[name] = heading
    return table.model_copy(update={"facts": facts})


def _load(limits: Limits, tables: list[tuple[Table, Sheet]]) -> Joined:
    measures, _ = limits.measures({fact for table, _ in tables for fact in table.facts})
    request = LoadedRequest.model_construct(
        goal="",
        participants=[],
        measures={k: Measure.model_validate(v) for k, v in measures.items()},
    )
    return with_tables(request, [table for table, _ in tables], lambda i: [tables[i][1]])


def _needed_item(desk: Desk, limits: Limits, rows: Joined) -> Steps[str | None]:
    """The one item that the goal counts, if the rows have others too."""
    names = {fold(c.id): c.name for each in rows.participants for c in each.capabilities}
    if len(names) < 2 or not limits.first("quantity_needed"):
        return None
    items = keyed((name, name) for name in list(names.values())[:_MOST_ITEMS])
    options = {key: [_NEEDED, OTHER] for key in items}
    question = Question(
        "items",
        "the tables' items",
        desk.render("items", items=items),
        labelling(options),
        lambda answer, faults: [items[key] for key in labels(answer, options, faults)],
    )
    (needed,) = yield from desk.ask([question])
    if len(needed) == 1 and not set(",;") & set(needed[0]):
        return needed[0]
    if len(needed) < len(names):
        desk.doubts.append(
            f"All {counted(len(names), 'item')} in the tables count towards the quantity: "
            f"{listed(map(quoted, names.values()), 6)}. If not, add `where` or `exclude`."
        )
    return None
