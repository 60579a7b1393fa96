"""Which run stands for which piece of work: one small file each, in the runs folder.

A claim is on disk before its run begins, so after a crash no run is without one.
"""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from loop.errors import InputError
from loop.runs.store import EVENTS, new_run_id

FOLDER = ".batch"


class Unwritable(InputError):
    """The runs folder takes nothing more, so no run can go on."""

    @classmethod
    def because(cls, runs: Path, error: OSError) -> Self:
        return cls(
            f"{runs}: cannot be written ({error.strerror}). "
            "Free some space, or name another folder with --runs."
        )


def make_folder(runs: Path) -> None:
    """Raises InputError if `runs` cannot be a folder. A full disk shows at the first claim."""
    try:
        (runs / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise Unwritable.because(runs, error) from error


def claimed(runs: Path, key: str) -> Path | None:
    """The folder of the run that was claimed for this work, if that folder is still there."""
    try:
        name = Path((runs / FOLDER / key).read_text(errors="replace")).name
    except (FileNotFoundError, NotADirectoryError):
        return None
    return runs / name if name and os.path.isdir(runs / name) else None


def has_begun(run: Path) -> bool:
    """Whether the run's first event is whole. Before that, nothing was asked or paid."""
    try:
        with (run / EVENTS).open("rb") as log:
            return log.readline().endswith(b"\n")
    except FileNotFoundError:
        return False


@contextmanager
def claim(runs: Path, key: str) -> Iterator[Path]:
    """The folder for this work, kept from other batches meanwhile."""
    path = runs / FOLDER / key
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{path}.lock", blocking=False))
            if not (run := claimed(runs, key)):
                run = runs / new_run_id()
                _write(path, run.name)
            if not has_begun(run):
                (run / EVENTS).unlink(missing_ok=True)
        except Timeout:
            raise InputError("another batch is running this request. Let it end.") from None
        except OSError as error:
            raise Unwritable.because(runs, error) from error
        yield run


def _write(path: Path, run_id: str) -> None:
    with path.open("wb", buffering=0) as file:
        file.write(run_id.encode())
        os.fsync(file.fileno())
