"""Runs in a folder: each has a folder of its own, with its log and its result.

All that is made here is for its owner's eyes alone.
"""

import errno
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from loop.errors import InputError
from loop.records.data import Data
from loop.runs.links import entry_of, is_vouched, link_of, read_object, rules_of, threads
from loop.runs.store import (
    BATCH_HELD,
    EVENTS,
    RESULT,
    RUN_HELD,
    Entry,
    Held,
    Link,
    OpenRun,
    Run,
    Runs,
    Unwritable,
)

BATCH = ".batch"

_LOCK = ".lock"
_RUN_ID = re.compile(r"\d{8}-\d{6}-")
_WHOLE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_private = partial(os.open, mode=0o600)


@dataclass(frozen=True)
class FolderRuns(Runs):
    folder: Path

    def __str__(self) -> str:
        return str(self.folder)

    def names(self, start: str = "") -> list[str]:
        """One that was renamed comes before all others."""
        found = [name for name in self._listed(self.folder) if name.startswith(start)]
        found.sort(key=lambda name: (bool(_RUN_ID.match(name)), name))
        return [name for name in found if _holds_a_run(f"{self}/{name}")]

    def entries(self) -> Iterator[Entry]:
        for name in self.names():
            link, start = self._read(name)
            result = None
            with suppress(InputError):
                result = self.result(name)
            yield Entry(link, rules_of(start), result)

    def path(self, name: str) -> Path:
        return self.folder / name

    def arguments(self, name: str) -> str:
        return shlex.quote(str(self.path(name)))

    def log(self, name: str) -> bytes:
        with _reading(path := self.folder / name / EVENTS):
            return path.read_bytes()

    def first_line(self, name: str) -> bytes:
        path = f"{self}/{name}/{EVENTS}"
        with _reading(path), suppress(FileNotFoundError), open(path, "rb") as file:
            return file.readline()
        return b""

    def result(self, name: str) -> bytes | None:
        return _content(f"{self}/{name}/{RESULT}")

    def open(self, name: str) -> OpenRun:
        return FolderStore(Run(self, name))

    def thread(self, name: str) -> list[Link]:
        own = self._read(name)[0]
        others = [self._read(each)[0] for each in self.names() if each != name]
        return next(thread for thread in threads([*others, own]) if own in thread)

    def get(self, run_id: str) -> Run | None:
        names = self.names()
        if run_id in names:
            return Run(self, run_id)
        links = (self._read(name)[0] for name in names)
        return next((link.run for link in links if link.run_id == run_id), None)

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        with ExitStack() as stack:
            with _writing(self.folder):
                stack.enter_context(FileLock(self.folder / _LOCK, mode=0o600))
            yield

    def batch_keys(self) -> list[str]:
        return [key for key in self._listed(self.folder / BATCH) if not key.endswith(_LOCK)]

    def batch_record(self, key: str) -> bytes | None:
        return _content(f"{self}/{BATCH}/{key}")

    @contextmanager
    def keeping(self, key: str) -> Iterator[Callable[[bytes | None], None]]:
        path = self.folder / BATCH / key

        def keep(record: bytes | None) -> None:
            with _writing(self.folder):
                _put(path, record, durable=True)

        with ExitStack() as stack:
            with _writing(self.folder):
                stack.enter_context(_locked(Path(f"{path}{_LOCK}"), f"{self}: {BATCH_HELD}"))
            yield keep

    def _listed(self, folder: Path) -> list[str]:
        try:
            return os.listdir(folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"{self}: is not a runs folder ({error.strerror}).") from error

    def _read(self, name: str) -> tuple[Link, Data]:
        """A run's link and first event. The rest is read only if that event is in doubt."""
        run, first, rest = Run(self, name), b"", b""
        with suppress(OSError), open(f"{self}/{name}/{EVENTS}", "rb") as file:
            first, rest = file.readline(), file.read(200)
        start = read_object(first)
        if is_vouched(first[:-1], rest):
            return link_of(run, [start]), start
        log = result = None
        with suppress(InputError):
            result = self.result(name)
            log = self.log(name)
        return entry_of(run, log or b"", result).link, start


