"""Every plan of a run so far, what is wrong with them, and the best set among them."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from loop.checks.admission import admit
from loop.checks.candidate import Candidate, ValidCandidate
from loop.checks.checklist import check_pair
from loop.checks.judged.disguise.check import is_copy
from loop.checks.judged.disguise.returns import Returns
from loop.checks.rules import Rules
from loop.checks.selection import Selection, select, with_originals
from loop.checks.verdict import judge
from loop.records.data import typed
from loop.records.markers import jaccard_distance
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.result import Rejected
from loop.records.text import quoted
from loop.records.verdict import Finding, Verdict, at
from loop.runs.events import Origin

NO_FAULT = "It has no fault, but a better set was chosen."


class Note(NamedTuple):
    """A finding made outside the standard checks. With `whole`, it is about exactly that set."""

    plans: tuple[int, ...]
    finding: Finding
    whole: bool = False


class Pool:
    """Plans are known by their number in order of arrival, from 0."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.candidates: list[Candidate] = []
        self.origins: list[Origin] = []
        self.valid: dict[int, ValidCandidate] = {}
        self.best = Selection((), math.inf)
        self.decided: set[tuple[int, ...]] = set()
        """Pairs on which the reviewer has settled what the disguise check could only warn of."""
        self._errors: dict[tuple[int, int], Finding] = {}
        self.notes: list[Note] = []
        self._returns = Returns(self.valid, rules)

    @property
    def best_plans(self) -> list[Plan]:
        return [self.valid[number].plan for number in self.best.chosen]

    def add(self, attempt: int, raws: Sequence[Any], options: Sequence[Option] = ()) -> list[int]:
        """Check an attempt's plans, alone and against all others, and return their numbers."""
        first = len(self.candidates)
        for index, candidate in enumerate(admit(raws, self.rules, options)):
            if isinstance(candidate, ValidCandidate):
                for other, earlier in self.valid.items():
                    finding = check_pair(earlier, candidate, self.rules)
                    if finding and finding.is_error:
                        self._errors[other, first + index] = finding
                self.valid[first + index] = candidate
            self.candidates.append(candidate)
            self.origins.append((attempt, index))
        if self.rules.policy.disguise_check:
            returns = self._returns.findings(
                first, self._errors, self.best.chosen, lambda number: self.origins[number][0]
            )
            self.notes += [Note(tuple(finding.plans), at(finding)) for finding in returns]
        return list(range(first, len(self.candidates)))

    def note(self, checked: Sequence[int], findings: Iterable[Finding]) -> None:
        """Remember what the user's checks said about a list of plans."""
        for finding in findings:
            named = tuple(checked[index] for index in finding.plans)
            note = Note(named or tuple(checked), at(finding), whole=not named)
            if note not in self.notes:
                self.notes.append(note)

    def has_error(self, number: int) -> bool:
        """Whether a check from outside has failed this plan by itself."""
        return any(note.plans == (number,) and note.finding.is_error for note in self.notes)

    def select(self, among: Iterable[int], needed: int) -> Selection:
        """The best set of at most `needed` of these plans."""
        numbers = [number for number in among if number in self.valid]
        distances = {
            (a, b): jaccard_distance(self.valid[a].markers, self.valid[b].markers)
            for a, b in combinations(numbers, 2)
            if (a, b) not in self._errors
        }
        errors = [note for note in self.notes if note.finding.is_error]
        barred = {frozenset(note.plans) for note in errors if not note.whole}
        refused = {frozenset(note.plans) for note in errors if note.whole}
        best = select(numbers, distances, needed, barred, refused)
        if not self.rules.policy.disguise_check:
            return best

        def originals(copy: int) -> Iterable[int]:
            earlier = (number for number in numbers if number < copy)
            return (n for n in earlier if is_copy(self.valid[n], self.valid[copy], self.rules))

        return with_originals(best, originals, distances, barred, refused)

    def verdict(self, shown: Sequence[int], extra: Iterable[Finding] = ()) -> Verdict:
        """The verdict on some of the plans, with indexes that point into `shown`."""
        index = {number: i for i, number in enumerate(shown)}
        noted = [
            note.finding if note.whole else at(note.finding, *map(index.__getitem__, note.plans))
            for note in self.notes
            if index.keys() >= set(note.plans) and not self._outgrown(note, shown)
        ]
        if not self.best.exact:
            message = "There were too many plans to try every set, so a better one may exist."
            noted.append(
                Finding(check="diversity", code="inexact", severity="warning", message=message)
            )
        verdict = judge([self.candidates[number] for number in shown], self.rules, [*extra, *noted])
        open_findings = [
            each
            for each in verdict.findings
            if each.code != "maybe_same" or tuple(shown[i] for i in each.plans) not in self.decided
        ]
        return verdict.model_copy(update={"findings": open_findings})

    def rejected(self, attempts: int) -> list[Rejected]:
        """Each plan of the first `attempts` attempts that is not in the best set, and why."""
        return [
            Rejected(attempt=attempt, plan=typed(self.candidates[n].raw), reasons=self._reasons(n))
            for n, (attempt, _) in enumerate(self.origins)
            if n not in self.best.chosen and attempt <= attempts
        ]

    def faults(self, number: int) -> list[tuple[Finding, int | None]]:
        """Each error against a plan. If that is a clash with one of the best set, also which."""
        own = [*self.candidates[number].findings]
        own += [note.finding for note in self.notes if number in note.plans]
        return [
            *((finding, None) for finding in own if finding.is_error),
            *((clash, kept) for kept in self.best.chosen if (clash := self._clash(number, kept))),
        ]

    def _outgrown(self, note: Note, shown: Sequence[int]) -> bool:
        """A finding on a whole set says nothing of the passing set that it has grown into."""
        return note.whole and tuple(shown) == self.best.chosen and set(note.plans) != set(shown)

    def _reasons(self, number: int) -> list[str]:
        reasons = [
            ("" if kept is None else f"Beside {quoted(self.valid[kept].plan.title)}: ") + it.message
            for it, kept in self.faults(number)
        ]
        return list(dict.fromkeys(reasons)) or [NO_FAULT]

    def _clash(self, a: int, b: int) -> Finding | None:
        return self._errors.get((min(a, b), max(a, b)))
