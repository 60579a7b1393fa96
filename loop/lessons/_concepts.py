"""Concepts as typed, as compared, and as mentioned in free text.

Stored indexes depend on `key` and on English `stems`: changing them takes a migration.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from loop.database.keywords import root, spelt
from loop.records.languages import ENGLISH
from loop.records.text import fold, one_line

_LONGEST_PHRASE = 6
_SEPARATOR = re.compile("[,;\n，；、]")
_SIGNS = re.compile(r"(?<=[a-zA-Z])(?:\+\+|#)(?!\w)")


def split(typed: str) -> list[str]:
    """The concepts in `a, b; c`."""
    return [name for part in _SEPARATOR.split(typed) if (name := one_line(part))]


@lru_cache(maxsize=50_000)
def key(concept: str) -> str:
    """The form in which concepts are compared: case and separators aside, and storable."""
    return fold(concept).replace("\0", "\ufffd")


def distinct(concepts: Iterable[str]) -> list[str]:
    """Each concept once, as it was first spelt."""
    found: dict[str, str] = {}
    for concept in concepts:
        found.setdefault(key(concept), concept)
    return list(found.values())


@lru_cache(maxsize=50_000)
def stems(concept: str, language: str = ENGLISH) -> str:
    """The form in which free text can mention a concept: its words without their affixes."""
    return " ".join(_stems(concept, language))


def phrases(text: str, language: str = ENGLISH) -> set[str]:
    """The `stems` of every concept that the text could be mentioning."""
    found = _stems(text, language)
    runs = {
        " ".join(found[start : start + length])
        for start in range(len(found))
        for length in range(1, _LONGEST_PHRASE + 1)
    }
    # Scripts without spaces come as pairs of characters, but a concept may be just one.
    return runs | {char for pair in found if len(pair) == 2 and pair > "\u3400" for char in pair}


def _stems(text: str, language: str) -> list[str]:
    # Words have no signs, which would make one concept of C, C++ and C#.
    unsigned = _SIGNS.sub(lambda found: "sharp" if found[0] == "#" else "plusplus", text)
    return [root(word, language) for word in spelt(unsigned, language)]
