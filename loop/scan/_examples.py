"""Judge pairs of capabilities by their example utterances.

Separability alone is a coarse verdict: it counts hits among twenty or so examples, and true
duplicates scatter on both sides of one half. Likeness uses the distances behind those hits.
"""

from collections.abc import Iterator

import numpy as np

from loop.records.text import stem, words
from loop.scan._flags import Flag, flags, level
from loop.scan._lexical import Lexicon
from loop.scan._meaning import Meaning
from loop.scan._report import Basis
from loop.scan._space import Floats, Ints, Measures, Space

# Likeness from which a pair is a duplicate, and from which it overlaps.
LEXICAL = 0.71, 0.58
EMBEDDING = 0.79, 0.66
# The same for pairs that share hardly a word: likeness of meaning, less similarity of wording.
REWORDED = 0.65, 0.55
# The contrast at which each side has a word of its own, so that what they share is boilerplate.
NAMED_APART = 0.8


def by_examples(groups: list[list[str]], *, embed: bool) -> Iterator[Flag]:
    """The flagged pairs. Each group has three or more utterances, or none."""
    wording = Lexicon([[list(map(stem, words(text))) for text in group] for group in groups])
    meaning = Meaning(groups) if embed else None
    pairs = wording.close_pairs(0.25)
    if meaning:
        pairs = np.unique(np.vstack([pairs, meaning.close_pairs(0.5)]), axis=0)
    lexical = wording.measure(pairs)
    unnamed = wording.contrast(pairs) < NAMED_APART
    scores = {"lexical": likeness(wording, pairs, lexical)}
    levels: dict[Basis, Ints] = {"lexical": level(scores["lexical"], LEXICAL) * unnamed}
    if meaning:
        read = meaning.reads(pairs)
        found = meaning.measure(pairs[read])
        embedding, reworded = np.full((2, len(pairs)), np.nan)
        embedding[read] = likeness(meaning, pairs[read], found)
        reworded[read] = _reworded(meaning, found, lexical.similarity[read])
        scores |= {"embedding": embedding, "reworded": reworded}
        boilerplate = ~unnamed & (lexical.similarity >= 0.2)
        levels["embedding"] = np.maximum(
            level(embedding, EMBEDDING) * ~boilerplate, level(reworded, REWORDED)
        )
    yield from flags(pairs, scores, levels)


def likeness(space: Space, pairs: Ints, found: Measures) -> Floats:
    """Near 1 when two sets of examples could be samples of one, and lower as they part."""
    examples = np.minimum(2 / (1 / space.sizes[pairs]).sum(axis=1), 40)
    parted = np.maximum(found.margin, -1) * np.sqrt(examples / 10) / 4
    score: Floats = (found.similarity + _ratio(found.across, found.within) - parted) / 2
    return np.minimum(score, 1)


def _reworded(meaning: Meaning, found: Measures, shared_wording: Floats) -> Floats:
    """How much closer in meaning a pair is than its words explain; NaN if it shares many.

    Each side's favourite words hold its examples together, so likeness misses such pairs.
    """
    usual = meaning.background(found.across)
    excess = _ratio(found.across - usual, found.within - usual) - shared_wording
    return np.where((shared_wording < 0.2) & (found.similarity >= 0.6), excess, np.nan)


def _ratio(across: Floats, within: Floats) -> Floats:
    return np.minimum(across / np.maximum(within, 1e-3), 1.1)
