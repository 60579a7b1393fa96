"""What a sheet says of its numbers outside their cells: in headings, titles and other columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from loop.readers.tables.cells import Cell, Row, heading_key
from loop.readers.units import (
    CURRENCY,
    EACH,
    RARE_CODES,
    Basis,
    basis_of,
    currency_of,
    is_known,
    is_time,
    split_basis,
    unit_of,
)
from loop.records.text import one_line, words

MONEY = re.compile(
    r"(?i)price|cost|\bbids?\b|quot|amount|\bfees?\b|spend|budget|charge|tariff|freight|shipping"
    r"|preis|kosten|prix|preci?o|prezzo|prijs|价"
)
"""Words in the name of something that is money."""

_SCALES = {
    r"\bthousands?\b|\bin 1[,.]?000s?\b|(?<![\d,.])['’]?000['’]?s?(?!\d)|\btsd\b"
    r"|\b(?-i:[A-Z]{3}) k\b"
    r"|\b(?-i:[kKT](?:EUR|USD|GBP|CHF))\b|\bk ?[€$£]|[€$£] ?k\b|\(k\)|x ?1[,.]?000\b": 10**3,
    r"\bmillions?\b|\bmio\b|\(mn\)|\b(?-i:M(?:EUR|USD|GBP|CHF))\b|\bm ?[€$£]|[€$£] ?m[mn]?\b"
    r"|\b(?-i:[A-Z]{3}) m[mn]?\b": 10**6,
    r"\bbillions?\b|\bbn\b": 10**9,
    r"\blakhs?\b": 10**5,
    r"\bcrores?\b": 10**7,
}
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_RARE = re.compile(rf"[(\[]({RARE_CODES.replace(' ', '|')}|R|Rand|(?i:ksh|php))[)\]]")
_LOCAL = {"R": "ZAR", "RAND": "ZAR", "KSH": "KES"}
_SAYS_CURRENCY = re.compile(
    rf"(?:(?:\b(?:in|en|are|of)|currency:?|währung:?|devise:?|:) "
    rf"(?P<in>(?:\w+ ){{0,2}}(?:{CURRENCY}))"
    rf"|\((?P<bracketed>{CURRENCY})\)|(?<![\d\w])(?<!\d )(?P<code>(?-i:[A-Z]{{3}})|[€£]))"
    r"(?![^\W\d])(?! ?(?!000)\d)",
    re.IGNORECASE,
)
_MAJOR = r"(?:(?-i:EUR|USD|GBP|CHF)\b|[€£])"
_OF_PRICES = re.compile(
    rf"(?i)price|rates\b|preis|prix|precio|\(per |^per |quot|costs?\b|figures|amounts|{_MAJOR}"
)
_OF_MONEY = re.compile(
    rf"(?i){MONEY.pattern}|currenc|währung|devise|figures|values|^\(?in |(\bin|,) {_MAJOR}(?! pal)"
)
_AS_PER = re.compile(r"(?i)(?<=price) (basis|unit):? (?=\d)|(?<=prices) are for (?=10+\b)")
_CENTS = re.compile(r"(?i)(?<!per )\b(?:(?P<USD>us )?cents|(?P<GBP>pence))\b|¢")
_PENCE = r"\( ?(p|GBp)(?: each)? *\)"
_IN_CENTS = re.compile(
    r"(?i)(?:^\(?|\b(?:prices?|rates|costs|figures|amounts|values)\b(?: \w+){0,2} \(?)"
    r"in (?:\w+ )?(?:cents|pence)\b"
)
_OF_TIME = re.compile(
    r"(?i)(?:time|deliver\w*|duration)s?\b.{0,20}?(?:\bin\b|\bare(?! in\b)|[:=(]) ?(\w+(?: \w+)?)"
)
_LOT = re.compile(
    r"(?i)(?:\b(?:for|of|les|pour|für|x) ?|@ ?)(?!20\d\d)\d[\d,.]*\d(?![\d+%])|\(10+s\)"
    r"|(?<![\d,.>≥@-])(?<![>≥@-] )(?<!from )(?<!at )"
    r"\b\d[\d,.]*\d ?(?:pcs?|pieces|units|stk)\b(?!\+)"
)
_IN_ROW = re.compile(
    r"(?i)(?:^|(?<!freight )(?<!shipping )\b(?:price[ds]?|quoted) (?:is |are )?)(?:in )?"
    rf"(?P<currency>(?:{CURRENCY})(?![^\W\d])(?! ?\d))? ?(?P<per>(?:per |/)[^,;(]+)?"
)
_FOOTNOTE = re.compile(r"[*†‡^]{1,3}|[¹²³⁴-⁹]{1,2}\)?|[(\[]\d[)\]]")
_TIMED = re.compile(r"lead|time|deliver|duration|lieferzeit")
_NOTES = re.compile(r"(notes?|comments?|remarks?|pricing|bemerkung(en)?)?")
_UOM = r"uo?m|u/m|units?(of(measure(ment)?|issue|sale))?|(mengen)?einheit|me|unité|单位"
_ENDINGS = {
    "currency": r"currency(code)?|curr?|ccy|währung|devise|moneda|valuta|币种",
    "per": r"(priced?)?per|price(unit|basis|uom|qty|quantity)|pricing(unit|basis|uom)|basis"
    r"|preiseinheit|pe|pricedby|(qty|units)perprice|quoteunit",
    "unit": rf"(order|sell(ing)?|sales|purchase)?({_UOM})|sold(by|per|as)",
    "pack": r"(pack|package|packet|case|box|carton|bag|reel|roll|drum)(size|qty|quantity|of)?"
    r"|packaging|(qty|quantity|units|pcs|pieces|count|items)(per|/)(pack|case|box|carton|uom)|vpe",
}
_BESIDE = {kind: re.compile(rf"(.*?)(?:{ending})") for kind, ending in _ENDINGS.items()}


class Stated(NamedTuple):
    """What is said of a number in one place."""

    currency: str = ""
    unit: str = ""
    basis: Basis | None = None
    scale: int = 1
    lot: str = ""
    """Words such as `(100 pcs)`, which may be what a price is for, or the order that it needs."""
    is_cents: bool = False
    """Whether it is in hundredths of the currency, as pence are too."""


def is_unit(text: str) -> bool:
    """Whether it says only what numbers are in, as the end of `Price (USD per 100)` does."""
    rest, bases = split_basis(text)
    for pattern in (*_SCALES, _CENTS.pattern, _PENCE):
        rest = re.sub(pattern, " $ ", rest, flags=re.IGNORECASE)
    unit = unit_of(re.sub(r"\b(in|of)\b", "", rest), beside_number=True)
    said = bases or unit.currencies or unit.words or unit.is_count or _BRACKETS.search(text)
    return bool(said) and unit.is_familiar and not re.search(r"\d", rest)


@lru_cache(maxsize=4096)
def in_heading(text: str) -> Stated:
    """What a heading says of the numbers below it."""
    spaced = re.sub(r"_|(?<=[a-z]{3})(?=[A-Z])", " ", text)
    rest, bases = split_basis(one_line(spaced))
    scale = _scale(rest)
    rest = re.sub(r"\b[kKTM](EUR|USD|GBP|CHF)\b", r"\1", rest)
    whole, inner = unit_of(rest), unit_of(" ".join(_BRACKETS.findall(rest)), beside_number=True)
    unit = whole.name or (inner.name if scale == 1 else "")
    basis = next((each for each in map(_plain_basis, reversed(bases)) if each), None)
    if not basis and (sized := re.search(r"\(((?:\w+ of )?\d[^()]*)\)", rest)) and scale == 1:
        basis = _plain_basis(basis_of(sized[1]))  # "Price (25 kg)". A bare "(100)" may be a tier.
        basis = basis if basis and (basis.pack or is_known(basis.unit)) else None
    lot = None if basis or re.search(r"(?i)\b(unit|each)\b", rest) else _LOT.search(rest)
    if not basis and (whole.pack or whole.is_count):
        basis = Basis(pack=whole.pack) if whole.pack else Basis(unit=EACH)
    cents = _CENTS.search(re.sub(_PENCE, " pence ", rest) if MONEY.search(rest) else rest)
    currencies = whole.currencies - {"¢"} | {cents.lastgroup or "" if cents else ""} - {""}
    if not currencies and MONEY.search(rest) and (rare := _RARE.search(rest)):
        currencies = frozenset([_LOCAL.get(name := rare[1].upper(), name)])
    if len(currencies) > 1:  # "Price in USD (from EUR)" says nothing plain.
        currencies = frozenset([" or ".join(sorted(currencies))])
    unclear = lot[0] if lot and scale == 1 else ""
    return Stated(min(currencies, default=""), unit, basis, scale, unclear, bool(cents))


def after_name(heading: str) -> tuple[str, str]:
    """A supplier's heading as its name, and what follows of units: `Rhein (EUR)`."""
    heading = one_line(heading)
    for cut in re.finditer(r" ?[(\[,（]| (?=[A-Z]{3}\b|[€£$]|in |per )", heading):
        if cut.start() and is_unit(rest := heading[cut.start() :]):
            return heading[: cut.start()], rest
    return heading, ""


