"""What is left of a plan without its labels: the parts that a generator cannot rename."""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from loop.checks.rules import Rules
from loop.records.languages import ENGLISH, stem
from loop.records.plan import Plan
from loop.records.text import is_unspaced, words

Cues = Mapping[str, tuple[set[str], set[str]]]
"""For each label: the stems that name it, and the words that do in scripts without spaces."""

_FILLER = {
    "en": "a an and are as at be by each every for from has have in into is it its of on or out s "
    "so that the their them then they this to up what which who with",
    "ar": "في من إلى الى على عن مع ثم أن ان أو او و كل هذا هذه ذلك التي الذي ما بعد قبل حتى",
    "de": "der die das den dem des ein eine einen einem einer eines und oder in im ins an am auf "
    "aus bei beim mit nach von vom zu zum zur für sich sie ihr ihre ihren ist sind wird werden "
    "jede jeder jedes jeden jedem dann",
    "es": "el la los las un una unos unas y o de del a al en con por para que se su sus cada es",
    "fr": "le la les l un une des du de d et ou à au aux en dans sur par pour avec que qui se s "
    "son sa ses leur leurs chaque est sont",
    "it": "il lo la i gli le l un una e o di del della dei delle a al alla ai in nel nella con per "
    "da che si ogni è sono",
    "nl": "de het een en of in op aan bij met naar van voor te die dat zich hun elke is zijn wordt",
    "pl": "i w z na do o od po dla się że oraz przez jest są",
    "pt": "o a os as um uma e ou de do da dos das em no na nos nas ao com por para que se cada é",
    "ru": "и в во на с со к по из у о от до за для что как их его это",
}
_FILLER_WORDS = {language: frozenset(words(text)) for language, text in _FILLER.items()}
_ONLY_ENGLISH = frozenset(words("the and of to with each from their"))
_ARABIC_VOWELS = re.compile("[\u0640\u064b-\u0652]")
_GERMAN_VERB = re.compile(r"^ge(?=.{4})|(?<=.{3})t$")  # The stemmer leaves geprüft and prüft apart.
_HAN = re.compile("[\u3400-\u9fff]")
_HAN_FILLER = frozenset("的了在把和与是由给为每一个并后将从到向对")


def content(text: str, rules: Rules) -> frozenset[str]:
    """The stems of a sentence's words, without those that any sentence has."""
    language = rules.language
    filler = _FILLER_WORDS.get(language, frozenset())
    if language in ("ar", "fa", "ur"):  # Written at will, and they would split a word.
        text = _ARABIC_VOWELS.sub("", text)
    stems = {_stem(word, language) for word in words(text) if word not in filler}
    # Han also counts by characters, since a new one breaks two pairs.
    if _HAN.search(text):
        stems = {each for each in stems.union(_HAN.findall(text)) if _HAN_FILLER.isdisjoint(each)}
    return frozenset(stems)


def is_foreign(text: str, rules: Rules) -> bool:
    """Whether a text is not English. A request that states no language may still be in another."""
    return rules.language != ENGLISH or _ONLY_ENGLISH.isdisjoint(words(text))


def telling_words(rules: Rules) -> Cues:
    """The words for each telling action, and for the operators whose outlines have it."""
    return {
        action: _cues((*own, *more), rules.language)
        for action, (own, more) in rules.vocabulary.telling.items()
    }


def named(cues: Cues, text: str, stems: frozenset[str]) -> frozenset[str]:
    """The labels that a text with these stems names."""
    return frozenset(
        label
        for label, (spaced, unspaced) in cues.items()
        if spaced & stems or any(word in text for word in unspaced)
    )


@lru_cache(maxsize=64)
def _cues(names: tuple[str, ...], language: str) -> tuple[set[str], set[str]]:
    unspaced = set(filter(is_unspaced, names))
    # A vocabulary in German capitalises its nouns.
    spaced = (name if language == ENGLISH else name.casefold() for name in {*names} - unspaced)
    return {_stem(name, language) for name in spaced}, unspaced


def _stem(word: str, language: str) -> str:
    return _GERMAN_VERB.sub("", stem(word, "de")) if language == "de" else stem(word, language)


@dataclass(frozen=True, slots=True)
class Arrangement:
    """Who takes part with what, who is linked to whom, and who does what in which order."""

    cast: frozenset[str]
    uses: frozenset[tuple[str, str]]
    links: frozenset[frozenset[str]]
    actors: tuple[str, ...]
    """Who acts at each stage. Empty unless every stage says."""
    sentences: tuple[frozenset[str], ...]
    """The content words of each stage."""
    verbatim: tuple[Collection[str], ...]
    """Its words in order. To rules version 1, the same content words were the same sentence."""
    wording: frozenset[str]
    is_foreign: bool
    """Whether its sentences may be in a language whose words the vocabulary lacks."""
    telling: Mapping[str, frozenset[str]]
    """The vocabulary's telling actions that stages are labelled with, and those stages' words."""
    hinted: frozenset[str]
    """The telling actions that a stage's sentence names."""
    cited_for: frozenset[str]
    """Those that a cited capability is for, by its id or its opening words."""

    @property
    def outline(self) -> frozenset[Hashable]:
        """All but the wording, as one set."""
        turns = zip(self.actors, self.actors[1:], self.actors[2:], strict=False)
        return frozenset([*self.cast, *self.uses, *self.links, *turns, self.actors])


def arrangement(plan: Plan, rules: Rules) -> Arrangement:
    """The arrangement of a plan whose labels are mapped."""
    actors = tuple(map(plan.user, plan.stages))
    sentences = tuple(content(stage.description, rules) for stage in plan.stages)
    wording = frozenset[str]().union(*sentences)
    text = " ".join(stage.description for stage in plan.stages)
    cues = telling_words(rules)
    telling: dict[str, frozenset[str]] = {}
    for stage, said in zip(plan.stages, sentences, strict=True):
        if stage.action in cues:
            telling[stage.action] = said | telling.get(stage.action, frozenset())
    headings = " ".join(_heading(rules, *cited) for cited in plan.cited)
    return Arrangement(
        cast=frozenset(role.participant for role in plan.roles),
        uses=frozenset(plan.cited),
        links=frozenset(
            frozenset((a, b))
            for source, target in {(edge.from_, edge.to) for edge in plan.edges}
            for a, b in product(plan.holders(source), plan.holders(target))
            if a != b
        ),
        actors=actors if all(actors) else (),
        sentences=sentences,
        verbatim=tuple(words(s.description) for s in plan.stages),
        wording=wording,
        is_foreign=is_foreign(text, rules),
        telling=telling,
        hinted=named(cues, text, wording),
        cited_for=named(cues, headings, content(headings, rules)),
    )


def _heading(rules: Rules, participant: str, name: str) -> str:
    capability = rules.record.get(participant, {}).get(name)
    opening = capability.description.split()[:1] if capability else []
    return " ".join([*words(name)[-1:], *opening])[:80]
