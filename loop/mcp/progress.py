"""Tell each caller how its own run is going, though all runs share one `PlanLoop`."""

import asyncio
from collections.abc import Coroutine
from contextvars import ContextVar
from itertools import count
from typing import Any

import anyio
from mcp.server.mcpserver import Context

from loop.errors import RunError
from loop.records.result import Result
from loop.records.text import counted

QUIET_SECONDS = 15.0
"""Clients give up on a silent call, and one reply can take minutes."""

# A run's events are delivered in the context of the task that began it.
_news: ContextVar[asyncio.Queue[str | None]] = ContextVar("news")


def on_event(event: dict[str, Any]) -> None:
    """The planner's listener."""
    if message := _describe(event):
        _news.get().put_nowait(message)


async def with_progress(run: Coroutine[Any, Any, Result], ctx: Context) -> Result:
    """A run's result, passed or not. If the call is cancelled, the run ends its log first."""
    news: asyncio.Queue[str | None] = asyncio.Queue()
    _news.set(news)
    # In a task of its own, as the SDK's cancellation would hit every await of the run's clean-up.
    task = asyncio.create_task(run)
    task.add_done_callback(lambda _: news.put_nowait(None))
    try:
        steps = count(1)
        while message := await _next(news):
            await ctx.report_progress(next(steps), message=message)
        return task.result()
    except RunError as error:
        if not hasattr(error, "result"):  # Its log could not be ended.
            raise
        return error.result
    finally:
        task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.gather(task, return_exceptions=True)


async def _next(news: asyncio.Queue[str | None]) -> str | None:
    try:
        return await asyncio.wait_for(news.get(), QUIET_SECONDS)
    except TimeoutError:
        return "Still working."


def _describe(event: dict[str, Any]) -> str | None:
    match event["event"]:
        case "start" if event["job"] == "draft":
            return f"Run {event['run_id']}: asking {event['setup']['model']} to read the documents."
        case "start":
            wanted = counted(event["inputs"]["request"]["plans"], "plan")
            return f"Run {event['run_id']}: asking {event['setup']['model']} for {wanted}."
        case "call":
            whom = "reviewer" if event["purpose"] == "review" else "model"
            about = f" about plan {event['plan']}" if event["plan"] else ""
            return f"Attempt {event['attempt']}: asking the {whom}{about}."
        case "verdict":
            passing = f"{len(event['kept'])} of {counted(len(event['plans']), 'plan')}"
            return f"Attempt {event['attempt']}: {passing} pass together."
    return None
