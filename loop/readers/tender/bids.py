"""Read a table of a tender's bids: one in each row, or one for each supplier across."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

from loop.errors import InputError
from loop.readers.certificates import with_dates
from loop.readers.tables.breaks import Band
from loop.readers.tables.cells import Row
from loop.readers.tables.columns import UNLIMITED, rounded, text_in
from loop.readers.tables.conversion import Goods, Role, limits_on
from loop.readers.tables.layout import (
    Unusable,
    is_total,
    matches,
    shown_rows,
    spelt,
    with_dittos,
)
from loop.readers.tables.standing import is_estimate, is_out
from loop.readers.tables.stated import in_heading
from loop.readers.tender.grids import Block
from loop.readers.tender.headings import LUMP_SUM, plain_columns
from loop.readers.tender.lines import goods_of
from loop.readers.tender.tabs import Priced, Tab
from loop.readers.tender.terms import PERCENT, Said, is_binding
from loop.readers.tender.written import BidTable, stated_facts
from loop.records.facts import BOUNDS, Value, bounds_problem
from loop.records.tender import MAX_BIDS, Line
from loop.records.text import listed, quoted

_PRICED = re.compile("[1-9]").search
OF_ALL = re.compile(r"(?i)freight|shipping|capacity")
"""A heading whose figure may be for one line, or for all that a supplier gets."""
_NET = re.compile(r"(?i)\bnet|after|final|your|discounted")
_MOQ = re.compile(
    r"(?i)\b(?:moq|min(?:imum|\.)? (?:order )?(?:qty|quantity))(?: is| of|:)? ?"
    r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?: ?(?:pcs|pieces|units))?(?=$|[.,;] |\.$)"
)
_ROLES = {
    "price": Role("price", is_money=True, is_price=True, is_each=True),
    "fee": Role("fee", is_money=True),
    "days": Role("days", "days"),
    **{name: Role(name, is_bound=True) for name in BOUNDS},
}


class Bids:
    """The rows of the tender's lines. The others are searched for suppliers' terms."""

    def __init__(self, tab: Tab, table: BidTable) -> None:
        self._tab, self._table, self._given = tab, table, stated_facts(table)
        self._layout, self._at = tab.layout, tab.grid.shared
        self._rows = list(self._of_lines())
        prices = [each.columns["price"] for each in tab.grid.blocks if "price" in each.columns]
        if sum(bool(_PRICED(row.at(i).text)) for row, _ in self._rows for i in prices) > MAX_BIDS:
            raise InputError(f"{self._layout.sheet.name}: has over {MAX_BIDS:,} bids. Split it.")
        self._suppliers: dict[str, str] = {}
        """By the text of a cell that names one. The empty text stands for the table's own."""
        if "supplier" in self._at:
            cells = {row.at(self._at["supplier"]).text: row for row, _ in self._rows}
            for text, row in cells.items():
                if text and not is_estimate(text):
                    name = self._layout.unmarked(row.at(self._at["supplier"]))[0]
                    self._suppliers[text] = tab.supplier(name)
        elif not table.across:
            self._suppliers[""] = table.supplier or tab.supplier(Path(table.path).stem)
        self._unread = self._unread_terms()
        others = [c for c in self._layout.header.filled if c.column not in self._at.values()]
        self._quoted_for = [c.column for c in others if plain_columns([c], ["quantity"])]
        self._roles = _ROLES | {
            "price": _ROLES["price"]._replace(is_tier=bool(table.min_quantity or table.per)),
            "days": _ROLES["days"]._replace(limits=limits_on("days", tab.setting.measures)),
        }
        self._roles |= {
            fact: Role(fact, in_heading(each.unit or fact).unit, is_each=each.each == fact)
            for fact, each in tab.setting.summed.items()
            if fact not in _ROLES
        }
        numbers = (i for b in tab.grid.blocks for fact, i in b.facts if fact in self._roles)
        self._columns = tab.columns([row for row, _ in self._rows], numbers)
        self._is_offered = cache(self._names_a_line)
        self._merged: dict[tuple[str, int, int], Goods] = {}

    def read(self) -> list[Priced]:
        found: list[Priced] = []
        goods: dict[str, Goods] = {}
        blocks = list(filter(self._stands, self._tab.grid.blocks))
        for row, line in self._named_rows():
            if line.id not in goods:
                goods[line.id] = goods_of(line.id, line.unit)
            for block in blocks:
                if bid := self._bid(row, block, line, goods[line.id]):
                    found.append(bid)
        if self._table.across:
            self._tab.read_across(self._layout.notes)
        else:
            for row in self._layout.notes:
                if not self._tab.read_note(row):
                    self._pass_over(row)
        return found

    def _unread_terms(self) -> dict[int, str]:
        """The columns that may hold a supplier's terms, each with its key. Notes have none.

        Freight that is the same in all a supplier's rows may be paid once or for each line, so
        it is among them, unless `columns` names it.
        """
        layout, table, blocks = self._layout, self._table, self._tab.grid.blocks
        has_fees = any(
            "fee" in each.model_fields_set for each in self._tab.setting.tender.suppliers
        )
        for block, key in product(blocks, {"fee", "max_quantity"} - table.columns.keys()):
            if (at := block.columns.get(key)) is not None and OF_ALL.match(layout.heading(at)):
                who = block.columns.get("supplier", -1)
                rows = [(r.at(who).text * (who >= 0), r, line) for r, line in self._rows if line]
                charged = {(name, row.at(at).text) for name, row, _ in rows if row.at(at).text}
                bids = {(name, line.id) for name, _, line in rows}
                if len(dict(charged)) == len(charged) and (len(dict(bids)) < len(bids) or has_fees):
                    del block.columns[key]
        read = {column for block in blocks for column in block.columns.values()}
        is_net = _NET.search(layout.heading(blocks[0].columns.get("price", 0))) if blocks else True
        taken, found = self._tab.setting.taken(table), {}
        for cell in (each for each in layout.header.filled if each.column not in read):
            keys = list(plain_columns([cell], ("fee", "min_order", "capacity", "rebate", "notes")))
            keys += [PERCENT] if not is_net and re.match(r"(?i)discount\W*$", cell.text) else []
            is_taken = any(matches(each, [cell]) for each in taken)
            if keys and keys[0] not in table.model_fields_set and not is_taken:
                found[cell.column] = {"rebate": PERCENT, "notes": ""}.get(keys[0], keys[0])
        return found

    def _heed(self, row: Row, block: Block, supplier: str, facts: Band) -> None:
        """A note's minimum holds for its bid. Any other term there, the request must settle."""
        for column in block.span or self._unread:
            key, cell = self._unread.get(column), row.at(column)
            if key is None or not _PRICED(cell.text):
                continue
            keys = [key] if key else []
            if not key:
                if (moq := _MOQ.search(cell.text)) and not facts.get("min_quantity"):
                    facts["min_quantity"] = Decimal(moq[1].replace(",", ""))
                    self._layout.remark(cell, f"{quoted(moq[0])} is read as its minimum.", "moq")
                noted = self._tab.setting.wording.in_note(_MOQ.sub("", cell.text))
                keys = [said.key for text, said in noted if is_binding(said, text)]
            text = quoted(f"{self._layout.heading(column)}: {cell.text}", 120)
            problem = f"{text} may hold for this line or for all."
            problem += " A fee for each line is named in `columns`." * (key == "fee")
            for each in keys:
                self._tab.add(supplier, Said(each, None, problem), cell)

    def _stands(self, block: Block) -> bool:
        """Whether nothing above or beneath a supplier's prices withdraws them all."""
        layout, grid = self._layout, self._tab.grid
        try:
            for row in (grid.top, *layout.notes) if grid.top else ():
                label = " ".join(cell.text for cell in row.cells[: grid.first]).strip()
                if row is not grid.top and self._tab.setting.wording.kind(label):
                    continue  # It is a certificate or a rebate that no longer holds.
                for cell in block.cells(row):
                    if is_out(label, cell.text):
                        raise Unusable(cell, f"it says {quoted(f'{label} {cell.text}'.strip())}")
                    layout.check_footnote(cell)
        except Unusable as fault:
            layout.remark(fault.cell, f"{fault}, so the bids of {quoted(block.name)} are left out.")
            return False
        return True

    def _names_a_line(self, note: str) -> bool:
        return any(spelt(_called(line)) in note for _, line in self._rows if line)

    def _of_lines(self) -> Iterator[tuple[Row, Line | None]]:
        """With no line, for a row that names none and may be a price break."""
        layout, at = self._layout, self._at
        names = [at[key] for key in ("supplier", "line") if key in at]
        above: Row | None = None
        last: Line | None = None
        for row in shown_rows(layout, names or [self._tab.grid.blocks[0].facts[0][1]]):
            row = with_dittos(row, above, names) if above else row
            line = self._tab.setting.line(text := self._table.line or row.at(at["line"]).text)
            if not text and last and "supplier" in at and self._is_next_bid(row):
                line = last
            last = line
            may_be_break = above and not text and "min_quantity" in at
            if (line and (not self._table.line or not is_total(row, names))) or may_be_break:
                yield (above := row), line
            else:
                layout.notes.append(row)
        if not above:
            below = (row for row in layout.notes if row.number > layout.header.number)
            has = listed((quoted(row.at(at.get("line", 0)).text) for row in below), 3)
            problem = f"has a row for none of the tender's lines. Its own are {has}."
            raise InputError(f"{layout.sheet.name}: {problem}")

    def _is_next_bid(self, row: Row) -> bool:
        """Whether a row begins at its bidder, as where a line is named only once."""
        begins = row.filled[0].column == self._at["supplier"] > self._at.get("line", len(row.cells))
        return begins and not is_total(row, [self._at["supplier"]])

    def _named_rows(self) -> Iterator[tuple[Row, Line]]:
        """A row without its names is a price break of the row above, or is left out."""
        at, unnamed = self._at, []
        above: tuple[Row, Line] | None = None
        for row, line in self._rows:
            if line and ("supplier" not in at or row.at(at["supplier"]).text):
                yield (above := (row, line))
            elif above and (
                filled := self._columns.as_break(
                    row, above[0], at.get("min_quantity"), at.get("price")
                )
            ):
                yield (above := (filled, line or above[1]))
            elif line:
                unnamed.append(row.at(at["supplier"]))
            else:
                self._layout.notes.append(row)
        self._layout.leave_unnamed(unnamed, len(self._rows))

    def _bid(self, row: Row, block: Block, line: Line, goods: Goods) -> Priced | None:
        layout, at, tab = self._layout, self._at, self._tab
        price = row.at(block.columns.get("price", at.get("line", 0)))
        is_open = not (price.text or price.fault) or LUMP_SUM.fullmatch(price.text)
        if is_open and line.quantity == 1 and block.total is not None and "price" in block.columns:
            total = row.at(block.total)
            if _PRICED(total.text):
                cells = [total._replace(column=c.column) if c is price else c for c in row.cells]
                row, price = row._replace(cells=cells), total
        if not (price.text or price.fault):
            return None
        typed = row.at(at["supplier"]).text if "supplier" in at else ""
        supplier = block.supplier or self._suppliers.get(typed, typed)
        try:
            if typed:
                layout.check_stands(row, [at["supplier"]])
            else:
                layout.check_words(block.cells(row))
            who, is_sole = tab.names.get(supplier) or supplier, "" in self._suppliers
            layout.check_notes(row, who, _called(line), self._is_offered, is_sole=is_sole)
            facts = self._facts(row, block, goods, supplier)
            self._heed(row, block, supplier, facts)
        except Unusable as fault:
            whose = f"the bid of {quoted(tab.names.get(supplier) or supplier)} for {line.id}"
            kind = "no price" if str(fault).endswith("no price") else ""
            layout.remark(fault.cell, f"{fault}, so {whose} is left out.", kind)
            return None
        for cell in () if "min_quantity" in facts else map(row.at, self._quoted_for):
            if (self._columns.plain(cell) or 0) > line.quantity:
                said = f"is more than is needed of {line.id}. Its price is taken to hold for less."
                layout.remark(cell, f"{said} If not, name the column as min_quantity.", "larger")
        source = tab.cite(supplier, row.number, layout.text(row, block.columns.values(), "; "))
        where = f"{layout.sheet.name}, cell {price.address}"
        return Priced(supplier, line.id, facts, source, None, where, tab.place)

    def _facts(self, row: Row, block: Block, goods: Goods, supplier: str) -> Band:
        facts: Band = dict(self._given)
        who = self._tab.names.get(supplier) or supplier
        for fact, column in block.facts:
            if fact not in self._roles:
                facts[fact] = self._other(row, fact, column)
                continue
            cell = row.at(column)
            try:
                value, per, currency, is_pack = self._columns.number(
                    row, column, self._roles[fact], goods, who
                )
            except Unusable as fault:
                if fact != "days" or fact in self._tab.setting.summed:
                    raise
                self._layout.remark(cell, f"{fault}, so it is unknown.", "days")
                continue
            if fact == "max_quantity" and UNLIMITED.fullmatch(cell.text):
                continue
            if value is None and fact == "price":
                raise Unusable(cell, f"{quoted(cell.text)} is no price", is_meant=True)
            if value and value < 0 and fact in _ROLES:
                raise Unusable(cell, f"{quoted(cell.text)} is below 0")
            if currency:
                self._tab.add(supplier, Said("currency", currency), cell)
            is_once = value and fact in ("fee", "max_quantity")
            if is_once and self._merged.setdefault((supplier, cell.row, column), goods) != goods:
                fix = "Write it under `suppliers`, and name the other columns without this."
                raise self._layout.error(cell, f"is merged over several lines. {fix}")
            is_absent = fact in _ROLES and (not cell.text.strip("-–—") or fact == "step")
            if value or not is_absent:
                is_converted = value and per != 1 and fact != "price"
                facts[fact] = rounded(Fraction(value or 0) / per) if is_converted else value
            if fact == "price" and per != 1 and "per" not in facts:
                facts |= dict.fromkeys(("per", "step") if is_pack else ("per",), rounded(per))
        if len(facts) > 1 and (problem := bounds_problem(facts)):
            cell = row.at(block.columns.get(problem[0], block.facts[0][1]))
            raise Unusable(cell, f"{problem[0]} {problem[1].split('. ')[0]}")
        return facts

    def _other(self, row: Row, fact: str, column: int) -> Value | None:
        """A fact that no measure totals."""
        wanted, text = self._tab.setting.only.get(fact), text_in(cell := row.at(column))
        if text and isinstance(wanted, str | list):
            return with_dates(text, wanted, self._layout.header, row, column)
        number = None if re.match(r"0\d", cell.text) else self._columns.plain(cell)
        return text if number is None else number

    def _pass_over(self, row: Row) -> None:
        """Say so of a row that has a price, and is no total."""
        is_below = row.number > self._layout.header.number
        has_price = "price" in self._at and row.at(self._at["price"]).text.strip("$0.")
        if is_below and has_price and not is_total(row, [len(row.cells)]):
            cell = row.at(self._at.get("line", 0))
            said = f"{quoted(cell.text)} is no line of the tender, so its row is left out."
            self._layout.remark(cell, said, "no line")


def _called(line: Line) -> str:
    """As a note would, in which a bare 3 may be a day."""
    return f"item {line.id}" if line.id.isdigit() else line.id
