"""`copy`: put a thread in another place, byte for byte."""

import re
from contextlib import closing

from loop.errors import InputError
from loop.records.base import OutputModel
from loop.runs.chain import last_digest, tombstone_in
from loop.runs.references import RUNS, RunRef, find_run, open_runs
from loop.runs.store import Address, Link, Run, Runs

_PLAIN = re.compile(r"\w[\w-]{0,99}", re.ASCII)


class CopiedRun(OutputModel):
    """One run of a thread that was copied."""

    run_id: str
    digest: str
    """The hash of its log's last line, the same in both places. For an erased run, as it was."""
    written: bool
    """False if all of it was there already."""


class Copy(OutputModel):
    """What `copy` did."""

    to: str
    """The place, without any password."""
    runs: list[CopiedRun]
    """Oldest first."""
    missing: list[str]
    """Runs that the thread names, and that were not there to copy."""


def copy(run: RunRef, to: Address, *, runs: Address = RUNS) -> Copy:
    """Copy a run's whole thread. Doing so again adds what is new. It verifies nothing.

    Args:
        run: A result, a run's folder, the start of its id, or `last`.
        to: A folder, a SQLite file or a database's URL. No other log there is overwritten.
        runs: Where an id or `last` is looked up.
    """
    thread, place = find_run(run, runs).thread(), open_runs(to)
    named = {other for link in thread for other in link.related}
    return Copy(
        to=str(place),
        runs=[_copy(link, place) for link in thread],
        missing=sorted(named - {link.run_id for link in thread}),
    )


def _copy(link: Link, place: Runs) -> CopiedRun:
    # The id comes from a log, which may be anyone's, so it must not be able to name a path.
    target = Run(place, link.run_id if _PLAIN.fullmatch(link.run_id) else link.run.name)
    # In this order, so that a run which ends meanwhile gives no result without its end.
    result, log = link.run.result(), link.run.log()
    with closing(target.open()) as store:
        there, kept = store.read(), target.result()
        if not log.startswith(there) or (there == log and kept not in (None, result)):
            raise InputError(
                f"{place}: has another version of run {target.name}: one of the two went on, or "
                "was changed or erased. It was left as it is. Copy the thread to a new place."
            )
        if there != log:
            store.replace(log, result)
        elif kept != result:
            store.set_result(result)
    digest = stone.digest if (stone := tombstone_in(log)) else last_digest(log)
    return CopiedRun(run_id=link.run_id, digest=digest, written=(there, kept) != (log, result))
