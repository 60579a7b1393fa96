"""A pydantic model as the type of each plan's `details`."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar, cast

from pydantic import BaseModel, PydanticUserError, ValidationError

from loop.errors import InputError
from loop.records.base import mistakes
from loop.records.data import dotted
from loop.records.details import schema_problem
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.records.verdict import Finding
from loop.runtime.user_checks import Check

R = TypeVar("R", bound=LoadedRequest)


def with_details(request: R, model: Any) -> R:
    """The request, with the model's schema in place of any that it had."""
    if model is None:
        return request
    try:
        schema = _as_model(model).model_json_schema()
    except PydanticUserError as error:
        raise InputError(f"details: {model.__name__} has no JSON Schema. {error.message}") from None
    if problem := schema_problem(schema):
        raise InputError(f"details: {model.__name__} {problem}")
    return request.model_copy(update={"details": schema})


def validator(model: Any) -> Check:
    """Holds details to what a schema cannot say: the model's own validators."""
    kind = _as_model(model)

    def details(plans: list[Plan], _request: object) -> Iterator[Finding]:
        for index, plan in enumerate(plans):
            try:
                _instance(kind, plan)
            except ValidationError as error:
                for place, what in mistakes(error)[:8]:
                    message = f"{dotted(('details', *place))}: {what}"
                    yield Finding(
                        check="schema", code="wrong_details", plans=[index], message=message
                    )

    return details


def typed_result(result: Any, model: Any) -> Result[Any]:
    """The result, with an instance of the model as each plan's `details`."""
    if model is None:
        return cast(Result, result)
    generic: Any = (Plan, Result)
    plan_type, result_type = (each[model] for each in generic)
    plans = [
        plan_type.model_construct(**dict(plan) | {"details": _instance(model, plan)})
        for plan in result.plans
    ]
    typed: Result[Any] = result_type.model_construct(**dict(result) | {"plans": plans})
    return typed


def _as_model(model: Any) -> type[BaseModel]:
    if isinstance(model, type) and issubclass(model, BaseModel):
        return model
    raise InputError("details: give a pydantic model's class. A JSON Schema goes in the request.")


def _instance(model: type[BaseModel], plan: Plan) -> BaseModel:
    return model.model_validate_json(json.dumps(plan.details or {}))
