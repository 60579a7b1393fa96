"""Put a tender's request together, and see whether it loads."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from loop.errors import InputError
from loop.jobs.draft.corrections import Heard, Quoted, hear
from loop.jobs.draft.cues import restricts
from loop.jobs.draft.limits import CERTIFIED
from loop.jobs.draft.mentions import mentions
from loop.jobs.draft.names import naming
from loop.jobs.draft.needs import item_for, needs
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import Line, cited, sources
from loop.jobs.draft.tender.gathering import Gathered
from loop.jobs.draft.tender.shapes import Shape
from loop.jobs.draft.tender.wishes import Rate, Wishes, as_question, rates_in, read_wishes
from loop.readers.files import document, parse
from loop.readers.tables.cells import Sheet
from loop.readers.tables.columns import rounded
from loop.readers.tender.loading import BUYER, Loader
from loop.readers.tender.written import WrittenTender
from loop.readers.units import codes, may_be
from loop.records.data import Data, Place, without_empty
from loop.records.draft import DraftDocument
from loop.records.facts import as_json
from loop.records.request import LoadedRequest
from loop.records.table import Spreadsheet
from loop.records.text import counted, joined, listed, quoted

_MOST_CONDITIONS = 10
_MATTERS = re.compile(
    r"(?i)withdr[ae]w|disqualif|non-?responsive|\b(?:suppliers?|bidders?) must\b|discontinued"
    r"|(?:no longer|cannot|unable to) (?:supply|deliver|offer|make)|out of stock"
)


def build_tender(desk: Desk, shapes: Sequence[Shape], documents: Sequence[DraftDocument]) -> Data:
    """The request. Empty if no table has a bid."""
    found = Gathered(desk, shapes, read_wishes(desk.goal, {}).certificates)
    found.gather()
    if not found.prices:
        return {}
    wishes = read_wishes(desk.goal, found.names)
    desk.unsettled += map(as_question, wishes.unread)
    desk.unsettled += _unmet_needs(desk, found)
    stated = {term.supplier: term.value for term in found.terms if term.key == "currency"}
    for supplier, code in wishes.currencies.items():
        stated[supplier] = code
        entries = found.entries["suppliers"]
        if not (entry := next((each for each in entries if each.get("id") == supplier), None)):
            entries.append(entry := {"id": supplier})
        entry["currency"] = code
    heard = hear(desk, _quoted(found, stated, wishes), documents)
    rates = rates_in(desk.goal)[0] or _rates_in_files(desk, shapes, heard.others)
    currency, known, unknown = _money(desk, found, stated, wishes, rates)
    desk.unsettled += _unread(heard.others, found)
    _keep_checkable(desk, wishes, found)
    bids = [
        {"supplier": each.supplier, "line": each.item}
        | {key: as_json(value) for key, value in each.facts.items() if isinstance(value, Decimal)}
        | cited(each.line, each.line)
        for each in heard.corrections
    ]
    tender: Data = {
        "currency": currency,
        "rates": known,
        **found.entries,
        "bids": found.entries["bids"] + bids,
    }
    tender = without_empty(tender) | ({} if wishes.split else {"split": False})
    parties = list(_with_conditions(heard))
    request = {
        "goal": desk.goal,
        "tender": tender,
        "measures": wishes.measures,
        "only": {CERTIFIED: wishes.certificates} if wishes.certificates else {},
        "as_of": wishes.as_of,
        "require": wishes.require,
        "exclude": list(dict.fromkeys(wishes.exclude + found.excluded)),
        "participants": [{"id": BUYER.id, "about": BUYER.about}, *parties] if parties else [],
        "sources": sources(documents, [*bids, *(c for p in parties for c in p["conditions"])]),
    }
    _try(desk, request, [each.sheet for each in shapes], found, unknown)
    return without_empty(request)


def _unmet_needs(desk: Desk, found: Gathered) -> Iterator[str]:
    """Quantities in the goal that the files' lines do not have."""
    items = {key: (line.id, line.name) for key, line in found.lines.items()}
    has_tables = any("path" in each for each in found.entries["lines"])
    for need in needs(desk.goal) if has_tables else ():
        item = item_for(need.thing, items)
        if need.quantity != (found.lines[item].quantity if item else len(items)):
            yield (
                f"The goal asks for {need.mention.text} {need.thing}, and the files' lines do not. "
                "Their quantities are used: correct them, unless they hold."
            )


