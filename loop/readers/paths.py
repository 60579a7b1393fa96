"""Keep the files that a request names within its folder."""

import os
from pathlib import Path

from loop.records.base import Mistake
from loop.records.data import Place


def inside(folder: Path, typed: str, place: Place) -> Path:
    """The file that a request names at this place. Links are followed before it is judged."""
    path = folder / typed.replace("\\", "/")
    if "\0" in typed or not is_inside(folder, path):
        raise Mistake(place, "lies outside the request's folder. Move the file into it.")
    return path


def is_inside(folder: Path, path: Path) -> bool:
    """Whether a file is in the folder or below."""
    return Path(os.path.realpath(path)).is_relative_to(folder.resolve())
