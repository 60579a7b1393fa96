"""The few forms of JSON Schema that every service can hold a model to."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}


def choice(options: Iterable[str]) -> Schema:
    """One of these texts."""
    return {"type": "string", "enum": list(options)}


def nullable(item: Schema) -> Schema:
    """One of these, or null."""
    return {"anyOf": [item, {"type": "null"}]}


def array(item: Schema) -> Schema:
    """Any number of these."""
    return {"type": "array", "items": item}


def some(item: Schema, most: int, least: int = 0) -> Schema:
    """A bounded number of these."""
    return array(item) | {"minItems": least, "maxItems": most}


def short_text(longest: int) -> Schema:
    """A text of at most so many characters."""
    return TEXT | {"maxLength": longest}


def record(properties: dict[str, Schema]) -> Schema:
    """An object with exactly these keys."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
