"""Join a request's tables to the participants and sources that it lists."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.doubts import other_goods
from loop.readers.tables.cells import Sheet, name_key
from loop.readers.tables.conversion import Agreed
from loop.readers.tables.rows import Entry, Loaded, Offers
from loop.readers.tables.standing import is_estimate
from loop.records.base import Mistake
from loop.records.facts import written
from loop.records.request import Capability, LoadedRequest, Participant, Source, id_from
from loop.records.table import Table
from loop.records.text import fold, listed, quoted


class Joined(NamedTuple):
    """A request's keys, with what its tables add."""

    participants: list[Participant]
    sources: list[Source]
    resources: dict[str, Decimal]
    exclude: list[str]
    """Without the offers that are left out anyway."""
    warnings: list[str]


def with_tables(
    request: LoadedRequest, tables: Sequence[Table], sheets: Callable[[int], list[Sheet]]
) -> Joined:
    """`sheets` gives those of a table, by its place in the list."""
    loaded: list[Loaded] = []
    agreed: Agreed = {}
    for i, table in enumerate(tables):
        try:
            loaded.append(Offers(table, sheets(i), request, agreed).load())
        except InputError as error:
            raise Mistake(("tables", i), str(error)) from error
    remarks = [remark for each in loaded for remark in each.remarks]
    entries = [entry for each in loaded for entry in each.entries]
    if tables and not entries:
        raise Mistake(("tables",), " ".join(["have no offer that stands.", *remarks[:3]]))
    named = [
        e.capability
        for t, each in zip(tables, loaded, strict=True)
        if t.capability
        for e in each.entries
    ]
    for name, problem, _ in other_goods(named, request):
        raise Mistake(("measures", name), problem)
    resources = _resources(request.resources, tables, loaded)
    doers = {name_key(each.participant) for each in entries}
    if added := [n for n in resources if n not in request.resources and name_key(n) not in doers]:
        for name in added:
            if near := difflib.get_close_matches(name, request.resources, 1, 0.8):
                advice = f"Add it, or correct the row if {quoted(near[0])} is meant."
                raise Mistake(("resources",), f"lacks {quoted(name)}, which a row holds. {advice}")
        remarks.append(f"There is taken to be one each of {listed(map(quoted, added))}.")
    participants = _joined(request.participants, loaded, remarks)
    gone = {name_key(name) for each in loaded for offer in each.left_out for name in offer}
    gone -= {name_key(name) for each in participants for name in each.ids}
    return Joined(
        participants,
        [*request.sources, *{each.source.id: each.source for each in entries}.values()],
        resources,
        [name for name in request.exclude if name_key(name) not in gone],
        remarks,
    )


def _resources(
    given: Mapping[str, Decimal], tables: Sequence[Table], loaded: Sequence[Loaded]
) -> dict[str, Decimal]:
    """There is one of whatever a column names and the request does not. Spellings are made one."""
    found, names = dict(given), {name_key(name): name for name in given}
    for table, each in zip(tables, loaded, strict=True):
        for held in (entry.capability.holds for entry in each.entries):
            for typed in list(held):
                held[name := names.setdefault(name_key(typed), typed)] = held.pop(typed)
                if isinstance(table.holds, str):
                    found.setdefault(name, Decimal(1))
    return found


def _joined(
    given: Sequence[Participant], tables: Sequence[Loaded], remarks: list[str]
) -> list[Participant]:
    found = {name_key(each.id): each for each in given}
    if len(found) < len(given):
        return list(given)  # Two with one id are refused next.
    keys = {name_key(each.name): key for key, each in found.items() if each.name}
    held = {key: {fold(c.id): c for c in each.capabilities} for key, each in found.items()}
    rows: dict[tuple[str, str], str] = {}

    def owner(name: str) -> str:
        key = name_key(name)
        key = key if key in found else keys.get(key, key)
        if key not in found:
            found[key], held[key] = Participant(id=id_from(name) or name), {}
        if not found[key].name:
            found[key] = found[key].model_copy(update={"name": name})
        return key

    for i, table in enumerate(tables):
        for entry in table.entries:
            name, capability, source = entry
            key, own = owner(name), fold(capability.id)
            if (other := rows.setdefault((key, own), source.id)) is not source.id:
                raise Mistake(
                    ("tables", i),
                    f"{source.id}: {quoted(capability.name)} from {quoted(name)} is in {other} "
                    "too. Keep one of them, or rename one.",
                )
            own_words = held[key].get(own)
            held[key][own] = _added(own_words, entry, remarks) if own_words else capability
        for name, _ in table.left_out:
            if name and not is_estimate(name):
                owner(name)
    return [
        each.model_copy(update={"capabilities": list(held[key].values())})
        for key, each in found.items()
    ]


def _added(own: Capability, entry: Entry, remarks: list[str]) -> Capability:
    """A row's capability, with what the request says of the one with its id."""
    row = entry.capability
    said = {key: value for key, value in own if value}
    for fact, value in own.facts.items():
        if row.facts.get(fact) not in (None, value):
            remarks.append(
                f"{entry.source.id}: {fact} is {written(value)} as in the request, "
                f"not {written(row.facts[fact])}."
            )
    said |= {"facts": row.facts | own.facts, "holds": row.holds | own.holds}
    for key in ("needs", "gives"):
        said[key] = list(dict.fromkeys([*getattr(row, key), *getattr(own, key)]))
    return row.model_copy(update=said)
