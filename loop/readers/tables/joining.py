"""Join a request's tables to the participants and sources that it lists."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.files import inside
from loop.readers.tables.cells import Sheet
from loop.readers.tables.columns import Use
from loop.readers.tables.numbers import may_mean
from loop.readers.tables.rows import Loaded, load_table
from loop.readers.tables.sheets import read_sheets
from loop.readers.units import Unit, unit_of
from loop.records.base import Mistake
from loop.records.facts import BOUNDS
from loop.records.measure import Measure
from loop.records.request import LoadedRequest, Participant, Source, id_from
from loop.records.table import Table
from loop.records.text import fold, listed, quoted


class Joined(NamedTuple):
    """A request's participants and sources, with those of every row."""

    participants: list[Participant]
    sources: list[Source]
    warnings: list[str]


def read_tables(request: LoadedRequest, tables: Sequence[Table], folder: Path) -> Joined:
    """Join the tables whose files are in this folder."""
    paths = [inside(folder, table.path, ("tables", i, "path")) for i, table in enumerate(tables)]
    return with_tables(
        request,
        tables,
        lambda i: read_sheets(paths[i], tables[i].path, tables[i].sheet, tables[i].headings),
    )


def with_tables(
    request: LoadedRequest, tables: Sequence[Table], sheets: Callable[[int], list[Sheet]]
) -> Joined:
    """`sheets` gives those of a table, by its place in the list."""
    loaded, uses = [], _uses(request)
    for i, table in enumerate(tables):
        try:
            loaded.append(load_table(table, sheets(i), uses))
        except InputError as error:
            raise Mistake(("tables", i), str(error)) from error
    warnings = [warning for each in loaded for warning in each.warnings]
    for name, measure in request.measures.items():
        warnings += _check_units(name, measure, loaded)
    rows = {entry.source.id: entry.source for each in loaded for entry in each.entries}
    participants = _joined(request.participants, loaded)
    return Joined(participants, [*request.sources, *rows.values()], warnings)


def _uses(request: LoadedRequest) -> dict[str, Use]:
    filters = [request.only, *(measure.where for measure in request.measures.values())]
    uses = {
        fact: Use(text=True)
        for each in filters
        for fact, wanted in each.items()
        if not isinstance(wanted, Decimal)
    }
    uses |= dict.fromkeys(BOUNDS, Use(number=True))
    for measure in request.measures.values():
        for fact in measure.summed:
            uses[fact] = Use(number=True, unit=f"{uses.get(fact, Use()).unit} {measure.unit}")
    return uses


def _joined(participants: Sequence[Participant], tables: list[Loaded]) -> list[Participant]:
    found = [
        each.model_copy(update={"capabilities": [*each.capabilities]}) for each in participants
    ]
    known = {fold(id_from(each.name)): each for each in found if each.name}
    known |= {fold(id_from(each.id)): each for each in found}
    held = {(each.id, fold(c.id)): "the request" for each in found for c in each.capabilities}
    names: dict[str, str] = {}
    for i, table in enumerate(tables):
        for name, capability, source in table.entries:
            if (key := fold(id_from(name))) not in known:
                known[key] = Participant(id=id_from(name) or name, capabilities=[])
                found.append(known[key])
            owner = known[key]
            if other := held.get((owner.id, fold(capability.id))):
                raise Mistake(
                    ("tables", i),
                    f"{source.id}: {quoted(capability.name)} from {quoted(name)} is in {other} "
                    "too. Keep one of them, or rename one.",
                )
            held[owner.id, fold(capability.id)] = source.id
            owner.capabilities.append(capability)
            names.setdefault(owner.id, name)
    return [each.model_copy(update={"name": each.name or names.get(each.id, "")}) for each in found]


def _check_units(name: str, measure: Measure, tables: list[Loaded]) -> Iterator[str]:
    """The columns that one measure totals must agree in their units. Yields warnings."""
    columns = [each.units[fact] for each in tables for fact in measure.summed if fact in each.units]
    own, called = unit_of(measure.unit), f"the measure {quoted(name)}"
    priced = {column: unit.currencies for unit, column in columns if unit.currencies}
    timed = {column: unit.times for unit, column in columns if _is_time(unit, own)}
    if timed and (stated := own.times or unit_of(" ".join(measure.summed)).times):
        timed[called] = stated
    for kind, units in (("currencies", priced), ("units", timed)):
        if clash := _clash(units):
            message = f"{kind} are mixed: {clash}. Nothing is converted: write them all in one."
            raise Mistake(("measures", name), message)
    if own.currencies and (clash := _clash({**priced, called: own.currencies})):
        yield f"{clash}. Nothing is converted."


def _is_time(unit: Unit, measure: Unit) -> bool:
    """Whether a column holds lengths of time, and not prices by the hour or day."""
    return bool(unit.times) and not unit.currencies and not measure.currencies


def _clash(units: Mapping[str, frozenset[str]]) -> str:
    """Words for the first two that cannot be the same unit, if there are such."""
    for first, one in units.items():
        for second, other in units.items():
            if not any(may_mean(a, other) or may_mean(b, one) for a in one for b in other):
                spelt = listed(sorted(one)), listed(sorted(other))
                return f"{first} is in {spelt[0]}, but {second} is in {spelt[1]}"
    return ""
