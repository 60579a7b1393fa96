"""Texts in embedding space."""

import re

import numpy as np
from numpy.typing import NDArray

from loop.scan._space import Floats, Ints, Space
from loop.vectors import embed

_LETTER = re.compile(r"[^\W\d_]")
_LATIN = re.compile("[a-zA-Z\u00c0-\u024f]")


class Meaning(Space):
    """Each capability's texts as embeddings.

    To the model, texts in other scripts than Latin all look alike, so they are left out.
    """

    def __init__(self, groups: list[list[str]]) -> None:
        groups = [group if _is_latin(" ".join(group)) else [] for group in groups]
        super().__init__(embed([text for group in groups for text in group]), [*map(len, groups)])

    def reads(self, pairs: Ints) -> NDArray[np.bool_]:
        """Whether both sides were embedded."""
        return np.asarray(self.sizes[pairs].all(axis=1))

    def background(self, pairs: Ints, across: Floats) -> Floats:
        """The mean `across` from a pair to all others: what a common subject accounts for."""
        means = self.sums / np.maximum(self.sizes, 1)[:, None]
        to_all = means @ means.sum(axis=0) - (means**2).sum(axis=1)
        others = max(1, np.count_nonzero(self.sizes) - 2)
        background: Floats = (to_all[pairs].mean(axis=1) - across) / others
        return background


def _is_latin(text: str) -> bool:
    return len(_LATIN.findall(text)) > 0.8 * len(_LETTER.findall(text))
