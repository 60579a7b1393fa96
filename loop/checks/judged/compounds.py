"""Read a label of several words by its head: `ride_voucher_payer` is a kind of payer.

A noun's head is its last word and a verb phrase's its first. A head counts alone only if the
vocabulary never gives it another meaning: with `van provider` under one label and `care provider`
under another, `provider` tells nothing.
"""

import re
from itertools import pairwise, takewhile

from loop.records.text import words
from loop.records.vocabulary import Kind, Vocabulary, label_words, uninflected

Phrase = tuple[str, ...]

LONGEST = 160
NEGATIONS = frozenset(words("no non not never without anti ex former t cannot"))
_DOUBTS = NEGATIONS | set(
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


def by_head(vocabulary: Vocabulary, kind: Kind, label: str) -> set[str]:
    """The labels that a compound can stand for. Anything but one is no answer."""
    if len(label) > LONGEST or not _DOUBTS.isdisjoint(words(label)) or re.search("[/&+|]", label):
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
