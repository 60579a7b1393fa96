"""Texts in TF-IDF space."""

from collections.abc import Iterable
from heapq import nlargest

import numpy as np
from scipy import sparse

from loop.scan._space import Floats, Ints, Space, unit

_TERMS_SHOWN = 5


class Lexicon(Space):
    """For each capability, the terms of each of its texts.

    Document frequency counts capabilities, so what many of them say weighs little.
    """

    def __init__(self, groups: list[list[list[str]]]) -> None:
        texts = [text for group in groups for text in group]
        columns: dict[str, int] = {}
        column = [columns.setdefault(term, len(columns)) for text in texts for term in text]
        row = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        shape = len(texts), max(1, len(columns))
        weights = sparse.csr_array((np.ones(len(column)), (row, column)), shape=shape)
        sizes = [len(group) for group in groups]
        self._holding = Space(weights.sign(), sizes).sums
        frequency = self._holding.sign().sum(axis=0)
        rarity = 1 + np.log((1 + np.count_nonzero(sizes)) / (1 + frequency))
        weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
        super().__init__(unit(weights), sizes)
        self._terms = list(columns)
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


def _top(weighted: Iterable[tuple[str, float]]) -> list[str]:
    return [term for term, _ in nlargest(_TERMS_SHOWN, weighted, key=lambda item: item[1])]