class _Note(NamedTuple):
    text: str
    row: Row
    named: set[str]
    mark: str


class Notes:
    """A sheet's titles and notes.

    One that names a supplier holds for that supplier alone, and a footnote for what has its mark.
    """

    def __init__(self, title: str, rows: Iterable[Row], names: Iterable[str]) -> None:
        firsts = {word for name in names for word in words(name)[:1] if len(word) > 2}
        texts = [(text, row) for row in rows for text in _sentences(row)] + [(title, Row(0, []))]
        self._notes = [
            _Note(text, row, firsts.intersection(words(text)), mark[0] if mark else "")
            for typed, row in texts
            for mark in [_FOOTNOTE.match(typed)]
            if _in_notes([text := typed[mark.end() if mark else 0 :].strip()]) != Stated()
        ]
        self.marks = {note.mark for note in self._notes} - {""}

    def amid(self, first: int, last: int) -> Row | None:
        """One between these rows that may be meant only for those on one side of it."""
        others = [note for note in self._notes if not (note.named or note.mark)]
        inside = [note for note in others if first < note.row.number < last]
        known = _in_notes(note.text for note in others if note not in inside)
        for note in (each for each in inside if not each.row.filled[1:]):
            said = _in_notes([note.text])._replace(currency=known.currency)
            is_for_all = re.match(r"(?i)all (?!.*\b(below|above|following|section)\b)", note.text)
            if said not in (known, Stated(known.currency)) and not is_for_all:
                return note.row
        return None

    def of(self, supplier: str, has: frozenset[str], lacks: frozenset[str]) -> Stated:
        """For a number that `has` some marks, and `lacks` those that only others have."""
        notes, first = [n for n in self._notes if n.mark not in lacks], {*words(supplier)[:1]}
        own = _in_notes(n.text for n in notes if n.named & first or n.mark in has)
        rest = _in_notes(n.text for n in notes if not n.named)
        return Stated(
            own.currency or rest.currency,
            own.unit or rest.unit,
            own.basis or rest.basis,
            max(own.scale, rest.scale),
            is_cents=own.is_cents or (rest.is_cents and not own.currency),
        )


