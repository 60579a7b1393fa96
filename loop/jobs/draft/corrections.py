"""Hold what letters and notes say of a supplier against what the tables say of it.

A price that the supplier plainly corrects is taken. Any other difference is a question.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from loop.jobs.draft.mentions import Mention, mentions
from loop.jobs.draft.names import name_words, naming
from loop.jobs.draft.needs import forms
from loop.jobs.draft.questions import Desk
from loop.jobs.draft.statements import Line
from loop.readers.figures import figures
from loop.readers.sentences import voices
from loop.readers.tables.breaks import Band, least
from loop.readers.tender.terms import Wording
from loop.readers.units import EACH, factor, may_be, split_basis
from loop.records.draft import DraftDocument
from loop.records.facts import includes
from loop.records.text import counted, quoted

_CORRECTS = re.compile(
    r"(?i)correct|typo|mistake|error|revis|amend|updat|should (?:be|read|have)|\bnew\b|\bnow\b"
    r"|instead of|rather than|, not\b|reduc|lower|increas|rais|chang|replac|supersed"
)
_OLD = re.compile(
    r"(?i)\b(?:not|instead of|rather than|was|from|previously|formerly|replac\w+|in place of"
    r"|old price(?: of| is|:)?|(?:shows|showed|said|says|quoted|listed)(?: as| at)?):? $"
)
_WAS = re.compile(
    r"(?i)(?: each)?,? ?(?:should|was (?:a|wrong|in)|is (?:a typo|wrong|incorr)|->|→)"
)
_HEDGE = re.compile(
    r"(?i)\?|n['’]t\b|\b(?:if|unless|provided|subject|would|could|might|may|can|cannot|not|no|never"
    r"|about|around|approx\w*|target|ask\w*|request\w*|propos\w+|by|off|more|less|extra|plus|total"
    r"|effective|until|next|after|when|once|only|express|vat|tax|ignore|disregard|withdraw\w*)\b"
)
_CHANGES = re.compile(
    r"(?i)withdr[ae]w|no longer|\b(?:cannot|can['’]t|unable to|not able to|will not|won['’]t) "
    r"(?:\w+ )?(?:supply|deliver|offer|quote|make|hono|hold|bid)|discontinu|cancel|disqualif"
    r"|non-?responsive|expired|lapsed|suspend|revok|retract|disregard|supersed|out of stock"
    r"|\bprices? (?:\w+ ){0,3}(?:per|excl|wrong|swapped|in (?-i:[A-Z]{3})\b)"
)
_OF_AMOUNTS = re.compile(r"(?i)price|cost|capacity|minimum|maximum|moq|up to|at most|only|stock")
_ASSENT = re.compile(r"(?i)\b(?:yes|agreed?|accept\w*|confirm\w*|ok(?:ay)?|deal|fine|is correct)\b")
_ANNOUNCES = re.compile(
    r"(?i)typo|mistake|revised|amended|correct(?:ion|ed)|attach"
    r"|(?:new|updated) (?:quot|price|offer)"
)
_TOLD = 5  # Questions about one document. The others are counted.


class Correction(NamedTuple):
    """A price that takes the place of a table's."""

    supplier: str
    item: str
    facts: Band
    """The price, and where they are needed `per` and `min_quantity`."""
    line: Line


@dataclass
class Quoted:
    """What the tables say."""

    suppliers: Mapping[str, str]
    """Their names, by id."""
    items: Mapping[str, str]
    prices: Mapping[tuple[str, str], list[Band]]
    """By supplier and item."""
    currencies: Mapping[str, str]
    terms: Mapping[str, Mapping[str, list[object]]] = field(default_factory=dict)
    """For each supplier and key, all values that are stated."""
    certificates: Sequence[str] = ()
    """Those that the goal requires."""


class Heard(NamedTuple):
    """What the documents add to the tables."""

    corrections: list[Correction]
    said: dict[str, list[Line]]
    """The other sentences of each supplier, or about it."""
    others: list[Line]
    """Those about no one supplier."""


