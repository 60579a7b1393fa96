"""Load a vocabulary, with all that it extends."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from loop.errors import InputError
from loop.readers.builtin import DEFAULT_VOCABULARY, is_name, locate, setting
from loop.readers.files import Document, FileOrData, parse
from loop.records.text import fold, quoted
from loop.records.vocabulary import KINDS, Vocabulary, form

_MERGED_LEVELS = 3  # The file, a kind and a label. A label's outline or needs are replaced whole.
_MAX_CHAIN = 20


def load_vocabulary(source: Vocabulary | FileOrData | None) -> Vocabulary:
    """A vocabulary from a built-in name, a file or a mapping; the default one for None."""
    if isinstance(source, Vocabulary):
        return source
    if source is None or is_name(source):
        return _builtin(str(source or DEFAULT_VOCABULARY))
    return _sound(*read_vocabulary(source))


def read_vocabulary(source: FileOrData, chain: tuple[str, ...] = ()) -> tuple[Vocabulary, Document]:
    """A vocabulary whose rules are not yet checked, and the document that gives their lines.

    `chain` has the files that led here by `extends`. The result no longer refers to any file.
    """
    own = setting(source, "vocabulary")
    key = _key(own.data, "extends") if isinstance(own.data, dict) else None
    if key is None:
        return parse(Vocabulary, own), own
    data = dict(own.data)
    if (named := data.pop(key)) is not None:
        folder = Path(own.name).parent if isinstance(source, str | os.PathLike) else Path()
        try:
            base = _base(named, folder, (*chain, os.path.realpath(own.name)))
        except InputError as error:
            raise InputError(f"{own.where((key,))}: {error}") from error
        data = _merged(_inheritance(base, data), data, _MERGED_LEVELS)
    whole = replace(own, data=data)
    return parse(Vocabulary, whole), whole


@cache
def _builtin(name: str) -> Vocabulary:
    return _sound(*read_vocabulary(name))


def _sound(vocabulary: Vocabulary, source: Document) -> Vocabulary:
    if broken := [f"{source.where(place)}: {what}" for place, what in vocabulary.broken_rules()]:
        raise InputError("\n".join(broken))
    return vocabulary


def _base(named: object, folder: Path, chain: tuple[str, ...]) -> Vocabulary:
    if not isinstance(named, str) or "\0" in named:
        raise InputError("should be one built-in vocabulary's name, or one file's path.")
    path = locate(named, "vocabulary") if is_name(named) else folder / named.replace("\\", "/")
    if os.path.realpath(path) in chain or len(chain) > _MAX_CHAIN:
        raise InputError(f"{quoted(named)} leads in a circle. Remove one `extends`.")
    return _sound(*read_vocabulary(path, chain))


def _inheritance(base: Vocabulary, own: dict[str, Any]) -> dict[str, Any]:
    """The base as data, without its name, and without synonyms that the extension claims."""
    data = base.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
    for kind in (f"{kind}s" for kind in KINDS):
        labels = own.get(_key(own, kind) or kind)
        pairs = labels.items() if isinstance(labels, dict) else []
        claimed = {form(str(word)) for name, label in pairs for word in (name, *_synonyms(label))}
        for label in data[kind].values():
            label["synonyms"] = [word for word in _synonyms(label) if form(word) not in claimed]
    return data


def _merged(base: Any, own: Any, levels: int) -> Any:
    """The extension over its base. Keys stay as they were typed, so that their lines are found."""
    if own is None:
        return base
    if levels == 1 and isinstance(base, dict) and isinstance(own, str):
        own = {"means": own}
    if not (levels and isinstance(base, dict) and isinstance(own, dict)):
        return own
    merged = {}
    for name, inherited in base.items():
        key = _key(own, name) or name
        if levels == 1 and name == "synonyms":
            merged[key] = [*inherited, *_synonyms(own)]
        else:  # A label keeps its spelling, which outlines rely on.
            merged[name if levels == 2 else key] = _merged(inherited, own.get(key), levels - 1)
    known = set(map(fold, base))
    return merged | {key: value for key, value in own.items() if fold(str(key)) not in known}


def _synonyms(label: object) -> list[Any]:
    given = label.get(_key(label, "synonyms")) if isinstance(label, dict) else None
    return given if isinstance(given, list) else [] if given is None else [given]


def _key(data: dict[str, Any], name: str) -> str | None:
    """The key as it was typed."""
    return next((key for key in data if fold(str(key)) == fold(name)), None)
