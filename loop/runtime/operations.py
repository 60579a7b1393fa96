"""Progress logs for operators. They hold ids, counts and codes, and no word of a plan."""

import logging
import os
import sys
from typing import Any

from loop import events
from loop.records.result import JobResult

FORMAT_VARIABLE = "PLANLOOP_LOG_FORMAT"
NAME = "loop.progress"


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
