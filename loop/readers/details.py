"""The JSON Schema that a request may set for each plan's `details`.

jsonschema is imported on use, since most requests have none and `check` must start quickly.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from loop.records.data import dotted
from loop.records.text import quoted

MAX_EXPANDED = 20_000
_OWN = ("$ref", "$defs", "definitions", "$id", "$schema")


def schema_problem(schema: dict[str, Any]) -> str | None:
    """Why the schema cannot be used, if it cannot."""
    import regex
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError

    # As the check reads them: Python's own `re` lacks JavaScript's \p{L} and named groups.
    patterns = FormatChecker(formats=())
    patterns.checks("regex", regex.error)(
        lambda v: not isinstance(v, str) or bool(regex.compile(v))
    )
    parts = {reference: _referent(schema, reference) for reference in _references(schema)}
    for reference in (reference for reference, part in parts.items() if part is None):
        return f"refers to {quoted(reference)}. Refer only to its own parts, as '#/$defs/name'."
    try:
        if _size(schema, parts, {}) > MAX_EXPANDED:
            return f"has over {MAX_EXPANDED:,} parts once its references are followed. Simplify it."
        for part in (schema, *parts.values()):
            Draft202012Validator.check_schema(part or {}, format_checker=patterns)
    except RecursionError:
        return "has too long a chain of references. Simplify it."
    except SchemaError as error:
        return f"is not a JSON Schema: at {dotted(tuple(error.path))}, {error.message[:200]}."
    if schema.get("type", "object") != "object":
        return "should describe an object. Put the value under `properties`."
    return None


def inlined(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with references written out, so that it can stand inside another.

    What is recursive, or past a limit on size, is left open; plans are still held to it.
    """
    allowance = iter(range(200))

    def expand(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [expand(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        found = {
            key: {name: expand(part, within) for name, part in value.items()}
            if key == "properties" and isinstance(value, dict)
            else expand(value, within)
            for key, value in node.items()
            if key not in _OWN
        }
        reference = node.get("$ref")
        if not isinstance(reference, str) or reference in within or next(allowance, None) is None:
            return found
        return expand(_referent(schema, reference) or {}, (*within, reference)) | found

    return dict(expand(schema, ("#",)))


def _referent(schema: dict[str, Any], reference: str) -> dict[str, Any] | None:
    """The part of the schema that a local reference points to."""
    first, *steps = reference.split("/")
    found: Any = schema if first == "#" else None
    for step in steps:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        if isinstance(found, list):
            found = {str(i): item for i, item in enumerate(found)}
        found = found.get(key) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else None


def _size(node: object, parts: dict[str, Any], known: dict[str, int]) -> int:
    """The objects in it, with references written out. One that leads back counts once."""
    if isinstance(node, list):
        return sum(_size(item, parts, known) for item in node)
    if not isinstance(node, dict):
        return 0
    references = [node[key] for key in ("$ref", "$dynamicRef") if isinstance(node.get(key), str)]
    for reference in (each for each in references if each not in known):
        known[reference] = 1
        known[reference] = _size(parts[reference], parts, known)
    used = [value for key, value in node.items() if key not in ("$defs", "definitions")]
    return 1 + sum(map(known.__getitem__, references)) + _size(used, parts, known)


def _references(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        yield from (node[key] for key in ("$ref", "$dynamicRef") if isinstance(node.get(key), str))
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _references(item)
