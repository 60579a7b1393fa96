"""A live run: logs each step, runs the user's checks, watches the budget, and ends the log."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from loop.engine.attempts import Review, Ruling
from loop.engine.course import Course
from loop.engine.retrace import retrace
from loop.errors import AttemptsExhausted, BudgetExceeded, ModelError, PlanLoopError, RunError
from loop.log.chain import Mismatch, read_chain
from loop.log.events import Called, Checked, Ended, Judged, Replied, Started
from loop.log.writer import Writer
from loop.models.prices import cost
from loop.records.calls import Call, Model, Reply, Setup
from loop.records.plan import Plan
from loop.records.request import Request
from loop.records.result import Ending, Outcome, Result
from loop.records.text import counted, well_formed
from loop.records.verdict import Finding

Check = Callable[[list[Plan], Request], Iterable[Finding] | None]
Afterwards = Callable[[Started, Course], Any]
"""Called when a run has passed. Returns the plans' overlaps, or None."""


@dataclass
class Run:
    """A driver calls `advance` with each reply, then `finish`; or `abort` if anything is raised."""

    log: Writer
    start: Started
    course: Course
    setup: Setup
    model: Model | None
    """None if there is nothing left to ask."""
    checks: Sequence[Check]
    afterwards: Afterwards
    ended: Ending | None = None
    closed: bool = False

    def __post_init__(self) -> None:
        self._began = time.monotonic() - self.course.seconds
        self._asked = 0.0

    def advance(self, reply: Reply | None = None) -> Call | None:
        """Take the reply to the pending call, and return the next call once it is on disk."""
        course = self.course
        if reply is not None:
            self._take(reply)
        while step := course.step:
            if isinstance(step, Review):
                findings = self._review(step.plans)
                self.log.write(Checked(plans=step.origins, findings=findings))
                course.answer(findings)
            elif isinstance(step, Ruling):
                attempt, plans, kept, verdict = step
                self.log.write(Judged(attempt=attempt, plans=plans, kept=kept, verdict=verdict))
                course.take_verdict(verdict)
            else:
                self._check_budget()
                self.log.write(Called(**_key(step), messages=step.messages, schema=step.schema))
                self._asked = time.monotonic()
                return step
        return None

    def finish(self) -> Result:
        """End a run whose loop is done. Raises AttemptsExhausted unless it passed."""
        result = self._end()
        self._close()
        if not result.passed:
            error = AttemptsExhausted(result.error)
            error.result = result
            raise error
        return result

    def abort(self, error: BaseException) -> None:
        """End the log as far as the disk allows, and give a RunError its result."""
        with suppress(PlanLoopError, Mismatch):
            if self.closed:
                return
            try:
                # An interrupt can fall between any two lines; the log says what really happened.
                chain = read_chain(self.log.run)
                self.log.follow(chain)
                _, self.course = retrace(chain.events)
                last = chain.events[-1]
                self.ended = last.result if isinstance(last, Ended) and not chain.torn else None
                self.log.trim(chain)
                result = self._end(error)
                if isinstance(error, RunError):
                    error.result = result
            finally:
                self._close()

    def _close(self) -> None:
        self.closed = True
        self.log.close()

    def _end(self, stopped_by: BaseException | None = None) -> Result:
        if not self.ended:
            course = self.course
            outcome, error = (
                (course.outcome, _shortfall(course)) if course.outcome else _cause(stopped_by)
            )
            ending = course.ending(self.start, self.log.run, outcome, error)
            if ending.passed:
                ending = ending.model_copy(update={"overlaps": self.afterwards(self.start, course)})
            self.log.write(Ended(result=ending))
            self.ended = ending
        result = Result.model_construct(**dict(self.ended), digest=self.log.digest)
        self.log.set_result(result)
        return result.model_copy(update={"path": self.log.run})

    def _take(self, reply: Reply) -> None:
        call = self.course.step
        assert isinstance(call, Call)
        spent = cost(self.setup.model, reply.usage, self.setup.budget)
        event = Replied(
            **_key(call),
            text=reply.text,
            stop=reply.stop,
            model=well_formed(str(reply.model)) if reply.model else None,
            request_id=str(reply.request_id) if reply.request_id else None,
            usage=reply.usage.model_copy(update={"cost": spent}),
            seconds=round(time.monotonic() - self._asked, 3),
        )
        self.log.write(event)
        if self.setup.budget.tokens is not None and not reply.usage.tokens:
            logging.getLogger("loop").warning("A reply had no token count for the budget to add.")
        self.course.take_reply(event)

    def _review(self, plans: list[Plan]) -> list[Finding]:
        findings = []
        for check in self.checks:
            # Copies, because a check that changed a plan would make the run unreplayable.
            copies = [plan.model_copy(deep=True) for plan in plans]
            for each in check(copies, self.start.inputs.request.model_copy(deep=True)) or ():
                finding = Finding.model_validate(each)
                if not all(0 <= index < len(plans) for index in finding.plans):
                    raise ValueError(
                        f"{check_name(check)} was given {counted(len(plans), 'plan')} and "
                        f"returned a finding on {finding.plans}. Indexes start at 0."
                    )
                findings.append(
                    finding.model_copy(update={"message": well_formed(finding.message)})
                )
        return findings

    def _check_budget(self) -> None:
        usage, seconds = self.course.usage, time.monotonic() - self._began
        if breach := self.setup.budget.breach(usage.tokens, usage.cost, seconds, "--budget"):
            raise BudgetExceeded(breach)


def check_name(check: Check) -> str:
    """What the log calls a user's check."""
    named = getattr(check, "func", check)  # A partial is known by its function.
    return str(getattr(named, "__name__", type(named).__name__))


def _key(call: Call) -> dict[str, Any]:
    return {"attempt": call.attempt, "plan": call.plan, "step": call.step}


def _cause(error: BaseException | None) -> tuple[Outcome, str]:
    if isinstance(error, BudgetExceeded | ModelError):
        outcome: Outcome = "budget" if isinstance(error, BudgetExceeded) else "model_error"
        return outcome, well_formed(str(error))
    # Only the type: the text of someone else's exception may hold a key.
    return "interrupted", f"Stopped by {type(error).__name__}."


def _shortfall(course: Course) -> str | None:
    if course.outcome == "passed":
        return None
    errors = [finding for finding in course.rulings[-1].verdict.findings if finding.is_error]
    return (
        f"After {counted(len(course.rulings), 'attempt')}, {len(course.pool.best.chosen)} of "
        f"{course.pool.rules.needed} plans pass. {errors[0].message if errors else ''}"
    ).strip()
