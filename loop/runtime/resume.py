"""Find where a logged run stands, to go on with it."""

from collections.abc import Sequence
from contextlib import suppress

from loop.errors import InputError
from loop.records.calls import Key
from loop.records.text import listed
from loop.runs.chain import Chain, Mismatch, read_chain
from loop.runs.events import Called, Ended, Replied, Resumed, Started
from loop.runs.store import Run
from loop.runs.writer import Writer
from loop.verify.retrace import Retraced, retrace


def read_resumable(log: Writer, checks: Sequence[str]) -> tuple[Chain, Retraced]:
    """A logged run as it stands, if these checks can go on with it."""
    path = log.store.run.path
    try:
        chain = log.follow()
        if not chain.events:
            raise InputError(f"{path}: stopped before its first event. Start a new run.")
        run = retrace(chain.events)
    except Mismatch as mismatch:
        raise InputError(
            f"{path}: line {mismatch.line} of its log {mismatch}. "
            "A changed log cannot be resumed; start a new run."
        ) from None
    began_with = run.start.checks
    if not run.state.outcome and list(checks) != began_with:
        raise InputError(
            f"{path}: began with the user checks [{listed(began_with)}], and now has "
            f"[{listed(checks)}]. Resume it from Python with the same checks= and details=."
        )
    return chain, run


def refuse_if_deferred(run: Run) -> None:
    """Raise InputError if going on with a run in the ordinary way would pay for a call twice."""
    with suppress(Mismatch):  # Reopening it will say what is wrong.
        if deferred_calls(run):
            raise InputError(
                f"{run}: waits for a batch service, and its calls would be paid for twice. "
                "Give its `planloop batch --deferred` command again."
            )


def deferred_calls(run: Run) -> set[Key]:
    """The calls that the log shows as meant for a batch service, and as still open."""
    keys: set[Key] = set()
    deferred = False
    for event in read_chain(run).events:
        match event:
            case Started() | Resumed():
                deferred = event.setup.deferred
                keys = keys if deferred else set()
            case Called() if deferred:
                keys.add(event.key)
            case Replied():
                keys.discard(event.key)
            case Ended() if event.result.outcome == "model_error":
                keys.clear()
    return keys
