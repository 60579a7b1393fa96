"""The base of all records, and validation errors put in words that a user can act on."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from loop.records.data import Place, typed
from loop.records.text import fold, quoted, suggestion

T = TypeVar("T")


Text = Annotated[str, StringConstraints(min_length=1)]
JsonObject = Annotated[dict[str, JsonValue], BeforeValidator(typed)]
Several = Annotated[
    list[T], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
"""A list, where one item may be typed without its brackets."""


def optional(default: Any, **bounds: Any) -> Any:
    """A field that is left out of dumps while it has its default."""
    return Field(default=default, exclude_if=lambda value: value == default, **bounds)


class Mistake(ValueError):
    """Raised by a validator to point at a place inside the record that it validates."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


class OutputModel(BaseModel):
    """Immutable data that PlanLoop writes itself."""

    model_config = ConfigDict(
        frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True
    )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle cannot find a class such as `Result[Quote]` by its name."""
        generic = self.__pydantic_generic_metadata__
        return _blank, (generic["origin"] or type(self), generic["args"]), self.__getstate__()


def _blank(kind: Any, arguments: tuple[Any, ...]) -> Any:
    return object.__new__(kind[arguments] if arguments else kind)


class InputModel(OutputModel):
    """Data that people type: keys match in any case, and an empty value counts as left out."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False
    )

    @classmethod
    def _expand(cls, data: Any) -> Any:
        """Override to accept a short form in place of the mapping."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        data = cls._expand(data)
        if not isinstance(data, (dict, Mapping)):
            return data
        known = _keys(cls)
        found: dict[str, Any] = {}
        for typed_key, value in data.items():
            key = known.get(typed_key) or known.get(fold(str(typed_key)))
            if key in found:
                raise Mistake((str(typed_key),), f"repeats the key '{key}'. Keep one of them.")
            if key:
                found[key] = value
            elif cls.model_config["extra"] == "forbid":
                raise Mistake((str(typed_key),), _unknown(str(typed_key), value, known))
        return {key: value for key, value in found.items() if value is not None}


@cache
def _keys(record: type[BaseModel]) -> dict[str, str]:
    fields = record.model_fields.items()
    return {
        key: field.alias or name for name, field in fields for key in (field.alias or name, name)
    }


def _unknown(key: str, value: object, known: Mapping[str, str]) -> str:
    advice = suggestion(key, known.values())
    if value is None and advice.startswith("Known"):
        advice += " Inside {braces}, text with a comma needs quotes."
    elif " " in key.strip() and advice.startswith("Known"):
        advice += " Text that holds ': ' needs quotes."
    return f"{quoted(key)} is not a known key. {advice}"


def mistakes(error: ValidationError) -> list[tuple[Place, str]]:
    """Each failure's place, and what to change there."""
    return [_explain(detail) for detail in error.errors(include_url=False)]


def _explain(detail: ErrorDetails) -> tuple[Place, str]:
    place, kind, value = detail["loc"], detail["type"], detail["input"]
    if kind.startswith("date_"):
        return place, f"should be a day such as 2027-01-15, not {quoted(value)}."
    if cause := detail.get("ctx", {}).get("error"):
        return (*place, *getattr(cause, "place", ())), str(cause)
    if kind == "missing":
        return place, "is missing. Add it."
    if kind in ("string_too_short", "too_short") or value is None:
        return place, "is empty. Fill it in."
    if kind == "too_long":
        return place, f"has more than {detail['ctx']['max_length']:,} items. Use fewer."
    shapes: dict[type, str] = {dict: "a mapping", list: "a list"}
    found = shapes.get(type(value)) or quoted(value)
    if kind == "string_type":
        return place, f"should be text, not {found}. Text that holds ': ' needs quotes."
    wanted = {
        "model_type": "should be a mapping of keys to values",
        "dict_type": "should be a mapping of keys to values",
        "list_type": "should be a list",
        "int_parsing": "should be a whole number",
        "float_parsing": "should be a number, with a point for decimals",
        "bool_parsing": "should be true or false",
    }.get(kind, detail["msg"].removeprefix("Input "))
    return place, f"{wanted}, not {found}."
