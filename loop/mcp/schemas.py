"""Cut the schemas of the tools down, as each byte of them may go into an agent's context."""

from typing import Any

Schema = dict[str, Any]

_NEEDLESS = ("minLength", "propertyNames")
_TOOLS = {
    "description": "OpenAI, Anthropic or MCP tool definitions. Each becomes a capability.",
    "items": {"type": "object"},
    "type": "array",
}


def of_arguments(schema: Schema) -> Schema:
    """With no record that needs a path, and with the `tools` that a participant is read with."""
    records = schema.get("$defs", {})
    tables = {name for name, record in records.items() if "path" in record.get("required", ())}
    kept = {name: record for name, record in records.items() if name not in tables}
    if record := kept.get("Participant"):
        kept["Participant"] = record | {"properties": record["properties"] | {"tools": _TOOLS}}
    return dict(_plain(schema | {"$defs": kept}, dict.fromkeys(tables)))


def of_result(schema: Schema) -> Schema:
    """Its own fields, or for a list those of an item. A record inside them is just an object."""
    records = schema.get("$defs", {})
    outlines = {name: {"type": r["type"]} if "type" in r else {} for name, r in records.items()}
    if item := _record(schema.get("properties", {}).get("result", {}).get("items", {})):
        outlines[item] = _plain(records[item], outlines)
    return dict(_plain(schema | {"$defs": {}}, outlines))


def _plain(part: Any, instead: dict[str, Any]) -> Any:
    """Without what says nothing. `instead` replaces records, or with None drops them."""
    if isinstance(part, list):
        return [each for item in part if (each := _plain(item, instead)) is not None]
    if not isinstance(part, dict):
        return part
    if (name := _record(part)) in instead:
        return instead[name]
    return {
        key: _plain(value, instead)
        for key, value in part.items()
        if key not in _NEEDLESS
        and not (key == "title" and isinstance(value, str))  # A property called so is a schema.
        and not (key in ("default", "$defs") and value in (None, "", [], {}))
    }


def _record(part: Schema) -> str:
    return str(part.get("$ref", "")).removeprefix("#/$defs/")
