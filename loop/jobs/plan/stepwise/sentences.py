"""Patterns that hold a small model's text to its subject and to the figures on record."""

import re

from loop.jobs.schemas import Schema
from loop.records.request import Capability, Participant
from loop.records.text import capital, one_line, spaced

SENTENCE, PHRASE = 320, 80
"""Characters at which a model that rambles is stopped. Most texts end well before."""

_FIGURE = re.compile(r"[0-9]+(?:[.,:][0-9]+)*")
_STOPS = ".!?。！？"
_WHOLE_SENTENCES = re.compile(r".*(?:[.!?](?= )|。)")
_WHOLE_CLAUSES = re.compile(r".*(?=[,;] |，| and | by | to )")


def called(who: Participant | Capability) -> str:
    """The name that prompts use."""
    return one_line(who.name) or spaced(who.id) or who.id


def sentence(record: str, subject: str = "") -> Schema:
    """One that starts with its subject, and has no figure that is not in `record`."""
    opening = ""
    if subject and not re.search(r'["\\]', subject):
        spellings = (capital(subject), subject.title(), f"The {subject}")
        opening = f"({'|'.join(map(_literal, dict.fromkeys(spellings)))})"
    return {"type": "string", "pattern": f"^{opening}{_character(record)}{{8,{SENTENCE}}}$"}


def phrase(record: str) -> Schema:
    """A few words, with no figure that is not in `record`."""
    return {"type": "string", "pattern": f"^{_character(record)}{{2,{PHRASE}}}$"}


def ended(text: str) -> str:
    """The text with a full stop. If the cap cut it, what was left unfinished is dropped."""
    line = one_line(text)
    if len(text) >= SENTENCE and line[-1] not in _STOPS:
        whole = _WHOLE_SENTENCES.match(line) or _WHOLE_CLAUSES.match(line)
        if not whole:
            return f"{line}…"
        line = whole[0].rstrip(",")
    return line if line.endswith(tuple(_STOPS)) else f"{line.rstrip(',;: ')}."


def trimmed(text: str) -> str:
    """A phrase without a full stop, and without the end that the cap may have cut."""
    line = one_line(text)
    if len(text) >= PHRASE and (whole := _WHOLE_CLAUSES.match(line)):
        line = whole[0]
    return line.rstrip(f"{_STOPS},;: ") or line


def _character(record: str) -> str:
    figures = map(_literal, dict.fromkeys(_FIGURE.findall(record)))
    return "(" + "|".join([r'[^0-9"\\\n]', *figures]) + ")"


def _literal(text: str) -> str:
    """As `re.escape`, which also escapes characters that llama.cpp's grammars do not."""
    return re.sub(r"([\\^$.|?*+()\[\]{}])", r"\\\1", text)
