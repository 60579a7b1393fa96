"""Texts in TF-IDF space."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import sparse

from loop.records.languages import stem
from loop.records.text import words
from loop.scan._space import Floats, Ints, Space, unit

_TERMS_SHOWN = 5


class Corpus:
    """A group of texts for each capability, with their words counted once for both lexicons."""

    def __init__(self, groups: list[list[str]]) -> None:
        self.groups = groups
        self._counts, self._words = _count([words(text) for group in groups for text in group])

    def stems(self) -> "Lexicon":
        """The space that verdicts rest on."""
        return self._lexicon([[stem(word)] for word in self._words])

    def whole_words(self) -> "Lexicon":
        """The space of a report's separability and terms: no stemming, and no lone letters."""
        return self._lexicon([[] if len(w) == 1 and w.isascii() else [w] for w in self._words])

    def _lexicon(self, terms_of_words: list[list[str]]) -> "Lexicon":
        word_to_term, terms = _count(terms_of_words)
        return Lexicon(self._counts @ word_to_term, terms, [*map(len, self.groups)])


class Lexicon(Space):
    """Term counts turned into weights.

    Document frequency counts capabilities, so what many of them say weighs little.
    """

    def __init__(self, counts: Any, terms: list[str], sizes: list[int]) -> None:
        weights = counts.sorted_indices()
        self._holding = Space(weights.sign(), sizes).sums
        frequency = self._holding.sign().sum(axis=0)
        rarity = 1 + np.log((1 + np.count_nonzero(sizes)) / (1 + frequency))
        weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
        super().__init__(unit(weights), sizes)
        self._terms = terms
        self._profiles: dict[int, dict[str, float]] = {}

    def contrast(self, pairs: Ints) -> Floats:
        """How well one word on each side tells the two apart: the share of that side's texts
        that hold the word less the share of the other's, averaged over the sides.
        """
        shares = sparse.diags_array(1 / np.maximum(self.sizes, 1), format="csr") @ self._holding
        gaps = shares[pairs[:, 0]] - shares[pairs[:, 1]]
        contrast: Floats = (gaps.max(axis=1) - gaps.min(axis=1)).toarray() / 2
        return contrast

    def terms(self, a: int, b: int) -> dict[str, list[str]]:
        """The weightiest terms that both use, that only `a` uses, and that only `b` uses."""
        left, right = self._profile(a), self._profile(b)
        shared = ((term, min(left[term], right[term])) for term in left if term in right)
        return {
            "shared_terms": _top(shared),
            "only_a": _top(item for item in left.items() if item[0] not in right),
            "only_b": _top(item for item in right.items() if item[0] not in left),
        }

    def _profile(self, capability: int) -> dict[str, float]:
        if capability not in self._profiles:
            span = slice(*self.centroids.indptr[capability : capability + 2])
            terms = (self._terms[column] for column in self.centroids.indices[span])
            weights = self.centroids.data[span].round(6).tolist()
            self._profiles[capability] = dict(sorted(zip(terms, weights, strict=True)))
        return self._profiles[capability]


def _count(lists: list[list[str]]) -> tuple[Any, list[str]]:
    """A sparse row of counts for each list, and the item that each column stands for."""
    columns: dict[str, int] = {}
    column = [columns.setdefault(item, len(columns)) for items in lists for item in items]
    row = np.repeat(np.arange(len(lists)), [*map(len, lists)])
    shape = len(lists), len(columns)
    return sparse.csr_array((np.ones(len(column)), (row, column)), shape=shape), list(columns)


def _top(weighted: Iterable[tuple[str, float]]) -> list[str]:
    return [term for term, _ in sorted(weighted, key=itemgetter(1), reverse=True)[:_TERMS_SHOWN]]
