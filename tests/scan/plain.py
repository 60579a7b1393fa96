"""Separability as it is defined, a pair at a time: the reference for the matrix version."""

import math
import re
from collections import Counter


def plain_vectors(groups):
    """A unit TF-IDF vector for each utterance of each capability."""
    counts = [[Counter(re.findall(r"\w\w+", text.lower())) for text in group] for group in groups]
    frequency = Counter(word for group in counts for word in set().union(*group))

    def weight(word, times):
        return (1 + math.log(times)) * (1 + math.log((1 + len(groups)) / (1 + frequency[word])))

    return [
        [_unit({word: weight(word, times) for word, times in text.items()}) for text in group]
        for group in counts
    ]


def plain_separability(a, b):
    return (_recall(a, b) + _recall(b, a)) / 2


def _recall(own, other):
    theirs = _centroid(other)
    hits = (
        _dot(vector, _centroid(own[:i] + own[i + 1 :])) > _dot(vector, theirs) + 1e-6
        for i, vector in enumerate(own)
    )
    return sum(hits) / len(own)


def _centroid(vectors):
    total = Counter()
    for vector in vectors:
        total.update(vector)
    return _unit(total)


def _unit(vector):
    length = math.hypot(*vector.values())
    return {word: weight / length for word, weight in vector.items()}


def _dot(left, right):
    return sum(weight * right.get(word, 0) for word, weight in left.items())
