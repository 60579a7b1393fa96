"""Hold a request's quotes to their sources."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator

from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.request import Capability, Condition, LoadedRequest
from loop.records.text import fold, quoted, suggestion

_PLAIN_QUOTES = str.maketrans("‘’‚‛“”„‟«»", '\'\'\'\'""""""')
_FEW = 100_000_000  # Characters of search up to which one quote at a time is quicker.
_AT_ONCE = 600_000  # Characters of quotes in one automaton, which then takes about 100 MB.


def check_evidence(request: LoadedRequest) -> None:
    """Raise a Mistake at a quote that is not in its source, or a source that does not exist."""
    sources = {fold(source.id): source for source in request.sources}
    quotes: dict[str, dict[str, tuple[Place, str]]] = defaultdict(dict)
    for place, citing in _citations(request):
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
        if (missing := _first_missing(cited, comparable(sources[key].text))) is not None:
            place, quote = cited[missing]
            problem = f"{quoted(quote)} is not in the source {quoted(sources[key].id)}."
            raise Mistake((*place, "quote"), f"{problem} Copy the words exactly.")


def comparable(text: str) -> str:
    """The form in which quotes are looked for: case, spaces and quote marks do not count."""
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_QUOTES).casefold()
    return "".join(plain.split())


def _citations(request: LoadedRequest) -> Iterator[tuple[Place, Capability | Condition]]:
    for i, participant in enumerate(request.participants):
        for j, capability in enumerate(participant.capabilities):
            yield ("participants", i, "capabilities", j), capability
        for j, condition in enumerate(participant.conditions):
            yield ("participants", i, "conditions", j), condition


def _first_missing(quotes: Collection[str], text: str) -> str | None:
    found = set() if len(quotes) * len(text) < _FEW else _found_together(quotes, text)
    return next((quote for quote in quotes if quote not in found and quote not in text), None)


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
