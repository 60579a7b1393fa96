"""One of a tender's tables as it is read, and the suppliers' terms that stand around its rows."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.tables.breaks import Band
from loop.readers.tables.cells import Cell, Row
from loop.readers.tables.columns import Columns
from loop.readers.tables.conversion import Agreed
from loop.readers.tables.layout import is_total, shown_rows, spelt
from loop.readers.tables.standing import is_estimate
from loop.readers.tender.grids import Grid
from loop.readers.tender.terms import Said, Term, Wording, is_binding
from loop.readers.tender.written import TenderTable, WrittenTender
from loop.records.data import Place
from loop.records.request import LoadedRequest, Source, id_from
from loop.records.tender import Line
from loop.records.text import fold, quoted, words


class Priced(NamedTuple):
    """One price of one supplier for one line."""

    supplier: str
    line: str
    facts: Band
    source: str | None
    quote: str | None
    where: str | None
    """The place in a file. None if the request states it."""
    place: Place
    """The request's entry that states it, or that names the file."""


class Setting:
    """What all tables of one tender are read against."""

    def __init__(self, request: LoadedRequest, tender: WrittenTender) -> None:
        self.only, self.tender = request.only, tender
        self.measures = measures = request.measures.values()
        self.summed = {fact: each for each in measures for fact in each.summed}
        self.facts = {*request.only, *self.summed, *(f for each in measures for f in each.where)}
        """All that its rules name."""
        self.wording = Wording(request.only, self.facts)
        self.agreed: Agreed = {}
        self.source_ids = {fold(each.id) for each in request.sources}
        self._lines: dict[str, Line] = {}

    def expect(self, lines: Collection[Line]) -> None:
        """A table may call a line by its id, by that without leading zeros, or by its name."""
        for names in ([n.name for n in lines], [n.id.lstrip("0") for n in lines]):
            alike: dict[str, list[Line]] = defaultdict(list)
            for name, line in zip(names, lines, strict=True):
                alike[fold(name)].append(line)
            self._lines |= {name: found[0] for name, found in alike.items() if not found[1:]}
        self._lines |= {fold(line.id): line for line in lines}
        self._lines.pop("", None)

    def taken(self, table: TenderTable) -> list[str]:
        """The headings in a table's file that entries of another kind name."""
        entries = (*self.tender.lines, *self.tender.suppliers, *self.tender.bids)
        return [
            heading
            for each in entries
            if isinstance(each, TenderTable) and type(each) is not type(table)
            if each.path == table.path
            for heading in each.columns.values()
        ]

    def line(self, text: str) -> Line | None:
        return self._lines.get(fold(text)) or self._lines.get(fold(text.lstrip("0")))


