"""Find a participant in runs and in other data, for erasure."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from loop.records.data import Data
from loop.records.text import fold, words
from loop.runs.links import read_object, threads
from loop.runs.store import Link, Runs

_PARTIES = ("participant", "supplier")
_CASTS = ("participants", "suppliers")
# PlanLoop's and a vocabulary's words, which say nothing of anyone who happens to be called so.
_NOBODYS = {"templates", "vocabulary", "policy", "role", "operator", "action", "type"}
_TYPED = ("by", "reason", "instruction")
_FREE_KEYS = {"output", "metadata", "details", "arguments"}


class Traces:
    """A participant's ids and names, which `learn` collects from the runs that hold it."""

    def __init__(self, participant: str, mentioning: Iterable[str]) -> None:
        self._typed = fold(participant)
        self._own = {self._typed}
        self._others: set[str] = set()
        self._asked = {_spelt(text) for text in mentioning}
        self._patterns: dict[bool, re.Pattern[str]] = {}

    def learn(self, data: object) -> bool:
        """Whether the data has the participant as a party."""
        held = False
        for party in _parties(data):
            held |= (is_ours := self._typed in party)
            (self._own if is_ours else self._others).update(party)
        self._patterns.clear()
        return held

    def concerns(self, data: object, however_short: bool = False) -> bool:
        """Whether any text in it is the id or a name, or has one as whole words.

        A number, or one or two Latin letters, would be found in any prose, so it is not sought
        there unless `however_short`.
        """
        if not (pattern := self._patterns.get(however_short)):
            pattern = self._patterns[however_short] = self._compile(however_short)
        return self.was_asked_for(data) or any(
            (len(text) < 300 and fold(text) in self._own) or any(pattern.findall(_spelt(text)))
            for text in _texts(data)
        )

    def was_asked_for(self, data: object) -> bool:
        """Whether it has any of the texts of `mentioning`."""
        spelt = map(_spelt, _texts(data) if self._asked else ())
        return any(asked in text for text in spelt for asked in self._asked)

    def _compile(self, however_short: bool) -> re.Pattern[str]:
        """Another's longer name comes first, so that `Acme East` is no mention of `acme`."""
        unsought = r"\W*" if however_short else r"[a-z]{1,2}|\d*|\W*"
        own = {_spelt(name) for name in self._own if not re.fullmatch(unsought, name)}
        longer = {n for n in map(_spelt, self._others) if any(o in n for o in own)} - own

        def either(names: set[str]) -> str:
            ordered = sorted(names, key=len, reverse=True)
            return "|".join(re.escape(name[:-1]) for name in ordered) or "(?!)"

        return re.compile(f"(?:{either(longer)}|({either(own)}))(?= )")


class Found(NamedTuple):
    """Runs, oldest first."""

    holders: list[Link]
    """It is a party to them."""
    carriers: list[Link]
    """They took its name over from those runs, the board, a lesson or a draft's documents."""
    mentions: list[Link]
    """Their own prose has the same words, which may mean something else."""


def search(runs: Runs, traces: Traces) -> Found:
    """Reads every log twice, as the names are known only after the first time."""
    links = [entry.link for entry in runs.entries()]
    whole = [link for link in links if not link.erased]
    holders = [link for link in whole if traces.learn(_content(link))]
    held, ids = {link.run.name for link in holders}, {link.run_id for link in holders}
    kin = {
        link.run_id
        for thread in threads(links)
        if any(link.run_id in ids for link in thread)
        for link in thread
    }
    found, heirs = Found(holders, [], []), set(ids)
    for link in whole:
        if link.run.name in held:
            continue
        content = _content(link)
        if is_heir := not heirs.isdisjoint(link.related):
            heirs.add(link.run_id)
        if not (traces.concerns(content) or (is_heir and traces.concerns(_typed(content), True))):
            continue
        borrowed = [each.get(key) for each in content for key in ("lessons", "overlaps", "damaged")]
        carries = link.run_id in kin or link.job == "draft" or traces.concerns(borrowed)
        (found.carriers if carries or traces.was_asked_for(content) else found.mentions).append(
            link
        )
    return found


def _content(link: Link) -> list[Data]:
    """A run's inputs, replies and results. Its prompts and verdicts are made of these."""
    run = link.run
    lines = run.log().split(b"\n") if run.first_line() else []
    found = []
    for line in filter(None, [*lines, run.result()]):
        data = read_object(line) or {"damaged": line.decode(errors="replace").replace("\\n", " ")}
        match data:
            case {"event": "start", "inputs": dict(part)} | {"event": "end", "result": dict(part)}:
                found.append(part)
            case {"event": "reply", "text": text}:
                found.append({"text": text})
            case {"event": "call" | "verdict"}:
                pass
            case _:
                found.append(data)
    return found


def _typed(content: list[Data]) -> list[object]:
    """What a person wrote about the runs before it."""
    parts = [*content, *(each.get("revision") for each in content)]
    return [each.get(key) for each in parts if isinstance(each, dict) for key in _TYPED]


def _parties(data: Any) -> Iterator[set[str]]:
    """The id and the name of each participant that is listed or has a part."""
    if isinstance(data, list):
        for item in data:
            yield from _parties(item)
    elif isinstance(data, dict):
        for key, value in data.items():
            if key in _PARTIES and isinstance(value, str):
                yield {fold(value)}
            elif key in _CASTS and isinstance(value, list):
                for each in value:
                    names = [each.get("id"), each.get("name")] if isinstance(each, dict) else [each]
                    yield {fold(name) for name in names if name and isinstance(name, str)}
            if key not in _NOBODYS:
                yield from _parties(value)


def _texts(data: Any, free: bool = False) -> Iterator[str]:
    """`free` says that a user or a model chose the keys too."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, list):
        for item in data:
            yield from _texts(item, free)
    elif isinstance(data, dict):
        yield from data if free else ()
        for key, value in data.items():
            if free or key not in _NOBODYS:
                yield from _texts(value, free or key in _FREE_KEYS)


def _spelt(text: str) -> str:
    """Its words, each with a space on both sides."""
    return f" {' '.join(words(text))} "
