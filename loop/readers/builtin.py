"""Find the vocabularies, policies and prompts that ship with PlanLoop."""

import os
import re
from pathlib import Path
from typing import Literal

from loop.errors import InputError
from loop.readers.files import Document, FileOrData, document
from loop.records.text import quoted, suggestion

Setting = Literal["policy", "vocabulary"]

DEFAULT_POLICY = "default"
DEFAULT_VOCABULARY = "collaboration"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it at the top, where users see it.
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


def is_name(source: object) -> bool:
    """Whether this is a built-in's name. A path has a dot or a slash."""
    return isinstance(source, str) and re.fullmatch(r"[\w-]+", source) is not None


def builtins(kind: Setting) -> dict[str, Path]:
    """The built-in files of one kind, by name."""
    folder = DATA / ("configs" if kind == "policy" else "vocab")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def locate(source: str | os.PathLike[str], kind: Setting) -> Path:
    """The file that a built-in name or a path stands for."""
    if not is_name(source):
        return Path(source)
    known = builtins(kind)
    if path := known.get(str(source).lower()):
        return path
    raise InputError(
        f"No built-in {kind} is called {quoted(source)}. {suggestion(str(source), known)} "
        f"A file needs its path, as in ./{source}.yaml."
    )


def setting(source: FileOrData, kind: Setting) -> Document:
    """The unchecked content of a policy or vocabulary."""
    return document(locate(source, kind) if isinstance(source, str) else source, kind)
