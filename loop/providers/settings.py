"""How to reach a model."""

import json
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from loop.records.base import InputModel, Text

TIMEOUT = 300
"""Seconds of silence that end a try."""


class Settings(InputModel):
    """The keywords of `PlanLoop` that only an adapter reads."""

    base_url: Text | None = Field(default=None, repr=False)
    api_key: Text | None = Field(default=None, repr=False)
    key_variable: str | None = None
    """Where to look for the key, in place of the usual variable."""
    max_tokens: int | None = Field(default=None, ge=1)
    timeout: float = Field(default=TIMEOUT, gt=0)
    options: dict[str, Any] = Field(default={}, repr=False)

    @field_validator("options")
    @classmethod
    def _can_be_sent(cls, options: dict[str, Any]) -> dict[str, Any]:
        try:
            json.dumps(options, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("should hold only JSON values.") from None
        if not isinstance(options.get("output_config", {}), dict):
            raise ValueError('output_config should be an object, such as {"effort": "low"}.')
        return options

    @field_validator("base_url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise ValueError("should be an address such as http://localhost:11434/v1.")
        return url
