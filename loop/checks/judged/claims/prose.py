"""The sentences of a plan, the words around a place in one, and the participants that it names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loop.records.plan import Plan, Stage
from loop.records.request import LoadedRequest, Participant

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

_DOUBTS = {
    "de": r"\b(?:nicht|kein|ohne|nie|weder|statt|anstelle|ausgeschl|entf|fehl|abgelaufen|wenn|"
    r"falls|ob\b|soll|m[uü]ss|w[ie]rd|nur|prüf|beantrag|erw[ei]rb|als\b|zu\b|würde|wäre|absage)",
    "es": r"\b(?:no|ni|sin|si|nunca|solo|sólo|que)\b|\b(?:lugar|vez|exclu|descart|care|caduc|deb|"
    r"verific|comprueb|solicit|obt|exig|requ|demasiado)",
    "fr": r"\b(?:ne|n|pas|ni|sans|si|que|trop)\b|\b(?:aucun|lieu|exclu|écart|manqu|expir|doi|"
    r"seul|vérifi|demand|obt|exig|contraire)",
    "zh": "[不没无未非勿若须需仅只将比]|排除|取消|如果|申请|过期|代替|取代|放弃|核|要求|避免",
}


class Passage(NamedTuple):
    """One of a plan's texts."""

    place: str
    """What a message calls it."""
    text: str
    actors: list[str]
    """Who acts in it, where the plan says."""
    stage: Stage | None = None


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
        yield Passage(f"Stage {stage.number}", stage.description, plan.holders(stage.by), stage)
    for number, edge in enumerate(plan.edges, 1):
        yield Passage(f"Edge {number}", edge.what, plan.holders(edge.from_))


def is_affirmed(text: str, language: str) -> bool:
    """Whether a sentence that is not English surely neither denies, supposes nor looks ahead."""
    return language in _DOUBTS and not re.search(_DOUBTS[language], text, re.I)


def clause(text: str, start: int, end: int) -> Around:
    """The rest of the clause that holds `text[start:end]`."""
    return _around(_CLAUSE_END, text, start, end)


def sentence(text: str, start: int, end: int) -> Around:
    """The rest of the sentence that holds `text[start:end]`."""
    return _around(SENTENCE_END, text, start, end)


def _around(boundary: re.Pattern[str], text: str, start: int, end: int) -> Around:
    before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
    return Around(boundary.split(before)[-1], boundary.split(after, maxsplit=1)[0])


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
        self._starts: dict[str, set[str]] = {}
        for name, who in self._full.items():
            self._starts.setdefault(name[0], set()).add(who)
        self._short = {
            word: each.id
            for each in request.participants
            for word, *_ in spellings(each)
            if len(word) > 2 and len(users[word]) == 1 and word not in written
            if word.title() in written or each.name or any(c.facts for c in each.capabilities)
        }

    def may_name_others(self, text: str, known: set[str]) -> bool:
        """A quick look, which is never wrongly false."""
        starts = self._starts.keys() & map(str.casefold, _WORD.findall(text))
        return any(self._starts[word] - known for word in starts)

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