class Beside:
    """The columns that say what another's numbers are in, such as Currency, Per and UOM."""

    def __init__(self, header: Row, rows: Sequence[Row], owners: Mapping[int, int]) -> None:
        """Columns with the same one of `owners` are one supplier's, and say nothing of others."""
        self._rows, self._owners = rows, owners
        self._width = max((len(row.cells) for row in rows), default=0)
        self._keys = {c.column: heading_key(_BRACKETS.sub("", c.text)) for c in header.filled}
        self._kinds: dict[str, list[tuple[int, str]]] = {
            kind: [(i, found[1]) for i, key in self._keys.items() if (found := ends.fullmatch(key))]
            for kind, ends in _BESIDE.items()
        }
        """Each column of a kind, with the words before: `leadtime` for `Lead time unit`."""
        self.column = cache(self._column)

    def _column(self, kind: str, of: int) -> int | None:
        """That whose heading names the other, or else the nearest that is for any.

        The kind `own` is that of a number's own unit, such as weeks, and not of the goods.
        """
        key, known = self._keys.get(of, ""), self._keys.values()
        found = [
            (not start, abs(column - of - 0.5), column)
            for column, start in self._kinds["unit" if kind == "own" else kind]
            if column != of and self._owners.get(column) in (None, self._owners.get(of))
            if (start in key if start else kind != "own")
            or (kind == "currency" and start not in known)
            or (kind == "own" and not start and self._holds_only(kind, column))
            if kind != "unit" or self._is_of_goods(column)
        ]
        if found:
            return min(found)[2]
        others = {i for each in self._kinds.values() for i, start in each if start}
        far = (i for i in range(self._width) if i not in others)
        is_timed = kind == "own" and _TIMED.search(key)
        near = [of + 1, of - 1, *(far if kind == "currency" or is_timed else ())]
        free = (i for i in near if i >= 0 and i not in self._owners)
        return next((i for i in free if self._holds_only(kind, i)), None)

    def remarking(self, of: int) -> list[int]:
        """The columns in which some row says what its price is in, or what it is for."""
        own = (i for i in range(self._width) if self._owners.get(i) in (None, self._owners.get(of)))
        return [i for i in own if i != of and i in self._remarking]

    def remarked(self, cell: Cell) -> dict[str, Cell]:
        """By kind, what a cell such as `Priced per 100` says, as a column of that kind would."""
        is_apt = _NOTES.fullmatch(key := self._keys.get(cell.column, "")) or re.fullmatch(_UOM, key)
        found = {}
        for said in _IN_ROW.finditer(cell.text[:500]):
            if said["currency"] is None and said["per"] is None:
                continue
            if re.match(r"(?i)price|quoted", said[0]) or said[0] in (
                is_apt and cell.text,
                cell.comment,
            ):
                for basis in filter(None, map(_plain_basis, split_basis(said["per"] or "")[1])):
                    found["per"] = cell._replace(text=str(basis))
                if said["currency"]:
                    found["currency"] = cell._replace(text=said["currency"])
        return found

    @cached_property
    def _remarking(self) -> set[int]:
        cells = {(c.column, c.text): c for row in self._rows for c in row.cells if not c.stored}
        return {c.column for c in cells.values() if not c.text[:1].isdigit() and self.remarked(c)}

    def _is_of_goods(self, column: int) -> bool:
        """Whether a column of units has neither quantities nor the weeks of a lead time."""
        if _TIMED.search(self._keys.get(column - 1, "")) and self._holds_only("own", column):
            return False
        texts = set(self._texts(column))
        is_lots = self._keys[column] != "units" and texts <= {"1", "10", "100", "1000"}
        return is_lots or not all(re.fullmatch(r"[\d.,' ]+", text) for text in texts)

    def is_size(self, column: int) -> bool:
        """Whether it says how much a pack holds."""
        return any(each == column for each, _ in self._kinds["pack"])

    def _texts(self, column: int) -> Iterator[str]:
        return (text for row in self._rows if (text := row.at(column).text))

    def _holds_only(self, kind: str, column: int) -> bool:
        """Whether a column has nothing but currencies, or units of time, whatever its heading."""

        def fits(text: str) -> bool:
            if kind == "currency":
                return bool(currency_of(text))
            is_word = kind == "own" and not re.search(r"\d", text) and len(text) > 1
            return is_word and is_time(unit_of(text, beside_number=True).name)

        return any(self._texts(column)) and all(map(fits, self._texts(column)))


