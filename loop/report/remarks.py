"""What the readers said of a request's files, put in order for a person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from loop.records.text import listed

_CONVERSION = re.compile(
    r"(?P<file>.+?), (?:sheet|row|line) .*?: .+? (?P<kind>is (?:in|per) .+?), and is read as "
)
_CORRECTION = re.compile(r"(.+)'s price for (.+?): .+?, (from .+), replaces (.+?) in ")
_TERMS = "'s terms are: "
_CELLS = re.compile(r" Likewise [^.]*\.$")


def ordered(remarks: Sequence[str], hidden: Iterable[str] = ()) -> list[str]:
    """What was left out or replaced comes first. What is the `hidden` names' own is dropped."""
    theirs = tuple(f"{name}'s " for name in hidden)
    shown = (each for each in remarks if not each.startswith(theirs))
    return sorted(shown, key=lambda each: (_TERMS in each, bool(_CONVERSION.match(each))))


def brief(remarks: Sequence[str]) -> Iterator[str]:
    """The same, with one example of each kind of conversion, and of suppliers' terms."""
    alike: dict[str, list[str]] = defaultdict(list)
    terms = [each for each in remarks if _TERMS in each]
    for remark in ordered([each for each in remarks if each not in terms]):
        found = _CONVERSION.match(remark)
        alike[found["kind"] if found else remark].append(remark)
    for first, *rest in alike.values():
        files = dict.fromkeys(found["file"] for found in map(_CONVERSION.match, rest) if found)
        if files:
            yield f"{_CELLS.sub('', first)} Likewise in {listed(files, 3)}."
        else:
            yield first
    yield from terms[:1]
    if terms[1:]:
        yield f"Terms were also read for {listed(t.partition(_TERMS)[0] for t in terms[1:])}."


def suppositions(remarks: Iterable[str]) -> list[str]:
    """Each that a `--set` or a scenario left."""
    return [each for each in remarks if each.startswith("Supposing ")]


def corrections(remarks: Iterable[str]) -> dict[tuple[str, str], str]:
    """By a supplier's name and a line's id: "from the source 'mail', in place of 25.40"."""
    found = filter(None, map(_CORRECTION.match, remarks))
    return {(each[1], each[2]): f"{each[3]}, in place of {each[4]}" for each in found}
