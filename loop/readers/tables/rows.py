"""Make capabilities and sources of a table's rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from loop.errors import InputError
from loop.readers.certificates import with_dates
from loop.readers.consistency import applies
from loop.readers.tables.breaks import Band, least, with_breaks
from loop.readers.tables.cells import Cell, Row, Sheet, name_key
from loop.readers.tables.columns import (
    UNLIMITED,
    Columns,
    Read,
    is_numeric,
    rounded,
    text_in,
)
from loop.readers.tables.conversion import Agreed, Goods, Role, limits_on
from loop.readers.tables.layout import Unusable, data_rows, find_table, spelt
from loop.readers.tables.stated import MONEY, in_heading
from loop.readers.units import Basis, basis_of, may_be, unit_of
from loop.records.facts import BOUNDS, as_number, bounds_problem, includes
from loop.records.measure import COUNT, Measure
from loop.records.request import Capability, LoadedRequest, Source, id_from
from loop.records.table import Table
from loop.records.text import listed, one_line, quoted, spaced

_PRICE = re.compile(r"(?i)price|\bbids?\b|quot|preis|prix|precio")
_EXTRA = re.compile(
    r"(?i)freight|ship|deliver|fee|duty|tax|vat|surcharge|handling|tool|set.?up|discount|rebate"
)
_CHARGE = re.compile(
    r"(?i)(freight|shipping|delivery|postage|tooling|set-?up)( (fee|charge|cost))?"
)
_LOT = re.compile(r"(?i)^(?!.*\b(unit|each|per)\b).*\b(total|ext(ended|\.)?|lot)\b")
_COUNT = re.compile(r"(?i)qty\.?|quantity|lot size")
_PACKED = re.compile(r"(?i)\b(?:box|pack|bag|case|carton|reel|set) of (\d[\d,]*)")
_BINDING = re.compile(
    rf"{_EXTRA.pattern}|\b(mo[qv]|min|max|minimum|maximum|nre|qty|spq)\b|quantit|stock|capacit|avail"
    r"|inventory|on.hand|multiple|increment|pack|charge|postage|carriage|mindest|bestand"
)
_CASED = re.compile(r"\d ?([mM]|[kKMGT][bB])(?:/s|ps)?\b")
_HELD = re.compile(r"(?:(?P<first>[\d.]+) ?x? )?(?P<name>.+?)(?: ?(?:[:=]| x) ?(?P<last>[\d.]+))?")


class Entry(NamedTuple):
    """One offer, as records."""

    participant: str
    """As the cell has it."""
    capability: Capability
    source: Source


class Loaded(NamedTuple):
    """One table, as records."""

    entries: list[Entry]
    left_out: list[tuple[str, str]]
    """The participant and the capability of each offer that is."""
    remarks: list[str]


class Offers:
    """Reads one table of a request, from the one of these sheets that has it."""

    def __init__(
        self, table: Table, sheets: list[Sheet], request: LoadedRequest, agreed: Agreed
    ) -> None:
        self._table, self._request, self._agreed = table, request, agreed
        self._layout = layout = find_table(sheets, table.path, table.headings)
        self._names = [layout.columns[h] for h in (table.participant, table.capability) if h]
        self._facts = {fact: layout.columns[heading] for fact, heading in table.facts.items()}
        self._rows = rows = data_rows(layout, self._names, self._facts.values())
        if not rows:
            said = " ".join(list(layout.remarks())[:1]) or "Add some."
            raise InputError(f"{layout.sheet.name}: has no rows below its headings. {said}")
        held = table.holds.values() if isinstance(table.holds, dict) else [table.holds]
        self._links = [each for each in (table.needs, table.gives, *held) if each]
        """The headings of what a step waits for, brings about and holds."""
        filters = [request.only, *(measure.where for measure in request.measures.values())]
        self._wanted = {
            fact: [each[fact] for each in filters if isinstance(each.get(fact), str | list)]
            for fact in self._facts
        }
        self._filtered = {fact: None for each in filters[1:] for fact in each}
        self._roles = {fact: role for fact in self._facts if (role := self._role(fact))}
        self._plain = [fact for fact in self._facts if self._is_plain(fact)]
        self._columns = Columns(
            layout,
            rows,
            [self._facts[fact] for fact in (*self._roles, *self._plain)],
            table.decimal,
            agreed,
            names={self._under(row, table.participant) for row in rows},
        )
        self._count_in_packs()
        is_counted = any(each.each == COUNT for each in request.measures.values())
        self._uncounted = Goods("" if is_counted else "a measure with `each: 1`")
        """The goods of a row that no measure counts. They have no name if other rows are."""
        self._counting: dict[str, tuple[Goods, list[str]]] = {}
        self._ids: dict[str, list[str]] = defaultdict(list)

    def load(self) -> Loaded:
        offers: dict[tuple[str, str], list[tuple[Row, Band]]] = defaultdict(list)
        unusable: list[tuple[Row, Unusable]] = []
        is_bid = bool(self._table.participant) and not self._table.gives
        is_offered = cache(lambda note: any(spelt(self._what(r)) in note for r in self._rows))
        for row in self._named_rows():
            try:
                self._layout.check_stands(row, self._names, is_bid=is_bid)
                self._layout.check_notes(
                    row,
                    self._who(row),
                    self._what(row),
                    is_offered,
                    is_sole=not self._table.participant,
                )
                self._check_links(row)
                facts = self._read(row)
                offers[name_key(self._who(row)), self._id(row)].append((row, facts))
            except Unusable as fault:
                unusable.append((row, fault))
        self._check_merged(offers)
        standing = [each for rows in offers.values() for each in rows]
        self._check_cases(standing)
        self._check_alike(standing)
        entries = []
        for rows in offers.values():
            try:
                entries.append(self._entry(rows))
            except Unusable as fault:
                unusable.append((rows[0][0], fault))
        if not entries and (hard := [fault for _, fault in unusable if not fault.is_meant]):
            raise self._layout.error(
                hard[0].cell, f"{hard[0]}, and no row can be used. Correct it."
            )
        for row, cause in unusable:
            self._layout.remark(cause.cell, f"{cause}, so {self._called(row)} is left out.")
        left_out = [(self._who(row), self._id(row)) for row, _ in unusable]
        return Loaded(entries, left_out, [*self._unapplied(), *self._layout.remarks()])

    def _unapplied(self) -> Iterator[str]:
        """Says which columns may bind an offer and do not count. Their cells may be private."""
        layout = self._layout
        read = {*layout.columns.values()} - {layout.columns.get(self._table.description or "")}
        for fact, role in self._roles.items():
            read.update(self._columns.sides(self._facts[fact], role).values())
        headings = [
            quoted(cell.text)
            for cell in layout.header.filled
            if cell.column not in read and _BINDING.search(spaced(cell.text))
            if not re.search(r"(?i)time|days|weeks|date|address", cell.text)
            if any(re.search(r"\d", row.at(cell.column).text) for row in self._rows)
        ]
        if headings:
            yield (
                f"{layout.sheet.name}: columns that were not applied: {listed(headings)}. To make "
                "one count, name it under `facts`, as min_quantity, max_quantity, step or a fact "
                "that a measure totals."
            )

    def _role(self, fact: str) -> Role | None:
        """What the request does with a fact, if it needs a number."""
        if fact in BOUNDS:
            return Role(fact, is_bound=True)
        measures = {n: each for n, each in self._request.measures.items() if fact in each.summed}
        if not measures:
            return None
        column = self._facts[fact]
        own = f"{spaced(fact)} {self._layout.heading(column)}"
        units = [unit_of(each.unit, beside_number=True) for each in measures.values()]
        names = [unit.name for unit in units] + [in_heading(n).unit for n in (fact, *measures)]
        unit = next(filter(None, names), "")
        signs = " ".join({re.sub(r"[\d.,]", "", row.at(column).text) for row in self._rows})
        has_currency = any(each.currencies for each in (*units, unit_of(own), unit_of(signs)))
        has_currency = has_currency or in_heading(own).is_cents
        is_money = has_currency or (not unit and bool(MONEY.search(f"{own} {' '.join(measures)}")))
        is_each = any(each.each == fact for each in measures.values())
        is_paid = is_money and all(each.prefer != "high" for each in measures.values())
        is_paid = is_paid and not self._table.gives  # A step of a project may cost nothing.
        is_price = is_paid and not _EXTRA.search(own) and bool(is_each or _PRICE.search(own))
        role = Role(fact, "" if is_money else unit, is_money, is_price, is_each)
        is_cents = any(in_heading(m.unit or f"{n} {fact}").is_cents for n, m in measures.items())
        return role._replace(limits=limits_on(fact, measures.values()) or None, is_cents=is_cents)

    def _is_plain(self, fact: str) -> bool:
        """Whether it is a number that nothing totals. In mixed units it stays a text."""
        cells = [row.at(self._facts[fact]) for row in self._rows]
        if fact in self._roles or self._wanted[fact] or not is_numeric(cells):
            return False
        units = {unit_of(re.sub(r"[\d.,]", "", cell.text), beside_number=True) for cell in cells}
        return len({unit[:2] for unit in units if any(unit[:2]) and unit.is_familiar}) < 2

    def _count_in_packs(self) -> None:
        """Where a measure totals the packs' size, quantities are packs, as prices are."""
        for fact in self._roles:
            sizes = {self._columns.beside.column(k, self._facts[fact]) for k in ("pack", "per")}
            if any(other.is_each and self._facts[n] in sizes for n, other in self._roles.items()):
                self._roles = {
                    name: each._replace(is_each=False, is_bound=False)
                    for name, each in self._roles.items()
                }
                return

    def _named_rows(self) -> Iterator[Row]:
        """A row without its names is a price break of the row above, or is left out."""
        prices = [self._facts[fact] for fact, role in self._roles.items() if role.is_price]
        above, unnamed = None, []
        for row in self._rows:
            if not (blank := [i for i in self._names if not re.search(r"\w", row.at(i).text)]):
                yield (above := row)
            elif filled := self._columns.as_break(
                row, above, self._facts.get("min_quantity"), next(iter(prices), None)
            ):
                yield (above := filled)
            else:
                unnamed.append(row.at(blank[0]))
        self._layout.leave_unnamed(unnamed, len(self._rows))

    def _read(self, row: Row) -> Band:
        facts: Band = {
            fact: self._other(row, fact) for fact in self._facts if fact not in self._roles
        }
        goods, measures = self._counted(facts)
        for fact, role in sorted(self._roles.items(), key=lambda each: each[1].is_bound):
            read = self._columns.number(row, self._facts[fact], role, goods, self._who(row))
            value = read.value
            facts[fact] = rounded(Fraction(value) / read.per) if value and read.per != 1 else value
            if read.is_pack and "step" not in self._facts:
                facts["step"] = rounded(read.per)
            self._check_currency(row.at(self._facts[fact]), fact, read, measures)
        if "max_quantity" in facts and UNLIMITED.fullmatch(
            row.at(self._facts["max_quantity"]).text
        ):
            del facts["max_quantity"]
        if facts.get("step") == 0:
            self._layout.remark(row.at(self._facts["step"]), "0 is read as no pack size.", "step")
            del facts["step"]
        return {fact: facts[fact] for fact in (*self._facts, "step") if fact in facts}

    def _other(self, row: Row, fact: str) -> Decimal | str | list[str] | None:
        """A fact that no measure totals."""
        cell = row.at(column := self._facts[fact])
        if fact in self._plain and (number := self._columns.plain(cell)) is not None:
            return number
        if cell.is_struck:
            self._layout.remark(cell, f"{cell.fault}, so it is unknown.", "struck")
        wanted = self._wanted[fact]
        whole = column in self._names or any(
            "," in each for each in wanted if isinstance(each, str)
        )
        text = text_in(cell, whole=whole)
        if text and (asked := self._request.only.get(fact)):
            return with_dates(text, asked, self._layout.header, row, column)
        return text

    def _counted(self, facts: Band) -> tuple[Goods, list[str]]:
        """What a row's quantity is counted as, and the measures that take the row in."""
        measures = self._request.measures
        key = repr([facts.get(fact) for fact in self._filtered])
        if key not in self._counting:
            known = facts | dict.fromkeys(self._roles)
            names = [name for name, each in measures.items() if applies(each, known)]
            goods = [_goods(name, measures[name]) for name in names if measures[name].each == COUNT]
            best = max(goods, key=lambda each: any(each.unit), default=self._uncounted)
            self._counting[key] = best, names
        return self._counting[key]

    def _check_currency(self, cell: Cell, fact: str, read: Read, measures: Iterable[str]) -> None:
        """All that one measure totals is in one currency, which is its own if it has one."""
        for name in measures if read.currency else ():
            measure = self._request.measures[name]
            if fact not in measure.summed or ("currency", name, read.currency) in self._agreed:
                continue
            own = [
                (each, f"the measure {quoted(name)}") for each in unit_of(measure.unit).currencies
            ]
            seen = [v for k, v in self._agreed.items() if k == ("currency", name, v[0])]
            for currency, where in (*own, *seen):
                if not may_be(currency, read.currency):
                    raise self._layout.error(
                        cell,
                        f"currencies are mixed: {quoted(cell.text)} is in {read.currency}, and "
                        f"{where} is in {currency}. Convert it, or write a `tender` with `rates`.",
                    )
            self._agreed["currency", name, read.currency] = read.currency, self._layout.place(cell)

    def _check_merged(self, offers: dict[tuple[str, str], list[tuple[Row, Band]]]) -> None:
        """One fee or stock for several offers is not one for each."""
        shared = {each.once for each in self._request.measures.values()} | {"max_quantity"}
        for fact in (each for each in self._facts if each in shared):
            owners: dict[tuple[str, int], str] = {}
            for (who, what), rows in offers.items():
                for row, facts in rows:
                    cell = row.at(self._facts[fact])
                    if facts.get(fact) and owners.setdefault((who, cell.row), what) != what:
                        raise self._layout.error(
                            cell,
                            "is merged over several offers, and would count for each. Give each "
                            "its own, or write a `tender`, whose suppliers have terms.",
                        )

    def _check_cases(self, rows: Sequence[tuple[Row, Band]]) -> None:
        """Case does not count in a filter, yet 1m may not be 1M, nor 8 Mb be 8 MB."""
        for fact, filters in self._wanted.items():
            cased = {
                text: row.at(self._facts[fact])
                for row, facts in (rows if filters else ())
                if isinstance(text := facts.get(fact), str) and _CASED.search(text)
            }
            seen: dict[str, str] = {}
            for text, cell in cased.items():
                first = seen.setdefault(name_key(text).replace("_", ""), text)
                is_other = _CASED.findall(first) != _CASED.findall(text)
                if is_other and any(includes(text, each or "") for each in filters):
                    raise self._layout.error(
                        cell,
                        f"{quoted(text)} would count as {cased[first].cited}. Spell them alike if "
                        "they are one, or else write the unit out, as in 8 Mbit.",
                    )

    def _check_alike(self, rows: Sequence[tuple[Row, Band]]) -> None:
        """Rows that one measure counts piece by piece are no charges, nor lots of several sizes."""
        layout = self._layout
        price = next(
            (self._facts[f] for f, r in self._roles.items() if r.is_price and r.is_each), None
        )
        if price is None or self._table.gives:
            return
        heading, beside = layout.heading(price), self._columns.beside
        is_lot = _LOT.search(heading) and beside.column("per", price) is None
        unnamed = (c for c in layout.header.filled if c.column not in layout.columns.values())
        counts = [c.column for c in unnamed if _COUNT.fullmatch(c.text) and is_lot]
        has_basis = in_heading(heading).basis or "step" in self._facts
        has_basis = has_basis or any(beside.column(k, price) is not None for k in ("unit", "per"))
        has_goods = any(not _CHARGE.fullmatch(self._what(row)) for row, _ in rows)
        sizes: dict[Goods, tuple[Cell, str]] = {}
        for row, facts in rows:
            goods, name = self._counted(facts)[0], row.at(self._names[-1])
            if goods is self._uncounted or goods.unit.pack:
                continue
            if has_goods and not self._filtered and _CHARGE.fullmatch(self._what(row)):
                fix = "Give it a column, for a measure's `once`, or write a `tender`."
                raise layout.error(name, f"{quoted(name.text)} would count as goods. {fix}")
            packed = None if has_basis or counts else _PACKED.search(name.text)
            cell = row.at(counts[0]) if counts else name
            if size := cell.text if counts else packed and packed[1]:
                first, known = sizes.setdefault(goods, (cell, size))
                if size != known:
                    raise layout.error(
                        row.at(price),
                        f"may be the price of {size}, and that of row {first.row} of {known}. "
                        "Add a column 'Per' with the units that each price is for.",
                    )

    def _entry(self, rows: list[tuple[Row, Band]]) -> Entry:
        """One offer, of the rows that are its price breaks."""
        table, layout = self._table, self._layout
        rows = self._distinct(rows)
        first = rows[0][0]
        try:
            facts, breaks = with_breaks([band for _, band in rows])
        except ValueError as error:
            raise Unusable(first.at(self._names[-1]), f"{error} in rows {_numbers(rows)}") from None
        if problem := bounds_problem(facts):
            cause = f"{problem[0]} {problem[1].split('. ')[0]}"
            raise Unusable(first.at(self._facts[problem[0]]), cause)
        sheet = f", {layout.sheet.title}" if table.sheet else ""
        source = Source(
            id=f"{table.path}{sheet}, row{'s' if rows[1:] else ''} {_numbers(rows)}",
            text="\n\n".join(layout.text(row, layout.columns.values(), "\n") for row, _ in rows),
        )
        name = self._what(first)
        capability = Capability.model_construct(
            id=self._id(first),
            name=name,
            description=self._under(first, table.description) or name,
            facts=facts,
            breaks=breaks,
            needs=self._states(first, table.needs),
            gives=self._states(first, table.gives),
            holds=self._holds(first),
            source=source.id,
        )
        return Entry(self._who(first), capability, source)

    def _distinct(self, rows: list[tuple[Row, Band]]) -> list[tuple[Row, Band]]:
        """Without rows that repeat another, or that are breaks with no price."""
        found: dict[Decimal, tuple[Row, Band]] = {}
        prices = [fact for fact, role in self._roles.items() if role.is_price]
        priced = [each for each in rows if all(each[1][fact] is not None for fact in prices)]
        for row, facts in priced or rows:
            first, known = found.setdefault(least(facts), (row, facts))
            cell = row.at(self._names[-1])
            others = [fact for fact in facts if facts[fact] != known.get(fact)]
            others += [h for h in self._links if self._under(row, h) != self._under(first, h)]
            if other := next(iter(others), None):
                problem = f"{self._called(row)} is in row {first.number} too, with another {other}"
                if not (
                    self._counted(facts)[0].name or self._links
                ):  # Nothing asks for these goods.
                    raise Unusable(cell, problem)
                raise InputError(
                    f"{self._layout.sheet.name}, row {row.number}: {problem}. Delete one of the "
                    "two rows, or name the column that tells them apart as `capability` or, for "
                    "price breaks, as the fact `min_quantity`."
                )
            if first is not row:
                self._layout.remark(cell, f"repeats row {first.number}, and counts once.", "repeat")
        return list(found.values())

    def _check_links(self, row: Row) -> None:
        """A step that waits for something unknown must not start at once."""
        for cell in (row.at(self._layout.columns[heading]) for heading in self._links):
            if cell.text and (cell.fault or re.fullmatch(r"(?i)\?+|tb[acd]|unknown", cell.text)):
                problem = f"{quoted(cell.text)} leaves the schedule open. Fill it in, or empty it."
                raise self._layout.error(cell, problem)

    def _states(self, row: Row, heading: str | None) -> list[str]:
        """Names of steps may hold commas, so those part a list only where nothing else does."""
        cell = row.at(column := self._layout.columns[heading]) if heading else None
        if not cell or not text_in(cell) or cell.text.lower() == "none":
            return []
        if column in self._names:
            return [one_line(cell.text)]
        parts = [each.strip() for each in re.split(r"[;\n]", cell.text)]
        if not parts[1:] and "," in cell.text:
            given = self._layout.columns.get(self._table.gives or "")
            if given not in self._names or all(r.at(given).text != cell.text for r in self._rows):
                parts = [each.strip() for each in cell.text.split(",")]
        return [each for each in parts if each]

    def _holds(self, row: Row) -> dict[str, Decimal]:
        if isinstance(holds := self._table.holds, dict):
            cells = {name: row.at(self._layout.columns[each]) for name, each in holds.items()}
            amounts = {name: self._columns.plain(c) for name, c in cells.items() if text_in(c)}
        elif holds and self._layout.columns[holds] in self._names:
            return {self._under(row, holds): Decimal(1)}
        else:
            found = filter(None, map(_HELD.fullmatch, self._states(row, holds)))
            amounts = {m["name"]: as_number(m["first"] or m["last"] or 1) for m in found}
        if odd := [name for name, amount in amounts.items() if amount is None or amount < 0]:
            cause = f"the amount of {quoted(odd[0])} that it holds is no number"
            raise Unusable(row.at(self._names[-1]), cause)
        return {name: amount for name, amount in amounts.items() if amount}

    def _id(self, row: Row) -> str:
        """Ids have no case, so 1 MΩ after 1 mΩ gets a number."""
        name = self._what(row)
        plain, alike = re.sub(r"[,;!?]", " ", name).strip(". "), self._ids[name_key(name)]
        same = (i for i, each in enumerate(alike) if each == plain or includes([each], [plain]))
        if (place := next(same, len(alike))) == len(alike):
            alike.append(plain)
        return (id_from(name) or name) + (f"_{place + 1}" if place else "")

    def _under(self, row: Row, heading: str | None) -> str:
        cell = row.at(self._layout.columns[heading]) if heading else None
        return one_line(cell.text) if cell and not cell.fault else ""

    def _who(self, row: Row) -> str:
        if not self._table.participant:
            return Path(self._table.path).stem
        return " ".join(self._layout.unmarked(row.at(self._names[0]))[0].split())

    def _what(self, row: Row) -> str:
        return self._under(row, self._table.capability) or Path(self._table.path).stem

    def _called(self, row: Row) -> str:
        who = quoted(self._who(row))
        return f"{quoted(self._what(row))} from {who}" if self._table.capability else who


def _goods(name: str, measure: Measure) -> Goods:
    unit = basis_of(measure.unit) if measure.unit else Basis(unit=in_heading(name).unit)
    return Goods(f"the measure {quoted(name)}", unit)


def _numbers(rows: Sequence[tuple[Row, Band]]) -> str:
    return listed(row.number for row, _ in rows)
