"""Reduce a schema to what services' structured output accepts.

Objects are closed, optional fields become required and nullable, and bounds are dropped. The
result allows whatever the schema does with the keys that it names, and the checks then hold the
reply to the full rules.

Each value is reduced from two lists of schemas: those that are `sure` to apply to it, and those
that `maybe` do, as under `oneOf` or `then`. The first narrow it, and the second only add keys.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

Schema = dict[str, Any]

_FORMATS = {"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
_BEYOND_GRAMMARS = re.compile(r"\(\?[^:]|\\[1-9bBpPAZz]")
_KINDS = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}
_OTHER_KEYS = ("additionalProperties", "unevaluatedProperties", "patternProperties")
_BRANCHING = ("allOf", "anyOf", "oneOf", "if", "then", "else", "not", "dependentSchemas")
_COMPOUND = ("object", "array")
_NULL = {"type": "null"}
_MAX_PARTS = 5000


class _Inexpressible(Exception):
    """A free-key map or an untyped value, which strict modes could only leave empty."""


def portable(schema: Schema, nullables: int = _MAX_PARTS) -> Schema | None:
    """The reduced schema with an object at its root, or None if there can be none.

    Optional fields beyond the first `nullables` stay optional.
    """
    if schema.get("type") != "object":
        schema = {"type": "object", "properties": {"answer": schema}, "required": ["answer"]}
    try:
        return _Reducer(nullables).reduced([schema], [])
    except (_Inexpressible, RecursionError):
        return None


class _Reducer:
    def __init__(self, nullables: int) -> None:
        self._nullables, self._parts = nullables, _MAX_PARTS

    def reduced(self, sure: list[Any], maybe: list[Any]) -> Schema:
        sure = list(_with_all_of(sure))
        self._parts -= 1
        if self._parts < 0 or any("$ref" in node or "$dynamicRef" in node for node in sure):
            raise _Inexpressible
        if kinds := _kinds(sure):
            maybe = list(_with_branches([*maybe, *_branches(sure)]))
            return _any_of(self._of_kind(kind, sure, maybe) for kind in kinds)
        for node in sure:
            if key := next((key for key in ("anyOf", "oneOf") if key in node), None):
                rest = [_except(each, key) if each is node else each for each in sure]
                return _any_of(self.reduced([*rest, each], maybe) for each in node[key])
        # Nothing that is sure gives it a type, so it is any of what it may be.
        maybe = list(_with_branches([*maybe, *_branches(sure)]))
        said = [(kind, node) for node in maybe for kind in _kinds([node])]
        compound = dict.fromkeys(kind for kind, _ in said if kind in _COMPOUND)
        scalars = [_scalar(kind, [node]) for kind, node in said if kind not in compound]
        return _any_of([*scalars, *(self._of_kind(kind, [], maybe) for kind in compound)])

    def _of_kind(self, kind: str, sure: list[Schema], maybe: list[Schema]) -> Schema:
        if kind in _COMPOUND and any(_is(kind, v) for n in sure + maybe for v in _values(n)):
            raise _Inexpressible
        if kind == "object":
            return self._object(sure, maybe)
        if kind == "array":
            items = [n["items"] for n in sure if "items" in n and "prefixItems" not in n]
            others = [part for node in sure + maybe for part in _members(node)]
            return {"type": "array", "items": self.reduced(items, _besides(items, others))}
        return _scalar(kind, sure)

    def _object(self, sure: list[Schema], maybe: list[Schema]) -> Schema:
        nodes = sure + maybe
        named = dict.fromkeys(name for node in nodes for name in _names(node))
        closed = any(node.get("additionalProperties") is False for node in nodes)
        is_map = any(
            node.get(key, False) not in (False, None) for node in nodes for key in _OTHER_KEYS
        )
        too_few = any(node.get("minProperties", 0) > len(named) for node in nodes)
        if is_map or too_few or not (named or closed):
            raise _Inexpressible
        needed = {name for node in sure for name in node.get("required", ())}
        properties, required = {}, []
        for name in named:
            surely = _declared(name, sure)
            if False in surely:
                continue
            part = self.reduced(surely, _declared(name, maybe))
            if name not in needed and self._nullables > 0:
                self._nullables -= 1
                part = _any_of([part, _NULL])
                needed.add(name)
            properties[name] = part
            required += [name] * (name in needed)
        return {
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": False,
        }


def _scalar(kind: str, sure: list[Schema]) -> Schema:
    found: Schema = {"type": kind}
    if kind == "null":
        return found
    for node in sure:
        if values := [value for value in _values(node) if _is(kind, value)]:
            return found | {"enum": values}
    for node in sure if kind == "string" else ():
        if node.get("format") in _FORMATS:
            found["format"] = node["format"]
        if "pattern" in node and not _BEYOND_GRAMMARS.search(node["pattern"]):
            found["pattern"] = node["pattern"]
    return found


def _kinds(sure: list[Schema]) -> list[str]:
    """The types that all these schemas allow. Empty if none says."""
    said = [node["type"] for node in sure if "type" in node]
    lists = [[each] if isinstance(each, str) else each for each in said]
    lists += [[_kind(value) for value in _values(node)] for node in sure if _values(node)]
    if not lists:
        hints = {"properties": "object", "items": "array", "prefixItems": "array"}
        return [kind for key, kind in hints.items() if any(key in node for node in sure)][:1]
    allowed = [{*kinds, "integer"} if "number" in kinds else set(kinds) for kinds in lists]
    shared = set.intersection(*allowed)
    shared -= {"integer"} if "number" in shared else set()
    return [kind for kind in dict.fromkeys(k for kinds in lists for k in kinds) if kind in shared]


def _kind(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return "integer"
    return _KINDS.get(type(value), "array" if isinstance(value, list) else "object")


def _is(kind: str, value: object) -> bool:
    return _kind(value) == kind or (kind, _kind(value)) == ("number", "integer")


def _values(node: Schema) -> list[Any]:
    return [node["const"]] if "const" in node else list(node.get("enum", ()))


def _names(node: Schema) -> list[str]:
    dependent = [name for names in node.get("dependentRequired", {}).values() for name in names]
    return [*node.get("properties", ()), *node.get("required", ()), *dependent]


def _declared(name: str, nodes: list[Schema]) -> list[Any]:
    return [node["properties"][name] for node in nodes if name in node.get("properties", ())]


def _members(node: Schema) -> list[Any]:
    return [*node.get("prefixItems", ()), node.get("items"), node.get("contains")]


def _with_all_of(nodes: Iterable[Any]) -> Iterator[Schema]:
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from _with_all_of(node.get("allOf", ()))


def _with_branches(nodes: Iterable[Any]) -> Iterator[Schema]:
    """The schemas and all that they lead to, each on its own."""
    for node in _with_all_of(nodes):
        yield _except(node, *_BRANCHING)
        yield from _with_branches(_branches([node]))


def _branches(nodes: list[Schema]) -> Iterator[Any]:
    for node in nodes:
        yield from (*node.get("anyOf", ()), *node.get("oneOf", ()))
        yield from (node.get("then"), node.get("else"), *node.get("dependentSchemas", {}).values())
        yield from (_types_only(node[key]) for key in ("if", "not") if key in node)


def _types_only(test: Any) -> Schema:
    """A test names keys and their types, and the value may well fail it."""
    nodes = list(_with_branches([test]))
    names = dict.fromkeys(name for node in nodes for name in node.get("properties", ()))
    if names:
        tests = {name: {"anyOf": _declared(name, nodes)} for name in names}
        return {"properties": {name: _types_only(each) for name, each in tests.items()}}
    kinds = [kind for node in nodes for kind in _kinds([node])]
    return {"type": kinds} if kinds else {}


def _any_of(options: Iterable[Schema]) -> Schema:
    found: list[Schema] = []
    for option in options:
        found += _besides(found, option.get("anyOf", [option]))
    if not found:
        raise _Inexpressible
    return found[0] if len(found) == 1 else {"anyOf": found}


def _besides(known: list[Any], others: list[Any]) -> list[Any]:
    return [each for each in others if each not in known]


def _except(node: Schema, *keys: str) -> Schema:
    return {name: value for name, value in node.items() if name not in keys}
