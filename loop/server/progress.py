"""Tell each caller how its own run is going, though all runs share one `PlanLoop`."""

import asyncio
from collections.abc import Coroutine
from contextvars import ContextVar
from itertools import count
from typing import Any

import anyio
from mcp.server.mcpserver import Context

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
    """Await a run, and report its steps. If the call is cancelled, the run ends its log first."""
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
        case "start":
            wanted = counted(event["inputs"]["request"]["plans"], "plan")
            return f"Run {event['run_id']}: asking {event['setup']['model']} for {wanted}."
        case "call":
            about = f" about plan {event['plan']}" if event["plan"] else ""
            return f"Attempt {event['attempt']}: asking the model{about}."
        case "verdict":
            passing = f"{len(event['kept'])} of {counted(len(event['plans']), 'plan')}"
            return f"Attempt {event['attempt']}: {passing} pass together."
    return None
