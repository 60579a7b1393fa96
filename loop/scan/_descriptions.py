"""Judge pairs of capabilities by their descriptions, where examples are lacking."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from loop.records.languages import stem
from loop.records.request import Capability
from loop.records.text import words
from loop.scan._flags import Flag, flags, level
from loop.scan._lexical import Corpus
from loop.scan._meaning import Meaning
from loop.scan._report import Basis
from loop.scan._space import Ints

# Similarity from which a pair is a duplicate, and from which it overlaps.
LEXICAL = 0.7, 0.6
EMBEDDING = 0.86, 0.75

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def by_descriptions(
    capabilities: list[Capability], lacking: list[bool], *, embed: bool
) -> Iterator[Flag]:
    """The flagged pairs of which at least one is `lacking` examples."""
    texts = _without_boilerplate([each.description for each in capabilities])
    groups = [[text] if text else [] for text in texts]
    wording = Corpus(groups).stems()
    meaning = Meaning(groups) if embed else None
    pairs = wording.close_pairs(min(LEXICAL))
    if meaning:
        pairs = np.unique(np.vstack([pairs, meaning.close_pairs(min(EMBEDDING))]), axis=0)
    pairs = pairs[np.array(lacking)[pairs].any(axis=1)]
    scores = {"lexical": wording.similarity(pairs)}
    most = np.array(
        [1 if _named_apart(capabilities[a], capabilities[b]) else 2 for a, b in pairs], int
    )
    levels: dict[Basis, Ints] = {"lexical": np.minimum(level(scores["lexical"], LEXICAL), most)}
    if meaning:
        scores["embedding"] = np.where(meaning.reads(pairs), meaning.similarity(pairs), np.nan)
        levels["embedding"] = level(scores["embedding"], EMBEDDING)
    for flag in flags(pairs, scores, levels):
        yield flag._replace(basis=["description", *flag.basis])


def _named_apart(a: Capability, b: Capability) -> bool:
    """Whether each id has a word that only its description uses: create_issue, create_branch."""
    left, right = _stems(a.description), _stems(b.description)
    return bool(_stems(a.id) & (left - right) and _stems(b.id) & (right - left))


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text)))


def _without_boilerplate(texts: list[str]) -> list[str]:
    """Each text less the sentences that three or more different texts share, if it has others."""
    split = {text: _SENTENCE_END.split(text) for text in texts}
    uses = Counter(sentence for sentences in split.values() for sentence in set(sentences))
    return [
        " ".join(each for each in split[text] if uses[each] < 3).strip() or text for text in texts
    ]
