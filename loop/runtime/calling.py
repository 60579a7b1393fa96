"""The three ways in which a program waits for a run: blocking, awaiting and streaming."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from loop.errors import RunError
from loop.events import Progress, RunEnded
from loop.records.result import Result
from loop.runtime.drivers import adrive, drive
from loop.runtime.hooks import Hooks
from loop.runtime.live import LiveRun
from loop.runtime.typed_details import typed_result, validator

Begin = Callable[[Hooks], LiveRun]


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
