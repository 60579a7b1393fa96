"""The two ways to get a live run its replies."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar, get_args

from loop.errors import ModelError, as_model_error
from loop.providers.service import Service
from loop.records.calls import Call, Reply, Stop, Usage, Watch
from loop.records.kinds import AnyResult
from loop.runtime.live import LiveRun

T = TypeVar("T")


SIDE_BY_SIDE = 8
"""Calls of one run that are out at once, unless the model has a `side_by_side` of its own."""


def drive(run: LiveRun) -> AnyResult:
    """Run to the end in this thread. Only calls that go out side by side use others."""
    try:
        while calls := run.advance():
            if (width := _width(run, calls)) == 1:
                for call in calls:
                    _answer(run, call)
            else:
                _answer_side_by_side(run, calls, width)
        return run.finish()
    except BaseException as error:
        run.abort(error)
        raise


async def adrive(begin: Callable[[], LiveRun]) -> AnyResult:
    """Run to the end without blocking the event loop: files and checks go to worker threads."""
    unfinished: set[asyncio.Future[Any]] = set()

    def surely(
        function: Callable[..., T], *arguments: Any, on: ThreadPoolExecutor | None = None
    ) -> asyncio.Future[T]:
        """Shielded, so that a reply that was paid for is logged even on cancellation."""
        unfinished.add(work := _in_thread(on, function, *arguments))
        work.add_done_callback(unfinished.discard)
        return asyncio.shield(work)

    async def answer_from(waiting: deque[Call]) -> None:
        try:
            for call in _drained(waiting):
                watch = await surely(run.send, call)
                await surely(run.take, call, await _acomplete(run.model(call), call, watch))
        finally:
            waiting.clear()

    opening = _in_thread(None, begin)
    own = ThreadPoolExecutor(1)  # An async check may need the shared threads while it is awaited.
    try:
        run = await asyncio.shield(opening)
        while calls := deque(await surely(run.advance, on=own if run.hooks.checks else None)):
            askers = [answer_from(calls) for _ in range(_width(run, calls))]
            for failure in filter(None, await asyncio.gather(*askers, return_exceptions=True)):
                raise failure
        return await surely(run.finish)
    except BaseException as error:
        await asyncio.wait([opening])
        if not opening.exception():
            opening.result().hooks.awaiter.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
            await surely(opening.result().abort, error)
        raise
    finally:
        own.shutdown(wait=False)


def _width(run: LiveRun, calls: Collection[Call]) -> int:
    return min(len(calls), getattr(run.model(next(iter(calls))), "side_by_side", SIDE_BY_SIDE))


def _answer(run: LiveRun, call: Call) -> None:
    run.take(call, _complete(run.model(call), call, run.send(call)))


def _answer_side_by_side(run: LiveRun, calls: list[Call], width: int) -> None:
    """After a failure no more are sent, and those on their way, being paid for, are waited for."""
    waiting = deque(calls)

    def answer_from_waiting() -> None:
        try:
            for call in _drained(waiting):
                _answer(run, call)
        finally:
            waiting.clear()

    pool = ThreadPoolExecutor(width)
    try:
        askers = [pool.submit(copy_context().run, answer_from_waiting) for _ in range(width)]
        wait(askers)
    finally:
        waiting.clear()
        pool.shutdown(wait=False)
    for asker in askers:
        asker.result()


def _drained(waiting: deque[Call]) -> Iterator[Call]:
    """Each call that no other asker has taken."""
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _complete(model: Any, call: Call, watch: Watch) -> Reply:
    with as_model_error():
        return _checked(model.complete(call, *_extras(model, watch)))


async def _acomplete(model: Any, call: Call, watch: Watch) -> Reply:
    if hasattr(model, "acomplete"):
        with as_model_error():
            return _checked(await model.acomplete(call, *_extras(model, watch)))
    own = ThreadPoolExecutor(1)  # Slow calls would fill the loop's few shared threads.
    try:
        return await _in_thread(own, _complete, model, call, watch)
    finally:
        own.shutdown(wait=False)


def _extras(model: object, watch: Watch) -> list[Watch]:
    """A user's own model is given the call alone."""
    return [watch] if isinstance(model, Service) else []


def _in_thread(
    executor: ThreadPoolExecutor | None, function: Callable[..., T], *arguments: Any
) -> asyncio.Future[T]:
    def guarded() -> T:
        try:
            return function(*arguments)
        except StopIteration as error:  # A future cannot hold it, and would wait for ever.
            raise RuntimeError("A check or model raised StopIteration.") from error

    context = copy_context()
    return asyncio.get_running_loop().run_in_executor(executor, context.run, guarded)


def _checked(reply: object) -> Reply:
    if (
        isinstance(reply, Reply)
        and isinstance(reply.text, str)
        and isinstance(reply.usage, Usage)
        and reply.stop in get_args(Stop)
    ):
        return reply
    raise ModelError(f"A model must return Reply(text, Usage(...), stop in {get_args(Stop)}).")