class Tab:
    """Gathers what one table says of each supplier."""

    def __init__(self, setting: Setting, table: TenderTable, place: Place, grid: Grid) -> None:
        self.setting, self.table, self.place = setting, table, place
        self.grid, self.layout = grid, grid.layout
        self.names = {block.supplier: block.name for block in grid.blocks if block.supplier}
        """Each supplier's id, and its name if the table has one."""
        self.terms: list[Term] = []
        self.unread: list[Cell] = []
        """In a table of lines, the labels of suppliers' terms that no other entry reads."""
        self._stated: set[tuple[str, str, str]] = set()
        self._texts: dict[str, dict[str, None]] = defaultdict(dict)
        self._source_ids: dict[str, str] = {}

    @property
    def sources(self) -> list[Source]:
        """For each supplier that bids, all that was read of it."""
        texts = {name: self._texts[supplier] for supplier, name in self._source_ids.items()}
        return [Source(id=name, text="\n".join(lines)) for name, lines in texts.items()]

    def supplier(self, typed: str, name: str = "") -> str:
        """The id for a supplier that a cell names."""
        supplier = id_from(typed) or typed
        self.names.setdefault(supplier, " ".join((name or typed).split()))
        return supplier

    def columns(self, rows: Sequence[Row], numbers: Iterable[int]) -> Columns:
        blocks = [block.columns for block in self.grid.blocks]
        return Columns(
            self.layout,
            rows,
            set(numbers),
            self.table.decimal,
            self.setting.agreed,
            names=[name or key for key, name in self.names.items()] if len(self.names) > 1 else (),
            owners=self.grid.owners,
            headings={i: text for block in self.grid.blocks for i, text in block.headings.items()},
            per={each["price"]: each["per"] for each in blocks if {"per", "price"} <= each.keys()},
        )

    def cite(self, supplier: str, row: int, text: str) -> str:
        """Add words to a supplier's source, and give its id."""
        self._texts[supplier][f"row {row}: {text}"] = None
        if supplier not in self._source_ids:
            parts = (self.table.path, self.table.sheet, supplier if len(self.names) > 1 else None)
            name, taken = ", ".join(filter(None, parts)), self.setting.source_ids
            name += f" ({len(taken)})" if fold(name) in taken else ""
            taken.add(fold(name))
            self._source_ids[supplier] = name
        return self._source_ids[supplier]

    def add(self, supplier: str, said: Said, cell: Cell, text: str = "") -> None:
        """Keep a term with its words, or say that it does not count. Repeated words count once."""
        if (key := (supplier, said.key, text or str(said.value))) in self._stated:
            return
        self._stated.add(key)
        if not said.key:
            kind = f"uncounted {text.partition(':')[0]}"
            self.layout.remark(cell, f"{quoted(text, 120)} is not counted in the award.", kind)
            return
        where = f"{self.layout.sheet.name}, cell {cell.address}"
        self.terms.append(Term(supplier, said.key, said.value, where, self.place, said.problem))
        if text:
            self._texts[supplier][f"row {cell.row}: {text}"] = None

    def read_suppliers(self) -> None:
        """A table with one in each row."""
        layout, at = self.layout, self.grid.shared
        for row in shown_rows(layout, [at["id"]]):
            typed = row.at(at["id"]).text
            if not words(typed) or is_total(row, [at["id"]]) or is_estimate(typed):
                continue
            if not row.filled[1:] and len(words(typed)) > 5:
                self.read_note(row)
                continue
            supplier = self.supplier(typed, row.at(at["name"]).text if "name" in at else "")
            for key in (key for key in at if key not in ("id", "name")):
                label, cell = layout.heading(at[key]), row.at(at[key])
                for said in self.setting.wording.in_row(label, cell, key):
                    self.add(supplier, said, cell, f"{label}: {cell.text}")
        if not self.names:
            raise InputError(f"{layout.sheet.name}: has no row that names a supplier. Add some.")

    def read_across(self, rows: Iterable[Row]) -> None:
        """The terms in rows that have a label on the left, and a cell for each supplier."""
        named = {fold(label): key for key, label in self.grid.labels.items()}
        for row in rows:
            left = [c.text for c in row.cells[: self.grid.first] if c.text and not c.stored]
            left = left or [c.text for i in self.grid.shared.values() if (c := row.at(i)).text]
            if any(map(self.setting.line, left)):
                continue
            own = {
                block.supplier: cell
                for block in self.grid.blocks
                for cell in reversed(block.cells(row))
                if cell.text and cell.row == row.number
            }
            label = " ".join(" ".join(left).split())
            given = named.get(fold(label), "")
            key = given or self.setting.wording.kind(label)
            if not own:
                self.read_note(row)
            elif key or (label and row.number > self.layout.header.number):
                for supplier, cell in own.items():
                    for said in self.setting.wording.in_row(label, cell, given):
                        if said.key or key:
                            self.add(supplier, said, cell, f"{label}: {cell.text}")
                        else:
                            self._pass_over(row, label)

    def read_note(self, row: Row) -> bool:
        """Whether a row that is no bid has terms. Among several suppliers, it must name its own."""
        own = [cell for cell in row.filled if cell.row == row.number]
        cells = [cell for cell in own if cell.column != self.grid.shared.get("supplier")] or own
        found = list(self._said_in(cells))
        owners = list(self.names)
        if found and owners[1:]:
            whole = spelt(" ".join(cell.text for cell in row.filled))
            owners = [s for s in owners if spelt(s) in whole or spelt(self.names[s] or s) in whole]
        for text, said in found:
            if re.match(r"(?i)(all|each|every) (supplier|bidder|vendor)", text):
                for owner in self.names:
                    self.add(owner, said, cells[0], text)
            elif len(owners) == 1:
                self.add(owners[0], said, cells[0], text)
            elif said.key != "currency":
                problem = f"{quoted(text, 120)} does not say whose term it is."
                if row.number > self.layout.header.number and is_binding(said, text):
                    for owner in owners or self.names:
                        self.add(owner, Said(said.key, None, problem), cells[0], text)
                else:
                    self.layout.remark(cells[0], f"{problem} It is not counted.")
        return bool(found)

    def _pass_over(self, row: Row, label: str) -> None:
        if (key := ("", "", label)) not in self._stated:
            self._stated.add(key)
            said = f"{quoted(label)} is no line and no term that an award counts, and is left out."
            self.layout.remark(row.filled[0], said)

    def _said_in(self, cells: Sequence[Cell]) -> Iterator[tuple[str, Said]]:
        """Labels with their values in the next cell, and sentences."""
        wording, rest = self.setting.wording, list(cells)
        is_priced = bool(cells) and cells[-1].stored  # Then its words only describe some goods.
        while rest:
            cell = rest.pop(0)
            is_label = rest and wording.kind(cell.text) and len(words(cell.text)) < 7
            if is_label and (cell.text.endswith(":") or not wording.kind(rest[0].text)):
                value = rest.pop(0)
                for said in wording.in_row(cell.text, value):
                    yield f"{cell.text.rstrip(':')}: {value.text}", said
            elif not is_priced:
                yield from wording.in_note(cell.text)