def _in_notes(texts: Iterable[str]) -> Stated:
    """What titles and notes say of all numbers: `All prices in EUR per 100`."""
    currencies, units, bases, scale, is_cents = set(), set(), [], 1, False
    for text in texts:
        for sentence in re.split(r"(?<=[a-z\d)])[.;] |\n", text[:1000]):
            is_bare = is_unit(sentence := _AS_PER.sub(" per ", sentence))
            if said := _IN_CENTS.search(sentence):
                is_cents = True
                currencies.add(in_heading(said[0]).currency)
            if is_bare or _OF_MONEY.search(sentence):
                for said in _SAYS_CURRENCY.finditer(sentence):
                    name = said["in"] or said["bracketed"] or said["code"]
                    currencies.add(_currency(name))
                if is_bare or re.search(r"(?i)\bin\b|\(", sentence):
                    scale = max(scale, _scale(re.sub(r"\d[\d.,]* ?(m|bn|b)\w*", "", sentence)))
            if start := _OF_PRICES.search(sentence):
                prices = re.split(r"(?i)freight|shipping|minimum", sentence[start.start() :])[0]
                if not re.search(r"\d ?(per|/)", prices):  # That would be some other price.
                    said_per = map(_plain_basis, split_basis(prices)[1])
                    bases += [each for each in said_per if each and not is_time(each.unit)]
            if (time := _OF_TIME.search(sentence)) and is_time(name := unit_of(time[1]).name):
                units.add(name)
    currencies.discard("")
    basis = Basis(unit=" or ".join(map(str, bases))) if len(set(bases)) > 1 else None
    return Stated(
        " or ".join(sorted(currencies)),
        " or ".join(sorted(units)),
        basis or next(iter(bases), None),
        scale,
        is_cents=is_cents,
    )


def _sentences(row: Row) -> list[str]:
    """A unit that stands among other cells is about one column, and is left out."""
    cells = [cell for cell in row.filled if cell.row == row.number]
    if len(cells) == 1 or (len(cells) == 2 and not is_unit(cells[0].text)):
        return [" ".join(cell.text for cell in cells)]
    return [cell.text for cell in cells if not cell.stored and not is_unit(cell.text)]


def _currency(name: str) -> str:
    """As `currency_of`, and whose dollars they are."""
    return currency_of(name) or min(unit_of(name).currencies, default="")


def _scale(text: str) -> int:
    return next((n for pattern, n in _SCALES.items() if re.search(pattern, text, re.I)), 1)


def _plain_basis(basis: Basis) -> Basis | None:
    """Without words such as those of `per order` and `per 100 delivered`."""
    if not (is_known(basis.unit) or basis.unit in (EACH, "M")):
        basis = basis._replace(unit="")
    return basis if any(basis) else None