def hear(
    desk: Desk,
    tables: Quoted,
    documents: Sequence[DraftDocument],
    labelled: Mapping[tuple[str, int], str] | None = None,
) -> Heard:
    """`labelled` has whom a model took each sentence to be about, by document and number."""
    reader, heard = _Reader(tables), Heard([], defaultdict(list), [])
    for document in documents:
        taken, said = len(heard.corrections), {who: len(own) for who, own in heard.said.items()}
        asked = list(reader.read(document, labelled or {}, heard))
        if not (asked or heard.corrections[taken:]):
            new = (line for who, own in heard.said.items() for line in own[said.get(who, 0) :])
            asked = [
                f"{_cite(line)} may tell of a change, and none was found. Write in any that holds."
                for line in new
                if _ANNOUNCES.search(line.text)
            ][:1]
        desk.unsettled += asked[:_TOLD]
        if more := len(asked[_TOLD:]):
            desk.unsettled.append(
                f"{document.name}: has {counted(more, 'more sentence')} that the tables do not "
                "bear out. Read it, and write in what holds."
            )
    alike: dict[object, list[Correction]] = defaultdict(list)
    for each in heard.corrections:
        alike[each.supplier, each.item, least(each.facts)].append(each)
    heard.corrections.clear()
    for first, *others in alike.values():
        if other := next((o for o in others if _each(o.facts) != _each(first.facts)), None):
            desk.unsettled.append(
                f"{_cite(first.line)} and {_cite(other.line)} differ. Write in the one that holds."
            )
        elif any(_each(band) != _each(first.facts) for band in reader.replaced(first)):
            heard.corrections.append(first)
    return heard


