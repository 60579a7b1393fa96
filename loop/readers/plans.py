"""Read a file of plans."""

from pathlib import Path
from typing import Any

from loop.errors import InputError
from loop.readers.files import read_document
from loop.records.plan import MAX_PLANS, batch_items


def read_plans(path: Path) -> list[Any]:
    """The unchecked plans in a file."""
    items = batch_items(read_document(path).data)
    if items is None:
        raise InputError(f'{path}: holds no plans. Write them as {{"plans": [...]}} or as a list.')
    if len(items) > MAX_PLANS:
        raise InputError(f"{path}: holds {len(items):,} plans. Check {MAX_PLANS:,} at most.")
    return items
