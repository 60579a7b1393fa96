"""A text's language, and its words that are worth indexing.

Stored indexes depend on what English gives here. Other languages are worked out as they are read.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from stop_words import get_stop_words

from loop.records.languages import ENGLISH, OTHER, language_name, stem
from loop.records.text import words

_ENGLISH_FILLER = frozenset(
    words(
        """a about after all also am an and any are as at be because been before being both but by
        can could did do does each for from had has have he her here his how i if in into is it its
        just ll may me more most must my no nor not of on only or other our out over re s shall she
        should so some such t than that the their them then there these they this those to too us
        ve very was we were what when where which while who why will with would you your"""
    )
)

# Those with both a stemmer and a list of filler. A tie goes to the earlier.
_LANGUAGES = re.findall(r"\w+", "de fr es pt it nl sv da no fi pl cs hu ro ca tr id ru ar el hi")
_LONGEST_FILLER = 5  # The longer words of those lists include "cuenta" and "comprare".
_SAMPLE = 1000
_CLEAR_LEAD = 2
_GREEK_TO_CHINESE = re.compile("[\u0370-\u1dff\u2e80-\ud7ff]")

# The Arabic stemmer parts some words from their form with the article, so that goes first.
_ARTICLE = re.compile("^(?:[وف]?(?:[بك]?ال|لل))+(?=..)")
_VOWEL_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")


def language_of(text: str, context: Callable[[], str] = str) -> str:
    """The code of the text's language. If the text does not show it, its `context` may.

    Anything short of a clear lead for another language is English.
    """
    found = words(text[:_SAMPLE])
    language, lead = _leader(found)
    if 0 <= lead < _CLEAR_LEAD:
        language, lead = _leader(found + words(context()[:_SAMPLE]))
    return language if lead >= _CLEAR_LEAD else ENGLISH


def spelt(text: str, language: str = ENGLISH) -> list[str]:
    """The text's words, in lower case."""
    return words(text if language == ENGLISH else _VOWEL_MARKS.sub("", text))


def keywords(text: str, language: str = ENGLISH) -> list[str]:
    """The text's words, in lower case, without filler and without very long ones."""
    filler = _filler(language) | _ENGLISH_FILLER
    return [word for word in spelt(text, language) if word not in filler and len(word) <= 64]


@lru_cache(maxsize=50_000)
def root(word: str, language: str = ENGLISH) -> str:
    """A word without its affixes. English ones go too, as every language borrows its terms."""
    return stem(word if language == ENGLISH else stem(_ARTICLE.sub("", word), language))


def _leader(found: list[str]) -> tuple[str, int]:
    """The likeliest language but English, and by how much its evidence exceeds English's."""
    plain = {word for word in found if word.isascii() and len(word) > 1}
    accented = [word for word in found if not word.isascii()]
    other_script = [word for word in accented if _GREEK_TO_CHINESE.match(word)]
    letters = set("".join(accented))

    def evidence(language: str) -> tuple[int, int]:
        """Its filler and the words with its letters, where another script counts twice."""
        own = _letters(language)
        spelt_so = sum(not own.isdisjoint(word) for word in accented + other_script)
        return len(plain & _filler(language)) + spelt_so, len(own & letters)

    votes = {code: evidence(code) for code in _LANGUAGES} | {OTHER: (len(other_script), 0)}
    best = max(votes, key=votes.__getitem__)
    return best, votes[best][0] - len(plain & _ENGLISH_FILLER)


@cache
def _filler(language: str) -> frozenset[str]:
    if language not in _LANGUAGES:
        return frozenset()
    listed = words(" ".join(get_stop_words(language_name(language).lower())))
    return frozenset(word for word in listed if len(word) <= _LONGEST_FILLER)


@cache
def _letters(language: str) -> frozenset[str]:
    """The letters of a language's filler that English lacks."""
    return frozenset(letter for word in _filler(language) for letter in word if letter > "z")
