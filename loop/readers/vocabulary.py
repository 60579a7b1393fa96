"""Load a vocabulary."""

from functools import cache

from loop.errors import InputError
from loop.readers.builtin import DEFAULT_VOCABULARY, is_name, setting
from loop.readers.files import Document, FileOrData, parse
from loop.records.vocabulary import Vocabulary


def load_vocabulary(source: Vocabulary | FileOrData | None) -> Vocabulary:
    """A vocabulary from a built-in name, a file or a mapping; the default one for None."""
    if isinstance(source, Vocabulary):
        return source
    if source is None or is_name(source):
        return _builtin(str(source or DEFAULT_VOCABULARY))
    return _sound(setting(source, "vocabulary"))


@cache
def _builtin(name: str) -> Vocabulary:
    return _sound(setting(name, "vocabulary"))


def _sound(source: Document) -> Vocabulary:
    vocabulary = parse(Vocabulary, source)
    if broken := [f"{source.where(place)}: {what}" for place, what in vocabulary.broken_rules()]:
        raise InputError("\n".join(broken))
    return vocabulary
