"""Turn the scores of pairs into verdicts."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from loop.scan._report import Basis
from loop.scan._space import Floats, Ints


class Flag(NamedTuple):
    """A verdict on the capabilities at two positions."""

    a: int
    b: int
    kind: Literal["duplicate", "overlapping"]
    basis: list[Basis]
    scores: dict[str, float]


def level(scores: Floats, cuts: tuple[float, float]) -> Ints:
    """2 for a duplicate, 1 for an overlap, else 0."""
    levels: Ints = (scores[:, None] >= cuts).sum(axis=1)
    return levels


def flags(pairs: Ints, scores: dict[str, Floats], levels: dict[Basis, Ints]) -> Iterator[Flag]:
    """Join the evidence. Where meaning was measured it decides, and wording alone is an overlap."""
    for i in np.flatnonzero(sum(levels.values())):
        known = {name: float(of[i]) for name, of in scores.items() if not np.isnan(of[i])}
        duplicate = levels["embedding" if "embedding" in known else "lexical"][i] == 2
        basis = [name for name, of in levels.items() if of[i]]
        a, b = pairs[i].tolist()
        yield Flag(a, b, "duplicate" if duplicate else "overlapping", basis, known)
