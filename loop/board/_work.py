"""A piece of work as the weighted terms by which it is indexed and compared.

Stored indexes depend on these rules: changing them takes a migration that indexes again.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from loop.database.keywords import keywords
from loop.records.languages import stem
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
    plan: Plan | None
    terms: Weights
    spelling: dict[str, str]
    """A word of the text for each term."""
    title_key: Weights
    """One term for the whole title, which finds a copy even if all its words are common."""
    plan_keys: Weights

    @property
    def keys(self) -> Weights:
        """All that it is indexed under."""
        return self.terms | self.title_key | self.plan_keys


def analyse(title: str, description: str, plan: Plan | None) -> Work:
    """The terms of some work's text, and of its plan."""
    terms, spelling = _weigh(title, description[:_MAX_CHARACTERS])
    return Work(
        text=f"{title}\n{description}",
        plan=plan,
        terms=terms,
        spelling=spelling,
        title_key={_key(f"title {title}"): UNIT},
        plan_keys=_scaled({_key(marker): 1 for marker in markers(plan)} if plan else {}),
    )


@lru_cache(maxsize=32)  # A task's suggestions are mostly asked for just after it is submitted.
def _weigh(title: str, description: str) -> tuple[Weights, dict[str, str]]:
    """Weigh terms by how often they occur, and by whether the title has them."""
    in_title = _words(title) or [_key(title)]
    found = in_title + _words(description)
    title_terms = set(map(stem, in_title))
    weights = {
        term: 1 + math.log(count) + _TITLE_BONUS * (term in title_terms)
        for term, count in Counter(map(stem, found)).items()
    }
    return _scaled(weights), {stem(word): word for word in reversed(found)} | {_key(title): title}


def _words(text: str) -> list[str]:
    """Keywords. `readFile` and `3.4.1` count both whole and in their parts."""
    whole = [word.lower() for word in _IDENTIFIER.findall(text) if _HUMP.search(word)]
    return keywords(_HUMP.sub(" ", text)) + whole + _VERSION.findall(text)


def _key(text: str) -> str:
    """A short term for any text, which no word can equal."""
    return f"#{blake2b(fold(text).encode(), digest_size=8).hexdigest()}#"


def _scaled(weights: dict[str, float]) -> Weights:
    length = math.hypot(*weights.values())
    return {term: math.ceil(UNIT * weight / length) for term, weight in weights.items()}
