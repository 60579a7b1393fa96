"""The form of a label: what is left without case, separators and English inflection."""

import re

from loop.records.text import words

# Words that people put around a label without changing it: "to teach", "review phase".
_WRAPPING = re.compile(
    r"^(to|the|an?) | (to|for|role|phase|stage|step|model|approach|scheme|strategy|based)$"
)
_ENDINGS = [
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^s])s$", ""),
        (r"(?<=...)eed$", "ee"),
        (r"(?<=..[^e])ed$|(?<=...)ing$", ""),
        (r"(?<=..[^e])e$", ""),
        (r"([bgmnprtl])\1$", r"\1"),
        (r"(?<=[iy])z", "s"),
    )
]


def label_words(label: str) -> list[str]:
    """A label's words, camelCase split."""
    spaced = " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label)))
    return _WRAPPING.sub("", spaced).split()


def form(label: str) -> str:
    """Equal for `Hand-over`, `handover` and `handing over`; different for trainer and trainee."""
    return "".join(map(uninflected, label_words(label)))


def uninflected(word: str) -> str:
    """A word without its plural or tense. A stemmer would go on to merge a doer with the deed."""
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word
