"""All that a page or an export tells: the runs of a thread, side by side, and the decision."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from loop.errors import InputError
from loop.records.choice import ChoiceInputs
from loop.records.inputs import PlanInputs
from loop.records.lineage import Repriced
from loop.records.request import Participant
from loop.records.text import capital, counted, fold, joined, listed
from loop.records.verdict import Totals
from loop.report import remarks
from loop.report.cards import Card
from loop.report.comparison import Comparison, Entry, Row, compare
from loop.report.decision import Decision, decision
from loop.report.lineage import Place, basis
from loop.report.overview import Overview, overview
from loop.report.reading import Doubt, Reading, Thread, read_thread
from loop.report.scope import Point
from loop.report.tables import Table, amount, shown
from loop.report.words import when
from loop.runs.store import Run


@dataclass(frozen=True)
class Story:
    """A thread, or one run that has no relatives."""

    thread: Thread
    rounds: list[Overview]
    """The runs that were to make plans, oldest first. There is at least one."""
    decision: Decision | None
    """The choice that stands. None also if that one cannot be read."""
    superseded: list[Decision]
    """Newest first."""
    everyone: bool
    """Whether to show those on record whom no plan uses."""

    @property
    def goal(self) -> str:
        return self.rounds[0].request.goal

    @property
    def private(self) -> bool:
        return self.rounds[0].private

    @property
    def doubts(self) -> list[Doubt]:
        return self.thread.doubts

    @property
    def warnings(self) -> list[str]:
        return [" ".join((doubt.text, *doubt.details)) for doubt in self.doubts]

    @property
    def chosen(self) -> str | None:
        """The label of the plan whose choice stands."""
        return self.decision.label if self.decision else None

    @property
    def cards(self) -> list[Card]:
        return [card for run in self.rounds for card in run.cards]

    @cached_property
    def hidden(self) -> set[str]:
        """The ids of those whom no plan uses. Prompts and sources would show their details."""
        used = {role.participant for card in self.cards for role in card.plan.roles}
        known = {each.id for run in self.rounds for each in run.request.participants}
        return set() if self.everyone else known - used

    def may_show(self, text: str) -> bool:
        """Whether a model's text names none of the `hidden`."""
        folded = text.casefold()
        return not any(name in folded for name in self._hidden_names)

    @cached_property
    def _hidden_names(self) -> set[str]:
        names = {n for who in self.hidden for n in (who, self.current.name_of(who))}
        return {form.casefold() for name in names for form in (name, json.dumps(name)[1:-1])}

    @property
    def participants(self) -> list[Participant]:
        """Those that may be shown, as the current round has them or else as any did."""
        known = {p.id: p for run in (*self.rounds, self.current) for p in run.request.participants}
        return [each for who, each in known.items() if who not in self.hidden]

    @cached_property
    def update(self) -> Overview | None:
        """The last round that read the files again."""
        return next((run for run in reversed(self.rounds) if run.repriced is not None), None)

    @cached_property
    def current(self) -> Overview:
        """The round whose facts and limits count: the decision's or, if later, an update."""
        ruling = (self.update, self.decision and self.decision.run)
        later = (run for run in reversed(self.rounds) if any(run is each for each in ruling))
        return next(later, self.rounds[0])

    @cached_property
    def repriced(self) -> dict[str, Repriced]:
        """The plans that an update priced anew on the current facts, by label."""
        update, now = self.update, self.current
        fits = update and (update is now or basis(update.request) == basis(now.request))
        return update.repriced or {} if update and fits else {}

    @property
    def standing(self) -> str:
        """What an update since the decision found of it."""
        is_later = self.decision and self.current is not self.decision.run
        return self.current.lineage.standing if is_later else ""

    @property
    def is_claimed(self) -> bool:
        """Whether the decision is only what a log claims."""
        return self.thread.status == "tampered" or bool(self.decision and not self.decision.card)

    @property
    def remarks(self) -> list[str]:
        """What was converted, replaced or left out as the files behind `foremost` were read."""
        run = (self.decision and self.decision.run) or self.current
        theirs = (run.name_of(who) for who in self.hidden)
        return remarks.ordered(run.request.remarks, theirs) if self.private else []

    @property
    def foremost(self) -> Card | None:
        """The chosen plan or, until there is one, the current round's first."""
        return self.decision.card if self.decision else next(iter(self.current.cards), None)

    @cached_property
    def comparison(self) -> Comparison | None:
        """Every plan of the thread, on the current facts."""
        entries = [entry for run in self.rounds for entry in self._entries(run)]
        return compare(entries, self.current.measures, self.current.solved.best)

    @property
    def chosen_row(self) -> Row | None:
        return self.comparison.row(self.chosen) if self.comparison else None

    @property
    def way_out(self) -> str:
        """What someone can do who will not accept a forced choice."""
        failed = (
            {row.entry.label for row in self.comparison.rows if not row.entry.sound}
            if self.comparison
            else set()
        )
        passed = [
            c.label for c in self.cards if not c.faults and c.label not in {*failed, self.chosen}
        ]
        other = f"choose one that passed ({listed(passed, 8)}), or " * bool(passed)
        return f"Otherwise {other}have this plan revised and choose again."

    @property
    def rivals(self) -> list[str]:
        """The plans that do better than the chosen one on something, and why they lost."""
        row = self.chosen_row
        return self.comparison.rivals(row) if self.comparison and row else []

    @cached_property
    def notes(self) -> list[str]:
        """For the comparison."""
        entries = [row.entry for row in self.comparison.rows] if self.comparison else []
        held = f"Every plan is held here to the limits of round {self.current.round}."
        differ = any(run.measures != self.current.measures for run in self.rounds)
        return [held] * (differ and self._is_settled) + list(self.current.notes(entries))

    @cached_property
    def scope(self) -> list[Point]:
        """What was checked. A point that holds of some rounds only says of which."""
        rounds: dict[Point, list[str]] = {}
        for run in self.rounds:
            for point in dict.fromkeys(run.scope):
                rounds.setdefault(point, []).append(run.round)
        every = sum(1 for run in self.rounds if run.scope)
        return [
            point._replace(what=f"{point.what} (Round{'s' * bool(some[1:])} {joined(some)}.)")
            if len(some) < every
            else point
            for point, some in rounds.items()
        ]

    @property
    def timeline(self) -> Table | None:
        """A line for each round and each choice."""
        decided = "The decision" + ", as claimed" * self.is_claimed
        steps = [
            *((run.reading.start.time, run.lineage.heading, _result(run)) for run in self.rounds),
            *((each.time, "A choice, since superseded", _chose(each)) for each in self.superseded),
            *((each.time, decided, _chose(each)) for each in filter(None, [self.decision])),
        ]
        rows = [[when(time), *rest] for time, *rest in sorted(steps)]
        is_long = rows[2:] or self.rounds[1:]
        return Table("How it came about", ["When", "Step", "Result"], rows) if is_long else None

    @property
    def _is_settled(self) -> bool:
        """Until a choice or an update says which limits count, each plan is shown with its own."""
        return bool(self.decision or self.update)

    def _entries(self, run: Overview) -> Iterator[Entry]:
        now = self.current
        is_apart = run is not now and basis(run.request) != basis(now.request)
        for entry, card in zip(run.entries, run.cards, strict=True):
            if self._is_settled:
                entry = entry._replace(measures=now.measures, bars=list(_bars(card, now)))
            if again := self.repriced.get(entry.label):
                note = _moved(entry, again.totals, now) + " It no longer passes." * (
                    not again.passed
                )
                yield entry._replace(totals=again.totals, sound=again.passed, note=note.strip())
            elif is_apart:
                yield entry._replace(measures=run.measures, apart=True, note=_apart(run))
            else:
                yield entry


