"""Read as much of a run and its thread as can be read, and say what is wrong with their logs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from loop.errors import InputError
from loop.records.inputs import PlanInputs
from loop.records.result import Result
from loop.runs.chain import read_result, read_start
from loop.runs.events import AnyEvent, Ended, Started
from loop.runs.store import Link, Run
from loop.verify import thread as verified
from loop.verify.audit import Examined, Replay, examine

_WORST_FIRST = ("tampered", "erased", "incomplete", "unsigned")


@dataclass(frozen=True)
class Reading:
    """A run, with what its replay found."""

    replay: Replay
    start: Started
    events: list[AnyEvent]
    """Empty if the hash chain is broken."""
    result: Result | None
    """The result, or for a run that has not ended, the result were it to end here. None for a
    job that makes no plans."""
    ended: bool

    @property
    def inputs(self) -> PlanInputs:
        """Of a run that was to make plans."""
        assert isinstance(self.start.inputs, PlanInputs)
        return self.start.inputs


def read_run(run: Run, examined: Examined | None = None) -> Reading:
    """The log is preferred to `result.json`, which is read only when the chain is broken."""
    examined = examined or examine(run)
    found, events, retraced = examined.replay, examined.events, examined.run
    if not events:
        return Reading(found, read_start(run), [], _stored(run), ended=True)
    ended = isinstance(events[-1], Ended)
    result = _of_plans(events[-1].result) if isinstance(events[-1], Ended) else None
    if not retraced:
        return Reading(found, read_start(run), events, result, ended)
    start, state = retraced
    result = result or _of_plans(state.result(start, run.path, "interrupted", None))
    return Reading(found, start, events, result, ended)


class Doubt(NamedTuple):
    """Something wrong with a log."""

    status: Literal["tampered", "erased", "incomplete", "unsigned"]
    text: str
    details: tuple[str, ...] = ()


class Log(NamedTuple):
    """One run of a thread. It has no `reading` if not even its first line can be read."""

    title: str
    run_id: str
    status: str
    digest: str | None
    reading: Reading | None


@dataclass
class Thread:
    """Runs are listed oldest first."""

    asked: Reading
    """The run that was named."""
    logs: list[Log] = field(default_factory=list)
    rounds: dict[int, Reading] = field(default_factory=dict)
    """By number. One that cannot be read keeps its number all the same."""
    choices: list[Reading] = field(default_factory=list)
    standing: Reading | None = None
    """The latest choice, unless it cannot be read. No earlier one ever takes its place."""
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def status(self) -> str:
        """The worst of its logs'."""
        found = {doubt.status for doubt in self.doubts}
        return next((status for status in _WORST_FIRST if status in found), "verified")


def read_thread(run: Run, private: bool, signers: str | os.PathLike[str] | None = None) -> Thread:
    """Without `private`, a doubt quotes no log. With `signers`, each choice must be signed."""
    family, rounds = verified.read_thread(run, signers=signers), 0
    own = {
        each.link.run: each.own.noting(signatures=each.examined.replay.signatures)
        for each in family.members
    }
    thread, readings = Thread(read_run(run, own[run])), {}
    for link, examined, _ in family.members:
        rounds += link.job != "choose"
        title = f"round {rounds}" if family.members[1:] else "this run"
        title = "a choice" if link.job == "choose" else title
        try:
            reading = thread.asked if link.run == run else read_run(link.run, own[link.run])
        except InputError as error:
            reading = None
            thread.doubts.append(lost := _lost(link, title, error))
        found = own[link.run].replay
        status = "tampered" if examined.misfit else found.status if reading else lost.status
        thread.logs.append(log := Log(title, link.run_id, status, found.digest, reading))
        thread.doubts += _doubts(log, examined.misfit, private)
        if examined.replay.status == "unsigned":
            text = f"The choice {link.run_id} is not signed by the one whom it names."
            thread.doubts.append(Doubt("unsigned", text))
        readings[link.run_id] = reading
        if reading and link.job != "choose":
            thread.rounds[rounds] = reading
    for choice in family.choices:
        thread.standing = readings[choice.link.run_id]
        thread.choices += [thread.standing] if thread.standing else []
    for run_id in family.missing:
        text = f"Run {run_id} is missing, so this page may not show the whole thread."
        thread.doubts.append(Doubt("incomplete", text))
    if thread.choices and not thread.standing:
        text = (
            "The latest choice cannot be read, so no decision is shown. All others are superseded."
        )
        thread.doubts.append(Doubt("incomplete", text))
    return thread


def _lost(link: Link, title: str, error: InputError) -> Doubt:
    if tombstone := getattr(error, "tombstone", None):
        return Doubt(
            "erased", f"Run {link.run_id}, {title}, was erased on {tombstone.erased:%Y-%m-%d}."
        )
    return Doubt(
        "tampered", f"The log of {title}, run {link.run_id}, is damaged. Do not rely on this page."
    )


def _doubts(log: Log, misfit: str | None, private: bool) -> Iterator[Doubt]:
    if not (run := log.reading):
        return
    found, which = run.replay, f"The log of {log.title}"
    if private:
        details = [found.difference or ""]
    else:
        details = [f"The first difference is at line {found.line}."] if found.line else []
    if not run.events:
        details.append("It cannot be followed, so what is shown of it is only what it claims.")
    if found.status == "tampered":
        text = f"{which} was tampered with after it was written. Do not rely on this page."
        yield Doubt("tampered", text, tuple(details))
    elif found.status != "verified":
        yield Doubt("incomplete", f"{which} is incomplete.", tuple(details))
    if misfit:
        text = f"{which} does not fit a run that it names. Do not rely on this page."
        yield Doubt("tampered", text, (f"I{misfit[1:]}.",) if private else ())


def _stored(run: Run) -> Result | None:
    try:
        return _of_plans(read_result(run))
    except InputError:
        return None


def _of_plans(result: object) -> Result | None:
    return result if isinstance(result, Result) else None
