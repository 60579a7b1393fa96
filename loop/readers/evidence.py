"""Hold a request's quotes to their sources, and its facts to their quotes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from decimal import Decimal

from loop.readers.certificates import denial
from loop.readers.contradictions import contradiction
from loop.readers.documents.marks import NOTE
from loop.readers.units import unit_of
from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.facts import written
from loop.records.measure import COUNT
from loop.records.request import Capability, Condition, LoadedRequest, Participant
from loop.records.text import fold, quoted, suggestion

_PLAIN = str.maketrans("‘’‚‛“”„‟«»‐‑‒–—−⁄", "''''" + '""""""' + "------/")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufeff]|\xad\s*")
_NUMBER = (
    r"(?:\d{{1,3}}(?:(?:,\d\d)*,\d{{3}}|[.'{space}]\d{{3}})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
    r"|(?<![\w.)])\.\d+)(?:(?:k|bn|\s*(?:thousand|million|billion))\b)?"
)
_NUMBERS = {
    True: re.compile(_NUMBER.format(space=" ")),
    False: re.compile(_NUMBER.format(space="")),
}
_FEW = 100_000_000  # Characters of search up to which one quote at a time is quicker.
_AT_ONCE = 600_000  # Characters of quotes in one automaton, which then takes about 100 MB.


def check_evidence(request: LoadedRequest) -> None:
    """Raise a Mistake at a quote that its source lacks, or a fact that its quote contradicts."""
    _check_quotes(request)
    units = _units(request)
    lines = {line.id: line.unit for line in request.tender.lines} if request.tender else {}
    counts = [each for each in request.measures.values() if each.each == COUNT]
    in_pieces = bool(counts) and not any(each.unit for each in counts)
    for place, participant, citing in _citations(request):
        if not (
            isinstance(citing, Capability) and citing.quote and (citing.facts or citing.breaks)
        ):
            continue
        facts, own = citing.facts, units
        for name, fact in facts.items():
            if denied := denial(citing.quote, fact, request.as_of or date.today()):
                raise Mistake(
                    (*place, "facts", name),
                    f"has {quoted(denied[0])}, but its quote says {quoted(denied[1], 120)}. "
                    "Correct it, or quote the words that state it.",
                )
        if request.tender and participant.terms and citing.id in lines:
            currency = participant.terms.currency or request.tender.currency or ""
            own = units | {"price": currency, "fee": currency}
            if not unit_of(lines[citing.id]).words:  # The line is counted in single pieces.
                facts = {"per": Decimal(1)} | facts
        elif in_pieces:
            facts = {"per": Decimal(1)} | facts
        if found := contradiction(citing.quote, facts, citing.breaks, own):
            at, value, said = found
            raise Mistake(
                (*place, *at),
                f"is {written(value, own.get(str(at[-1]), ''))} for {quoted(citing.id)} from "
                f"{quoted(participant.id)}, but its quote says {said}. Correct it, or quote the "
                "words that state it.",
            )


def comparable(text: str, *, spaces_group: bool = True) -> str:
    """The form in which quotes are looked for, as `docs/documents.md` describes it.

    Each number is fenced in, so that it matches only as a whole. `spaces_group` is whether
    `1 500` is one number or two.
    """
    text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴-⁹₀-₉¼-¾⅐-⅞])", "\n", NOTE.sub("\n", _UNSEEN.sub("", text)))
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()
    text = re.sub(r"(?<=[^\W\d])-\s*(?=[^\W\d])", "", text)
    text = _NUMBERS[spaces_group].sub(_fenced, text)
    # A table's borders do not count, but an empty cell does.
    return "".join(re.sub(r"\|(?! *\|)", "", text).split())


def _fenced(number: re.Match[str]) -> str:
    """A workbook may show $1,200.50 for what it stores as 1200.5."""
    digits = re.sub(r"(?<=\d),(?=\d{3})|[.,]00?$|(?<=[.,]\d)0$", "", number[0])
    return f"\2{digits}\3"


def _check_quotes(request: LoadedRequest) -> None:
    sources = {fold(source.id): source for source in request.sources}
    quotes: dict[str, dict[str, tuple[Place, str]]] = defaultdict(dict)
    for place, _, citing in _citations(request):
        if citing.source is None:
            if citing.quote:
                raise Mistake(place, "has a quote but no source. Name the source of its words.")
        elif fold(citing.source) not in sources:
            advice = suggestion(citing.source, (each.id for each in request.sources))
            problem = f"no source is called {quoted(citing.source)}. {advice}"
            raise Mistake((*place, "source"), problem)
        elif citing.quote:
            quotes[fold(citing.source)].setdefault(comparable(citing.quote), (place, citing.quote))
    for key, cited in quotes.items():
        text = comparable(sources[key].text)
        found = set() if len(cited) * len(text) < _FEW else _found_together(cited, text)
        for form, (place, quote) in cited.items():
            if not (form in found or form in text or comparable(quote, spaces_group=False) in text):
                problem = f"{quoted(quote)} is not in the source {quoted(sources[key].id)}."
                advice = "Copy the words exactly, and each number whole."
                raise Mistake((*place, "quote"), f"{problem} {advice}")


def _citations(
    request: LoadedRequest,
) -> Iterator[tuple[Place, Participant, Capability | Condition]]:
    for i, participant in enumerate(request.participants):
        for j, capability in enumerate(participant.capabilities):
            yield ("participants", i, "capabilities", j), participant, capability
        for j, condition in enumerate(participant.conditions):
            yield ("participants", i, "conditions", j), participant, condition


def _units(request: LoadedRequest) -> dict[str, str]:
    """By fact, the unit of a measure that totals it."""
    measures = (measure for measure in request.measures.values() if measure.unit)
    return {fact: measure.unit for measure in measures for fact in measure.summed}


def _found_together(quotes: Collection[str], text: str) -> set[str]:
    """Quotes that are surely in the text, looked for in one pass for thousands of them."""
    import re2

    groups: dict[int, list[str]] = defaultdict(list)
    size = 0
    for quote in sorted(quote for quote in quotes if len(quote) < 2000):
        size += len(quote.encode())
        groups[size // _AT_ONCE].append(quote)
    options = re2.Options()
    options.literal, options.max_mem, options.log_errors = True, 256_000_000, False
    found: set[str] = set()
    for group in groups.values():
        search = re2.Set.SearchSet(options)
        for quote in group:
            search.Add(quote)
        search.Compile()
        found.update(group[i] for i in search.Match(text) or ())
    return found
