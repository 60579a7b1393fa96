"""Where a text names a request's participants."""

import re
from collections import defaultdict
from typing import NamedTuple

from loop.records.request import LoadedRequest, Participant

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_JOINT = re.compile(r"[\s_&.'’-]{0,3}")
_LONGEST = 12


class Mention(NamedTuple):
    start: int
    end: int
    who: str


class Names:
    """Knows each participant by its id, its name, and a first word that is a proper noun.

    `ridge_machining` is also Ridge, but `hardware_store` is not Hardware.
    """

    def __init__(self, request: LoadedRequest, prose: list[str]) -> None:
        written = set(_WORD.findall(" ".join(prose)))
        full: dict[tuple[str, ...], set[str]] = defaultdict(set)
        users: dict[str, set[str]] = defaultdict(set)
        for each in request.participants:
            for name in spellings(each):
                full[name].add(each.id)
                for word in name:
                    users[word].add(each.id)
        self._full = {name: min(ids) for name, ids in full.items() if len(ids) == 1}
        self._starts = {name[0] for name in self._full}
        self._short = {
            word: each.id
            for each in request.participants
            for word, *_ in spellings(each)
            if len(word) > 2 and len(users[word]) == 1 and word not in written
            if word.title() in written or each.name or any(c.facts for c in each.capabilities)
        }

    def mentions(self, text: str) -> list[Mention]:
        """In order. Where two names overlap, the longer counts."""
        found: list[Mention] = []
        words = list(_WORD.finditer(text))
        for at, word in enumerate(words):
            key = word[0].casefold()
            if key not in self._starts or (found and word.start() < found[-1].end):
                continue
            name: tuple[str, ...] = ()
            end, longest = word.start(), None
            if word[0][0].isupper() and key in self._short and key != "the":
                longest = Mention(*word.span(), self._short[key])
            for part in words[at : at + _LONGEST]:
                if not _JOINT.fullmatch(text, end, part.start()):
                    break
                name, end = (*name, part[0].casefold()), part.end()
                if name in self._full:
                    longest = Mention(word.start(), end, self._full[name])
            found += [longest] if longest else []
        return found


def spellings(participant: Participant) -> list[tuple[str, ...]]:
    """The words of its id, and of its name."""
    names = (_WORD.findall(name.casefold()) for name in (participant.id, participant.name))
    # A name of one Latin letter would be found in any sentence.
    return [tuple(name) for name in names if len("".join(name)) > 1]
