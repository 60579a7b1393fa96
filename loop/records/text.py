"""Small text functions shared by readers, checks and screens."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Scripts written without spaces: Thai and Lao, Burmese, Khmer, kana and Han.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# `\w` leaves out the vowel signs of Indic scripts, which would split their words.
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ASCII_WORD = re.compile("[a-z0-9]+")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The form in which keys and ids are compared: one case, one separator."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def words(text: str) -> list[str]:
    """Lower-case words. A script without spaces gives its overlapping pairs of characters."""
    if text.isascii():  # The same words, found three times as fast.
        return _ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for run, word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        found += [word] if word else [run[i : i + 2] for i in range(max(1, len(run) - 1))]
    return found


def is_unspaced(text: str) -> bool:
    """Whether the text starts in a script that is written without spaces."""
    return bool((found := _WORD.match(text)) and found[1])


def well_formed(text: str) -> str:
    """The text with any lone surrogate, which UTF-8 cannot encode, replaced."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def one_line(text: str) -> str:
    """The text with one space for each run of white space, and none at its ends."""
    return " ".join(text.split())


def quoted(text: object, limit: int = 60) -> str:
    """Outside text made fit for a message: one line, short, in quotes."""
    line = one_line(well_formed(str(text)))
    return f"'{line}'" if len(line) <= limit else f"'{line[: limit - 1]}…'"


def spaced(name: str) -> str:
    """An id or a name such as `lead_time`, as people write it."""
    return one_line(name.replace("_", " "))


def capital(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def listed(items: Iterable[object], limit: int = 12) -> str:
    """Items joined by commas, with a count in place of those past the limit."""
    names = [str(item) for item in items]
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more if names else "none"


def joined(items: Iterable[object]) -> str:
    """'a', 'a and b', 'a, b and c'."""
    *first, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    """'1 plan', '2 plans'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    """A cost, which is never shown as 0 when it is unknown or merely small."""
    if cost is None:
        return "cost unknown"
    if cost < 0.0001:
        return "under $0.0001" if cost else "$0"
    return f"${cost:,.4f}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    by_form = {fold(option): option for option in known}
    if nearest := difflib.get_close_matches(fold(name[:100]), by_form, n=1):
        return f"Did you mean '{by_form[nearest[0]]}'?"
    return f"Known: {listed(by_form.values(), 16)}."
