"""What the caller of one run has a say in."""

import asyncio
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack

from loop.errors import InputError
from loop.readers.files import document, parse
from loop.records.budget import Budget
from loop.runs.writer import Listener, Listeners
from loop.runtime.narrator import Observer
from loop.runtime.user_checks import Awaiter, Check


class RunOptions(TypedDict, total=False):
    """Keywords for one run."""

    checks: Iterable[Check]
    """Run after the planner's own."""
    budget: Budget | Mapping[str, Any] | None
    """Its keys take the place of the same keys in the planner's."""
    on_event: Listener | None
    """Called after the planner's own."""


@dataclass
class Hooks:
    checks: Sequence[Check] = ()
    budget: Budget | None = None
    listener: Listeners = field(default_factory=Listeners)
    refusal: Callable[[], str | None] = lambda: None
    """Says why no further call may be made, where something beyond the run's budget decides."""
    deferred: bool = False
    """Whether the calls go to the vendors' batch services."""
    observer: Observer | None = None
    """Gets typed events, from any thread."""
    awaiter: Awaiter = field(default_factory=Awaiter)

    def plus(self, **options: Unpack[RunOptions]) -> "Hooks":
        """With what was given for one run."""
        for name in options.keys() - RunOptions.__optional_keys__:
            raise TypeError(f"Unexpected keyword argument {name!r}.")
        if inspect.iscoroutinefunction(on_event := options.get("on_event")):
            raise InputError("on_event is never awaited. Make it a plain function, or use astream.")
        return replace(
            self,
            checks=[*self.checks, *(options.get("checks") or ())],
            budget=self._budget(options.get("budget")),
            listener=Listeners((*self.listener.each, on_event)) if on_event else self.listener,
        )

    def relayed(self) -> "Hooks":
        """For a run that the current event loop drives: the listener and async checks run in it."""
        loop = asyncio.get_running_loop()
        listener = self.listener._replace(call=loop.call_soon_threadsafe)
        return replace(self, listener=listener, awaiter=Awaiter(loop))

    def _budget(self, given: Budget | Mapping[str, Any] | None) -> Budget | None:
        if given is None:
            return self.budget
        own = parse(Budget, document(given, "budget"))
        return (self.budget or Budget()).model_copy(update=own.model_dump(exclude_unset=True))
