"""What a goal counts, such as 500 valves and 2,000 gaskets, and which items those are."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from loop.jobs.draft.mentions import Mention, mentions
from loop.readers.units import is_known, unit_of
from loop.records.text import words
from loop.records.vocabulary import uninflected

PARTIES = r"(?:suppliers?|vendors?|bidders?|contractors?|sources?|firms?|compan(?:y|ies)|shops?)"

_THING = re.compile(
    r" ?(?:x |× ?)?(.{2,60}?)(?: (?:within|by|for|in|at|from|to|that|with|and|plus|under|on|as)\b"
    r"|[,;.:](?: |$)| [(&+]|$)"
)
_BUYS = re.compile(
    r"(?i)(?:^|\b(?:get|buy|order|source|procure|purchase|need|want|award|supply)s?:? (?:of |us )?)"
    r"(?:at least |exactly )?$"
)
_GOES_ON = re.compile(r"(?i)(?:\b(?:and|plus|also|with|as well as)|[,;&+]) (?:at least )?$")


class Need(NamedTuple):
    """One line item of a goal."""

    mention: Mention
    thing: str
    unit: str

    @property
    def quantity(self) -> Decimal:
        return self.mention.value


def need_at(text: str, mention: Mention) -> Need:
    """A quantity, with the words after it."""
    thing = found[1] if (found := _THING.match(text, mention.end)) else ""
    first, _, rest = thing.partition(" ")
    if rest and (is_known((unit := unit_of(first, beside_number=True)).name) or unit.is_count):
        return Need(mention, rest.removeprefix("of "), unit.name)
    return Need(mention, thing, "")


def needs(goal: str) -> list[Need]:
    """The quantities that follow a word such as "buy", and those that are listed with them."""
    found: list[Need] = []
    for mention in mentions(goal):
        before, need = goal[: mention.start], need_at(goal, mention)
        if mention.kind != "count" or not need.thing or not mention.value:
            continue
        is_listed = _BUYS.search(before) or (found and _GOES_ON.search(before))
        if is_listed and not re.search(rf"(?i)\b({PARTIES}|lines?|lots?)$", need.thing):
            found.append(need)
    return found


def forms(text: str) -> set[str]:
    """Its words, without plurals."""
    return set(map(uninflected, words(text)))


def item_for(thing: str, items: Mapping[str, Iterable[str]]) -> str | None:
    """The one item that a thing is. Each has its names, such as a number and a description."""
    own = forms(thing)
    named = {item: [its for its in map(forms, names) if its] for item, names in items.items()}
    for fits in (own.__eq__, own.issuperset, own.issubset):
        if found := [item for item, names in named.items() if any(map(fits, names))]:
            return None if found[1:] else found[0]
    return None
