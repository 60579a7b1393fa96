"""A live run: logs each step, watches the budget, and ends the log."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from loop.errors import (
    AttemptsExhausted,
    BudgetExceeded,
    ModelError,
    PlanLoopError,
    RunError,
    kind_of,
)
from loop.events import RunStarted
from loop.jobs.state import Job, RunState
from loop.providers.prices import cost
from loop.records.calls import Call, Key, Model, ModelConfig, Reply, Usage, Watch
from loop.records.kinds import AnyResult
from loop.records.result import Outcome, Result
from loop.records.text import well_formed
from loop.runs.chain import Mismatch
from loop.runs.events import AnyEvent, Billed, Called, Ended, Replied, Started
from loop.runs.writer import Writer
from loop.runtime.hooks import Hooks
from loop.runtime.narrator import Narrator, log_end, log_progress, progress_logger
from loop.runtime.tasks import perform
from loop.verify.retrace import retrace

DEFERRED_PRICE = 0.5
"""What both vendors' batch services charge, as a share of the usual price."""

Afterwards = Callable[[Job, AnyResult], AnyResult]
"""Called when a run has passed, to add to its result."""


@dataclass
class LiveRun:
    """A driver calls `advance`, then `send` and `take` for each call that it returns, and so on.

    At the end it calls `finish`, or `abort` if anything was raised.
    """

    log: Writer
    start: Started
    state: RunState
    config: ModelConfig
    writer: Model | None
    """None if there is nothing left to ask."""
    reviewer: Model | None
    hooks: Hooks
    afterwards: Afterwards | None = None
    ended: AnyResult | None = None
    closed: bool = False

    def __post_init__(self) -> None:
        self._began = time.monotonic() - self.state.seconds
        self._sent: dict[Key, float] = {}
        self._lock = threading.RLock()  # A model reports its failed tries from its own thread.
        self._logger = progress_logger(run_id=self.start.run_id)
        observers = [self.hooks.observer, self._logger and partial(log_progress, self._logger)]
        self._narrator = Narrator(self.state.job, self.config, list(filter(None, observers)))
        self._narrator.tell(
            RunStarted(self.start.run_id, self.log.store.run.path, self.config.model)
        )

    def model(self, call: Call) -> Model | None:
        """The one that takes this call."""
        return self.reviewer if call.purpose == "review" else self.writer

    def advance(self) -> list[Call]:
        """Carry out the job's tasks, and return the calls that it then waits for."""
        while task := self.state.task:
            self._record(perform(task, self.hooks))
        return list(self.state.calls.values())

    def send(self, call: Call) -> Watch:
        """Put a call on record, before it is made. Raises BudgetExceeded if it may not be."""
        self._check_budget()
        self._record(
            Called(**_key(call), purpose=call.purpose, messages=call.messages, schema=call.schema)
        )
        self._sent[call.key] = now = time.monotonic()
        limit = self.config.budget.seconds
        return Watch(
            on_billed=partial(self.bill, call),
            on_text=self._narrator.reader(call),
            seconds=None if limit is None else limit - (now - self._began),
        )

    def take(self, call: Call, reply: Reply) -> None:
        """Put a call's reply on record. One to a call from before this opening took no time."""
        now = time.monotonic()
        event = Replied(
            **_key(call),
            text=reply.text,
            stop=reply.stop,
            model=well_formed(str(reply.model)) if reply.model else None,
            request_id=str(reply.request_id) if reply.request_id else None,
            usage=self._priced(call, reply.usage, reply.model),
            seconds=round(now - self._sent.pop(call.key, now), 3),
        )
        self._record(event)
        if self.config.budget.tokens is not None and not reply.usage.tokens:
            logging.getLogger("loop").warning("A reply had no token count for the budget to add.")

    def bill(self, call: Call, usage: Usage) -> None:
        """Put a failed try on record. Raises BudgetExceeded if no other may follow."""
        self._record(Billed(**_key(call), usage=self._priced(call, usage)))
        self._check_budget()

    def finish(self) -> AnyResult:
        """End a run whose job is done. Raises AttemptsExhausted unless it passed."""
        result = self._end()
        self._close()
        if not result.passed:
            error = AttemptsExhausted(result.error)
            error.result = cast(Result, result)
            raise error
        return result

    def abort(self, error: BaseException) -> None:
        """End the log as far as the disk allows, and give a RunError its result."""
        with self._lock, suppress(PlanLoopError, Mismatch):
            if self.closed:
                return
            try:
                # An interrupt can fall between any two lines; the log says what really happened.
                chain = self.log.follow()
                self.state = retrace(chain.events).state
                last = chain.events[-1]
                self.ended = last.result if isinstance(last, Ended) and not chain.torn else None
                self.log.trim(chain)
                result = self._end(error)
                if isinstance(error, RunError):
                    error.result = cast(Result, result)
            finally:
                self._close()

    def _record(self, event: AnyEvent) -> None:
        with self._lock:
            if not self.closed:  # A call that was given up may still report.
                self.log.write(event)
                self.state.take(event)
                self._narrator.logged(event)

    def _priced(self, call: Call, usage: Usage, served: str | None = None) -> Usage:
        config = self.config.of(call.purpose)
        price = cost(config.model, usage, config.budget, served)
        if price and config.deferred:
            price *= DEFERRED_PRICE
        return usage.model_copy(update={"cost": price})

    def _check_budget(self) -> None:
        with self._lock:
            usage, seconds = self.state.usage, time.monotonic() - self._began
        own = self.config.budget.breach(usage.tokens, usage.cost, seconds, "--budget")
        if breach := own or self.hooks.refusal():
            raise BudgetExceeded(breach)

    def _close(self) -> None:
        self.closed = True
        self.log.store.close()

    def _end(self, stopped_by: BaseException | None = None) -> AnyResult:
        store, job, errors = self.log.store, self.state.job, self.log.listener_errors
        if self.ended:
            errors += [note for note in self.ended.listener_errors if note not in errors]
        else:
            result = self.state.result(self.start, store.run.path, *self._outcome(stopped_by))
            if result.passed and self.afterwards:
                result = self.afterwards(job, result)
            result = result.model_copy(update={"listener_errors": list(errors)})
            self.log.write(Ended(result=result))
            self.ended = result
            if self._logger:
                log_end(self._logger, result)
        self.log.seal()
        # The list itself, as an event loop may yet have to tell its listeners of the last lines.
        now = {"path": store.run.path, "digest": self.log.digest, "listener_errors": errors}
        return self.ended.model_copy(update=now)

    def _outcome(self, stopped_by: BaseException | None) -> tuple[Outcome, str | None]:
        if outcome := self.state.outcome:
            return outcome, None if outcome == "passed" else self.state.job.failure()
        if isinstance(stopped_by, BudgetExceeded):
            return "budget", well_formed(str(stopped_by))
        if isinstance(stopped_by, ModelError):
            return "model_error", well_formed(str(stopped_by))
        assert stopped_by
        return "interrupted", f"Stopped by {kind_of(stopped_by)}."


def _key(call: Call) -> dict[str, Any]:
    return {"attempt": call.attempt, "plan": call.plan, "step": call.step}