def _quoted(found: Gathered, currencies: dict[str, str], wishes: Wishes) -> Quoted:
    prices, terms = defaultdict(list), dict[str, dict[str, list[object]]]()
    for bid in found.prices:
        prices[bid.supplier, bid.line].append(bid.facts)
    for term in found.terms:
        terms.setdefault(term.supplier, {}).setdefault(term.key, []).append(term.value)
    items = {line.id: line.name for line in found.lines.values()}
    own = dict.fromkeys(found.names, wishes.currency) | currencies
    return Quoted(found.names, items, dict(prices), own, terms, wishes.certificates)


def _rates_in_files(desk: Desk, shapes: Sequence[Shape], lines: Sequence[Line]) -> list[Rate]:
    """Those in a bid tab's notes and in your own. A supplier's rate is not the buyer's."""
    texts = [(line.document.name, line.text) for line in lines]
    texts += [
        (each.sheet.name, " ".join(cell.text for cell in row.filled))
        for each in shapes
        if each.across or not each.has_bids
        for row in each.sheet.rows
        if len(row.filled) < 4
    ]
    found = [(name, rate) for name, text in texts for rate in rates_in(text)[0] if rate.into]
    desk.doubts += [f"{name}: 1 {r.of} is taken for {r.value} {r.into}." for name, r in found]
    return [rate for _, rate in found]


def _money(
    desk: Desk, found: Gathered, stated: dict[str, str], wishes: Wishes, rates: Sequence[Rate]
) -> tuple[str, dict[str, Any], list[str]]:
    """The tender's currency, the rates that are known, and the currencies that lack one."""
    unsaid = {rate.of for rate in rates if not rate.into}
    # A sign on only some suppliers' prices sets those apart. One in a term, such as a rebate's
    # threshold, is rather the sheet's own.
    cells = {bid.where for bid in found.prices}
    marked = {t.supplier for t in found.terms if t.key == "currency" and t.where in cells}
    marked |= wishes.currencies.keys()
    silent = [
        found.names[s] for s in dict.fromkeys(b.supplier for b in found.prices) if s not in stated
    ]
    usual: Counter[str] = Counter()
    for supplier, sign in stated.items():
        if codes(sign)[0] not in unsaid:
            usual[codes(sign)[0]] += 1 if supplier in marked else 1 + len(silent)
    named = [wishes.currency, *(rate.into for rate in rates), *(c for c, _ in usual.most_common())]
    currency = next(filter(None, named), "")
    known: dict[str, Any] = {}
    for rate in rates:
        if rate.of == currency and rate.into:
            rate = Rate(rate.into, currency, rounded(1 / Fraction(rate.value)))
            desk.doubts.append(f"The rate is turned round: 1 {rate.of} is {rate.value} {currency}.")
        value = as_json(rate.value)
        if rate.into in ("", currency) and known.setdefault(rate.of, value) != value:
            desk.unsettled.append(f"{rate.of} has two rates. Put the one that holds in `rates`.")
    foreign = {s: c for s, c in stated.items() if not any(may_be(c, k) for k in (currency, *known))}
    unknown = list(dict.fromkeys(codes(each)[0] for each in foreign.values()))
    for code in unknown:
        whose = joined(found.names.get(s, s) for s, c in foreign.items() if codes(c)[0] == code)
        desk.refused.append(
            f"What is 1 {code} in {currency}? The prices of {whose} need it. Under `tender`, add "
            f"`rates: {{{code}: RATE}}`, or put '1 {code} = RATE {currency}' in the goal."
        )
    if silent and stated:
        others = {codes(each)[0] for each in stated.values()} - {currency}
        is_clear = others or (not rates and (wishes.currency or usual[currency] > len(silent)))
        (desk.doubts if is_clear and currency else desk.unsettled).append(
            f"No currency is stated for {listed(silent)}, so it is taken to be the tender's, "
            f"{currency or 'which is not stated either'}. If not, correct `currency` and `rates`."
        )
    return currency, known, unknown


