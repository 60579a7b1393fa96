"""All that a page or an export tells: the runs of a thread, side by side, and the decision."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from loop.errors import InputError
from loop.records.choice import ChoiceInputs
from loop.records.inputs import PlanInputs
from loop.records.text import joined
from loop.report.comparison import Comparison, compare
from loop.report.decision import Decision, decision
from loop.report.ending import Tone
from loop.report.lineage import Place
from loop.report.overview import Overview, overview
from loop.report.reading import Reading, read_run
from loop.report.scope import Point
from loop.runs.store import Run
from loop.verify.ancestry import misfit
from loop.verify.replay import Replay, Status


class Doubt(NamedTuple):
    """Something wrong with a log."""

    tone: Tone
    text: str
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Story:
    """A thread, or one run that has no relatives."""

    rounds: list[Overview]
    """The runs that were to make plans, oldest first. There is at least one."""
    decisions: list[Decision]
    """Newest first. The first stands, and supersedes the others."""
    replays: list[Replay]
    """Of every run, oldest first."""
    asked: Replay
    """Of the run that was named."""
    doubts: list[Doubt]

    @property
    def goal(self) -> str:
        return self.rounds[0].goal

    @property
    def chosen(self) -> str | None:
        """The label of the plan that was chosen last."""
        return self.decisions[0].entry.label if self.decisions else None

    @property
    def labels(self) -> list[str]:
        """Of the plans that were returned. One that was chosen by force may not be among them."""
        return [card.label for run in self.rounds for card in run.cards]

    @property
    def status(self) -> Status:
        """The worst of its logs'."""
        if any(doubt.tone == "bad" for doubt in self.doubts):
            return "tampered"
        return "incomplete" if self.doubts else "verified"

    @property
    def warnings(self) -> list[str]:
        return [" ".join((doubt.text, *doubt.details)) for doubt in self.doubts]

    @cached_property
    def comparison(self) -> Comparison | None:
        """Every plan of the thread, under the limits that it began with."""
        entries = [entry for run in self.rounds for entry in run.entries]
        entries += [each.entry for each in self.decisions[:1] if self.chosen not in self.labels]
        return compare(entries, self.rounds[0].measures, self.rounds[0].best)

    @cached_property
    def scope(self) -> list[Point]:
        """What was checked. A point that holds of some rounds only says of which."""
        rounds: dict[Point, list[int]] = {}
        for number, run in enumerate(self.rounds, 1):
            for point in dict.fromkeys(run.scope):
                rounds.setdefault(point, []).append(number)
        every = sum(1 for run in self.rounds if run.scope)
        return [
            point._replace(what=f"{point.what} (Round{'s' * bool(some[1:])} {joined(some)}.)")
            if len(some) < every
            else point
            for point, some in rounds.items()
        ]


def read_story(run: Run, *, private: bool = True) -> Story:
    """The story of the thread that a run belongs to."""
    asked = read_run(run)
    readings = [asked if each.run == run else read_run(each.run) for each in run.thread()]
    planning = [each for each in readings if isinstance(each.start.inputs, PlanInputs)]
    if not planning:
        raise InputError(_no_plans(asked))
    places = _places(planning) if planning[1:] else {}
    rounds = {
        each.start.run_id: overview(each, private=private, place=places.get(each.start.run_id))
        for each in planning
    }
    decisions = [
        decision(each.start, of.prefix if of else None, of.measures if of else {}, private)
        for each in reversed(readings)
        if isinstance(each.start.inputs, ChoiceInputs)
        for of in [rounds.get(each.start.inputs.parent.run_id)]
    ]
    doubts = [doubt for each in readings for doubt in _doubts(each, readings, places, private)]
    return Story(
        [*rounds.values()],
        decisions,
        [r.replay for r in readings],
        asked.replay,
        list(dict.fromkeys(doubts)),
    )


def _no_plans(run: Reading) -> str:
    if isinstance(run.start.inputs, ChoiceInputs):
        return (
            f"{run.replay.path}: chooses from run {run.start.inputs.parent.run_id}, which is "
            "missing. Put that run's folder beside this one."
        )
    return f"{run.replay.path}: is a {run.start.job} run, and has no plans. `show` prints it."


def _places(runs: list[Reading]) -> dict[str, Place]:
    numbered = {each.start.run_id: (n, each.inputs.request) for n, each in enumerate(runs, 1)}
    return {
        each.start.run_id: Place(number, *numbered.get(parent.run_id if parent else "", ()))
        for number, each in enumerate(runs, 1)
        for parent in [each.inputs.parent]
    }


def _doubts(
    run: Reading, family: list[Reading], places: dict[str, Place], private: bool
) -> Iterator[Doubt]:
    found, place = run.replay, places.get(run.start.run_id)
    if isinstance(run.start.inputs, ChoiceInputs):
        log = "The log of a choice"
    else:
        log = f"The log of round {place.round}" if place else "This run's log"
    if private:
        details = [found.difference or ""]
    else:
        details = [f"The first difference is at line {found.line}."] if found.line else []
    if not run.events:
        details.append("It cannot be followed, so what is shown of it is only what it claims.")
    if found.status == "tampered":
        text = f"{log} was tampered with after it was written. Do not rely on this page."
        yield Doubt("bad", text, tuple(details))
    elif found.status != "verified":
        yield Doubt("warn", f"{log} is incomplete.", tuple(details))
    if not (link := run.start.parent):
        return
    if not (parent := next((each for each in family if each.start.run_id == link.run_id), None)):
        text = f"Run {link.run_id} is missing, so this page may not show the whole thread."
        yield Doubt("warn", text)
    elif parent.events and (wrong := misfit(run.start, parent.events, parent.replay.digest)):
        text = f"{log} does not fit the run that it follows from. Do not rely on this page."
        yield Doubt("bad", text, (f"Run {link.run_id} {wrong}.",))
