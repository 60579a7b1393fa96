"""Plans that come back in a later attempt under new labels. They are known by their numbers."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import combinations
from typing import Literal

from loop.checks.candidate import ValidCandidate
from loop.checks.distance import REARRANGE, decided_by
from loop.checks.judged.disguise.check import is_copy
from loop.checks.rules import Rules
from loop.records.text import quoted
from loop.records.verdict import Finding


class Returns:
    """Remembers, for each valid plan of a run, the plans of earlier attempts that it copies."""

    def __init__(self, plans: Mapping[int, ValidCandidate], rules: Rules) -> None:
        self._plans, self._rules = plans, rules
        self._originals: dict[int, list[int]] = {}

    def findings(
        self,
        first: int,
        clashes: Collection[tuple[int, int]],
        kept: Collection[int],
        attempt_of: Callable[[int], int],
    ) -> Iterator[Finding]:
        """For the plans from number `first` on. `clashes` are the failed pairs, lower first."""
        plans = self._plans
        old = [number for number in plans if number < first]
        for new in (number for number in plans if number >= first):
            self._originals[new] = [n for n in old if is_copy(plans[n], plans[new], self._rules)]
            if (failed := self._failed_original(new, kept)) is not None:
                message = (
                    f"This is {quoted(plans[failed].plan.title)}, which failed in attempt "
                    f"{attempt_of(failed)}, back under new labels."
                )
                yield _finding("returned", "warning", [new], message)
        for a, b in combinations(plans, 2):
            if b >= first and (a, b) not in clashes and self._failed_before(a, b, first, clashes):
                message = f"This pair failed before; only its labels are new. {REARRANGE}"
                yield _finding("failed_before", "error", [a, b], message)

    def _failed_original(self, number: int, kept: Collection[int]) -> int | None:
        """The plan that this one brings back. One that is merely sent again hides nothing."""
        originals, markers = self._originals[number], self._plans[number].markers
        if any(self._plans[each].markers == markers for each in originals):
            return None
        return next((each for each in originals if each not in kept), None)

    def _failed_before(
        self, a: int, b: int, first: int, clashes: Collection[tuple[int, int]]
    ) -> bool:
        """Whether all that `a` stands for clashed with all that the new plan `b` copies."""
        if decided_by(self._plans[a], self._plans[b], self._rules):
            return False
        ours = [*self._originals[a], *([a] if a < first else [])]
        before = [(min(x, y), max(x, y)) for x in ours for y in self._originals[b] if x != y]
        return bool(before) and all(pair in clashes for pair in before)


def _finding(
    code: str, severity: Literal["error", "warning"], plans: list[int], message: str
) -> Finding:
    return Finding(check="disguise", code=code, severity=severity, plans=plans, message=message)
