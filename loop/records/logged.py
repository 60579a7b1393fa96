"""Make records of logged data, which was valid when written and need not be valid today."""

import json
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache, partial
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, WrapValidator

from loop.records.text import quoted

Reader = Callable[[Any], Any]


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
