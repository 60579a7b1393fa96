"""A run's folder as a batch writes it, whether the run is in this process or in a worker."""

import errno
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loop.batch.reservations import Unwritable
from loop.batch.spending import Spending
from loop.errors import InputError
from loop.records.calls import Usage
from loop.records.kinds import AnyResult
from loop.runs.chain import read_chain
from loop.runs.folder import run_at
from loop.runs.store import Store
from loop.runtime.live import Afterwards
from loop.verify.retrace import retrace

_EVENT = re.compile(rb'"event":"(\w+)"')
_WHOLE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


def event_of(line: bytes) -> str:
    """The kind of a log's line, which stands before any text of a user's or a model's."""
    found = _EVENT.search(line)
    assert found
    return found[1].decode()


class Keeper:
    """A store that adds what its lines spend to the total. The folder is made on first use."""

    def __init__(self, path: Path, spending: Spending, afterwards: Afterwards) -> None:
        self.path, self.refusal = path, spending.refusal
        self.run = run_at(path)
        self._spending, self._afterwards = spending, afterwards
        self._store: Store | None = None

    def read(self) -> bytes:
        with self._folder() as folder:
            return folder.read()

    def append(self, line: bytes, durable: bool) -> None:
        with self._folder() as folder:
            folder.append(line, durable)
        if event_of(line) in ("reply", "billed"):
            self._spending.add_call(Usage(**json.loads(line)["usage"]))

    def sync(self) -> None:
        """Make every line so far durable."""
        with self._folder() as folder:
            folder.append(b"", durable=True)

    def drop(self, count: int) -> None:
        with self._folder() as folder:
            folder.drop(count)

    def set_result(self, result: bytes | None) -> None:
        with self._folder() as folder:
            folder.set_result(result)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def afterwards(self, result: AnyResult) -> AnyResult:
        """For a worker, which cannot reach the database. The log gives the job back."""
        return self._afterwards(retrace(read_chain(self.run).events).state.job, result)

    @contextmanager
    def _folder(self) -> Iterator[Store]:
        try:
            self._store = self._store or self.run.open()
            yield self._store
        except InputError as error:
            if isinstance(cause := error.__cause__, OSError) and cause.errno in _WHOLE_DISK:
                raise Unwritable.because(self.path.parent, cause) from cause
            raise
