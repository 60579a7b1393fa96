"""Runs in a folder: each has a folder of its own, with its log and its result."""

import errno
import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from loop.errors import InputError
from loop.runs.store import EVENTS, RESULT, Link, Run, Runs, Store

_RUN_ID = re.compile(r"\d{8}-\d{6}-")
_UNREADABLE = (InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


@dataclass(frozen=True)
class FolderRuns(Runs):
    folder: Path

    def __str__(self) -> str:
        return str(self.folder)

    def names(self, start: str = "") -> list[str]:
        """One that was renamed comes before all others."""
        try:
            found = [name for name in os.listdir(self.folder) if name.startswith(start)]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(f"{self}: is not a runs folder ({error.strerror}).") from error
        found.sort(key=lambda name: (bool(_RUN_ID.match(name)), name))
        return [name for name in found if os.path.isfile(f"{self}/{name}/{EVENTS}")]

    def path(self, name: str) -> Path:
        return self.folder / name

    def log(self, name: str) -> bytes:
        with _reading(path := self.folder / name / EVENTS):
            return path.read_bytes()

    def first_line(self, name: str) -> bytes:
        path = f"{self}/{name}/{EVENTS}"
        with _reading(path), suppress(FileNotFoundError), open(path, "rb") as file:
            return file.readline()
        return b""

    def result(self, name: str) -> bytes | None:
        path = f"{self}/{name}/{RESULT}"
        with _reading(path), suppress(FileNotFoundError), open(path, "rb") as file:
            return file.read()
        return None

    def open(self, name: str) -> Store:
        return FolderStore(Run(self, name))

    def thread(self, name: str) -> list[Link]:
        links = {link.run_id: link for link in map(self._link, self.names()) if link}
        if not (own := self._link(name)):
            return [Link(Run(self, name), name, None, "plan")]
        links[own.run_id] = own

        def root(run_id: str) -> str:
            seen = set()
            while run_id in links and (parent := links[run_id].parent) and run_id not in seen:
                seen.add(run_id)
                run_id = parent
            return run_id

        ours = root(own.run_id)
        return [links[run_id] for run_id in sorted(links) if root(run_id) == ours]

    def get(self, run_id: str) -> Run | None:
        names = self.names()
        if run_id in names:
            return Run(self, run_id)
        links = filter(None, map(self._link, names))
        return next((link.run for link in links if link.run_id == run_id), None)

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        with ExitStack() as stack:
            with _writing(self.folder):
                stack.enter_context(FileLock(self.folder / ".lock"))
            yield

    def _link(self, name: str) -> Link | None:
        with suppress(*_UNREADABLE):
            start = json.loads(self.first_line(name))
            parent = start["inputs"].get("parent")
            run_id, job = str(start["run_id"]), str(start.get("job", "plan"))
            return Link(Run(self, name), run_id, parent and str(parent["run_id"]), job)
        return None


def run_at(path: Path) -> Run:
    """The run whose folder this is."""
    path = path.resolve() if path.name in ("", "..") else path
    return Run(FolderRuns(path.parent), path.name)


class FolderStore:
    """A run's folder, locked against other processes."""

    def __init__(self, run: Run) -> None:
        self.run, self._path = run, run.path
        with _writing(path := run.path), ExitStack() as stack:
            path.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(path / ".lock", blocking=False, thread_local=False))
            except Timeout:
                raise InputError(f"{path}: another process is writing this run. Wait.") from None
            self._file = stack.enter_context((path / EVENTS).open("ab", buffering=0))
            self._open = stack.pop_all()

    def read(self) -> bytes:
        return self.run.log()

    def append(self, line: bytes, durable: bool) -> None:
        with _writing(self._path):
            while line:
                line = line[self._file.write(line) :]
            if durable:
                os.fsync(self._file.fileno())

    def drop(self, count: int) -> None:
        with _writing(self._path):
            self._file.truncate(os.fstat(self._file.fileno()).st_size - count)

    def set_result(self, result: bytes | None) -> None:
        with _writing(self._path):
            if result is None:
                (self._path / RESULT).unlink(missing_ok=True)
                return
            part = self._path / f"{RESULT}.part"
            part.write_bytes(result)
            part.replace(self._path / RESULT)

    def close(self) -> None:
        self._open.close()


@contextmanager
def _reading(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Free some space and resume the run." if full else "Check --runs and its permissions."
        raise InputError(f"{path}: the log cannot be written ({error.strerror}). {fix}") from error
