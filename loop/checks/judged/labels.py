"""Map a stray label by its declared synonyms, its form or its head, or say why it is rejected.

A rejection costs a retry, while a wrong mapping corrupts the result, so nothing is guessed.
"""

import difflib
import re
from itertools import pairwise, takewhile

from loop.records.text import listed, quoted, words
from loop.records.vocabulary import KINDS, Kind, Vocabulary, form, label_words, uninflected

Phrase = tuple[str, ...]

_LONGEST, _LONGEST_COMPOUND = 80, 160
_REVERSALS = {"by", "from"}
_NEGATIONS = frozenset(words("no non not never without anti ex former t cannot"))
_DOUBTS = _NEGATIONS | set(
    words(
        "or vs versus nor none nothing nobody neither zero skip skipped skipping avoid avoided "
        "cancel cancelled refuse refused refuses stop stops stopped omit omitted postpone delay "
        "lack failed fake false pseudo reverse reversed absent missing rival competing retired "
        "potential possible prospective aspiring would maybe un de dis counter self "
        "request await wait expect consider discuss attention whether"
    )
)
_PREPOSITIONS = frozenset(words("of for to at in on with from by via through who that"))
_PARTICLES = frozenset(words("in out up off back over down away"))
_ARTICLES = frozenset(words("the a an each every all any its their"))
_CONTAINERS = frozenset(
    map(uninflected, words("programme program network system session workshop project platform"))
)
_VAGUE_NOUNS = frozenset(words("member lead associate"))  # Of a family, in sales.
# These take their meaning from their object: "conduct interviews", "run a class".
_LIGHT_VERBS = frozenset(words("do make run work carry conduct undertake execute create"))


def map_label(vocabulary: Vocabulary, kind: Kind, label: str) -> str | None:
    """The allowed label that `label` stands for, whole or by its head, if there is exactly one."""
    if whole := map_whole(vocabulary, kind, label):
        return whole
    if _is_known(vocabulary, label[:_LONGEST]):
        return None  # It is another kind's, or stands for two.
    targets = _by_head(vocabulary, kind, label)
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
    elif _NEGATIONS.intersection(parts):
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


def _by_head(vocabulary: Vocabulary, kind: Kind, label: str) -> set[str]:
    """The labels that a compound can stand for: `ride_voucher_payer` is a kind of payer.

    A noun's head is its last word and a verb phrase's its first. A head counts alone only if the
    vocabulary never gives it another meaning: with `van provider` under one label and
    `care provider` under another, `provider` tells nothing.
    """
    if (
        len(label) > _LONGEST_COMPOUND
        or not _DOUBTS.isdisjoint(words(label))
        or re.search("[/&+|]", label)
    ):
        return set()
    parts = label_words(re.sub(r"\(.*?\)", " ", label))
    known = vocabulary.phrases[kind]
    if not parts:
        return set()
    if kind == "edge":
        return _edge(known, parts, words(label)[-1])
    if kind == "action":
        return _action(known, parts)
    parts = list(takewhile(lambda word: word not in _PREPOSITIONS, parts))
    if "and" in parts or not parts or uninflected(parts[-1]) in map(uninflected, _VAGUE_NOUNS):
        return set()
    found = _by_noun(known, parts)
    if kind == "operator" and not found:
        if uninflected(parts[-1]) in _CONTAINERS:
            return _by_noun(known, parts[:-1])
        if parts[0].endswith("ed") and not _ending(known, parts[-1]):  # shared_cold_storage
            return known.get(_phrase(parts[:1]), set())
    # In `funder_provider` either word may be meant.
    return found | ({parts[-2]} & vocabulary.labels(kind).keys() if parts[1:] and found else set())


def _edge(known: dict[Phrase, set[str]], parts: list[str], last: str) -> set[str]:
    is_verb = parts[0].endswith("s") or last in _PREPOSITIONS
    if not is_verb or {"by", "from", "and"} & set(parts):
        return set()
    if found := _by_verb_and_object(known, parts):
        return found
    if len(_starting(known, parts[0])) > 1:  # "Donates spare parts": parts are only ever supplied.
        nouns = list(takewhile(lambda word: word not in _PREPOSITIONS, parts))
        thing = _ending({p: labels for p, labels in known.items() if p[1:]}, nouns[-1])
        return thing | known.get(_phrase(parts[:1]), set())
    return set() if last == "with" else _by_verb(known, parts)


def _action(known: dict[Phrase, set[str]], parts: list[str]) -> set[str]:
    """An action is named by a verb, `inspect_the_welds`, or by a noun, `weld_inspection`."""
    if found := _by_verb_and_object(known, parts):
        return found
    is_light = parts[0] in _LIGHT_VERBS
    as_verb = set() if is_light else _by_verb(known, parts)
    if (_ARTICLES | _PREPOSITIONS | {"and"}) & set(parts):
        later = (after for word, after in pairwise(parts) if word == "and")
        second = [known.get(_phrase([word]), set()) for word in later if not word.endswith("ed")]
        return as_verb and as_verb.union(*second)
    as_noun = _by_noun(known, parts)
    # With a verb in front that the vocabulary lacks, the last word is a mere object: `await_test`.
    return as_verb | as_noun if as_verb or is_light or _is_modified_noun(parts) else set()


def _is_modified_noun(parts: list[str]) -> bool:
    return len(parts) > 2 or parts[-1].endswith(("ing", "ion", "ment", "up", "over", "is"))


def _by_noun(known: dict[Phrase, set[str]], parts: list[str]) -> set[str]:
    """By the longest known ending."""
    for start in range(len(parts)):
        if found := known.get(_phrase(parts[start:])):
            return found if parts[start + 1 :] else found | _ending(known, parts[-1])
    return set()


def _by_verb(known: dict[Phrase, set[str]], parts: list[str]) -> set[str]:
    """By the first word, unless the next makes another verb of it, as in `check_in`."""
    found = known.get(_phrase(parts[:1]), set())
    if (_PARTICLES | {"what", "if"}).intersection(parts[1:2]):
        return set()
    return found and found | _starting(known, parts[0])


def _by_verb_and_object(known: dict[Phrase, set[str]], parts: list[str]) -> set[str]:
    """By a known verb of two words, which others may stand between: "bring the crates together"."""
    pairs = (
        _phrase([parts[0], word])
        for at, word in enumerate(parts[1:])
        if at == 0 or word not in _PARTICLES | _PREPOSITIONS
    )
    return set().union(*(known.get(pair, set()) for pair in pairs))


def _starting(known: dict[Phrase, set[str]], word: str) -> set[str]:
    first = uninflected(word)
    return set().union(*(labels for phrase, labels in known.items() if phrase[0] == first))


def _ending(known: dict[Phrase, set[str]], word: str) -> set[str]:
    last = uninflected(word)
    return set().union(*(labels for phrase, labels in known.items() if phrase[-1] == last))


def _phrase(parts: list[str]) -> Phrase:
    return tuple(map(uninflected, parts))
