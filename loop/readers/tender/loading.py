"""Make participants of a tender's suppliers, and capabilities of their bids."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from loop.errors import InputError
from loop.readers.contradictions import contradiction
from loop.readers.tables.breaks import Band, least, with_breaks
from loop.readers.tables.cells import Sheet, name_key
from loop.readers.tables.layout import shown_rows
from loop.readers.tender.bids import Bids
from loop.readers.tender.grids import find_grid
from loop.readers.tender.headings import headed
from loop.readers.tender.lines import read_lines
from loop.readers.tender.measures import tender_measures
from loop.readers.tender.tabs import Priced, Setting, Tab
from loop.readers.tender.terms import FACT, Term, joined, shown
from loop.readers.tender.written import (
    Bid,
    BidTable,
    LineTable,
    Supplier,
    SupplierTable,
    TenderTable,
    WrittenTender,
    stated_facts,
)
from loop.readers.units import codes, currency_of, may_be
from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.facts import bounds_problem, written
from loop.records.measure import Measure
from loop.records.request import (
    MAX_PARTICIPANTS,
    Capability,
    Condition,
    LoadedRequest,
    Participant,
    Source,
)
from loop.records.table import Spreadsheet
from loop.records.tender import MAX_BIDS, MAX_LINES, Line, Tender, Terms
from loop.records.text import fold, listed, quoted, spaced, suggestion

Sheets = Callable[[Spreadsheet, Place, Collection[str]], list[Sheet]]
"""Opens the file of the table at a place, which is to have these headings."""

_TOLD = 30  # Suppliers whose terms the remarks spell out.
_BLANK = Capability.model_construct(id="")  # Copying it is faster than filling in defaults.
BUYER = Participant(id="buyer", about="The buyer, who awards the tender and places the orders.")


class Loaded(NamedTuple):
    """The keys of a request that its tender fills in."""

    tender: Tender
    participants: list[Participant]
    sources: list[Source]
    measures: dict[str, Measure]
    remarks: list[str]


@dataclass
class _Bidder:
    """All that is known of one supplier."""

    id: str
    name: str = ""
    entry: Place | None = None
    """Where the request gives it terms of its own."""
    terms: list[Term] = field(default_factory=list)
    bids: dict[str, list[Priced]] = field(default_factory=lambda: defaultdict(list))


class Loader:
    """Gathers a tender's entries and tables. `sheets` opens the file of a table."""

    def __init__(self, request: LoadedRequest, tender: WrittenTender, sheets: Sheets) -> None:
        self._request, self._tender, self._sheets = request, tender, sheets
        self._setting = Setting(request, tender)
        self._listed = {name_key(p.name): p for p in request.participants if p.name}
        self._listed |= {name_key(p.id): p for p in request.participants}
        self._bidders: dict[str, _Bidder] = {}
        self._known: dict[str, _Bidder] = {}
        self._lines: dict[str, Line] = {}
        self._sources, self._remarks = [*request.sources], [*request.remarks]
        self._unread: list[tuple[LineTable, Tab]] = []
        self.places: dict[tuple[str, str], Place] = {}
        """Where each supplier's bid for each line was given."""

    def load(self) -> Loaded:
        self._read_lines()
        self._read_suppliers()
        self._read_bids()
        for table, tab in self._unread:
            self._read_terms(table, tab)
        self._check_names()
        currency = self._tender.currency or self._only_currency()
        suppliers = {each.id: self._participant(each, currency) for each in self._bidders.values()}
        participants = [suppliers.pop(p.id, p) for p in self._request.participants] or [BUYER]
        participants += suppliers.values()
        bidding = [each for each in participants if each.terms]
        if not any(each.capabilities for each in bidding):
            raise Mistake(("tender", "bids"), " ".join(["has none. Add some.", *self._remarks[:3]]))
        _fill_days(bidding, {line.id for line in self._lines.values()})
        tender = Tender(
            currency=currency,
            rates=self._tender.rates,
            lines=list(self._lines.values()),
            split=self._tender.split,
            surplus=self._tender.surplus,
        )
        measures = tender_measures(self._request.measures, tender, bidding)
        return Loaded(tender, participants, self._sources, measures, self._remarks)

    def _read_lines(self) -> None:
        for i, entry in enumerate(self._tender.lines):
            place = ("tender", "lines", i)
            if isinstance(entry, LineTable):
                with self._opened(entry, place) as tab:
                    lines = read_lines(tab, entry)
                self._unread += [(entry, tab)] if tab.unread else []
            else:
                lines = [entry]
            for line in lines:
                if self._lines.setdefault(fold(line.id), line) is not line:
                    problem = f"{quoted(line.id)} is the id of two lines. Rename one."
                    raise Mistake(place, problem)
            if len(self._lines) > MAX_LINES:
                raise Mistake(place, f"brings the lines past {MAX_LINES:,}. Split the tender.")
        self._setting.expect(self._lines.values())

    def _read_suppliers(self) -> None:
        for i, entry in enumerate(self._tender.suppliers):
            place = ("tender", "suppliers", i)
            if isinstance(entry, Supplier):
                bidders = [self._bidder(entry.id, entry.name, place)]
                if bidders[0].entry and any(t.where is None for t in bidders[0].terms):
                    raise Mistake(place, f"{quoted(entry.id)} is listed twice. Join the two.")
            else:
                with self._opened(entry, place) as tab:
                    if entry.across:
                        tab.read_across([*tab.layout.notes, *shown_rows(tab.layout, [0])])
                    else:
                        tab.read_suppliers()
                bidders = [self._bidder(supplier, "", place) for supplier in tab.names]
            given = {key: getattr(entry, key) for key in Terms.model_fields}
            given = {key: value for key, value in given.items() if key in entry.model_fields_set}
            given |= {FACT + name: value for name, value in entry.facts.items()}
            for bidder in bidders:
                bidder.entry = bidder.entry or place
                bidder.terms += [Term(bidder.id, *each, None, place) for each in given.items()]

    def _read_bids(self) -> None:
        """Tables come first, so that the bids that are written out can replace theirs."""
        count = 0
        entries = sorted(enumerate(self._tender.bids), key=lambda each: isinstance(each[1], Bid))
        for i, entry in entries:
            place = ("tender", "bids", i)
            if isinstance(entry, BidTable):
                with self._opened(entry, place) as tab:
                    bids = Bids(tab, entry).read()
            else:
                bids = [self._written(entry, place)]
            for bid in bids:
                rows = self._bidder(bid.supplier, "", place).bids[bid.line]
                if rows and bid.where is None:
                    bid = self._replacing(bid, rows)
                else:
                    count += 1
                rows.append(bid)
            if count > MAX_BIDS:
                raise Mistake(place, f"brings the bids past {MAX_BIDS:,}. Split the tender.")

    def _read_terms(self, lines: LineTable, found: Tab) -> None:
        """A bid tab's terms count, though the prices come from other files."""
        sheet = found.layout.sheet
        names = {each.id: each.name or each.id for each in self._bidders.values()}
        above = (row for row in sheet.rows if row.number <= found.layout.header.number)
        known = max((headed(sheet, row, names) for row in above), key=len)
        if across := {supplier: names[supplier] for supplier in known}:
            table = SupplierTable(path=lines.path, sheet=sheet.title or None, across=across)
            with self._opened(table, found.place) as tab:
                tab.read_across(found.layout.notes)
        bare = [each for each in self._bidders.values() if not (each.entry or each.id in known)]
        missing = [each.name or each.id for each in bare if not _has_terms(each)]
        kinds = (self._setting.wording.kind(cell.text) for cell in found.unread)
        if missing and (known or {"fee", "min_order", "rebate", "capacity"}.intersection(kinds)):
            raise Mistake(
                found.place,
                f"{found.layout.place(found.unread[0])}: has terms, and no column is headed "
                f"{listed(map(quoted, missing), 5)}. Give each an entry under `suppliers`, with "
                "that heading as its `name` if it has one.",
            )

    @contextmanager
    def _opened(self, table: TenderTable, place: Place) -> Iterator[Tab]:
        """What the table says of suppliers is taken in once it has been read."""
        try:
            sheets = partial(self._sheets, table, place)
            grid = find_grid(table, place, sheets, self._setting.facts, self._setting.taken(table))
            yield (tab := Tab(self._setting, table, place, grid))
        except InputError as error:
            raise Mistake(place, str(error)) from error
        for supplier, name in tab.names.items():
            self._bidder(supplier, name, place)
        for term in joined(tab.terms):
            self._bidder(term.supplier, "", place).terms.append(term)
        self._sources += tab.sources
        self._remarks += tab.layout.remarks()

    def _bidder(self, typed: str, name: str, place: Place) -> _Bidder:
        """The supplier with this id or name, which is added if it is new."""
        if not (bidder := self._known.get(typed) or self._known.get(name_key(typed))):
            known = self._listed.get(name_key(typed))
            own = known.id if known else typed
            bidder = self._known[name_key(typed)] = self._bidders.setdefault(own, _Bidder(own))
            if len(self._bidders) > MAX_PARTICIPANTS:
                raise Mistake(place, f"brings the suppliers past {MAX_PARTICIPANTS:,}. Keep fewer.")
        self._known[typed] = bidder
        if name:
            bidder.name = bidder.name or name
            self._known.setdefault(name_key(name), bidder)
        return bidder

    def _written(self, bid: Bid, place: Place) -> Priced:
        if not (line := self._lines.get(fold(bid.line))):
            advice = suggestion(bid.line, (each.id for each in self._lines.values()))
            raise Mistake((*place, "line"), f"{quoted(bid.line)} is no line. {advice}")
        facts = stated_facts(bid)
        if problem := bounds_problem(facts):
            raise Mistake((*place, problem[0]), problem[1])
        priced = {"price": bid.price, "per": bid.per}
        if bid.quote and bid.min_quantity and (found := contradiction(bid.quote, priced, [], {})):
            said = f"is {written(bid.price)}, but its quote says {found[2]}. Correct it."
            raise Mistake((*place, "price"), said)
        return Priced(bid.supplier, line.id, facts, bid.source, bid.quote, None, place)

    def _replacing(self, bid: Priced, rows: list[Priced]) -> Priced:
        """The bid in place of those of tables that it corrects. Their other terms stand."""
        same = [row for row in rows if self._start(row) == self._start(bid) and row.where]
        if not same and "min_quantity" not in bid.facts and all(row.where for row in rows):
            if len(starts := sorted(set(map(self._start, rows)))) > 1:
                known = listed(map(written, starts))
                raise Mistake(bid.place, f"needs the min_quantity that it replaces: {known}.")
            same = [*rows]
        for row in same:
            rows.remove(row)
            kept = {name: value for name, value in row.facts.items() if name != "per"}
            bid = bid._replace(facts=kept | bid.facts)
            origin = f"the source {quoted(bid.source)}" if bid.source else "the request"
            self._remarks.append(
                f"{self._called(bid)}: {_price(bid.facts)}, from {origin}, replaces "
                f"{_price(row.facts)} in {row.where}."
            )
        return bid

    def _start(self, bid: Priced) -> Decimal:
        """No `min_quantity` at all is the same as the least that can be ordered."""
        start = least(bid.facts)
        return start if start > self._lines[fold(bid.line)].grain else Decimal(0)

    def _called(self, bid: Priced) -> str:
        bidder = self._bidder(bid.supplier, "", bid.place)
        return f"{bidder.name or bidder.id}'s price for {bid.line}"

    def _check_names(self) -> None:
        """Terms under one spelling and bids under another would lose the terms."""
        unlisted = [each.id for each in self._bidders.values() if each.bids and not each.entry]
        for idle in (each for each in self._bidders.values() if each.entry and not each.bids):
            if other := next((name for name in unlisted if _alike(name, idle.id)), None):
                raise Mistake(
                    idle.entry or (),
                    f"{quoted(idle.id)} has no bid, and {quoted(other)} has no entry here. If they "
                    "are one, give it that `name`. If not, give each an entry.",
                )
            if unlisted and _has_terms(idle) and len(self._bidders) <= _TOLD:
                self._remarks.append(f"{idle.name or idle.id}'s terms apply to no bid.")

    def _only_currency(self) -> str | None:
        """That of a tender which states none, if its suppliers agree."""
        stated = {term.value: term for each in self._bidders.values() for term in _money(each)}
        if any(not may_be(one, other) for one in stated for other in stated) or self._tender.rates:
            problem = f"is missing, and money is in {listed([*stated, *self._tender.rates])}."
            raise Mistake(("tender", "currency"), f"{problem} Add it, and `rates`.")
        return next((each for each in stated if codes(each) == [each]), None)

    def _currency(self, bidder: _Bidder, tenders: str | None) -> str | None:
        """The one that fits all that is stated of a supplier's money."""
        if not (stated := list(_money(bidder))):
            return None
        for term in stated:
            if other := next((t for t in stated if not may_be(t.value, term.value)), None):
                raise Mistake(
                    other.place,
                    f"currencies are mixed: the money of {quoted(bidder.id)} is in {term.value} in "
                    f"{_where(term)}, and in {other.value} in {_where(other)}. Keep to one.",
                )
        exact = min(stated, key=lambda term: len(codes(term.value)))
        if not tenders or may_be(exact.value, currency_of(tenders) or tenders):
            return tenders
        if len(rated := [code for code in self._tender.rates if may_be(exact.value, code)]) != 1:
            raise Mistake(
                exact.place,
                f"the currency of {quoted(bidder.id)} is {exact.value} in {_where(exact)}, and "
                f"the tender's is {tenders}. Give it one rate under `rates`, as in "
                f"{{{codes(exact.value)[0]}: 1.08}}.",
            )
        return rated[0]

    def _terms(self, bidder: _Bidder) -> dict[str, Any]:
        """The request wins over a table of suppliers, and that over a table of bids."""
        by_key: dict[str, list[Term]] = defaultdict(list)
        for term in sorted(bidder.terms, key=_rank):
            by_key[term.key].append(term)
        by_key.pop("currency", None)
        found = {}
        for key, (first, *others) in by_key.items():
            what = f"{bidder.name or bidder.id}'s {spaced(key.removeprefix(FACT))}"
            found[key] = first.value
            if first.problem:
                advice = f"Write `{key}` for {quoted(bidder.id)} under `suppliers`."
                raise Mistake(first.place, f"{first.where}: {first.problem} {advice}")
            for other in (each for each in others if each.value != first.value):
                mine, theirs = shown(first), shown(other)
                if _rank(first) < _rank(other) and not (first.where and other.is_list):
                    self._remarks.append(
                        f"{what} is {mine} as in {_where(first)}, not {theirs} as in {other.where}."
                    )
                elif first.is_list and other.is_list:
                    found[key] = list(dict.fromkeys([*found[key], *other.value]))
                else:
                    raise Mistake(
                        other.place,
                        f"{what} is {mine} in {_where(first)}, and {theirs} in {_where(other)}. "
                        "Write the one that holds under `suppliers`.",
                    )
        read = [
            f"{spaced(key.removeprefix(FACT))} {shown(first._replace(value=found[key]))}"
            for key, (first, *_) in by_key.items()
            if first.where and first.value
        ]
        if read and len(self._bidders) <= _TOLD:  # No column names them, so show what was read.
            self._remarks.append(f"{bidder.name or bidder.id}'s terms are: {'; '.join(read)}.")
        return found

    def _participant(self, bidder: _Bidder, currency: str | None) -> Participant:
        given = self._terms(bidder)
        facts = {key.removeprefix(FACT): given.pop(key) for key in [*given] if key.startswith(FACT)}
        known = self._listed.get(name_key(bidder.id)) or Participant(id=bidder.id)
        given["currency"] = self._currency(bidder, currency)
        terms = Terms.model_validate(dict(known.terms or ()) | _known(given))
        bids = [self._capability(bidder.id, rows, facts) for rows in bidder.bids.values()]
        cited = [
            Condition(description=self._called(row), source=row.source, quote=row.quote)
            for rows, bid in zip(bidder.bids.values(), bids, strict=True)
            for row in rows
            if row.quote and row.quote != bid.quote
        ]
        return known.model_copy(
            update={
                "name": known.name or bidder.name,
                "capabilities": [*known.capabilities, *bids],
                "conditions": [*known.conditions, *cited],
                "terms": terms,
            }
        )

    def _capability(self, supplier: str, rows: list[Priced], own: Band) -> Capability:
        line, last = self._lines[fold(rows[0].line)], rows[-1]
        bands = self._bands(rows) if rows[1:] else [last.facts]
        try:
            facts, breaks = with_breaks(bands)
        except ValueError as error:
            raise Mistake(last.place, f"{self._called(last)}: {error}. Keep to one.") from None
        cited = next((row for row in reversed(rows) if row.quote), None)
        cited = cited or next((row for row in reversed(rows) if row.source), last)
        self.places[supplier, line.id] = cited.place
        given = {"id": line.id, "name": line.name, "facts": own | facts, "breaks": breaks}
        return _BLANK.model_copy(update=given | {"source": cited.source, "quote": cited.quote})

    def _bands(self, rows: Iterable[Priced]) -> list[Band]:
        """A price that two tables both give counts once."""
        found: dict[Decimal, Priced] = {}
        for row in rows:
            first = found.setdefault(self._start(row), row)
            both = first.facts.keys() & row.facts.keys() - {"min_quantity", "price", "per"}
            if _each(first.facts) != _each(row.facts) or any(
                first.facts[name] != row.facts[name] for name in both
            ):
                raise Mistake(
                    row.place,
                    f"{self._called(row)} is given twice, with other terms: {_price(first.facts)} "
                    f"in {_where(first)}, and {_price(row.facts)} in {_where(row)}. Keep one, or "
                    "write out the bid that holds. Price breaks need a `min_quantity`.",
                )
            quoted_as = {"price": first.facts["price"], "per": first.facts.get("per")}
            found[self._start(row)] = first._replace(
                facts=_known(row.facts | quoted_as) | first.facts
            )
        return [row.facts for row in found.values()]


