"""What rules version 1 did otherwise. Only its logs come here."""

from typing import Any

from loop.records.text import fold


def without_quantities(raw: Any) -> Any:
    """A plan's `quantities` meant nothing, so whatever stood there was ignored."""
    if not isinstance(raw, dict):
        return raw
    return {key: value for key, value in raw.items() if fold(str(key)) != "quantities"}
