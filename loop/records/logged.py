"""Read logged data as it was meant: it was valid when written, and need not be valid today.

All that an earlier log format meant otherwise is converted here, and nowhere else.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from functools import cache, lru_cache, partial
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, WrapValidator

from loop.records.facts import as_number, includes
from loop.records.text import fold, quoted

Reader = Callable[[Any], Any]

_RULES_OFF = {
    "claims": "off",
    "require_capability": False,
    "facets_need_evidence": False,
    "decisive_uses": False,
}
_KEYS_SINCE = {"quantities": 2, "option": 3, "uses": 3, "arguments": 3, "after": 3}
"""The format from which each key of a plan, or of a stage, means something."""


def inputs_as_meant(inputs: Any, version: int) -> Any:
    """Before format 3, a rule that a policy did not name was off."""
    if version < 3 and isinstance(inputs, dict) and isinstance(inputs.get("policy"), dict):
        return inputs | {"policy": _RULES_OFF | inputs["policy"]}
    return inputs


def plan_as_meant(raw: Any, version: int) -> Any:
    """A model's plan without the keys that its log's format ignored."""

    def known(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        return {key: part[key] for key in part if _KEYS_SINCE.get(fold(key), 1) <= version}

    if not isinstance(plan := known(raw), dict):
        return plan
    return {
        key: list(map(known, value)) if fold(key) == "stages" and isinstance(value, list) else value
        for key, value in plan.items()
    }


def request_as_meant(request: dict[str, Any], version: int) -> dict[str, Any]:
    """A request of which today's exact checks make what its own release did. It is not for show."""
    if version >= 3:
        return request
    request = deepcopy(request)
    compared = [c["facts"] for each in request["participants"] for c in each["capabilities"]]
    compared += [request["only"], *(each["where"] for each in request["measures"].values())]
    for facts in compared:
        facts.update({name: _run_together(value) for name, value in facts.items()})
    return request | {"details": _without_formats(request["details"])} if version < 2 else request


def _run_together(fact: Any) -> Any:
    """Neither case nor any separator counted: 1MΩ was 1mΩ, and A10-1 was A101."""
    if isinstance(fact, list):
        return list(map(_run_together, fact))
    if not isinstance(fact, str) or as_number(fact) is not None:
        return fact
    text = fold(fact).replace("_", "")
    if as_number(text) is not None:  # It was no number, and equal to none.
        return f"'{text}"
    return fact if includes(fact, text) else text


def _without_formats(schema: Any, is_names: bool = False) -> Any:
    """Format 1 did not hold `details` to a schema's `format`."""
    if isinstance(schema, list):
        return list(map(_without_formats, schema))
    if not isinstance(schema, dict):
        return schema
    if is_names:
        return {name: _without_formats(part) for name, part in schema.items()}
    return {
        key: part if key in ("const", "enum") else _without_formats(part, key == "properties")
        for key, part in schema.items()
        if not (key == "format" and isinstance(part, str))
    }


def as_logged(record: type[BaseModel], remember: int = 0) -> WrapValidator:
    """Has a field read without the record's validators and bounds. Types are still checked.

    The last `remember` records are kept, for those that most logs share.
    """

    @lru_cache(maxsize=remember)
    def remembered(data: bytes) -> Any:
        return _reader(record)(json.loads(data))

    def read(data: Any, _validate: object) -> Any:
        if isinstance(data, record):
            return data
        return remembered(json.dumps(data).encode()) if remember else _reader(record)(data)

    return WrapValidator(read)


@cache
def _reader(kind: Any) -> Reader:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _reader(parts[0])
    if origin in (Union, UnionType):
        return partial(_first_fit, [_reader(part) for part in parts])
    if origin is list:
        item = _reader(parts[0])
        return lambda data: [item(each) for each in _expect(list, data)]
    if origin is dict:
        item = _reader(parts[1])
        return lambda data: {key: item(each) for key, each in _expect(dict, data).items()}
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields: dict[str, Any] = kind.model_fields
        readers = {f.alias or key: _reader(f.annotation) for key, f in fields.items()}
        return partial(_record, kind, readers)
    if kind is Decimal:  # Logged as a JSON number, so that a text of digits stays a text.
        return lambda data: Decimal(repr(_expect((int, float), data)))
    return TypeAdapter(kind).validate_python


def _record(kind: type[BaseModel], readers: dict[str, Reader], data: Any) -> BaseModel:
    required = {f.alias or key for key, f in kind.model_fields.items() if f.is_required()}
    if wrong := (_expect(dict, data).keys() - readers.keys()) | (required - data.keys()):
        raise ValueError(f"should not have, or lacks, the key {quoted(min(wrong))}.")
    return kind.model_construct(**{key: readers[key](value) for key, value in data.items()})


def _first_fit(readers: list[Reader], data: Any) -> Any:
    for read in readers[:-1]:
        with suppress(ValueError):
            return read(data)
    return readers[-1](data)


def _expect(kind: type | tuple[type, ...], data: Any) -> Any:
    if not isinstance(data, kind) or isinstance(data, bool):
        raise ValueError(f"holds {quoted(data)}, which is of the wrong type.")
    return data
