"""The two ways to get a live run its replies."""

import asyncio
import contextvars
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from loop.engine.run import Run
from loop.errors import ModelError, PlanLoopError
from loop.records.calls import Call, Model, Reply, Stop, Usage
from loop.records.result import Result

T = TypeVar("T")


def drive(run: Run) -> Result:
    """Run to the end in this thread."""
    try:
        call = run.advance()
        while call and run.model:
            with _as_model_error():
                reply = _checked(run.model.complete(call))
            call = run.advance(reply)
        return run.finish()
    except BaseException as error:
        run.abort(error)
        raise


async def adrive(begin: Callable[[], Run]) -> Result:
    """Run to the end without blocking the event loop: files and checks go to worker threads."""
    work: asyncio.Future[Any] = _in_thread(None, begin)
    opening = work
    try:
        # Shielded, so that a reply that was paid for is logged even on cancellation.
        run: Run = await asyncio.shield(work)
        call = await asyncio.shield(work := _in_thread(None, run.advance))
        while call and run.model:
            with _as_model_error():
                reply = _checked(await _ask(run.model, call))
            call = await asyncio.shield(work := _in_thread(None, run.advance, reply))
        result: Result = await asyncio.shield(work := _in_thread(None, run.finish))
    except BaseException as error:
        await asyncio.wait([work])
        if not opening.exception():
            await asyncio.shield(_in_thread(None, opening.result().abort, error))
        raise
    return result


async def _ask(model: Model, call: Call) -> object:
    if acomplete := getattr(model, "acomplete", None):
        return await acomplete(call)
    own = ThreadPoolExecutor(1)  # Slow calls would fill the loop's few shared threads.
    try:
        return await _in_thread(own, model.complete, call)
    finally:
        own.shutdown(wait=False)


def _in_thread(
    executor: ThreadPoolExecutor | None, function: Callable[..., T], *arguments: Any
) -> asyncio.Future[T]:
    def guarded() -> T:
        try:
            return function(*arguments)
        except StopIteration as error:  # A future cannot hold it, and would wait for ever.
            raise RuntimeError("A check or model raised StopIteration.") from error

    context = contextvars.copy_context()
    return asyncio.get_running_loop().run_in_executor(executor, context.run, guarded)


@contextmanager
def _as_model_error() -> Iterator[None]:
    try:
        yield
    except PlanLoopError:
        raise
    except Exception as error:
        # Only the type: the text of someone else's exception may hold a key, and this is logged.
        raise ModelError(f"The model raised {type(error).__name__}; see its cause.") from error


def _checked(reply: object) -> Reply:
    if (
        isinstance(reply, Reply)
        and isinstance(reply.text, str)
        and isinstance(reply.usage, Usage)
        and reply.stop in get_args(Stop)
    ):
        return reply
    raise ModelError(f"A model must return Reply(text, Usage(...), stop in {get_args(Stop)}).")
