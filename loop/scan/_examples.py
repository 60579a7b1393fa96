"""Judge pairs of capabilities by their example utterances.

Separability alone is a coarse verdict: it counts hits among twenty or so examples, and true
duplicates scatter on both sides of one half. Likeness uses the distances behind those hits.
"""

from collections.abc import Iterator

import numpy as np

from loop.scan._flags import Flag, flags, level
from loop.scan._lexical import Corpus
from loop.scan._meaning import Meaning
from loop.scan._report import Basis
from loop.scan._space import Floats, Ints, Measures, Space

# Likeness from which a pair is a duplicate, and from which it overlaps.
LEXICAL = 0.72, 0.62
EMBEDDING = 0.82, 0.68
# The same for pairs that share hardly a word: see `_reworded`.
REWORDED = 0.5, 0.38
# The contrast from which each side has a word of its own, so that the rest is boilerplate.
NAMED_APART = 0.8, 0.65


def by_examples(corpus: Corpus, *, embed: bool) -> Iterator[Flag]:
    """The flagged pairs. Each group has three or more utterances, or none."""
    wording = corpus.stems()
    meaning = Meaning(corpus.groups) if embed else None
    pairs = wording.close_pairs(0.35)
    if meaning:
        pairs = np.unique(np.vstack([pairs, meaning.close_pairs(0.5)]), axis=0)
    if not len(pairs):
        return
    lexical = wording.measure(pairs)
    contrast = wording.contrast(pairs)
    scores = {"lexical": _likeness(wording, pairs, lexical)}
    levels: dict[Basis, Ints] = {
        "lexical": _unless_named(level(scores["lexical"], LEXICAL), contrast)
    }
    if meaning:
        read = meaning.reads(pairs)
        found = meaning.measure(pairs[read])
        embedding, reworded = np.full((2, len(pairs)), np.nan)
        embedding[read] = _likeness(meaning, pairs[read], found)
        reworded[read] = _reworded(meaning, pairs[read], found, lexical.similarity[read])
        scores |= {"embedding": embedding, "reworded": reworded}
        levels["embedding"] = np.maximum(
            _unless_named(level(embedding, EMBEDDING), contrast), level(reworded, REWORDED)
        )
    yield from flags(pairs, scores, levels)


def _likeness(space: Space, pairs: Ints, found: Measures) -> Floats:
    """Near 1 when two sets of examples could be samples of one, and lower as they part."""
    examples = np.minimum(2 / (1 / space.sizes[pairs]).sum(axis=1), 40)
    parted = np.maximum(found.margin, -1) * np.sqrt(examples / 10) / 4
    score: Floats = (found.similarity + _ratio(found.across, found.within) - parted) / 2
    return np.minimum(score, 1)


def _unless_named(levels: Ints, contrast: Floats) -> Ints:
    return np.where(contrast < np.where(levels == 2, *NAMED_APART), levels, 0)


def _reworded(meaning: Meaning, pairs: Ints, found: Measures, shared_wording: Floats) -> Floats:
    """How much closer in meaning a pair is than its words explain; NaN if it shares many.

    Each side's favourite words hold its examples together, so likeness misses such pairs.
    """
    usual = meaning.background(pairs, found.across)
    excess = _ratio(found.across - usual, found.within - usual) - 3 * shared_wording
    return np.where((shared_wording < 0.2) & (found.similarity >= 0.5), excess, np.nan)


def _ratio(across: Floats, within: Floats) -> Floats:
    return np.minimum(across / np.maximum(within, 1e-3), 1.1)
