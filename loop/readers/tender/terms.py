"""A supplier's terms, as the rows beneath its prices or the notes on its sheet state them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from loop.readers.certificates import DATE, STANDARD, certificate
from loop.readers.figures import Figure, amount_in, figures
from loop.readers.tables.cells import Cell
from loop.readers.tables.columns import FREE, NONE, UNKNOWN, rounded, text_in
from loop.readers.tables.stated import in_heading
from loop.readers.units import EACH, factor, is_known, is_time, split_basis, unit_of
from loop.records.data import Place
from loop.records.facts import Value, as_number, written
from loop.records.tender import Rebate
from loop.records.text import fold, one_line, quoted

FACT = "facts."
"""Before the name of a fact, where that is a key beside `fee` and the like."""
DAYS, PERCENT, FROM = f"{FACT}days", "rebate.percent", "rebate.from"

_KINDS = {
    "currency": r"^(quote |bid )?(currency|währung)",
    "min_order": r"\bmin(imum|\.)? ?(order|purchase|spend|invoice|billing)|order min|\bmo[vq]\b"
    r"|^minimum value|^orders (under|below|of less than) .* (not |cannot be )accepted"
    r"|mindest(bestell|auftrag)",
    "rebate": r"rebate|discount|rabatt|bonus",
    "fee": r"freight|shipping|carriage|postage|transport|set.?up|tooling|handling|onboarding"
    r"|\bfees?\b|\bcharges?\b|surcharge|one.(off|time)|fixed cost|deliver|fracht|versand",
    DAYS: r"lead.?time|lieferzeit",
    "capacity": r"capacity|kapazität|^max(imum|\.)? (units|pieces)",
}
_ANY = re.compile("|".join(_KINDS.values()), re.IGNORECASE)
_SUM = re.compile(r"(?i)\b(sub-?)?total\b|\bsum\b|\brank|\bscore|difference|\bsavings?\b")
_PAYMENT = re.compile(r"(?i)pay|prompt|cash|early|settle|\bnet ?\d|skonto")
_CONDITION = re.compile(r"(?i)\b(above|over|under|below|if|unless|from|up to|approx\w*|about)\b")
_NOTHING = re.compile(r"(?i)(?<!not )\b(free|included|includes?|incl|no charge|prepaid|none|no)\b")
_OPTIONAL = re.compile(r"(?i)optional|\b(late|rush|express|cancell?ation|restocking|returns?)\b")
_MAY_COST = re.compile(r"(?i)\b(pack(ag)?ing|duty|duties|customs|installation|mobili[sz]ation)\b")
_ON_PART = re.compile(r"(?i)\b(amount|part|portion) (above|over)|excess|\bif .*\ball (items|lines)")
_TIME = re.compile(r"(?i)(?<!one.)\btimes?\b|\bdates?\b")
_CHARGE = re.compile(r"(?i)\b(fee|charge|cost)s?\b|\bper (hour|day|week)")
_RECURS = re.compile(r"(?i)(\b(per|a|each) |/ ?)(hour|day|week|month|quarter)|(dai|week|month)ly")
_NO_MONEY = re.compile(
    rf"(?i)(?:{_ANY.pattern})\w* (address|class|weight|code|method|account|contact|location|point"
    r"|dates?|instructions?|number|ref(erence)?|zone)\W*(\(.*\))?$"
)
"""A label such as `Delivery address`."""
_NUMBERED = re.compile(
    r"(?i)\b(dock|gate|plant|door|no|nr|clause|section|incoterms?|project|contract|rfq)\W*$"
)
_LEADS_IN = re.compile(
    rf"(?i)(?:{_ANY.pattern})\w*( (per|for|the|a|each|order|year|annum|value|costs?|flat|rate))*"
    r"\W*$|(\b(is|are|of|at|be|costs?)|[:=])\W*$"
)
_LEADS_OUT = re.compile(
    rf"(?i)\W*($|/|(per|a|each|for|on|flat|net|extra|plus|only|once|in total|units|pcs|pieces"
    rf"|applies|is|will|if|over|above|under|below|from|free|excl|incl)\b|{_ANY.pattern})"
)
_AWARDED = ("fee", "min_order", "capacity", PERCENT, FROM)
_BODIES = ("ISO", "IATF", "AS", "EN", "OHSAS")


class Term(NamedTuple):
    """One thing that is stated of a supplier."""

    supplier: str
    key: str
    value: Any
    where: str | None
    """The place in a file. None if the request states it."""
    place: Place
    """The request's entry that states it, or that names the file."""
    problem: str = ""
    """Why it cannot be read, so that the request must state it."""

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)