def _unread(lines: Sequence[Line], found: Gathered) -> Iterator[str]:
    """For each document, the sentences about no one supplier that may bear on the award."""
    named = naming(found.names)
    by_name: dict[str, list[str]] = defaultdict(list)
    for line in lines:
        text = rates_in(line.text)[1]
        if not (
            re.search(r"\d|(?i:suppliers?|bidders?)", text) or named(text) or _MATTERS.search(text)
        ):
            continue
        wishes = read_wishes(text, {})
        has_money = any(each.kind == "money" for each in mentions(text))
        has_more = wishes.measures or wishes.certificates or not wishes.split
        is_change = re.search(r"(?i)price|quantit|qty|should (be|read)|instead of|typo", text)
        is_change = is_change and re.search(r"\d", text)
        if has_money or has_more or is_change or _MATTERS.search(text) or named(text):
            by_name[line.document.name].append(line.text)
    for name, texts in by_name.items():
        shown = listed((quoted(text, 160) for text in dict.fromkeys(texts)), 3)
        yield f"{name}: nothing in the request counts {shown}. Write in what bears on the award."


def _keep_checkable(desk: Desk, wishes: Wishes, found: Gathered) -> None:
    """Without the limits that no file has facts for."""
    facts = {name for bid in found.prices for name in bid.facts}
    facts |= {term.key.rpartition(".")[2] for term in found.terms}
    lacking = []
    if "days" not in facts and "lead_time" in wishes.measures:
        del wishes.measures["lead_time"]
        lacking.append(("a lead time", "`days`", "`measures`"))
    if CERTIFIED not in facts and wishes.certificates:
        lacking.append((f"who holds {joined(wishes.certificates)}", f"`{CERTIFIED}`", "`only`"))
        wishes.certificates = []
    has_baselines = all(each.baseline is not None for each in found.lines.values())
    if not has_baselines and "saving" in wishes.measures:
        del wishes.measures["saving"]
        lacking.append(("every line's baseline", "`baseline`", "`measures`"))
    desk.unsettled += [
        f"No table says {what}, so nothing holds an award to that part of the goal. Add {fact} "
        f"to the tender, and the limit under {key}."
        for what, fact, key in lacking
    ]


def _with_conditions(heard: Heard) -> Iterator[Data]:
    for supplier, lines in heard.said.items():
        kept = {line.text: cited(line, line) for line in lines if restricts(line.text)}
        if kept:
            yield {"id": supplier, "conditions": list(kept.values())[:_MOST_CONDITIONS]}


def _try(
    desk: Desk, request: Data, sheets: Sequence[Sheet], found: Gathered, unrated: Sequence[str]
) -> None:
    """Load the tender as a run would, with any rate or quantity that is missing taken for 1."""

    def opened(table: Spreadsheet, _place: Place, _headings: Collection[str]) -> list[Sheet]:
        return [
            s for s in sheets if s.file == table.path and table.sheet in (None, s.title.strip())
        ]

    tender = dict(request["tender"])
    tender["rates"] = dict.fromkeys(unrated, 1) | tender.get("rates", {})
    if found.lacks_quantities:
        tender["lines"] = [each | {"quantity": 1} for each in tender["lines"]]
        desk.refused.append(
            "No file says how many of each line are needed. Fill in each `quantity`, or draft "
            "again with a sheet that has the lines and their quantities."
        )
    empty = LoadedRequest.model_construct(goal="", participants=[], only=request["only"])
    try:
        loaded = Loader(empty, parse(WrittenTender, document(tender, "tender")), opened).load()
    except (InputError, ValueError) as mistake:
        desk.refused.append(str(mistake))
        return
    desk.doubts += loaded.remarks
    bidding = {bid.id for each in loaded.participants for bid in each.capabilities}
    if bare := [line.id for line in loaded.tender.lines if line.id not in bidding]:
        desk.missing.append(f"No bid for {counted(len(bare), 'line')}: {listed(bare)}.")
