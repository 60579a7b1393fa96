"""Judge pairs of capabilities by their descriptions, where examples are lacking."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from loop.records.text import stem, words
from loop.scan._flags import Flag, flags, level
from loop.scan._lexical import Lexicon
from loop.scan._meaning import Meaning
from loop.scan._report import Basis
from loop.scan._space import Ints

# Similarity from which a pair is a duplicate, and from which it overlaps.
LEXICAL = 0.75, 0.65
EMBEDDING = 0.87, 0.8

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def by_descriptions(texts: list[str], lacking: list[bool], *, embed: bool) -> Iterator[Flag]:
    """The flagged pairs of which at least one is `lacking` examples."""
    groups = [[text] if text else [] for text in _without_boilerplate(texts)]
    wording = Lexicon([[list(map(stem, words(text))) for text in group] for group in groups])
    meaning = Meaning(groups) if embed else None
    pairs = wording.close_pairs(min(LEXICAL))
    if meaning:
        pairs = np.unique(np.vstack([pairs, meaning.close_pairs(min(EMBEDDING))]), axis=0)
    pairs = pairs[np.array(lacking)[pairs].any(axis=1)]
    scores = {"lexical": wording.similarity(pairs)}
    levels: dict[Basis, Ints] = {"lexical": level(scores["lexical"], LEXICAL)}
    if meaning:
        scores["embedding"] = np.where(meaning.reads(pairs), meaning.similarity(pairs), np.nan)
        levels["embedding"] = level(scores["embedding"], EMBEDDING)
    for flag in flags(pairs, scores, levels):
        yield flag._replace(basis=["description", *flag.basis])


def _without_boilerplate(texts: list[str]) -> list[str]:
    """Each text less the sentences that three or more different texts share, if it has others."""
    split = {text: _SENTENCE_END.split(text) for text in texts}
    uses = Counter(sentence for sentences in split.values() for sentence in set(sentences))
    return [
        " ".join(each for each in split[text] if uses[each] < 3).strip() or text for text in texts
    ]
