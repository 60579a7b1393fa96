"""Take out of a schema what a service finds too much. The checks still hold the reply to it."""

from collections.abc import Callable, Iterator
from typing import Any

from loop.providers.portable import Schema


def without_patterns(schema: Schema) -> Schema:
    """The schema without its patterns and formats."""
    return _without(schema, lambda key, _: key in ("pattern", "format"))


def with_fewer_enums(schema: Schema) -> Schema:
    """The schema with at most half as many enum values."""
    half = sum(map(len, _enums(schema))) // 2
    return shed(schema, lambda enums: sum(map(len, enums)) <= half)


def shed(schema: Schema, fit: Callable[[list[list[Any]]], bool]) -> Schema:
    """The schema without its largest enums, as few of them as leave the others fitting."""
    kept = sorted(_enums(schema), key=lambda values: len(str(values)))
    if fit(kept):
        return schema
    while kept and not fit(kept):
        kept = [values for values in kept if values != kept[-1]]
    return _without(schema, lambda key, value: key == "enum" and value not in kept)


def _enums(node: Schema) -> Iterator[list[Any]]:
    if "enum" in node:
        yield node["enum"]
    items = [node["items"]] if "items" in node else []
    for part in (*node.get("properties", {}).values(), *node.get("anyOf", ()), *items):
        yield from _enums(part)


def _without(node: Schema, unwanted: Callable[[str, Any], bool]) -> Schema:
    kept = {key: value for key, value in node.items() if not unwanted(key, value)}
    if "properties" in kept:
        kept["properties"] = {k: _without(v, unwanted) for k, v in kept["properties"].items()}
    if "anyOf" in kept:
        kept["anyOf"] = [_without(option, unwanted) for option in kept["anyOf"]]
    if "items" in kept:
        kept["items"] = _without(kept["items"], unwanted)
    return kept