def run_at(path: Path) -> Run:
    """The run whose folder this is."""
    path = path.resolve() if path.name in ("", "..") else path
    return Run(FolderRuns(path.parent), path.name)


class FolderStore:
    """A run's folder, locked against other processes."""

    def __init__(self, run: Run) -> None:
        self.run, self._path = run, run.path
        with _writing(path := run.path), ExitStack() as stack:
            stack.enter_context(_locked(path / _LOCK, f"{path}: {RUN_HELD}"))
            stack.callback(self._leave_nothing_empty)
            self._file = open(path / EVENTS, "ab", buffering=0, opener=_private)  # noqa: SIM115
            stack.callback(lambda: self._file.close())
            self._open = stack.pop_all()

    def read(self) -> bytes:
        return self.run.log()

    def append(self, line: bytes, durable: bool) -> None:
        with _writing(self._path, "Free some space and resume the run."):
            is_first = not self._file.tell()
            try:
                while line:
                    line = line[self._file.write(line) :]
            except OSError:
                if is_first:
                    self._file.truncate(0)
                raise
            if durable:
                os.fsync(self._file.fileno())

    def drop(self, count: int) -> None:
        with _writing(self._path):
            self._file.seek(self._file.truncate(os.fstat(self._file.fileno()).st_size - count))

    def set_result(self, result: bytes | None) -> None:
        with _writing(self._path, "Free some space and resume the run."):
            _put(self._path / RESULT, result, durable=False)

    def replace(self, log: bytes, result: bytes | None) -> None:
        with _writing(self._path):
            for other in self._path.iterdir():
                if other.is_dir() and not other.is_symlink():
                    shutil.rmtree(other)
                elif other.name not in (EVENTS, _LOCK):
                    other.unlink()
            self._file.close()
            _put(self._path / EVENTS, log, durable=True)
            self._file = open(self._path / EVENTS, "ab", buffering=0)  # noqa: SIM115
            _put(self._path / RESULT, result, durable=True)

    def discard(self) -> None:
        with self._open, suppress(OSError):
            (self._path / RESULT).unlink(missing_ok=True)
            (self._path / EVENTS).unlink()
        self._leave_nothing_empty()

    def close(self) -> None:
        self._open.close()

    def _leave_nothing_empty(self) -> None:
        with suppress(OSError):
            if not _holds_a_run(str(self._path)):
                (self._path / EVENTS).unlink(missing_ok=True)
                (self._path / _LOCK).unlink(missing_ok=True)
                self._path.rmdir()


def _holds_a_run(folder: str) -> bool:
    """An empty log is what a crash before the first line leaves, unless a result lies beside it."""
    with suppress(OSError):
        if os.path.getsize(f"{folder}/{EVENTS}"):
            return True
    return os.path.exists(f"{folder}/{RESULT}")


@contextmanager
def _locked(lock: Path, refusal: str) -> Iterator[None]:
    """Makes the folder of the lock, and the runs folder above it."""
    for folder in (lock.parent.parent, lock.parent):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, mode=0o600, blocking=False, thread_local=False))
        except Timeout:
            raise Held(refusal) from None
        yield


def _put(path: Path, content: bytes | None, durable: bool) -> None:
    """Replace a file whole, or remove it."""
    if content is None:
        path.unlink(missing_ok=True)
        return
    part = Path(f"{path}.part")
    try:
        with open(part, "wb", opener=_private) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        part.replace(path)
    except OSError:
        part.unlink(missing_ok=True)
        raise


def _content(path: str) -> bytes | None:
    with _reading(path), suppress(FileNotFoundError, NotADirectoryError), open(path, "rb") as file:
        return file.read()
    return None


@contextmanager
def _reading(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


@contextmanager
def _writing(path: Path, if_full: str = "Free some space and try again.") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        what = f"{path}: the log cannot be written ({error.strerror})."
        if error.errno in _WHOLE_DISK:
            raise Unwritable(f"{what} {if_full}") from error
        raise InputError(f"{what} Check --runs and its permissions.") from error
