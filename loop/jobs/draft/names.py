"""Take one firm under two spellings for one participant."""

from collections.abc import Collection, Iterable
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
