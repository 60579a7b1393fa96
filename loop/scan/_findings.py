"""Run the comparisons, and explain each flagged pair."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from loop.records.request import Capability
from loop.scan._descriptions import by_descriptions
from loop.scan._examples import by_examples
from loop.scan._flags import Flag
from loop.scan._lexical import Corpus
from loop.scan._report import MERGE, SHARPEN, Pair


def findings(
    capabilities: list[Capability],
    lacking: list[bool],
    confusion: Mapping[tuple[int, int], float],
    *,
    embed: bool,
) -> dict[str, list[Pair]]:
    """The report's three lists. `confusion` has the pairs that a router mixes up."""
    examples = [
        [] if few else each.utterances for each, few in zip(capabilities, lacking, strict=True)
    ]
    descriptions = [each.description for each in capabilities]
    corpus = Corpus(examples)
    flags = list(by_examples(corpus, embed=embed)) if any(examples) else []
    if any(lacking) and any(descriptions):
        flags += by_descriptions(capabilities, lacking, embed=embed)
    flagged = {(flag.a, flag.b): flag for flag in sorted(flags, key=_strength, reverse=True)}
    evidence = dict(_evidence(corpus, descriptions, [*flagged, *confusion]))

    def pair(a: int, b: int) -> Pair:
        flag = flagged.get((a, b)) or Flag(a, b, "overlapping", [], {})
        routed = {"router": confusion[a, b]} if (a, b) in confusion else {}
        return Pair(
            a=capabilities[a].id,
            b=capabilities[b].id,
            basis=[*flag.basis, "router"] if routed else flag.basis,
            scores={name: round(score, 3) for name, score in (flag.scores | routed).items()},
            advice=MERGE if flag.kind == "duplicate" else SHARPEN,
            **evidence[a, b],
        )

    return {
        "duplicates": [pair(*key) for key, flag in flagged.items() if flag.kind == "duplicate"],
        "overlapping": [pair(*key) for key, flag in flagged.items() if flag.kind != "duplicate"],
        "confusable": [pair(*key) for key in confusion],
    }


def _strength(flag: Flag) -> tuple[bool, float]:
    score = flag.scores.get("embedding", flag.scores["lexical"])
    return "description" not in flag.basis, round(score, 3)


def _evidence(
    corpus: Corpus, descriptions: list[str], pairs: list[tuple[int, int]]
) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    """Each pair's separability and terms, as the report shows them."""
    examples = corpus.groups
    if measured := [(a, b) for a, b in pairs if examples[a] and examples[b]]:
        lexicon = corpus.whole_words()
        separability = lexicon.measure(np.array(measured)).separability.round(4).tolist()
        for pair, value in zip(measured, separability, strict=True):
            yield pair, {"separability": value, **lexicon.terms(*pair)}
    if described := [(a, b) for a, b in pairs if not (examples[a] and examples[b])]:
        lexicon = Corpus([[text] if text else [] for text in descriptions]).whole_words()
        for pair in described:
            yield pair, {"separability": None, **lexicon.terms(*pair)}
