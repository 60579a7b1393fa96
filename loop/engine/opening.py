"""Open a run's log: a new one, or one to go on with."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from loop.checks.rules import RULES_VERSION
from loop.engine.course import Course
from loop.engine.retrace import retrace
from loop.errors import InputError
from loop.log.chain import Chain, Mismatch, read_chain
from loop.log.events import Resumed, Started
from loop.records.calls import Setup
from loop.records.text import listed


@cache
def release() -> str:
    return version("planloop")


def read_resumable(run: Path, checks: Sequence[str]) -> tuple[Chain, Started, Course]:
    """A logged run as it stands, if this release and these checks can go on with it."""
    try:
        chain = read_chain(run)
        if not chain.events:
            raise InputError(f"{run}: stopped before its first event. Start a new run.")
        first = chain.events[0]
        if isinstance(first, Started) and first.rules != RULES_VERSION:
            raise InputError(
                f"{run}: began under rules version {first.rules}, and this release has "
                f"{RULES_VERSION}. Resume it with PlanLoop {first.release}, or start a new run."
            )
        start, course = retrace(chain.events)
    except Mismatch as mismatch:
        raise InputError(
            f"{run}: line {mismatch.line} of its log {mismatch}. "
            "A changed log cannot be resumed; start a new run."
        ) from None
    if course.step and list(checks) != start.inputs.checks:
        raise InputError(
            f"{run}: began with the user checks [{listed(start.inputs.checks)}], and now has "
            f"[{listed(checks)}]. Resume it from Python with PlanLoop(checks=...) as before."
        )
    return chain, start, course


def last_setup(chain: Chain) -> Setup:
    """The model and budget that the run last had."""
    return [event.setup for event in chain.events if isinstance(event, Started | Resumed)][-1]
