"""Select among plans, such that the user's checks and the reviewer have seen what is selected."""

from collections.abc import Sequence

from loop.checks.selection import Selection
from loop.jobs.plan.pool import Pool
from loop.jobs.plan.review import Review
from loop.jobs.plan.tasks import RunUserChecks
from loop.log.events import Checked
from loop.log.state import Steps
from loop.records.inputs import PlanInputs

MAX_ROUNDS = 8
"""Sets that the user's checks may turn down in one selection."""


class Vetting:
    """The checks that cannot be worked out again, and whose answers are therefore logged."""

    def __init__(self, inputs: PlanInputs, pool: Pool) -> None:
        self._pool, self._has_checks = pool, bool(inputs.checks)
        self._review = None if inputs.review == "off" else Review(inputs, pool)

    def select(self, attempt: int, shown: list[int], among: list[int]) -> Steps[Selection]:
        """Reviews cost money, so only plans that would otherwise be kept get one."""
        seen: list[tuple[int, ...]] = []
        selection = yield from self._select_checked(shown, among, seen)
        while (yield from self.review(attempt, selection.chosen)):
            selection = yield from self._select_checked([], among, seen)
        return selection

    def user_checks(self, numbers: tuple[int, ...]) -> Steps[None]:
        """Have the user's checks, if there are any, look at these plans together."""
        pool = self._pool
        if numbers and self._has_checks:
            plans = [pool.valid[number].plan for number in numbers]
            origins = [pool.origins[number] for number in numbers]
            checked: Checked = yield RunUserChecks(origins, plans, pool.rules.request)
            pool.note(numbers, checked.findings)

    def review(self, attempt: int, numbers: Sequence[int]) -> Steps[bool]:
        """Have the reviewer, if there is one, read them. Says whether any was new to it."""
        return bool(self._review and (yield from self._review.read(attempt, numbers)))

    def _select_checked(
        self, shown: list[int], among: list[int], seen: list[tuple[int, ...]]
    ) -> Steps[Selection]:
        """A complete set is one that the user's checks saw just as it is."""
        pool, needed = self._pool, self._pool.rules.needed
        if not self._has_checks:
            return pool.select(among, needed)
        numbers = tuple(number for number in shown if number in pool.valid)
        for _ in range(MAX_ROUNDS):
            yield from self.user_checks(numbers)
            seen.append(numbers)
            selection = pool.select(among, needed)
            if len(numbers := selection.chosen) < needed or numbers in seen:
                return selection
        return pool.select(among, needed - 1)
