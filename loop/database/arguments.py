"""Check the arguments of the stores' methods against their annotations."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    ValidationError,
    validate_call,
)

from loop.errors import InputError
from loop.records.base import mistakes
from loop.records.data import MAX_BYTES, dotted, tidy

P = ParamSpec("P")
T = TypeVar("T")

_tidied = BeforeValidator(tidy)

Id = Annotated[int, Field(ge=0, lt=2**63)]
Count = Annotated[int, Field(ge=1, lt=2**31)]
Name = Annotated[
    str, StringConstraints(min_length=1, max_length=200, strip_whitespace=True), _tidied
]
Title = Annotated[
    str, StringConstraints(min_length=1, max_length=1000, strip_whitespace=True), _tidied
]
Body = Annotated[str, Field(max_length=MAX_BYTES), _tidied]
Json = Annotated[JsonValue, _tidied]

_CONFIG = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)


def checked(method: Callable[P, T]) -> Callable[P, T]:
    """Validate and convert the arguments, or raise an InputError that names the wrong one."""
    validated = validate_call(config=_CONFIG)(method)
    by_position: dict[Any, str] = dict(enumerate(signature(method).parameters))

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return validated(*args, **kwargs)
        except ValidationError as error:
            lines = [
                f"{dotted((by_position.get(first, first), *rest))}: {what}"
                for (first, *rest), what in mistakes(error)[:10]
            ]
            raise InputError("\n".join(lines)) from None

    return call
