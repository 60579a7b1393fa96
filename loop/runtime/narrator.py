"""Tell of a run as it goes: in the typed events of `loop.events`, and in operators' logs.

Those logs hold ids, counts and codes, and no word of a plan.
"""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from loop import events
from loop.jobs.plan.job import PlanJob
from loop.jobs.replies import THOUGHT_ENDS
from loop.jobs.state import Job
from loop.records.calls import Call, ModelConfig
from loop.records.data import JSON, tidy
from loop.records.plan import Plan
from loop.records.result import JobResult
from loop.runs.events import AnyEvent, Called, Judged, Replied, Solved
from loop.runs.writer import notify

Observer = Callable[[events.Progress], object]

_PLANS = re.compile(r'\s*(```\w*\s*)?\{\s*"plans"\s*:\s*\[')
_BETWEEN = re.compile(r"[\s,]*")
_LONGEST_PLAN = 50_000
FORMAT_VARIABLE = "PLANLOOP_LOG_FORMAT"
NAME = "loop.progress"


class Narrator:
    """Each plan is told of once: as it streams in, or else when its reply is read."""

    def __init__(self, job: Job, config: ModelConfig, observers: list[Observer]) -> None:
        self._job, self._config, self._observers = job, config, observers
        self._told: list[tuple[int, Plan]] = []
        self._read = len(job.pool.candidates) if isinstance(job, PlanJob) else 0

    def tell(self, event: events.Progress) -> None:
        for observer in self._observers:
            notify(observer, event)

    def logged(self, event: AnyEvent) -> None:
        """Take an event that the job has taken."""
        if not self._observers:
            return
        match event:
            case Solved():
                self.tell(events.OptionsFound(event.answer))
            case Called():
                model = self._config.of(event.purpose).model
                self.tell(events.CallSent(event.attempt, event.purpose, event.step, model))
            case Replied():
                self.tell(
                    events.ReplyReceived(event.attempt, event.step, event.usage, event.seconds)
                )
            case Judged():
                self.tell(events.AttemptJudged(event.attempt, event.verdict, event.kept))
        if isinstance(job := self._job, PlanJob):
            for number in range(self._read, len(job.pool.candidates)):
                self._arrived(job.pool.origins[number][0], job.pool.candidates[number].raw)
            self._read = len(job.pool.candidates)

    def reader(self, call: Call) -> Callable[[str], None]:
        """For `Watch.on_text`."""
        stream = _Stream()

        def read(text: str) -> None:
            for raw in stream.new_plans(text) if self._observers and call.step == "plans" else ():
                self._arrived(call.attempt, raw)

        return read

    def _arrived(self, attempt: int, raw: Any) -> None:
        with suppress(ValueError):
            if (arrival := (attempt, Plan.model_validate(raw))) not in self._told:
                self._told.append(arrival)
                self.tell(events.PlanArrived(*arrival))


class _Stream:
    """Finds whole plans in a text that grows, looking at each part of it only a few times."""

    def __init__(self) -> None:
        self._seen = self._answer = 0
        self._next: int | None = None

    def new_plans(self, text: str) -> Iterator[Any]:
        if len(text) < self._seen:  # Another try has begun.
            self._seen, self._answer, self._next = 0, 0, None
        seen, self._seen = self._seen, len(text)
        if thought := THOUGHT_ENDS.search(text, max(self._answer, seen - 12)):
            self._answer, self._next = thought.end(), None
        if self._next is None and (opening := _PLANS.match(text, self._answer, self._answer + 200)):
            self._next = opening.end()
        if self._next is None or text.find("}", seen) < 0:
            return
        with suppress(ValueError, RecursionError):
            while gap := _BETWEEN.match(text, self._next):
                raw, length = JSON.raw_decode(text[gap.end() : gap.end() + _LONGEST_PLAN])
                self._next = gap.end() + length
                yield tidy(raw)


def progress_logger(**bound: object) -> Any:
    """A structlog logger, or None if nobody listens, which spares the import.

    Lines go to stderr in the format asked for, or else the way of the program's own structlog,
    or else to the standard logger `loop.progress`.
    """
    asked = os.environ.get(FORMAT_VARIABLE, "").strip().lower()
    configured = "structlog" in sys.modules and sys.modules["structlog"].is_configured()
    if not (asked or configured or logging.getLogger(NAME).isEnabledFor(logging.INFO)):
        return None
    import structlog
    from structlog import processors

    if configured and not asked:
        return structlog.get_logger(NAME).bind(**bound)
    render = processors.JSONRenderer() if asked == "json" else processors.LogfmtRenderer()
    stamps: list[Any] = [processors.add_log_level, processors.TimeStamper("iso")] if asked else []
    sink = structlog.WriteLogger(sys.stderr) if asked else logging.getLogger(NAME)
    return structlog.BoundLogger(sink, [*stamps, render], dict(bound))


def log_progress(logger: Any, event: events.Progress) -> None:
    """One line for one event."""
    match event:
        case events.RunStarted():
            logger.info("run_started", model=event.model)
        case events.OptionsFound(options=found):
            logger.info("options_found", status=found.status, options=len(found.options))
        case events.CallSent():
            logger.info("call_sent", **vars(event))
        case events.ReplyReceived():
            facts = {"attempt": event.attempt, "step": event.step, "seconds": event.seconds}
            logger.info("reply_received", **facts, **event.usage.model_dump())
        case events.AttemptJudged():
            errors = [f"{f.check}/{f.code}" for f in event.verdict.findings if f.is_error]
            logger.info(
                "attempt_judged", attempt=event.attempt, kept=len(event.kept), errors=errors
            )


def log_end(logger: Any, result: JobResult) -> None:
    """The last line of a run."""
    logger.info("run_ended", outcome=result.outcome, **result.usage.model_dump())
