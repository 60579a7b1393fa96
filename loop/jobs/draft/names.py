"""Take one firm under two spellings for one participant."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import SequenceMatcher

from loop.records.text import words

_LEGAL = "the and inc llc ltd limited co corp corporation company plc gmbh ag kg sa sarl srl bv oy"
_NO_NAME = set(_LEGAL.split())


def name_words(name: str) -> tuple[str, ...]:
    """The words that tell a name from others: none for `The`, `Inc.` or a plural."""
    every = words(name.replace(".", "").replace("'s", "").replace("’s", ""))
    telling = [word for word in every if word not in _NO_NAME] or every
    return tuple(word.removesuffix("s") if len(word) > 3 else word for word in telling)


def merged(names: Iterable[str], fixed: Collection[str]) -> dict[str, str]:
    """Each name's participant: the one fuller name that it can stand for, or else itself.

    The `fixed` names, which tables have, always stand for themselves.
    """
    full = {name: name_words(name) for name in fixed}
    found = {name: name for name in fixed}
    for name in sorted(dict.fromkeys(names), key=lambda n: (-len(name_words(n)), -len(n))):
        if name in found:
            continue
        own = name_words(name)
        same = [other for other, its in full.items() if "".join(its) == "".join(own)]
        fits = same[:1] or [
            other
            for other, its in full.items()
            if _stands_for(name, own, its) or (other in fixed and _stands_for(other, its, own))
        ]
        found[name] = fits[0] if len(fits) == 1 else name
        if found[name] == name:
            full[name] = own
    return found


def naming(parties: Mapping[str, str]) -> Callable[[str], list[str]]:
    """Finds the parties that a text names: in full, or by a first word that is only theirs.

    `parties` are names by id. A name of one word counts only with a capital, unlike "delta".
    """
    full = {party: name_words(name) for party, name in parties.items()}
    firsts = Counter(own[0] for own in full.values() if own)
    spellings = {own[:1]: party for party, own in full.items() if own and firsts[own[0]] == 1}
    spellings = {own: party for own, party in spellings.items() if len(own[0]) > 2}
    spellings |= {own: party for party, own in full.items() if own}
    lengths = sorted({len(own) for own in spellings}, reverse=True)
    lower = {own for party, own in full.items() if parties[party][:1].islower()}

    def named(text: str) -> list[str]:
        said = name_words(re.sub(r"\.(?=\w{2})", " ", text))
        capitals = name_words(" ".join(w for w in re.findall(r"\w+", text) if not w.islower()))
        found, at = [], 0
        while at < len(said):
            own = next((x for n in lengths if (x := said[at : at + n]) in spellings), ())
            if own and (own[1:] or own[0] in capitals or own in lower):
                found.append(spellings[own])
            at += len(own) or 1
        return list(dict.fromkeys(found))

    return named


def _stands_for(name: str, short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """`Alder`, `Aldar Castings` and `AC` can be Alder Castings, and `lab` the Metrology Lab."""
    if not short or len(short) > len(full):
        return False
    if name.isupper() and len(full) > 1 and name.lower() == "".join(word[0] for word in full):
        return True
    if name.islower() and short == full[-len(short) :]:
        return True
    if len(short) == 1:
        return short[0] == full[0]
    return all(_alike(one, other) for one, other in zip(short, full, strict=False))


def _alike(one: str, other: str) -> bool:
    if one[0] != other[0] or min(len(one), len(other)) < 5 or not (one + other).isalpha():
        return one == other
    return SequenceMatcher(None, one, other).ratio() >= 0.8
