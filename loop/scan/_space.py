"""Capabilities as groups of vectors, sparse or dense, and the measures of a pair."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]

# A capability is measured against this many of its closest others, which bounds time and memory.
NEIGHBOURS = 25

_TINY = 1e-6
_CELLS_AT_ONCE = 2_000_000
_ROWS_AT_ONCE = 4_000


class Measures(NamedTuple):
    """One value for each pair. `docs/scan.md` defines them."""

    separability: Floats
    margin: Floats
    similarity: Floats
    across: Floats
    within: Floats


class Space:
    """Unit-length `rows`, of which each capability in turn owns as many as `sizes` says.

    Pairs are arrays of shape (n, 2) that hold the capabilities' positions.
    """

    def __init__(self, rows: Any, sizes: list[int]) -> None:
        self.rows, self.sizes = rows, np.array(sizes, np.intp)
        self.owner = np.repeat(np.arange(len(sizes)), self.sizes)
        self.sums = self.total(rows)
        self.squares: Floats = (self.sums * self.sums).sum(axis=1)
        self.centroids = unit(self.sums)

    def total(self, values: Any) -> Any:
        """The sum of each capability's rows of `values`."""
        count = len(self.owner)
        members = (np.ones(count, values.dtype), (self.owner, np.arange(count)))
        return sparse.csr_array(members, shape=(len(self.sizes), count)) @ values

    def close_pairs(self, floor: float) -> Ints:
        """Each capability with its closest others whose similarity reaches `floor`."""
        count = len(self.sizes)
        step, keep = max(1, _CELLS_AT_ONCE // count), min(count, NEIGHBOURS + 1)
        found = []
        for start in range(0, count, step):
            block = self.centroids[start : start + step] @ self.centroids.T
            block = block.toarray() if sparse.issparse(block) else block
            nearest = np.argpartition(-block, keep - 1, axis=1)[:, :keep]
            row, rank = np.nonzero(np.take_along_axis(block, nearest, axis=1) >= floor)
            found.append(np.column_stack([start + row, nearest[row, rank]]))
        pairs = np.sort(np.vstack(found), axis=1)
        return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)

    def similarity(self, pairs: Ints) -> Floats:
        """The cosine between the two centroids."""
        return _dots(self.centroids, pairs[:, 0], self.centroids, pairs[:, 1])

    def measure(self, pairs: Ints) -> Measures:
        """All measures, for pairs with two or more rows on each side."""
        a, b = pairs.T
        itself = (self.rows * self.rows).sum(axis=1)
        rest = _dots(self.rows, np.arange(len(self.owner)), self.sums, self.owner) - itself
        rest_length = np.sqrt(np.maximum(self.squares[self.owner] - 2 * rest - itself, _TINY))
        forth, back = (self._lead(rest / rest_length, *way) for way in ((a, b), (b, a)))
        hits, lead, variance = (forth + back) / 2
        within = self.total(rest) / np.maximum(self.sizes * (self.sizes - 1), 1)
        mean_length = np.sqrt(self.squares) / np.maximum(self.sizes, 1)
        similarity = self.similarity(pairs)
        return Measures(
            separability=hits,
            margin=2 * lead / np.sqrt(variance + 1e-4),
            similarity=similarity,
            across=similarity * mean_length[a] * mean_length[b],
            within=(within[a] + within[b]) / 2,
        )

    def _lead(self, to_own: Floats, own: Ints, other: Ints) -> Floats:
        """How much nearer the rows of `own` are to their own centroid, each left out of it in
        turn, than to that of `other`: the share that are nearer, the mean and the variance.
        """
        sizes, first = self.sizes[own], np.cumsum(self.sizes) - self.sizes
        pair = np.repeat(np.arange(len(own)), sizes)
        row = np.arange(len(pair)) + (first[own] - (np.cumsum(sizes) - sizes))[pair]
        lead = to_own[row] - _dots(self.rows, row, self.centroids, other[pair])
        hits, mean, square = (
            np.bincount(pair, values, len(own)) / sizes for values in (lead > _TINY, lead, lead**2)
        )
        return np.array([hits, mean, square - mean**2])


def unit(rows: Any) -> Any:
    """The rows at length 1. An empty row stays empty."""
    lengths = np.sqrt((rows * rows).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, _TINY), format="csr") @ rows


def _dots(left: Any, i: Ints, right: Any, j: Ints) -> Floats:
    """The product of row `i[n]` of `left` and row `j[n]` of `right`, for each n."""
    products = np.zeros(len(i))
    for start in range(0, len(i), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        products[part] = (left[i[part]] * right[j[part]]).sum(axis=1)
    return products
