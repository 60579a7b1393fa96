"""Sentences that name an excluded capability, or a tool that their stage does not use.

Whoever carries out a plan may go by its words, so this holds under every policy.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from loop.checks.judged.claims.prose import Fault, Passage, clause, ending_in
from loop.records.request import LoadedRequest
from loop.records.text import fold
from loop.records.vocabulary import uninflected

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_A-Za-z]+")
_JOINT = re.compile(r"[_.:/-]{0,2}|\s(?:(?:the|an?|its) )?")
_ARTICLES = {"the", "a", "an", "its"}
_VERB_AND_OBJECT = re.compile(
    r"\b(\w+) (?:the|its) (?:old )?[\w`'\"]+ (\w+)(?=[.,;]|$| (?:and|to)\b)"
)
"""As in "drop the orders table", but not "drop the orders table index"."""
_FILE_TYPE = re.compile(r"\.(?:csv|json|log|md|txt|ya?ml)\b")
_IDENTIFIER = re.compile(r"\w[_.:/]+\w|[a-z][A-Z]")
_CALLS = ending_in(r"(?:call|invok|execut)(?:e?s?|ing) run tool")
_USES = ending_in(r"us(?:es?|ing) with via through")
_NAMES = r"(?:[`'\"]?\w+(?:[_.-]\w+)+[`'\"]?(?:,|,? n?or|,? and) )*"
_DENIED = re.compile(
    r"\b(?:no|not|never|nor|neither|without|avoid\w*|unlike|instead of|rather than|in place of|"
    r"\w+n['’]t|cannot|skip\w*|exclud\w+|forbid\w*|bar(?:s|red)|bann?(?:s|ed)|rul\w+ out|than|"
    r"alternative)"
    r"(?: (?:an?|the|any|ever|need\w*|for|to|of|on|us(?:es?|ing)|call\w*|run\w*|invok\w+|"
    r"hav(?:e|ing)|requir\w+|rel(?:y|ies|ying)|resort\w*|tool|stage|step|excluded|forbidden))*"
    rf" {_NAMES}[`'\"]?$",
    re.I,
)
_UNUSED = re.compile(
    r"[`'\"()]*(?: tool)?(?:,? which)? (?:(?:is|are|was|stays|remains|being|has been) "
    r"(?:not|never|excluded|too|"
    r"barred|banned|forbidden|unused|un\w+able|off|ruled out|avoided|disallowed|prohibited)|"
    r"(?:may|must|can|will|need) ?(?:not|never)|isn['’]t|can['’]t|would)\b",
    re.I,
)


class _Mention(NamedTuple):
    start: int
    end: int
    name: str
    """The capability's folded id."""


class Capabilities:
    """Knows a request's excluded capabilities and its tools by the words of their ids."""

    def __init__(self, request: LoadedRequest) -> None:
        own = [c for each in request.participants if not each.terms for c in each.capabilities]
        self._barred = {fold(c.id) for c in own} & set(map(fold, request.exclude))
        self._tools = {fold(c.id) for c in own if c.is_call}
        # Every id is known, so that `drop_table_index` is not taken for `drop_table`.
        known = {fold(c.id): c.id for c in own} if self._barred or self._tools else {}
        self._ids = {_key(spelt): name for name, spelt in known.items()}
        self._in_prose = {_uninflected(_key(known[name])): name for name in self._barred}
        self._longest = max(map(len, self._ids), default=0)

    def misnamed(self, passage: Passage, used: set[str]) -> Iterator[Fault]:
        """`used` has the folded ids of all that the plan uses."""
        stage, text = passage.stage, passage.text
        for start, end, name in self._mentions(text):
            quote, (before, _) = text[start:end], clause(text, start, end)
            if _is_denied(text, start, end) or _FILE_TYPE.match(text, end):
                continue
            is_called = _CALLS.search(before) or text.startswith(("`", "(", " tool"), end)
            is_code = " " not in quote and (is_called or _IDENTIFIER.search(quote))
            if stage and not is_code and _words(quote) - _ARTICLES <= _words(stage.uses):
                continue  # "Restart the service" says what `rolling_restart_service` does.
            if name in self._barred and (is_code or _key(quote)[1:] or _USES.search(before)):
                yield _excluded(quote)
            elif name in self._tools and is_code:
                if stage and name != fold(stage.uses):
                    advice = "is not what this stage uses. Give it its own stage, or leave it out."
                    yield Fault("unused_tool", quote, advice)
                elif name not in used and (is_called or _USES.search(before)):
                    advice = "is used by no stage. Add one, or leave it out."
                    yield Fault("unused_tool", quote, advice)
        for found in _VERB_AND_OBJECT.finditer(text) if self._in_prose else ():
            said, start, end = _uninflected(_key(f"{found[1]} {found[2]}")), *found.span()
            is_own = stage and set(said) <= _words(stage.uses)
            if said in self._in_prose and not (is_own or _is_denied(text, start, end)):
                yield _excluded(found[0])
        # An argument is carried out as it stands: DROP TABLE in a query is no mere mention.
        values = json.dumps(list(stage.arguments.values())) if stage and self._barred else ""
        for start, end, name in self._mentions(values := values.replace("\\n", " ")):
            starts_a_command = values[:start].rstrip().endswith(('"', ";", "&", "|"))
            if name in self._barred and _key(name)[1:] and starts_a_command:
                yield _excluded(values[start:end])

    def _mentions(self, text: str) -> Iterator[_Mention]:
        """In order. Where two ids overlap, the longer counts."""
        words = list(_WORD.finditer(text)) if self._ids else []
        done = 0
        for at, first in enumerate(words):
            if first.start() < done or _is_inside(text, first.start()):
                continue
            key: tuple[str, ...] = ()
            end, longest = first.start(), None
            for word in words[at : at + 2 * self._longest]:
                if key and word[0] in _ARTICLES and text[end] == " ":
                    continue
                if not _JOINT.fullmatch(text, end, word.start()):
                    break
                key, end = key + _key(word[0]), word.end()
                name = self._ids.get(key)
                if not name and self._in_prose and " " in text[first.start() : end]:
                    name = self._in_prose.get(_uninflected(key))
                if name and not _is_inside(text, end):
                    longest = _Mention(first.start(), end, name)
            if longest:
                done = longest.end
                yield longest


def _key(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(name))


def _uninflected(key: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(uninflected, key))


def _words(text: str) -> set[str]:
    return set(_uninflected(_key(text)))


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIED.search(text, max(0, start - 200), start) or _UNUSED.match(text, end))


def _is_inside(text: str, at: int) -> bool:
    """Whether this place is in the middle of an identifier. Chinese puts no space round one."""
    pair = text[at - 1 : at + 1]
    return bool(at and re.fullmatch(r"\w\w", pair)) and not min(pair) < "\x80" < "\u0e00" < max(
        pair
    )


def _excluded(quote: str) -> Fault:
    return Fault("excluded_capability", quote, "is excluded: no plan may use it. Do without it.")
