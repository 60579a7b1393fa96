"""A participant's `tools`: OpenAI, Anthropic and MCP definitions, taken as they are."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from loop.errors import InputError
from loop.readers.files import read_document
from loop.records.base import Mistake
from loop.records.data import Place
from loop.records.text import fold, quoted

MAX_TOOLS = 1000
_SCHEMAS = ("parameters", "input_schema", "inputSchema")
_VALUES = ("const", "default", "enum", "example", "examples")
_BY_NAME = ("$defs", "definitions", "dependencies", "patternProperties", "properties")

Locate = Callable[[str, Place], Path]
"""From a path as it is typed at a place to the file."""


def with_tools(participants: Any, locate: Locate) -> Any:
    """Participants as they are typed, with their tools among their capabilities."""
    if not isinstance(participants, list):
        return participants
    return [_equipped(each, (i,), locate) for i, each in enumerate(participants)]


def _equipped(participant: Any, place: Place, locate: Locate) -> Any:
    if not isinstance(participant, Mapping) or "tools" not in map(fold, participant):
        return participant
    given = {fold(key): value for key, value in participant.items()}
    tools: dict[str, Any] = {}
    for tool in _capabilities(given.pop("tools") or [], (*place, "tools"), locate):
        if tools.setdefault(fold(tool["id"]), tool) is not tool:
            raise Mistake((*place, "tools"), f"has {quoted(tool['id'])} twice. Keep one of them.")
    if len(tools) > MAX_TOOLS:
        raise Mistake((*place, "tools"), f"has over {MAX_TOOLS:,}. Give those that the job needs.")
    written = given.get("capabilities") or []
    # Those that are written out come first, so that messages about them give their own places.
    own = [_added(each, tools) for each in (written if isinstance(written, list) else [written])]
    return given | {"capabilities": [*own, *tools.values()]}


def _added(capability: Any, tools: dict[str, Any]) -> Any:
    """The capability on top of the tool of its id, which is taken out of `tools`."""
    if isinstance(capability, BaseModel):
        capability = capability.model_dump(exclude_unset=True)
    if not isinstance(capability, Mapping):
        return tools.pop(fold(str(capability)), capability)
    said = {fold(key): value for key, value in capability.items() if value is not None}
    tool = tools.pop(fold(str(said.get("id"))), None)
    return {**tool, **said, "id": tool["id"]} if tool else capability


def _capabilities(given: Any, place: Place, locate: Locate) -> Iterator[dict[str, Any]]:
    match given:
        case str():
            try:
                data = read_document(locate(given, place)).data
            except InputError as error:
                raise Mistake(place, str(error)) from error
            yield from _defined(data, place, f"{given}: ")
        case list() if all(isinstance(each, str) for each in given):
            for i, each in enumerate(given):
                yield from _capabilities(each, (*place, i), locate)
        case _:
            yield from _defined(given, place, "")


def _defined(data: Any, place: Place, file: str) -> Iterator[dict[str, Any]]:
    """The tools of a list, of a request's body, or of MCP's answer to `tools/list`."""
    if isinstance(data, BaseModel):
        data = data.model_dump(by_alias=True, exclude_none=True)
    match data:
        case list():
            for each in data:
                yield from _defined(each, place, file)
        case {"name": name} if "tools" not in data:
            # A service's own tool, such as a shell, takes arguments that its definition leaves out.
            is_open = data.get("type", "function") != "function" or data.keys() & _SCHEMAS
            bare = {"type": "object"} | ({} if is_open else {"additionalProperties": False})
            schema = _rooted(_modern(next((data[key] for key in _SCHEMAS if data.get(key)), bare)))
            yield {"id": str(name), "description": data.get("description"), "parameters": schema}
        case {"function": inner} | {"custom": inner} | {"tools": inner} | {"result": inner}:
            yield from _defined(inner, place, file)
        case {"type": str(kind)} if kind not in ("function", "custom", "mcp", "object"):
            yield from _defined({**data, "name": kind}, place, file)  # As OpenAI's `web_search`.
        case _:
            raise Mistake(
                place,
                f"{file}{quoted(data)} is no tool, as it has no name. Give the definitions as "
                "OpenAI, Anthropic or MCP have them, and for a server those that it lists.",
            )


def _modern(node: Any) -> Any:
    """A schema with the forms of OpenAPI and of drafts 4 to 7 as today's JSON Schema has them."""
    if isinstance(node, list):
        return list(map(_modern, node))
    if not isinstance(node, dict):
        return node
    found: dict[str, Any] = {}
    for key, value in node.items():
        if key in _BY_NAME and isinstance(value, dict):
            found[key] = {name: _modern(part) for name, part in value.items()}
        else:
            found[key] = value if key in _VALUES else _modern(value)
    if isinstance(found.get("items"), list):
        found["prefixItems"], found["items"] = found["items"], found.pop("additionalItems", True)
    for strict, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(found.get(strict), bool) and found.pop(strict) and bound in found:
            found[strict] = found.pop(bound)
    if found.get("nullable") is True and isinstance(found.get("type"), str):
        found["type"] = list(dict.fromkeys([found["type"], "null"]))
    if isinstance(found.get("dependencies"), dict):
        parts = found.pop("dependencies").items()
        found["dependentSchemas"] = {
            name: {"required": part} if isinstance(part, list) else part for name, part in parts
        }
    return found


def _rooted(schema: Any) -> Any:
    """One that only refers to a part of itself, as a recursive model's does, shows that part."""
    match schema:
        case {"$ref": str(reference), **rest} if "properties" not in rest:
            group, _, name = reference.removeprefix("#/").partition("/")
            parts = rest.get(group)
            if isinstance(parts, dict) and isinstance(parts.get(name), dict):
                return parts[name] | rest
    return schema
