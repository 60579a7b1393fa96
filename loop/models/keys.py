"""Find the key for a model."""

import os

from loop.models.settings import Settings


def key_variable(provider: str, settings: Settings) -> str:
    """A vendor's own key never goes to another address."""
    return f"{'planloop' if settings.base_url else provider}_api_key".upper()


def find_key(provider: str, settings: Settings) -> str | None:
    """The key that was given, or else the environment's."""
    return settings.api_key or os.environ.get(key_variable(provider, settings), "").strip() or None
