"""Map a stray label by its declared synonyms and its form, or say why it is rejected.

A rejection costs a retry, while a wrong mapping corrupts the result, so nothing is guessed.
"""

import difflib

from loop.checks.judged.compounds import NEGATIONS, by_head
from loop.records.text import listed, quoted
from loop.records.vocabulary import KINDS, Kind, Vocabulary, form, label_words, uninflected

_REVERSALS = {"by", "from"}
_LONGEST = 80


def map_label(vocabulary: Vocabulary, kind: Kind, label: str) -> str | None:
    """The allowed label that `label` stands for, whole or by its head, if there is exactly one."""
    if whole := map_whole(vocabulary, kind, label):
        return whole
    if _is_known(vocabulary, label[:_LONGEST]):
        return None  # It is another kind's, or stands for two.
    targets = by_head(vocabulary, kind, label)
    return min(targets) if len(targets) == 1 else None


def map_whole(vocabulary: Vocabulary, kind: Kind, label: str) -> str | None:
    """As `map_label`, but never by a part of the label."""
    allowed = vocabulary.labels(kind)
    if label in allowed:
        return label
    if len(label) > _LONGEST or not (key := form(label)):
        return None
    targets = (
        [name for name in allowed if form(name) == key]
        or vocabulary.forms[kind].get(key)
        or _by_typo(vocabulary, kind, label)
    )
    return targets[0] if len(set(targets)) == 1 else None


def rejection(vocabulary: Vocabulary, kind: Kind, label: str) -> str:
    """Why the label is not allowed, and the nearest ones that are."""
    parts = label_words(label[:_LONGEST])
    others = [other for other in KINDS if other != kind and label in vocabulary.labels(other)]
    if others:
        reason = f"is among the {others[0]}s, not the {kind}s"
    elif NEGATIONS.intersection(parts):
        reason = "is a negation: say what does happen"
    elif kind == "edge" and _REVERSALS.intersection(parts[-1:]):
        reason = "runs backwards: swap from and to"
    else:
        reason = "is not in the vocabulary"
    return (
        f"The {kind} {quoted(label)} {reason}. Nearest: {listed(nearest(vocabulary, kind, label))}."
    )


def nearest(vocabulary: Vocabulary, kind: Kind, label: str) -> list[str]:
    """Three allowed labels: those that a word of it stands for, then those spelt most like it."""
    index = vocabulary.forms[kind]
    parts = [uninflected(word) for word in label_words(label[:_LONGEST])]
    named = [name for part in reversed(parts) for name in index.get(part, [])]
    alike = difflib.get_close_matches("_".join(parts), vocabulary.labels(kind), n=3, cutoff=0)
    return list(dict.fromkeys(named + alike))[:3]


def _is_known(vocabulary: Vocabulary, label: str) -> bool:
    return any(form(label) in vocabulary.forms[kind] for kind in KINDS)


def _by_typo(vocabulary: Vocabulary, kind: Kind, label: str) -> list[str]:
    if _is_known(vocabulary, label):
        return []  # A word that the vocabulary knows is not a slip.
    typed = "".join(label_words(label))
    return [name for name in vocabulary.labels(kind) if _is_slip(typed, "".join(label_words(name)))]


def _is_slip(typed: str, word: str) -> bool:
    """One slip of the keys. Changing a letter of a short word too often gives another word."""
    if len(word) < 5 or typed[0] != word[0]:
        return False
    at = next((i for i, (a, b) in enumerate(zip(typed, word, strict=False)) if a != b), None)
    at = min(len(typed), len(word)) if at is None else at
    mine, theirs = typed[at:], word[at:]
    dropped = mine == theirs[1:]
    swapped = mine[:2] == theirs[1::-1] and mine[2:] == theirs[2:]
    doubled = mine[1:] == theirs and mine[:1] == typed[at - 1]
    # A changed last letter turns a doer into the one done to.
    other = mine[1:] == theirs or (mine[1:] == theirs[1:] and len(mine) > 1)
    return dropped or swapped or doubled or (other and len(word) >= 8)
