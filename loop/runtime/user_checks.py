"""Run the user's own checks, plain or async."""

import asyncio
import inspect
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from loop.readers.request import Request
from loop.records.plan import Plan
from loop.records.request import LoadedRequest
from loop.records.text import counted, well_formed
from loop.records.verdict import Finding

Findings = Iterable[Finding] | None
Check = Callable[[list[Plan], Request], Findings | Awaitable[Findings] | AsyncIterable[Finding]]
"""Takes the plans and the request, and returns or yields findings."""


class Awaiter:
    """Gets the findings of an async check from a thread that is not its event loop's."""

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop, self._cancelled = loop, False
        self._running: Future[Findings] | None = None

    def __call__(self, found: Awaitable[Findings] | AsyncIterable[Finding]) -> Findings:
        if not self._loop:  # In a thread of its own, as this one may have a loop running.
            with ThreadPoolExecutor(1) as own:
                return own.submit(copy_context().run, asyncio.run, _collect(found)).result()
        self._running = asyncio.run_coroutine_threadsafe(_collect(found), self._loop)
        if self._cancelled:
            self._running.cancel()
        return self._running.result()

    def cancel(self) -> None:
        """Stop the check that is running, and any later one."""
        self._cancelled = bool(self._loop)
        if self._running:
            self._running.cancel()


def run_checks(
    checks: Sequence[Check], plans: list[Plan], request: LoadedRequest | None, wait: Awaiter
) -> Iterator[Finding]:
    """Each check gets copies, because changing a plan would make the run unreplayable."""
    for check in checks:
        copies = [plan.model_copy(deep=True) for plan in plans]
        own: Any = request and Request.model_construct(**dict(request.model_copy(deep=True)))
        found = check(copies, own)
        if inspect.isawaitable(found) or isinstance(found, AsyncIterable):
            found = wait(found)
        for finding in map(Finding.model_validate, found or ()):
            if not all(0 <= index < len(plans) for index in finding.plans):
                raise ValueError(
                    f"{check_name(check)} was given {counted(len(plans), 'plan')} and "
                    f"returned a finding on {finding.plans}. Indexes start at 0."
                )
            yield finding.model_copy(update={"message": well_formed(finding.message)})


def check_name(check: Check) -> str:
    """What the log calls a user's check."""
    named = getattr(check, "func", check)  # A partial is known by its function.
    return str(getattr(named, "__name__", type(named).__name__))


async def _collect(found: Awaitable[Findings] | AsyncIterable[Finding]) -> Findings:
    return [each async for each in found] if isinstance(found, AsyncIterable) else await found
