"""The sentences of a plan, and the words around a place in one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loop.records.plan import Plan

REACH = 240
"""Characters on either side of a claim that can bear on it."""

_SPACE = r"\s"  # So that one pattern can stand in another's list of words.

SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b(?:Co|St|Dr|Mr|Ms|No))[.!?](?=\s|$)|[;\n。；！？]")
_CLAUSE_END = re.compile(
    rf"{SENTENCE_END.pattern}|,\s|[()—，]|\s[-–]\s|\b(?:but|while|whereas|so|because|since)\b"
)


def any_of(words: str) -> re.Pattern[str]:
    """Finds any of these patterns as whole words, in any case. `_` stands for a space."""
    return re.compile(rf"\b(?:{'|'.join(words.split()).replace('_', _SPACE)})\b", re.I)


def ending_in(words: str) -> re.Pattern[str]:
    """Like `any_of`, but only at the end of a text."""
    return re.compile(rf"{any_of(words).pattern}\W*$", re.I)


_ROUGHLY = "about around roughly approx(?:imately)? nearly almost some circa close_to"
_AT_MOST = "under below within inside less_than fewer_than up_to at_most no_more_than"
_AT_LEAST = "over above more_than at_least upwards_of"
ROUGHLY, AT_MOST, AT_LEAST = map(ending_in, (_ROUGHLY, _AT_MOST, _AT_LEAST))
HEDGE = ending_in(f"{_ROUGHLY} {_AT_MOST} {_AT_LEAST}")


class Passage(NamedTuple):
    """One of a plan's texts."""

    place: str
    """What a message calls it."""
    text: str
    actors: list[str]
    """Who acts in it, where the plan says."""


class Fault(NamedTuple):
    """Words that go beyond the record."""

    code: str
    quote: str
    advice: str
    """Completes a sentence that starts with the quote."""
    sure: bool = True
    """Whether it may fail the plan."""


class Around(NamedTuple):
    """The words on either side of a claim."""

    before: str
    after: str

    @property
    def both(self) -> str:
        return f"{self.before} {self.after}"


def passages(plan: Plan) -> Iterator[Passage]:
    """Every text that a reader of the plan would take at its word."""
    yield Passage("The title", plan.title, [])
    yield Passage("The summary", plan.summary, [])
    for stage in plan.stages:
        yield Passage(f"Stage {stage.number}", stage.description, plan.holders(stage.by))
    for number, edge in enumerate(plan.edges, 1):
        yield Passage(f"Edge {number}", edge.what, plan.holders(edge.from_))


def clause(text: str, start: int, end: int) -> Around:
    """The rest of the clause that holds `text[start:end]`."""
    return _around(_CLAUSE_END, text, start, end)


def sentence(text: str, start: int, end: int) -> Around:
    """The rest of the sentence that holds `text[start:end]`."""
    return _around(SENTENCE_END, text, start, end)


def _around(boundary: re.Pattern[str], text: str, start: int, end: int) -> Around:
    before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
    return Around(boundary.split(before)[-1], boundary.split(after, maxsplit=1)[0])
