"""Reduce a schema to what every service's structured output accepts.

Bounds and patterns are dropped, objects are closed and all their fields are required. The checks
still hold the reply to the full rules.
"""

from typing import Any

Schema = dict[str, Any]


class _Inexpressible(Exception):
    """A free-key map or an untyped value, which strict modes could only leave empty."""


def portable(schema: Schema) -> Schema | None:
    """The reduced schema with an object at its root, or None if there can be none."""
    if schema.get("type") != "object":
        schema = {"type": "object", "properties": {"answer": schema}}
    try:
        return _reduced(schema)
    except _Inexpressible:
        return None


def _reduced(node: object) -> Schema:
    if not isinstance(node, dict):
        raise _Inexpressible
    if options := node.get("anyOf") or node.get("oneOf"):
        return {"anyOf": [_reduced(option) for option in options]}
    values = [node["const"]] if "const" in node else node.get("enum")
    kind = node.get("type") or ("object" if "properties" in node else None)
    if values and all(isinstance(value, str) for value in values):
        return {"type": "string", "enum": values}
    if isinstance(kind, list):
        return {"anyOf": [_reduced(node | {"type": each}) for each in kind]}
    if kind == "array":
        return {"type": "array", "items": _reduced(node.get("items"))}
    if kind == "object" and node.get("properties"):
        return {
            "type": "object",
            "properties": {name: _reduced(part) for name, part in node["properties"].items()},
            "required": list(node["properties"]),
            "additionalProperties": False,
        }
    if kind in (None, "object"):
        raise _Inexpressible
    return {"type": kind}
