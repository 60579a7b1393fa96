"""Carry out a command that calls a model: show progress, and the result however it ends."""

import shlex
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from loop import events
from loop.cli.output import note
from loop.cli.progress import Progress
from loop.cli.show import show_run
from loop.errors import AttemptsExhausted, BudgetExceeded, InputError, RunError
from loop.records.text import quoted
from loop.runtime.planner import PlanLoop, launcher_of

_UNLOGGED = {
    "base_url": "--base-url URL",
    "reviewer_base_url": "--reviewer-base-url URL",
    "options": "--option ...",
    "db": "--db DB",
}


def carry_out(work: Callable[[PlanLoop], object], settings: dict[str, Any], as_json: bool) -> None:
    """`settings` are `PlanLoop`'s keywords. An exception from the work sets the exit code."""
    folders: list[Path] = []

    def observe(event: events.Progress) -> None:
        match event:
            case events.RunStarted():
                folders.append(event.path)
            case events.PlanArrived():
                note(f"  arrived, not yet checked: {quoted(event.plan.title, 70)}")

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with PlanLoop(**settings, on_event=Progress()) as planner:
            launcher_of(planner).hooks.observer = observe
            work(planner)
        show_run(folders[0], as_json)
    except (RunError, KeyboardInterrupt) as error:
        with suppress(InputError, IndexError):  # Stopped before there was a result to show.
            show_run(folders[0], as_json)
            if not isinstance(error, AttemptsExhausted):
                again = "".join(
                    f" {flag}" for name, flag in _UNLOGGED.items() if settings.get(name)
                )
                again += " --budget KEY=N" * isinstance(error, BudgetExceeded)
                note(f"To go on: planloop resume {shlex.quote(str(folders[0]))}{again}")
        raise
    finally:
        signal.signal(signal.SIGTERM, before)
