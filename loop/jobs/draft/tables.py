"""Have a table's columns labelled, and keep those that the table reader then accepts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from loop.jobs.draft.cues import heading_labels
from loop.jobs.draft.limits import CERTIFIED, ITEM, Limits
from loop.jobs.draft.needs import item_for
from loop.jobs.draft.questions import OTHER, Desk, Question, keyed, labelling, labels
from loop.jobs.state import Steps
from loop.readers.tables.cells import Row, Sheet
from loop.readers.tables.columns import is_numeric
from loop.readers.tables.joining import Joined, with_tables
from loop.readers.tables.stated import MONEY, in_heading
from loop.readers.tender.terms import Wording
from loop.records.base import Mistake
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
    items: dict[str, str]
    """For each of the goal's line items, the fact `item` of what counts. Empty if all does."""


def read_tables(
    desk: Desk, limits: Limits, sheets: Sequence[Sheet], headers: Sequence[Row]
) -> Steps[Tables]:
    answers = yield from desk.ask(
        [_columns(desk, limits, i, sheet, headers[i]) for i, sheet in enumerate(sheets)]
    )
    kept: list[tuple[Table, Sheet]] = []
    for sheet, header, columns in zip(sheets, headers, answers, strict=True):
        if not ("supplier_name" in columns or {"item", "unit_price"} <= columns.keys()):
            has_money = any(map(_may_count, _of_numbers(sheet, header)))
            (desk.unsettled if has_money else desk.dropped).append(
                f"{sheet.name}: no column names who offers each row, so it is left out."
            )
        elif table := _accepted(desk, limits, kept, _table(sheet, columns, limits), sheet):
            kept.append((table, sheet))
            if unused := [h for h in _of_numbers(sheet, header) if h not in columns.values()]:
                said = f"{sheet.name}: no total counts {listed(map(quoted, unused))}."
                if any(map(_may_count, unused)):
                    desk.unsettled.append(
                        f"{said} If one should, add it to `facts` and `measures`."
                    )
                else:
                    desk.doubts.append(said)
    rows = _load(limits, kept)
    desk.doubts += rows.warnings
    tables = [table for table, _ in kept]
    items = yield from _needed_items(desk, limits, rows)
    if items and all(table.capability for table in tables):
        tables = [t.model_copy(update={"facts": {**t.facts, ITEM: t.capability}}) for t in tables]
    elif limits.things[1:]:
        desk.unsettled.append("A table does not say which item each row is. Add the fact `item`.")
    else:
        items = {}
    return Tables(tables, rows, items)


def _columns(
    desk: Desk, limits: Limits, number: int, sheet: Sheet, header: Row
) -> Question[dict[str, str]]:
    below = [row for row in sheet.rows if row.number > header.number]
    headings = keyed((cell.text, cell) for cell in header.filled[:_MOST_COLUMNS])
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


def _of_numbers(sheet: Sheet, header: Row) -> list[str]:
    """The headings of the columns that hold numbers."""
    below = [row for row in sheet.rows if row.number > header.number][:50]
    return [c.text for c in header.filled if is_numeric(row.at(c.column) for row in below)]


def _may_count(heading: str) -> bool:
    """Whether a column of numbers sounds like money or like a supplier's term."""
    is_money = MONEY.search(heading) or in_heading(heading).currency
    return bool(is_money or Wording({}, ()).kind(heading)) and "total" not in heading.lower()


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
        desk.unsettled.append(f"{problem} The table is left out.")
        return None
    facts: dict[str, str] = {}
    for name, heading in table.facts.items():
        if problem := refusal({**facts, name: heading}):
            desk.unsettled.append(f"{problem} Then add `{name}: {heading}` to the table's facts.")
        else:
            facts[name] = heading
    return table.model_copy(update={"facts": facts})


def _load(limits: Limits, tables: list[tuple[Table, Sheet]]) -> Joined:
    measures, _ = limits.measures({fact for table, _ in tables for fact in table.facts})
    for thing in limits.things if limits.things[1:] else ():
        measures.pop(limits.measure_of(thing), None)  # Which rows it counts is not yet known.
    request = LoadedRequest.model_construct(
        goal="",
        participants=[],
        measures={k: Measure.model_validate(v) for k, v in measures.items()},
    )
    return with_tables(request, [table for table, _ in tables], lambda i: [tables[i][1]])


def _needed_items(desk: Desk, limits: Limits, rows: Joined) -> Steps[dict[str, str]]:
    """The item of each thing that the goal counts, unless all rows are its one thing."""
    offers = [c for each in rows.participants for c in each.capabilities]
    names = {fold(c.id): c.name for c in offers}
    if limits.things[1:]:
        known = {c.name: [c.name, c.description] for c in offers}
        found = {thing: item_for(thing, known) or thing for thing in limits.things}
        is_distinct = len(set(found.values())) == len(found)
        return found if is_distinct else {thing: thing for thing in limits.things}
    if len(names) < 2 or not limits.things:
        return {}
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
        return {limits.things[0]: needed[0]}
    if len(needed) < len(names):
        desk.unsettled.append(
            f"All {counted(len(names), 'item')} in the tables count towards the quantity: "
            f"{listed(map(quoted, names.values()), 6)}. If not, add `where` or `exclude`."
        )
    return {}