def _fill_days(suppliers: list[Participant], lines: set[str]) -> None:
    """Where bids have lead times, one that has none must not pass for instant."""
    bids = [bid for each in suppliers for bid in each.capabilities if bid.id in lines]
    if any("days" in bid.facts for bid in bids):
        for bid in bids:
            bid.facts.setdefault("days", None)


def _has_terms(bidder: _Bidder) -> bool:
    return any(term.key != "currency" for term in bidder.terms)


def _money(bidder: _Bidder) -> Iterator[Term]:
    stated = {term.value: term for term in reversed(bidder.terms) if term.key == "currency"}
    return (term._replace(value=currency_of(name) or name) for name, term in stated.items())


def _rank(term: Term) -> int:
    return 0 if term.where is None else 1 if term.place[1] == "suppliers" else 2


def _where(given: Term | Priced) -> str:
    return given.where or "the request"


def _known(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _price(facts: Band) -> str:
    per = f" per {written(facts['per'])}" if facts.get("per") not in (None, 1) else ""
    return f"{written(facts['price'])}{per}"


def _each(facts: Any) -> Decimal:
    return Decimal(facts["price"] / (facts.get("per") or 1))


def _alike(one: str, other: str) -> bool:
    """As `Acme Ltd` is to `acme` and `al`, and `ash` to `ahs`, but not `shop 1` to `shop 2`."""
    short, long = sorted((name_key(one), name_key(other)), key=len)
    tags = [re.findall(r"\d+|(?<=_)[a-z]$", each) for each in (short, long)]
    parts = long.split("_")
    starts = [long, "_".join(parts[: short.count("_") + 1])]
    is_near = difflib.get_close_matches(short, starts, 1, 0.8 if short[4:] else 0.66)
    is_initials = short[1:] and "".join(part[:1] for part in parts).startswith(short)
    return bool(is_near or is_initials or f"_{short}_" in f"_{long}_") and tags[0] == tags[1]
