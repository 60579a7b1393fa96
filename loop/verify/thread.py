"""How a thread stands: each of its runs, and which of its choices is the latest."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from loop.records.choice import Choice
from loop.records.text import quoted
from loop.runs.links import choice_ids
from loop.runs.store import Link, Run
from loop.verify.audit import Audit, Examined, Fault
from loop.verify.signatures import is_by, read_signers

__all__ = ["Member", "Thread", "choice_ids", "read_thread"]


class Member(NamedTuple):
    """One run of a thread."""

    link: Link
    examined: Examined
    """Held to its own log, and to the runs that it names."""
    own: Examined
    """Held to its own log alone."""


@dataclass(frozen=True)
class Thread:
    """All the runs that are related to one, oldest first."""

    members: list[Member]

    @cached_property
    def choices(self) -> list[Member]:
        """The latest is last."""
        members = {each.link.run_id: each for each in self.members}
        return [members[run_id] for run_id in choice_ids([each.link for each in self.members])]

    @property
    def missing(self) -> list[str]:
        """The ids of runs that others name, and that are not there."""
        named = {other for each in self.members for other in each.link.related}
        return sorted(named - {each.link.run_id for each in self.members})


def read_thread(run: Run, *, signers: str | os.PathLike[str] | None = None) -> Thread:
    """Verify each run of a thread. With `signers`, a choice must also be signed by its `by`."""
    allowed = None if signers is None else read_signers(signers)
    return Thread(list(_members(run, Audit(), allowed)))


def _members(run: Run, audit: Audit, signers: str | None) -> Iterator[Member]:
    links = run.thread()
    records = filter(None, (audit.own(link.run).record for link in links))
    carried = {record.start.carried.digest for record in records if record.start.carried}
    for link in links:
        own = audit.own(link.run)
        if own.record and own.replay.status == "incomplete" and own.replay.digest in carried:
            own = own.noting(status="verified", difference=None, line=None)  # Another went on.
        found = audit.linked(link.run, own)
        if signers is not None and link.job == "choose":
            fault = _unsigned(found, link.run, signers)
            marks = [s.model_copy(update={"confirmed": not fault}) for s in found.replay.signatures]
            found = found.faulted(fault).noting(signatures=marks)
        yield Member(link, found, own)


def _unsigned(found: Examined, run: Run, signers: str) -> Fault | None:
    choice = found.record and found.record.result
    if not (isinstance(choice, Choice) and choice.signature):
        return "unsigned", "it has no signature"
    if is_by(run.first_line(), choice.signature, choice.by, signers, choice.started):
        return None
    return "unsigned", f"it is signed with a key that the signers do not give {quoted(choice.by)}"
