"""Make participants, capabilities and sources of a table's rows."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.tables.cells import Row, Sheet
from loop.readers.tables.columns import Column, Use, read_columns
from loop.readers.tables.layout import Layout, data_rows, find_table
from loop.readers.units import Unit
from loop.records.facts import bounds_problem
from loop.records.request import Capability, Source, id_from
from loop.records.table import Table
from loop.records.text import fold, quoted


class Entry(NamedTuple):
    """One row, as records."""

    participant: str
    """As the cell has it."""
    capability: Capability
    source: Source


class Loaded(NamedTuple):
    """One table, as records."""

    entries: list[Entry]
    units: dict[str, tuple[Unit, str]]
    """By fact: its unit, and what messages call its column."""
    warnings: list[str]


def load_table(table: Table, sheets: list[Sheet], uses: Mapping[str, Use]) -> Loaded:
    """The table in one of these sheets. `uses` says what the request does with each fact."""
    layout = find_table(sheets, table.path, table.headings)
    names = [layout.columns[name] for name in (table.participant, table.capability) if name]
    facts = {fact: layout.columns[heading] for fact, heading in table.facts.items()}
    if not (rows := list(data_rows(layout, names, facts.values()))):
        raise InputError(f"{layout.sheet.name}: has no rows below its headings. Add some.")
    columns = read_columns(layout, rows, facts, uses, table.decimal)
    entries: dict[tuple[str, str], tuple[int, Entry]] = {}
    for i, row in enumerate(rows):
        entry = _entry(table, layout, row, columns, i)
        key = fold(id_from(entry.participant)), fold(entry.capability.id)
        number, first = entries.setdefault(key, (row.number, entry))
        if first is not entry:
            _check_repeat(f"{layout.sheet.name}, row {row.number}", entry, number, first)
            layout.warn(row, f"repeats row {number}, and counts once.")
    units = {
        fact: (columns[fact].unit, f"{quoted(layout.heading(column))} of {layout.sheet.name}")
        for fact, column in facts.items()
    }
    return Loaded([entry for _, entry in entries.values()], units, layout.warnings)


def _entry(table: Table, layout: Layout, row: Row, columns: dict[str, Column], i: int) -> Entry:
    def under(heading: str | None) -> str:
        cell = row.at(layout.columns[heading]) if heading else None
        return " ".join(cell.text.split()) if cell and not cell.fault else ""

    facts = {fact: column.values[i] for fact, column in columns.items()}
    if problem := bounds_problem(facts):
        fact, what = problem
        raise layout.error(row.at(layout.columns[table.facts[fact]]), f"{fact} {what}")
    sheet = f", {layout.sheet.title}" if table.sheet else ""
    source = Source(
        id=f"{table.path}{sheet}, row {row.number}",
        text="\n".join(
            f"{layout.heading(cell.column) or cell.address}: {cell.text}" for cell in row.filled
        ),
    )
    name = under(table.capability) or Path(table.path).stem
    capability = Capability(
        id=id_from(name) or name,
        name=name,
        description=under(table.description) or name,
        facts=facts,
        source=source.id,
    )
    return Entry(under(table.participant), capability, source)


def _check_repeat(place: str, entry: Entry, number: int, first: Entry) -> None:
    what = f"{quoted(entry.capability.name)} from {quoted(entry.participant)}"
    facts = entry.capability.facts
    if other := next((f for f in facts if facts[f] != first.capability.facts[f]), None):
        raise InputError(
            f"{place}: {what} is in row {number} too, with another {other}. Delete one of the "
            "two rows, or give each a name of its own in the `capability` column."
        )