class _Reader:
    def __init__(self, tables: Quoted) -> None:
        self._tables, self._wording = tables, Wording({}, ())
        self._suppliers = naming(tables.suppliers)
        self._ids = {_key(item): item for item in tables.items}
        self._names: dict[str, list[tuple[set[str], str]]] = defaultdict(list)
        for item, name in tables.items.items():
            if own := forms(name or ("" if re.search(r"\d", item) else item)):
                self._names[min(own)].append((own, item))
        self._offered: dict[str, list[str]] = defaultdict(list)
        for supplier, item in tables.prices:
            self._offered[supplier].append(item)

    def replaced(self, correction: Correction) -> list[Band]:
        bands = self._tables.prices[correction.supplier, correction.item]
        start = correction.facts.get("min_quantity")
        return [each for each in bands if start is None or _start(each) == _start(correction.facts)]

    def read(
        self, document: DraftDocument, labelled: Mapping[tuple[str, int], str], heard: Heard
    ) -> Iterator[str]:
        """Adds to what was heard, and gives the questions."""
        lines = [Line(document, number) for number in range(len(document.sentences))]
        spoken = voices(document.text, document.sentences)
        own = [line for line in lines if spoken[line.number] != "quoted"]
        text = " ".join(line.text for line in own)
        corrects, agrees = bool(_CORRECTS.search(text)), bool(_ASSENT.search(text))
        # With no sender, a letter that names one supplier is about that one.
        author = _one(self._suppliers(f"{document.name} {text}")) if len(own) < 200 else None
        sender, topic, voice = None, None, "own"
        outer: tuple[str | None, str | None] = (author, None)
        for line in lines:
            if spoken[line.number] != voice and (voice := spoken[line.number]) == "own":
                author, sender = outer
            if voice == "quoted":
                if agrees and author and self._differs(author, line.text):
                    yield (
                        f"{_cite(line)} is quoted from an earlier message, and the reply may agree "
                        "to it. If so, write it in."
                    )
                    agrees = False
                continue
            if line.is_heading:
                if line.text.startswith("From:"):
                    author, sender = (
                        self._sender(line.text) or author,
                        self._sender(line.text) or "",
                    )
                    outer = (author, sender) if voice == "own" else outer
                elif not re.match(r"(?:To|Cc|Date|Sent):|\[", line.text):
                    topic = _one(self._suppliers(line.text)) if sender is None else None
                continue
            named = self._suppliers(line.text)
            who = _one(named) or labelled.get((document.id, line.number)) or topic or author
            if not who or named[1:] or who not in self._tables.suppliers:
                heard.others.append(line)
                continue
            may_correct = corrects and sender in (None, who)
            if may_correct and (found := self._corrections(who, line, sender == who)):
                heard.corrections.extend(found)
            elif self._differs(who, line.text):
                name = quoted(self._tables.suppliers[who])
                yield (
                    f"{_cite(line)} is not what the tables say of {name}. If it holds, write it in."
                )
            else:
                heard.said[who].append(line)

    def _sender(self, head: str) -> str | None:
        """By the name, or by the domain of the address."""
        domain = (
            found[1].lower().replace("-", "") if (found := re.search(r"@([\w.-]+)", head)) else ""
        )
        return _one(self._suppliers(head)) or _one(
            supplier
            for supplier, name in self._tables.suppliers.items()
            if len(own := "".join(name_words(name))) > 3 and domain.startswith(own)
        )

    def _items(self, text: str) -> tuple[list[tuple[int, str]], str]:
        """Where each is named, and the text with their ids blanked out."""
        found: dict[str, int] = {}

        def blank(token: re.Match[str]) -> str:
            item = self._ids.get(_key(token[0]))
            is_called = re.search(
                r"(?i)(item|line|pos\w*|part|lot|no|#)\.? ?$", text[: token.start()]
            )
            if not item or not (
                is_called or (re.search(r"\d", item) and re.search(r"[^\d.]", item))
            ):
                return token[0]
            found.setdefault(item, token.start())
            return "_" * len(token[0])

        rest = re.sub(r"\w+(?:[-./]\w+)*", blank, text)
        if not found:
            said = forms(text)
            fitting = [
                each for word in sorted(said) for each in self._names[word] if each[0] <= said
            ]
            found = {i: 0 for own, i in fitting if not any(own < other for other, _ in fitting)}
        return [(at, item) for item, at in found.items()], rest

    def _corrections(self, who: str, line: Line, is_own: bool) -> list[Correction]:
        """All that a sentence holds, or none if any part of it is unclear."""
        items, text = self._items(line.text)
        if not (is_own or _CORRECTS.search(text)) or self._wording.kind(text):
            return []
        if not items and re.search(r"(?i)price|each", text):
            items = [(0, item) for item in self._offered[who]]
        starts = [0, *(at for at, _ in items[1:])]
        if len(set(starts)) < len(starts):
            return []
        found = [
            (item, self._price(who, item, text[start:end]))
            for (_, item), start, end in zip(items, starts, [*starts[1:], len(text)], strict=False)
        ]
        corrections = [Correction(who, item, facts, line) for item, facts in found if facts]
        return corrections if len(corrections) == len(found) else []

    def _price(self, who: str, item: str, text: str) -> Band | None:
        bands = self._tables.prices.get((who, item), [])
        text, bases = split_basis(text)
        said = [each for each in mentions(text) if each.kind != "certificate"]
        prices = [each for each in said if _is_price(each)]
        old = [p for p in prices if _OLD.search(text[: p.start]) or _WAS.match(text, p.end)]
        new, counts = [p for p in prices if p not in old], [c for c in said if c not in prices]
        unhedged = re.sub(r"(?i)\bnot (?=\S{0,4} ?\d)", "", text) if old else text
        currency = self._tables.currencies.get(who, "")
        if (
            not bands
            or len(new) != 1
            or new[0].doubtful
            or not new[0].value
            or _HEDGE.search(unhedged)
            or any(each.is_share for each in figures(text))
            or any(
                p.unit and currency and not may_be(p.unit, currency)
                for p in prices
                if p.kind == "money"
            )
            or any(b.pack or b.unit not in ("", EACH) for b in bases)
            or len({b.count for b in bases}) > 1
        ):
            return None
        starts = {_start(band) for band in bands}
        if counts:
            meant = {count.value for count in counts}
        elif old:
            meant = {_start(b) for b in bands if b["price"] in (old[0].value, new[0].value)}
        else:
            meant = starts
        if len(meant) != 1 or not meant <= starts:
            return None
        band = next(each for each in bands if _start(each) in meant)
        facts: Band = {"price": new[0].value}
        if bases or re.search(r"(?i)\b(each|apiece|ea)\b", text):
            facts |= {"per": bases[0].count} if bases and bases[0].count else {}
        elif band.get("per") and old:
            facts["per"] = band["per"]
        elif band.get("per"):
            return None
        return facts | ({"min_quantity": least(band)} if len(starts) > 1 else {})

    def _differs(self, who: str, sentence: str) -> bool:
        """Whether it may change an award, and says what the tables do not."""
        items, text = self._items(sentence)
        if _CHANGES.search(text) and not re.search(r"\d", text):
            return True
        terms = self._tables.terms.get(who, {})
        offered = [item for _, item in items] or self._offered[who]
        bands = [band for item in offered for band in self._tables.prices.get((who, item), [])]
        if stated := [
            said for _, said in self._wording.in_note(text) if isinstance(said.value, Decimal)
        ]:
            for said in stated:
                own = [band.get(said.key.rpartition(".")[2]) for band in bands]
                own += [band.get("max_quantity") for band in bands if said.key == "capacity"]
                own += [least(band) for band in bands if said.key == "min_order"]
                if said.value not in [*own, *terms.get(said.key, [Decimal(0)])]:
                    return True
        known = {value for band in bands for value in band.values() if isinstance(value, Decimal)}
        known |= {v for values in terms.values() for v in values if isinstance(v, Decimal)}
        if not items and offered[1:]:  # Any sum may happen to be the price of some line.
            known -= {band["price"] for band in bands}
        known |= {said.value for said in stated}
        if items and _CORRECTS.search(text) and any(map(_is_price, mentions(text))):
            return True
        if re.search(
            r"(?i)\bpay|up[ -]?front|in advance|deposit|invoice|warrant|\bvalid for", text
        ):
            return any(m.kind == "money" and m.value not in known for m in mentions(text))
        if any(each.is_share and each.values[0] not in known for each in figures(text)):
            return True
        for each in mentions(text):
            size = factor(each.unit, "days") if each.kind == "time" else None
            if each.kind == "certificate":
                if includes(list(self._tables.certificates), each.text) and re.search(
                    r"(?i)\bnot?\b|\b20\d\d-|valid|renew", text
                ):
                    return True
            elif not known & {each.value, size and Fraction(each.value) * size} and (
                each.kind != "count" or items or _OF_AMOUNTS.search(text)
            ):
                return True
        return takes_back(text)


def takes_back(text: str) -> bool:
    """Whether a sentence says that an offer does not stand as it was made."""
    return bool(_CHANGES.search(re.sub(r"(?i)\bper\b", "", text)))


def _is_price(mention: Mention) -> bool:
    return mention.kind == "money" or bool(re.fullmatch(r"\d+[.,]\d\d?", mention.text))


def _start(band: Band) -> Decimal:
    return max(least(band), Decimal(1))


def _each(band: Band) -> Fraction:
    price, per = band["price"], band.get("per")
    assert isinstance(price, Decimal)
    return Fraction(price) / Fraction(per if isinstance(per, Decimal) else 1)


def _key(item: str) -> str:
    return re.sub(r"[-\s]", "", item.casefold()).lstrip("0")


def _one(found: Iterable[str]) -> str | None:
    names = list(found)
    return names[0] if len(names) == 1 else None


def _cite(line: Line) -> str:
    return f"{line.document.name}: {quoted(line.text, 200)}"
