"""Read as much of a run and its thread as can be read, and say what is wrong with their logs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from loop.errors import InputError
from loop.records.inputs import PlanInputs
from loop.records.result import Result
from loop.runs.chain import read_result, read_start
from loop.runs.events import AnyEvent, Ended, Started
from loop.runs.store import Link, Run
from loop.verify.ancestry import misfit
from loop.verify.replay import Replay, examine

_WORST_FIRST = ("tampered", "erased", "incomplete")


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


def read_run(run: Run) -> Reading:
    """The log is preferred to `result.json`, which is read only when the chain is broken."""
    found, events, retraced = examine(run)
    if not events:
        return Reading(found, read_start(run), [], _stored(run), ended=True)
    ended = isinstance(events[-1], Ended)
    result = _of_plans(events[-1].result) if isinstance(events[-1], Ended) else None
    if not retraced:
        return Reading(found, read_start(run), events, result, ended)
    start, state, _ = retraced
    result = result or _of_plans(state.result(start, run.path, "interrupted", None))
    return Reading(found, start, events, result, ended)


class Doubt(NamedTuple):
    """Something wrong with a log."""

    status: Literal["tampered", "erased", "incomplete"]
    text: str
    details: tuple[str, ...] = ()


class Log(NamedTuple):
    """One run of a thread. It has no `reading` if not even its first line can be read."""

    title: str
    run_id: str
    status: str
    reading: Reading | None

    @property
    def digest(self) -> str | None:
        return self.reading.replay.digest if self.reading else None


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


def read_thread(run: Run, private: bool) -> Thread:
    """Without `private`, a doubt quotes no log."""
    thread, links, rounds = Thread(read_run(run)), run.thread(), 0
    for link in links:
        rounds += link.job != "choose"
        title = (
            "a choice" if link.job == "choose" else f"round {rounds}" if links[1:] else "this run"
        )
        try:
            reading = thread.asked if link.run == run else read_run(link.run)
        except InputError as error:
            reading = None
            thread.doubts.append(lost := _lost(link, title, error))
        thread.logs.append(
            Log(title, link.run_id, reading.replay.status if reading else lost.status, reading)
        )
        if link.job == "choose":
            thread.standing = reading
            thread.choices += [reading] if reading else []
        elif reading:
            thread.rounds[rounds] = reading
    for log in thread.logs:
        thread.doubts += [d for d in _doubts(log, thread.logs, private) if d not in thread.doubts]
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


def _doubts(log: Log, family: list[Log], private: bool) -> Iterator[Doubt]:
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
    if not (link := run.start.parent):
        return
    if not (parent := next((each for each in family if each.run_id == link.run_id), None)):
        text = f"Run {link.run_id} is missing, so this page may not show the whole thread."
        yield Doubt("incomplete", text)
    elif (
        (theirs := parent.reading)
        and theirs.events
        and (wrong := misfit(run.start, theirs.events, parent.digest))
    ):
        text = f"{which} does not fit the run that it follows from. Do not rely on this page."
        yield Doubt("tampered", text, (f"Run {link.run_id} {wrong}.",))


def _stored(run: Run) -> Result | None:
    try:
        return _of_plans(read_result(run))
    except InputError:
        return None


def _of_plans(result: object) -> Result | None:
    return result if isinstance(result, Result) else None
