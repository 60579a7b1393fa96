"""Where a log's lines go. A run is handed its store, and knows nothing of files."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from loop.errors import InputError
from loop.runs.folder import EVENTS, RESULT, read_log


class Store(Protocol):
    """The keeper of one run's log and result, held by one writer until it is closed."""

    path: Path
    """Where people find the run."""

    def read(self) -> bytes:
        """The log so far, with any half line at its end."""

    def append(self, line: bytes, durable: bool) -> None:
        """Add a line. A `durable` one has survived any crash by the time that this returns."""

    def drop(self, count: int) -> None:
        """Remove the last `count` bytes."""

    def set_result(self, result: bytes | None) -> None:
        """Keep the run's result, whole or not at all, or remove one that no longer holds."""

    def close(self) -> None: ...


class FolderStore:
    """A run's folder, locked against other processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._writing(), ExitStack() as stack:
            path.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(path / ".lock", blocking=False, thread_local=False))
            except Timeout:
                raise InputError(f"{path}: another process is writing this run. Wait.") from None
            self._file = stack.enter_context((path / EVENTS).open("ab", buffering=0))
            self._open = stack.pop_all()

    def read(self) -> bytes:
        return read_log(self.path)

    def append(self, line: bytes, durable: bool) -> None:
        with self._writing():
            while line:
                line = line[self._file.write(line) :]
            if durable:
                os.fsync(self._file.fileno())

    def drop(self, count: int) -> None:
        with self._writing():
            self._file.truncate(os.fstat(self._file.fileno()).st_size - count)

    def set_result(self, result: bytes | None) -> None:
        with self._writing():
            if result is None:
                (self.path / RESULT).unlink(missing_ok=True)
                return
            part = self.path / f"{RESULT}.part"
            part.write_bytes(result)
            part.replace(self.path / RESULT)

    def close(self) -> None:
        self._open.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            fix = (
                "Free some space and resume the run."
                if full
                else "Check --runs and its permissions."
            )
            raise InputError(
                f"{self.path}: the log cannot be written ({error.strerror}). {fix}"
            ) from error
