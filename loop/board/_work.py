"""A piece of work as the weighted terms by which it is indexed and compared.

Every task is indexed as if it were English, and one in another language by its own stems too.
Stored indexes depend on the English rules: changing them takes a migration that indexes again.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from loop.database.keywords import keywords, root
from loop.records.languages import ENGLISH
from loop.records.markers import markers
from loop.records.plan import Plan
from loop.records.text import fold

Weights = dict[str, int]
"""Terms and their weights, scaled so that the squares sum to UNIT squared."""

UNIT = 1000

_TITLE_BONUS = 2
_MAX_CHARACTERS = 10_000
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_IDENTIFIER = re.compile(r"\b[A-Za-z0-9]{1,60}?(?:[a-z0-9][A-Z]|[A-Z][a-z])[A-Za-z0-9]{0,60}")
_VERSION = re.compile(r"\d{1,9}(?:[.-]\d{1,9}){1,5}")


@dataclass(frozen=True)
class Work:
    """A task, or work that may become one."""

    text: str
    language: str
    plan: Plan | None
    terms: Weights
    english_terms: Weights
    """The terms if it is read as English, which are the ones stored with a task."""
    spelling: dict[str, str]
    """A word of the text for each term."""
    title_key: Weights
    """One term for the whole title, which finds a copy even if all its words are common."""
    plan_keys: Weights

    @property
    def keys(self) -> Weights:
        """All that it is indexed under."""
        return self.english_terms | self.terms | self.title_key | self.plan_keys


def analyse(title: str, description: str, plan: Plan | None, language: str) -> Work:
    """The terms of some work's text, and of its plan."""
    terms, spelling = weigh(title, description, language)
    return Work(
        text=f"{title}\n{description}",
        language=language,
        plan=plan,
        terms=terms,
        english_terms=weigh(title, description, ENGLISH)[0],
        spelling=spelling,
        title_key={_key(f"title {title}"): UNIT},
        plan_keys=_scaled({_key(marker): 1 for marker in markers(plan)} if plan else {}),
    )


def weigh(title: str, description: str, language: str) -> tuple[Weights, dict[str, str]]:
    """Terms, weighed by their count and by whether the title has them, and a word for each."""
    return _weigh(title, description[:_MAX_CHARACTERS], language)


@lru_cache(maxsize=256)  # Suggestions follow a submission, and the newest tasks are read often.
def _weigh(title: str, description: str, language: str) -> tuple[Weights, dict[str, str]]:
    in_title = _words(title, language) or [_key(title)]
    found = [(root(word, language), word) for word in in_title + _words(description, language)]
    title_terms = {term for term, _ in found[: len(in_title)]}
    weights = {
        term: 1 + math.log(count) + _TITLE_BONUS * (term in title_terms)
        for term, count in Counter(term for term, _ in found).items()
    }
    return _scaled(weights), dict(reversed(found)) | {_key(title): title}


def _words(text: str, language: str) -> list[str]:
    """Keywords. `readFile` and `3.4.1` count both whole and in their parts."""
    whole = [word.lower() for word in _IDENTIFIER.findall(text) if _HUMP.search(word)]
    return keywords(_HUMP.sub(" ", text), language) + whole + _VERSION.findall(text)


def _key(text: str) -> str:
    """A short term for any text, which no word can equal."""
    return f"#{blake2b(fold(text).encode(), digest_size=8).hexdigest()}#"


def _scaled(weights: dict[str, float]) -> Weights:
    length = math.hypot(*weights.values())
    return {term: math.ceil(UNIT * weight / length) for term, weight in weights.items()}