class Said(NamedTuple):
    """A term, whoever's it is. With no key, it is none that an award can count."""

    key: str
    value: Any = None
    problem: str = ""


class Wording:
    """Reads terms. `only` is the request's, and `facts` are all that its rules name."""

    def __init__(self, only: Mapping[str, Value | None], facts: Collection[str]) -> None:
        self._facts = facts
        self._wanted = {
            item: fact
            for fact, wanted in only.items()
            for item in (wanted if isinstance(wanted, list) else [wanted])
            if isinstance(item, str)
        }
        standards = (fact for item, fact in self._wanted.items() if STANDARD.search(item.upper()))
        named = (fact for fact in only if "cert" in fact)
        self._certified = FACT + next(standards, next(named, "certified"))

    def kind(self, label: str) -> str:
        """The key of the term that a label such as `Freight per order` stands for, if any."""
        if _SUM.search(label) or _NO_MONEY.search(label):
            return ""
        if fold(label) in self._facts and fold(label) not in ("price", "fee", "days"):
            return FACT + fold(label)
        if key := next((k for k, words in _KINDS.items() if re.search(words, label, re.I)), ""):
            return key
        for item, fact in self._wanted.items():
            if re.match(rf"{re.escape(item)}\b(?! ?\d)", label, re.I) and len(item) > 2:
                return FACT + fact if not STANDARD.search(label) else self._certified
        name = STANDARD.search(label)
        is_standard = name and (name["body"].upper() in _BODIES or "certif" in label.lower())
        return self._certified if is_standard or re.match(r"(?i)certif|zertif", label) else ""

    def in_row(self, label: str, cell: Cell, key: str = "") -> Iterator[Said]:
        """What a supplier's cell says under a label. `key` is given if the request names it."""
        if not cell.text or (not key and _SUM.search(label)):
            return
        is_named, key, text = bool(key), key or self.kind(label), one_line(cell.text)
        text = re.sub("[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
        text = f"{Decimal(text):f}" if re.fullmatch(r"\d(\.\d+)?[eE][-+]?\d\d?", text) else text
        if not key and _MAY_COST.search(label) and amount_in(text) and re.search("[1-9]", text):
            yield Said("fee", None, f"{quoted(f'{label} {text}', 120)} may be a fee.")
        elif not key:
            yield Said("")
        elif key.startswith(FACT) and key != DAYS:
            yield Said(key, self._fact(key, label, cell))
        elif cell.fault:
            yield Said(PERCENT if key == "rebate" else key, None, f"{cell.fault}.")
        elif key == "currency":
            yield Said(key, min(unit_of(text).currencies, default=text.upper()))
        else:
            yield from _number(key, label, text, stored=cell.stored, is_named=is_named)

    def in_note(self, note: str) -> Iterator[tuple[str, Said]]:
        """Each term in a text such as `Freight 900 per order. ISO 9001.`, with its words."""
        note = re.sub(r"(?i)(?<=\d)[.;] (?=(free|waived|no charge|none)\b)", ", ", note)
        for sentence in re.split(r"(?<![Mm]in)(?<![Ii]ncl)(?<![Ee]xcl)\. |[;\n|]", note[:2000]):
            starts = rf"(?:,| and) (?=(?:\w+ )?(?:{_ANY.pattern}))|, (?=(?-i:ISO|IATF))"
            cuts = [0, *(cut.end() for cut in re.finditer(starts, sentence, re.IGNORECASE))]
            for start, end in zip(cuts, [*cuts[1:], len(sentence)], strict=True):
                clause = sentence[start:end].removesuffix(" and ").strip(" .,*")
                key = self.kind(clause)
                if key.startswith(FACT) and key != DAYS:
                    held = re.sub(
                        r"(?i)^(certif\w+( to)?|we (are|hold)( certified to)?):? ", "", clause
                    )
                    yield clause, Said(key, [held])
                elif key and key != "currency":
                    for said in _number(key, "", clause, stored=False):
                        has_figure = bool(re.search(r"\d", clause))
                        yield clause, said if has_figure or not said.problem else Said("")

    def _fact(self, key: str, label: str, cell: Cell) -> Value | None:
        if UNKNOWN.fullmatch(cell.text):
            return None
        is_named = any(label.lower().startswith(item.lower()) for item in self._wanted)
        if (STANDARD.search(label) or is_named) and not STANDARD.search(cell.text):
            return [certificate(label, one_line(cell.text))]
        if key == self._certified:
            return [text] if isinstance(text := text_in(cell), str) else text
        return number if (number := as_number(cell.text)) is not None else text_in(cell)


def is_binding(said: Said, text: str) -> bool:
    """Whether words that begin as a term does, and have its figure, would change an award."""
    is_term = _ANY.search(" ".join(text.split()[:4])) and said.key in _AWARDED
    return bool(is_term and re.search(r"\d", text) and (said.value or said.problem))


def joined(terms: Iterable[Term]) -> list[Term]:
    """One table's terms, with each supplier's fees added up and its rebate put together."""
    found: dict[tuple[str, str, object], Term] = {}
    for term in terms:
        key = term.supplier, term.key, term.value if term.key == "currency" else None
        if (first := found.setdefault(key, term)) is term or first.problem:
            continue
        if term.problem:
            found[key] = term
        elif term.key == "fee" or (term.is_list and first.is_list):
            found[key] = first._replace(value=first.value + term.value)
        elif term.value != first.value:
            found[key] = first._replace(problem=f"is stated otherwise in {term.where}.")
    for supplier in dict.fromkeys(supplier for supplier, key, _ in found if key in (PERCENT, FROM)):
        percent, start = (found.pop((supplier, key, None), None) for key in (PERCENT, FROM))
        if faulty := next((each for each in (percent, start) if each and each.problem), None):
            found[supplier, "rebate", None] = faulty._replace(key="rebate")
        elif percent and percent.value:
            rebate = Rebate.model_validate(
                {"from": start.value if start else 0, "percent": percent.value}
            )
            found[supplier, "rebate", None] = percent._replace(key="rebate", value=rebate)
    return list(found.values())


def _number(
    key: str, label: str, text: str, *, stored: bool, is_named: bool = False
) -> Iterator[Said]:
    """A term that is a number, and the currency that it is in."""
    whole = f"{label} {text}".strip()
    found = [each for each in figures(text) if re.search(r"\d", text[each.start : each.end])]
    unit = in_heading(label).unit or unit_of(text[found[-1].end :] if found else "").name
    if key == "fee" and (unit.endswith(("hours", "days", "weeks")) or _TIME.search(label)):
        is_money = any(each.currency for each in found) or _CHARGE.search(whole)
        key = key if is_money else DAYS
    if key == DAYS:
        yield _days(unit, text, found, stored)
        return
    is_incoterm = not found and re.search(r"(?i)terms", label)
    is_avoidable = key == "fee" and (is_incoterm or _OPTIONAL.search(whole))
    if is_avoidable or (key == "rebate" and _PAYMENT.search(whole)):
        yield Said("")
        return
    currencies = {each.currency for each in found} | {in_heading(label).currency}
    yield from (Said("currency", each) for each in sorted(currencies) if each and key != "capacity")
    unread = Said(PERCENT if key == "rebate" else key, None, f"{quoted(whole, 120)} is unclear.")
    is_bare = found and not (is_named or any(currencies) or any(f.is_share for f in found))
    if is_bare and not (is_amount := _is_amount(label, text, found[0])):
        yield unread if is_amount is None else Said("")
    elif not found:
        is_nothing = FREE.fullmatch(text) or NONE.fullmatch(text) or _NOTHING.search(text)
        if is_nothing or (re.fullmatch(r"(?i)\W+|n/?a|unlimited", text) and "?" not in text):
            yield from [Said(key, Decimal(0))] if key in ("fee", "min_order") else ()
        else:
            yield unread
    elif key.startswith("rebate"):
        yield from _rebate(key, label, text, found, stored) or [unread]
    elif len(found) > 1 or not _is_plain(key, whole, text, found[0]):
        yield unread
    else:
        scale = in_heading(label).scale
        yield Said(key, _value(found[0], stored) * scale)


def _is_amount(label: str, text: str, figure: Figure) -> bool | None:
    """Whether a bare number is a term's, unlike that of `Delivery to dock 4`. None if unclear."""
    before, after = text[: figure.start], text[figure.end :]
    is_date = (day := DATE.match(text, figure.start)) and not day[0].isdigit()
    if is_date or _NO_MONEY.search(before.partition(":")[0]) or _NUMBERED.search(before):
        return False
    if re.fullmatch(r"(?i)delivery\W*", label or before) and 0 < figure.values[0] <= 180:
        return True if after.startswith(" per ") else None  # It may be days.
    if _LEADS_OUT.match(after) and (not before.strip() or _LEADS_IN.search(before)):
        return True
    is_about_it = _ANY.search(" ".join(text.split()[:3])) and not re.search(r"(?i)quot", before)
    return None if label or (is_about_it and _LEADS_OUT.match(after)) else False


def _is_plain(key: str, whole: str, text: str, figure: Figure) -> bool:
    """Whether a figure is the term as an award counts it, and not one by the piece or the kg."""
    if figure.is_share or "%" in whole or text[: figure.start].endswith(("-", "(")):
        return False
    unit = unit_of(text[figure.end :])
    if key == "capacity":
        return not (unit.currencies or figure.currency or re.search(r"(?i)day|week|month", whole))
    if key == "min_order":
        counted = re.search(r"(?i)quantity|qty|moq|units|pieces|pcs|per (line|item|part)", whole)
        return not figure.values[0] or not (counted or unit.name or unit.pack)
    by_piece = re.search(r"(?i)\beach\b|per (unit|item|part|line)", whole) or any(
        basis.count or basis.pack or basis.unit == EACH or is_known(basis.unit)
        for basis in split_basis(whole.replace(text[figure.start : figure.end], ";"))[1]
        if not is_time(basis.unit)
    )
    return not figure.values[0] or not (
        by_piece or _RECURS.search(whole) or _CONDITION.search(whole) or "free" in whole.lower()
    )


def _days(unit: str, text: str, found: list[Figure], stored: bool) -> Said:
    """Of a range, the longest."""
    is_range = len(found) == 2 and re.fullmatch(
        r" ?(-|–|to) ?", text[found[0].end : found[1].start]
    )
    own = unit_of(text[found[-1].end :]).name if found else ""
    size = factor(own or unit, "days")
    if not size or not (len(found) == 1 or is_range):
        return Said("")
    return Said(DAYS, rounded(Fraction(_value(found[-1], stored)) * size))


def _rebate(key: str, label: str, text: str, found: list[Figure], stored: bool) -> list[Said]:
    """Nothing if it is not one percent, from one value on. These may stand in two rows."""
    found = [*found, *(each for each in figures(label) if each.kind != "plain")]
    shares = [each for each in found if each.kind == "percent"]
    amounts = [each for each in found if each.kind != "percent"]
    is_start = key == FROM or re.search(r"(?i)threshold|from|above|over", label)
    if not shares and len(found) == 1 and not found[0].values[0]:
        return [Said(FROM if is_start else PERCENT, Decimal(0))]
    if not shares and (key == PERCENT or re.search(r"(?i)%|percent", label)):
        shares, amounts = amounts[:1], amounts[1:]
    by_count = re.search(r"(?i)\b(units|pcs|pieces|below|under|up to)\b", text)
    on_part = _ON_PART.search(f"{label} {text}")
    if by_count or on_part or shares[1:] or amounts[1:] or not (shares or is_start):
        return []
    if shares and _value(shares[0], True) > 100:
        return []
    said = [Said(PERCENT, min(each.values)) for each in shares]
    return said + [Said(FROM, _value(each, stored)) for each in amounts]


def _value(figure: Figure, stored: bool) -> Decimal:
    """No term is given to three decimals, so `1.200` that was typed is twelve hundred."""
    return figure.values[0] if stored else max(figure.values)


def shown(term: Term) -> str:
    """Its value, for people."""
    if isinstance(term.value, Rebate):
        return f"{written(term.value.percent)}% from {written(term.value.from_)}"
    return written(term.value)
