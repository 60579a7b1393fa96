"""Find the vocabularies, policies and prompts that ship with PlanLoop."""

import os
import re
from pathlib import Path

from loop.errors import InputError
from loop.records.text import quoted, suggestion

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it at the top, where users see it.
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


def is_name(source: object) -> bool:
    """Whether this is a built-in's name. A path has a dot or a slash."""
    return isinstance(source, str) and re.fullmatch(r"[\w-]+", source) is not None


def builtins(folder: str) -> dict[str, Path]:
    """The built-in files of `vocab` or `configs`, by name."""
    return {path.stem: path for path in sorted((DATA / folder).glob("*.yaml"))}


def locate(source: str | os.PathLike[str], folder: str) -> Path:
    """The file that a built-in name or a path stands for."""
    if not is_name(source):
        return Path(source)
    known = builtins(folder)
    if path := known.get(str(source).lower()):
        return path
    raise InputError(
        f"No built-in {'policy' if folder == 'configs' else 'vocabulary'} is called "
        f"{quoted(source)}. {suggestion(str(source), known)} A file needs its path, as ./{source}.yaml."
    )
