"""Write a tender's entry for each sheet, and have the tender's own readers try it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import PurePosixPath
from statistics import median

from loop.errors import InputError
from loop.jobs.draft.limits import CERTIFIED
from loop.jobs.draft.names import merged, naming
from loop.jobs.draft.needs import forms, item_for, needs
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.tender.shapes import BID_KEYS, CERTIFICATES, LINE_KEYS, TERM_KEYS, Shape
from loop.readers.figures import amount_in
from loop.readers.tables.cells import ROWS_SEARCHED, Cell, Row, Sheet
from loop.readers.tables.layout import Layout, Unusable, is_total, shown_rows
from loop.readers.tables.standing import is_withdrawn
from loop.readers.tables.stated import after_name
from loop.readers.tender.bids import OF_ALL, Bids
from loop.readers.tender.grids import find_grid
from loop.readers.tender.headings import plain_columns
from loop.readers.tender.lines import read_lines
from loop.readers.tender.tabs import Priced, Setting, Tab
from loop.readers.tender.terms import Term
from loop.readers.tender.written import (
    BidTable,
    LineTable,
    SupplierTable,
    TenderTable,
    WrittenTender,
)
from loop.records.base import Mistake
from loop.records.data import Data, without_empty
from loop.records.facts import plain_facts, written
from loop.records.request import LoadedRequest, id_from
from loop.records.tender import Line
from loop.records.text import fold, listed, one_line, quoted

_ALTERNATE = re.compile(r"(?i)\b(alternat\w+|additive|optional|option|alt)\b")
_DENIED = re.compile(r"(?i)\b(?:no|not|without|except|exclud\w+|ignor\w+)\b[^,;.]*")
_GENERIC = re.compile(
    r"(?i)\b(?:quot(?:e|es|ation)|offer|angebot|bids?|prices?|pricing|list|rf[qp]|tender|response"
    r"|from|final|copy|sheet\d*|tabelle\d*|(?:rev|v)\.? ?\d+|\d{4}[\d-]*)\b|\(\d\)"
)
_SENDER = re.compile(
    r"(?i)(?:supplier|vendor|bidder|lieferant|quot\w+ (?:from|by))(?: name)?(?::|$)"
)


class Gathered:
    """The tables of a tender, and what they hold."""

    def __init__(self, desk: Desk, shapes: Sequence[Shape], certificates: list[str]) -> None:
        self._desk, self._all = desk, shapes
        self._only: Data = {CERTIFIED: certificates} if certificates else {}
        self._setting = self._setting_for([])
        self._used: list[Sheet] = []
        self._aside: list[Sheet] = []
        self.entries: dict[str, list[Data]] = {"lines": [], "suppliers": [], "bids": []}
        self.lines: dict[str, Line] = {}
        self.names: dict[str, str] = {}
        """Each supplier's, by id."""
        self.prices: list[Priced] = []
        self.terms: list[Term] = []
        self.excluded: list[str] = []
        self.lacks_quantities = False

    def gather(self) -> None:
        shapes = self._chosen([each for each in self._all if each.is_plain])
        shapes.sort(key=lambda s: (not s.across, s.has_bids, "baseline" not in s.columns))
        shapes = [each for each in shapes if self._add_lines(each)]
        bidding = [each for each in shapes if each.has_bids]
        if not self.lines:
            self._lines_of_goal(bidding)
        self._setting.expect(self.lines.values())
        bidding.sort(key=lambda each: not (each.across or "supplier" in each.columns))
        for shape in bidding:
            self._add_bids(shape, sum(each.sheet.file == shape.sheet.file for each in bidding) > 1)
        for shape in self._all:
            if not any(shape.sheet is each for each in (*self._used, *self._aside)):
                self._add_other(shape)
        for name, full in merged(self.names.values(), ()).items():
            if name != full:
                self._desk.unsettled.append(
                    f"Are {quoted(name)} and {quoted(full)} one supplier? They count as two. If "
                    "they are one, spell it one way in the files, and draft again."
                )

    def _chosen(self, shapes: list[Shape]) -> list[Shape]:
        """Without a workbook's alternates, or without its other sheets if the goal names some."""
        goal, kept = forms(_DENIED.sub("", self._desk.goal)), []
        for file in dict.fromkeys(each.sheet.file for each in shapes):
            own = [each for each in shapes if each.sheet.file == file]
            tabs = [each for each in own if each.across]
            common = (
                set.intersection(*(forms(each.sheet.title) for each in tabs)) if tabs else set()
            )
            telling = [forms(each.sheet.title) - common for each in tabs]
            named = [tab for tab, its in zip(tabs, telling, strict=True) if its and its <= goal]
            main = [each for each in own if not _ALTERNATE.search(each.sheet.title)]
            chosen = named or (main if any(each.has_bids for each in main) else own)
            for each in (each for each in own if not any(each is one for one in chosen)):
                self._aside.append(each.sheet)
                if each.has_bids:
                    self._desk.dropped.append(
                        f"{each.sheet.name}: is not part of this award. To award it, draft again "
                        "with the sheet's name in the goal."
                    )
            kept += chosen
        return kept

    def _add_lines(self, shape: Shape) -> bool:
        """False if the sheet is of other lines under the same ids."""
        if not shape.has_lines:
            return True
        keys = {key: shape.columns[key] for key in LINE_KEYS if key in shape.columns}
        entry = _entry(shape, {"id" if key == "line" else key: each for key, each in keys.items()})
        try:
            table = LineTable.model_validate(entry)
            self._setting = self._setting_for([_entry(shape, {})])
            lines = read_lines(self._open(table, shape.sheet), table)
        except (InputError, Mistake) as error:
            self._desk.unsettled.append(f"{error} Then draft again.")
            return True
        self._used.append(shape.sheet)
        new = [each for each in lines if fold(each.id) not in self.lines]
        for line in lines:
            first = self.lines.get(fold(line.id), line)
            is_other = shape.across and first.name and line.name and first.name != line.name
            if is_other:
                self._desk.unsettled.append(
                    f"{shape.sheet.name}: has other lines under the same ids, such as "
                    f"{quoted(line.id)}, and is left out. Award it by a request of its own."
                )
                return False
            if first.quantity != line.quantity:
                self._desk.unsettled.append(
                    f"{shape.sheet.name}: has {written(line.quantity)} of {quoted(line.id)}, where "
                    f"the tender has {written(first.quantity)}. See which is needed, and whether "
                    "the price holds for it."
                )
                break
        self.lines |= {fold(each.id): each for each in new}
        if len(new) == len(lines):
            self.entries["lines"].append(entry)
        elif new:
            self.entries["lines"] += map(_written, new)
            ids = listed(quoted(each.id) for each in new)
            self._desk.doubts.append(f"{shape.sheet.name}: adds the lines {ids}, written out.")
        return True

    def _lines_of_goal(self, bidding: Sequence[Shape]) -> None:
        """Where no sheet has quantities. If the goal has none, they are left to fill in."""
        items: dict[str, list[str]] = {}
        for shape in bidding:
            at = {cell.text: cell.column for cell in shape.header.filled}
            line, name = (at.get(shape.columns.get(key, "")) for key in ("line", "name"))
            layout = Layout(shape.sheet, shape.header, {})
            for row in shown_rows(layout, [line]) if line is not None else ():
                own = row.at(line or 0).text
                is_term = self._setting.wording.kind(own)
                if own and row.filled[1:] and not (is_term or is_total(row, [line or 0])):
                    items.setdefault(own, [own, "" if name is None else row.at(name).text])
        for need in needs(self._desk.goal):
            item = item_for(need.thing, items)
            if not item or fold(item) in self.lines:
                self._desk.unsettled.append(
                    f"The goal asks for {need.mention.text} {need.thing}, and no one item of the "
                    f"tables is plainly that. They have {listed(map(quoted, items), 8)}. Add its "
                    "line under `lines`."
                )
            else:
                line_for = Line(
                    id=item, name=items[item][1], quantity=need.quantity, unit=need.unit
                )
                self.lines[fold(item)] = line_for
                self.entries["lines"].append(_written(line_for))
        if not self.lines:
            self.lacks_quantities = True
            self.lines = {fold(i): Line(id=i, name=n, quantity=1) for i, (_, n) in items.items()}
            self.entries["lines"] = [_written(x) | {"quantity": None} for x in self.lines.values()]

    def _add_bids(self, shape: Shape, has_siblings: bool) -> None:
        if shape.across:
            ids = self._ids(list(shape.across))
            across = {ids[name]: one_line(each) for name, each in shape.across.items()}
            entry = _entry(shape, {"line": shape.columns["line"]}) | {"across": across}
            given = {ids[name]: name for name in shape.across}
        else:
            columns: Data = {key: shape.columns[key] for key in BID_KEYS if key in shape.columns}
            columns = {k: h for k, h in columns.items() if not _is_left_to_reader(k, h)}
            entry, given = _entry(shape, columns | _certificates(shape)), {}
            if "supplier" not in columns:
                name = self._sender(shape, has_siblings)
                given = {self._ids([name])[name]: name}
                entry = {**_entry(shape, {}), "supplier": min(given), "columns": entry["columns"]}
        self._used.append(shape.sheet)
        try:
            table = BidTable.model_validate(entry)
            tab = self._open(table, shape.sheet)
            prices = Bids(tab, table).read()
        except (InputError, Mistake) as error:
            self._desk.unsettled.append(f"{error} Its bids are left out until you draft again.")
            return
        self.entries["bids"].append(entry)
        self.prices += prices
        self.terms += tab.terms
        for supplier, name in (tab.names | given).items():
            if supplier not in self.names and name != tab.names[supplier]:
                self.entries["suppliers"].append({"id": supplier, "name": name})
            self.names.setdefault(supplier, name)
        shared = BID_KEYS[2:] if shape.across else ()
        if unread := shape.unread + [shape.columns[key] for key in shared if key in shape.columns]:
            self._desk.unsettled.append(
                f"{shape.sheet.name}: no total counts {listed(map(quoted, unread))}. If a column "
                "bears on the award, name it under that table's `columns`."
            )
        if shape.across:
            self._desk.unsettled += self._misfits(shape, tab, prices)

    def _ids(self, names: list[str]) -> dict[str, str]:
        """That of a supplier which is known under another spelling, or else a new one."""
        known = {name: supplier for supplier, name in self.names.items()}
        found = {name: merged([name], known)[name] for name in names}
        shared = Counter(found.values())
        for name, full in found.items():
            if name != full and shared[full] == 1:
                self._desk.doubts.append(f"{quoted(name)} is taken to be {quoted(full)}.")
        return {
            name: known[full] if full in known and shared[full] == 1 else id_from(name) or name
            for name, full in found.items()
        }

    def _sender(self, shape: Shape, has_siblings: bool) -> str:
        """Whose quote it is, by a cell such as `Supplier:`, or by the sheet's or file's name."""
        above = [row for row in shape.sheet.rows if row.number < shape.header.number]
        for cells in (row.filled for row in above):
            for cell, following in zip(cells, [*cells[1:], None], strict=True):
                label, beside = _SENDER.match(cell.text), following.text if following else ""
                if label and (name := cell.text[label.end() :].strip() or beside):
                    return one_line(name)
        path = PurePosixPath(shape.sheet.file)
        texts = [shape.sheet.title] * has_siblings + [path.stem, path.parent.name]
        texts = [re.sub(r"_+", " ", text) for text in texts]
        named = naming(self.names)
        cleaned = [one_line(_GENERIC.sub(" ", text)).strip(" -.") for text in texts]
        own = next(filter(None, cleaned), "")
        if own and merged([own], self.names.values())[own] in self.names.values():
            return own
        titles = [row.filled[0].text for row in above if row.filled]
        for text in [own, *titles[:1]] if self._has_tab else []:
            if len(found := named(text)) == 1 and (text == own or not named(own)):
                self._desk.doubts.append(
                    f"{shape.sheet.name}: is taken for {self.names[found[0]]}'s."
                )
                return self.names[found[0]]
        if self._has_tab:
            self._desk.unsettled.append(
                f"{shape.sheet.name}: is taken for the quote of {quoted(own or path.stem)}, which "
                "the bid tab does not have. If it is another's, correct that table's `supplier`."
            )
        return own or path.stem

    @property
    def _has_tab(self) -> bool:
        return any("across" in each for each in self.entries["bids"])

    def _misfits(self, shape: Shape, tab: Tab, prices: Sequence[Priced]) -> Iterator[str]:
        """Columns that do not look like unit prices, and totals that the prices do not give."""
        each: dict[str, dict[str, Decimal]] = defaultdict(dict)
        for bid in prices:
            price, per = bid.facts["price"], bid.facts.get("per") or 1
            if isinstance(price, Decimal) and isinstance(per, Decimal | int):
                each[bid.supplier][bid.line] = price / per
        usual = {
            line.id: median(bids)
            for line in self.lines.values()
            if (bids := [its[line.id] for its in each.values() if line.id in its])
        }
        money = {term.supplier: term.value for term in tab.terms if term.key == "currency"}
        common = Counter(money.get(supplier) for supplier in each).most_common(1)
        totals = [row for row in tab.layout.notes if row.number > tab.layout.header.number]
        totals = [row for row in totals if is_total(row, [len(row.cells)])]
        for block in tab.grid.blocks:
            own, name = each.get(block.supplier, {}), quoted(block.name)
            if not own:
                self._desk.missing.append(f"No unit price from {name} in {shape.sheet.name}.")
                continue
            ratio = median(price / usual[line] for line, price in own.items() if usual[line])
            goods = sum((p * self.lines[fold(line)].quantity for line, p in own.items()), Decimal())
            printed = {
                value
                for row in totals
                for cell in block.cells(row)
                if (amount := amount_in(cell.text.rstrip("*^"), stored=cell.stored))
                for value in amount.readings.values()
            }
            is_foreign = money.get(block.supplier) not in (None, common[0][0])
            if sum(own.values(), Decimal()) in printed and goods not in printed:
                yield (
                    f"{shape.sheet.name}: the total of {name} is the plain sum of its column, so "
                    "those may be line totals. They are read as unit prices: see that they are."
                )
            elif not (is_foreign or Decimal("0.25") < ratio < 4):
                yield (
                    f"{shape.sheet.name}: the column {name} is taken for a supplier's unit prices, "
                    f"but is {ratio:.2g} times the others. If it is none, delete it from `across`."
                )
            elif printed - {0} and all(abs(goods - value) > 1 for value in printed):
                self._desk.doubts.append(
                    f"{shape.sheet.name}: the prices of {name} come to {goods:,.2f}, which is not "
                    "the total that the sheet prints."
                )

    def _add_other(self, shape: Shape) -> None:
        """A sheet with no lines or bids may have suppliers' terms, or say that one is out."""
        sheet, named = shape.sheet, naming(self.names)
        rows = [row for row in sheet.rows if not row.remark]
        self._exclude_marked(sheet, rows)
        if entry := self._terms_entry(shape, rows):
            try:
                table = SupplierTable.model_validate(entry)
                tab = self._open(table, sheet)
                if table.across:
                    tab.read_across([*tab.layout.notes, *shown_rows(tab.layout, [0])])
                else:
                    tab.read_suppliers()
            except (InputError, Mistake) as error:
                self._desk.unsettled.append(
                    f"{error} Its terms are left out until you draft again."
                )
                return
            if tab.terms:
                self.entries["suppliers"].append(entry)
                self.terms += tab.terms
                if strangers := [
                    n for s, n in tab.names.items() if s not in self.names and named(n)
                ]:
                    self._desk.unsettled.append(
                        f"{sheet.name}: has terms for {listed(map(quoted, strangers))}, which the "
                        "bids spell otherwise. Spell each one way in the files, and draft again."
                    )
                return
        texts = [" ".join(cell.text for cell in row.filled) for row in rows]
        has_terms = any(self._setting.wording.kind(t) and re.search(r"\d", t) for t in texts)
        has_prices = sum(
            any(self._setting.line(c.text) for c in row.filled if not c.stored)
            and any(amount_in(c.text) for c in row.filled[1:])
            for row in rows
        )
        if has_terms or has_prices > 1 or all(each.file != sheet.file for each in self._used):
            self._desk.unsettled.append(
                f"{sheet.name}: is not read, as its headings are not plain. If it bears on the "
                "award, add it with its `columns`, or write in what it says."
            )
        else:
            self._desk.dropped.append(f"{sheet.name}: has no lines, bids or terms.")

    def _terms_entry(self, shape: Shape, rows: Sequence[Row]) -> Data | None:
        if shape.has_terms:
            keys = {key: shape.columns[key] for key in TERM_KEYS if key in shape.columns}
            return _entry(shape, {"id": shape.columns["supplier"], **keys, **_certificates(shape)})
        named = naming(self.names)
        for row in rows[:ROWS_SEARCHED]:
            found = [(named(after_name(cell.text)[0]), cell) for cell in row.cells[1:] if cell.text]
            across = {who[0]: one_line(cell.text) for who, cell in found if len(who) == 1}
            if len(across) > 1:
                return _entry(shape, {}) | {"across": across}
        return None

    def _exclude_marked(self, sheet: Sheet, rows: list[Row]) -> None:
        named, layout = naming(self.names), Layout(sheet, Row(0, []), {}, rows)

        def is_out(cell: Cell) -> bool:
            try:
                layout.check_footnote(cell)
            except Unusable:
                return True
            return is_withdrawn(cell.text)

        for row in rows:
            who = named(" ".join(cell.text for cell in row.filled))
            if len(who) == 1 and (cell := next(filter(is_out, row.filled), None)):
                self.excluded += who
                self._desk.doubts.append(
                    f"{sheet.place(cell)}: marks {self.names[who[0]]} as out, so it is excluded."
                )

    def _setting_for(self, bids: list[Data]) -> Setting:
        request = LoadedRequest.model_construct(goal="", participants=[], only=self._only)
        tables = [BidTable.model_validate(each) for each in bids]
        return Setting(request, WrittenTender.model_construct(lines=[], bids=[*tables]))

    def _open(self, table: TenderTable, sheet: Sheet) -> Tab:
        grid = find_grid(table, (), lambda _: [sheet], self._setting.facts)
        return Tab(self._setting, table, (), grid)


def _entry(shape: Shape, columns: Data) -> Data:
    flat = {k: one_line(v) if isinstance(v, str) else v for k, v in columns.items()}
    entry = {"path": shape.sheet.file, "sheet": shape.sheet.title, "columns": flat}
    return without_empty(entry)


def _is_left_to_reader(key: str, heading: str) -> bool:
    """Named, freight would be paid for each line. Unnamed, the reader asks where it is unclear."""
    return bool(OF_ALL.match(heading)) and key in plain_columns([Cell(heading, 1, 0)], [key])


def _certificates(shape: Shape) -> Data:
    heading = shape.columns.get(CERTIFICATES)
    return {"facts": {CERTIFIED: one_line(heading)}} if heading else {}


def _written(line: Line) -> Data:
    return plain_facts(without_empty(dict(line)))
