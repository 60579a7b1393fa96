"""The two ways to get a live run its replies."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from loop.engine.run import Run
from loop.errors import ModelError, PlanLoopError
from loop.records.calls import Reply
from loop.records.result import Result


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
    opening = asyncio.ensure_future(asyncio.to_thread(begin))
    try:
        run = await asyncio.shield(opening)
        ask: Any = getattr(run.model, "acomplete", None)
        call = await asyncio.to_thread(run.advance)
        while call and run.model:
            with _as_model_error():
                asking = ask(call) if ask else asyncio.to_thread(run.model.complete, call)
                reply = _checked(await asking)
            # Shielded, so that a reply that was paid for is logged even on cancellation.
            call = await asyncio.shield(asyncio.to_thread(run.advance, reply))
        return await asyncio.to_thread(run.finish)
    except BaseException as error:
        await asyncio.wait([opening])
        if not opening.exception():
            await asyncio.shield(asyncio.to_thread(opening.result().abort, error))
        raise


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
    if not (isinstance(reply, Reply) and isinstance(reply.text, str)):
        raise ModelError(f"The model returned {type(reply).__name__}. Return loop.Reply(text).")
    return reply
