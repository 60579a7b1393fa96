"""Find where a logged run stands, to go on with it."""

from collections.abc import Sequence

from loop.errors import InputError
from loop.records.text import listed
from loop.runs.chain import Chain, Mismatch
from loop.runs.writer import Writer
from loop.verify.retrace import Retraced, retrace


def read_resumable(log: Writer, checks: Sequence[str]) -> tuple[Chain, Retraced]:
    """A logged run as it stands, if these checks can go on with it."""
    path = log.store.path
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