def read_story(
    run: Run,
    *,
    private: bool = True,
    everyone: bool = False,
    signers: str | os.PathLike[str] | None = None,
) -> Story:
    """The story of the thread that a run belongs to."""
    thread = read_thread(run, private, signers)
    planning = {n: r for n, r in thread.rounds.items() if isinstance(r.start.inputs, PlanInputs)}
    if not planning:
        raise InputError(_no_plans(thread.asked))
    numbered = {each.start.run_id: (n, each.inputs.request) for n, each in planning.items()}
    chosen = [parent for each in thread.choices if (parent := each.start.parent)]
    rounds = [
        overview(
            each,
            private=private,
            place=Place(n, *numbered.get(parent.run_id if parent else "", ())) if many else None,
            chosen=[it.plan for it in chosen if it.run_id == each.start.run_id and it.plan],
        )
        for n, each in planning.items()
        for parent, many in [(each.inputs.parent, n > 1 or len(planning) > 1)]
    ]
    decisions = [decision(each, rounds, private) for each in reversed(thread.choices)]
    stands = bool(decisions) and thread.choices[-1] is thread.standing
    return Story(thread, rounds, decisions[0] if stands else None, decisions[stands:], everyone)


def _no_plans(run: Reading) -> str:
    if isinstance(run.start.inputs, ChoiceInputs):
        return (
            f"{run.replay.path}: chooses from run {run.start.inputs.parent.run_id}, which is "
            "missing. Put that run's folder beside this one."
        )
    return f"{run.replay.path}: is a {run.start.job} run, and has no plans. `show` prints it."


def _bars(card: Card, now: Overview) -> Iterator[str]:
    used = {fold(role.participant) for role in card.plan.roles}
    used |= {fold(name) for _, name in card.plan.cited}
    lacked = [now.name_of(name) for name in now.request.require if fold(name) not in used]
    barred = [now.name_of(name) for name in now.request.exclude if fold(name) in used]
    if lacked:
        yield f"it lacks {joined(lacked) if now.private else 'a party'}, which is required"
    if barred:
        yield f"it uses {joined(barred)}, which is excluded"


def _moved(entry: Entry, totals: Totals, now: Overview) -> str:
    name = now.request.ranking or ""
    if name not in now.measures or entry.totals.get(name) == totals.get(name):
        return ""
    return f"Priced anew: it was {shown(entry.totals.get(name), now.measures[name])}."


def _apart(run: Overview) -> str:
    what = (
        "Only what was left to do" if run.reading.inputs.replan else "On other prices or quantities"
    )
    return f"{what}, so it is not compared."


def _result(run: Overview) -> str:
    lineage, result = run.lineage, run.reading.result
    told = [f"“{lineage.instruction}”"] * bool(lineage.instruction) + [*lineage.terms]
    if result and result.changes is not None:
        told += [f"{counted(len(result.changes), 'change')}.", lineage.standing]
    if not (cards := [card for card in run.cards if not card.faults]):
        return " ".join([*told, run.ending.why])
    first = f"{cards[0].label}, {_headline(cards[0], run)}"
    many = f"{counted(len(cards), 'plan')}. The first is" if cards[1:] else "It gives plan"
    return " ".join(filter(None, [*told, f"{many} {first}"]))


def _chose(made: Decision) -> str:
    what = _headline(made.card, made.run) if made.card and made.run else f"{made.title}."
    return f"Plan {made.label}, {what} By {made.by}: “{made.reason}” {made.forced}".strip()


def _headline(card: Card, run: Overview) -> str:
    name = run.request.ranking
    total = f": {amount(name, run.measures[name], card.totals.get(name))}" if name else ""
    return f"{capital(card.plan.title)}{total}."
