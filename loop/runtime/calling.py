"""The three ways in which a program waits for a run: blocking, awaiting and streaming."""

import asyncio
import json
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

from pydantic import BaseModel, PydanticUserError, ValidationError

from loop.errors import InputError, RunError
from loop.events import Progress, RunEnded
from loop.readers.details import schema_problem
from loop.records.base import mistakes
from loop.records.data import dotted
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.result import Result
from loop.records.verdict import Finding
from loop.runtime.drivers import adrive, drive
from loop.runtime.hooks import Hooks
from loop.runtime.live import LiveRun
from loop.runtime.user_checks import Check

Begin = Callable[[Hooks], LiveRun]
R = TypeVar("R", bound=LoadedRequest)


def run_typed(begin: Begin, hooks: Hooks, details: object) -> Result[Any]:
    """`details` is a pydantic model or None, here and below."""
    with _typing_failures(details):
        return typed_result(drive(begin(_validating(hooks, details))), details)


async def arun_typed(begin: Begin, hooks: Hooks, details: object = None) -> Result[Any]:
    """As `run_typed`, without blocking the event loop."""
    with _typing_failures(details):
        result = await adrive(partial(begin, _validating(hooks, details).relayed()))
        return typed_result(result, details)


async def stream_typed(
    begin: Begin, hooks: Hooks, details: object
) -> AsyncGenerator[Progress | RunEnded[Any], None]:
    """The run goes on in a task of its own, so a slow reader does not hold it up."""
    news: asyncio.Queue[Progress | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def tell(event: Progress | None) -> None:
        loop.call_soon_threadsafe(news.put_nowait, event)

    run = asyncio.create_task(arun_typed(begin, replace(hooks, observer=tell), details))
    run.add_done_callback(lambda _: tell(None))
    try:
        while event := await news.get():
            yield event
        if result := getattr(run.exception(), "result", None):
            yield RunEnded(result)
        yield RunEnded(run.result())
    finally:
        run.cancel()
        await asyncio.gather(run, return_exceptions=True)


def _validating(hooks: Hooks, details: object) -> Hooks:
    """First, so that the log names the checks in the same order however they were given."""
    return hooks if details is None else replace(hooks, checks=[validator(details), *hooks.checks])


@contextmanager
def _typing_failures(details: object) -> Iterator[None]:
    try:
        yield
    except RunError as error:
        if hasattr(error, "result"):
            error.result = typed_result(error.result, details)
        raise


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
