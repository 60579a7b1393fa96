"""The loop: ask, check, and feed back what failed. `run`, `resume` and `replay` all drive it."""

from loop.checks.selection import Selection
from loop.jobs.plan.feedback import Ask, AttemptContext, feedback
from loop.jobs.plan.pool import NO_FAULT, Pool
from loop.jobs.plan.tasks import AttemptVerdict, RunUserChecks
from loop.log.events import Checked, Judged
from loop.log.state import Steps
from loop.records.result import Outcome
from loop.records.verdict import Finding

MAX_ROUNDS = 8
"""Sets that the user's checks may turn down in one attempt."""


class Attempts:
    """The attempts of one run. `verdicts` has each one's, as it was logged."""

    def __init__(self, pool: Pool, ask: Ask, user_checks: bool) -> None:
        self.pool = pool
        self.verdicts: list[Judged] = []
        self.wording = {NO_FAULT: NO_FAULT}
        """The logged message for each of today's."""
        self._ask, self._user_checks = ask, user_checks

    def steps(self) -> Steps[Outcome]:
        """Go on until `pool.best` is complete or the attempts are used."""
        pool, rules = self.pool, self.pool.rules
        context = AttemptContext(attempt=1, wanted=rules.needed)
        for attempt in range(1, rules.policy.max_attempts + 1):
            drafts, faults = yield from self._ask(context)
            shown, chosen = yield from self._choose(pool.add(attempt, drafts))
            judged = yield from self._judge(attempt, shown, chosen, faults)
            if len(chosen) == rules.needed:
                return "passed"
            context = feedback(rules, [pool.candidates[number] for number in shown], judged)
        return "exhausted"

    def _choose(self, new: list[int]) -> Steps[tuple[list[int], tuple[int, ...]]]:
        """The plans that this attempt's verdict is about, and the best set that it can offer."""
        pool = self.pool
        replacing = pool.rules.policy.retry == "replace"
        before = list(pool.best.chosen) if replacing else []
        among = list(pool.valid) if replacing else new
        if self._user_checks:
            selection = yield from self._select_checked([*before, *new], among)
        else:
            selection = pool.select(among, pool.rules.needed)
        if replacing or selection.merit > pool.best.merit:
            pool.best = selection
        return sorted({*before, *selection.chosen, *new}), selection.chosen

    def _select_checked(self, shown: list[int], among: list[int]) -> Steps[Selection]:
        """Select, such that a complete set is one that the user's checks saw just as it is."""
        pool, needed = self.pool, self.pool.rules.needed
        seen: list[tuple[int, ...]] = []
        numbers = tuple(number for number in shown if number in pool.valid)
        for _ in range(MAX_ROUNDS):
            if numbers:
                plans = [pool.valid[number].plan for number in numbers]
                checked: Checked = yield RunUserChecks([pool.origins[n] for n in numbers], plans)
                pool.note(numbers, checked.findings)
                seen.append(numbers)
            selection = pool.select(among, needed)
            if len(numbers := selection.chosen) < needed or numbers in seen:
                return selection
        return pool.select(among, needed - 1)

    def _judge(
        self, attempt: int, shown: list[int], chosen: tuple[int, ...], faults: list[Finding]
    ) -> Steps[Judged]:
        """Feedback is built from the verdict as logged, so rewording a finding breaks no log."""
        today = Judged(
            attempt=attempt,
            plans=[self.pool.origins[number] for number in shown],
            kept=[shown.index(number) for number in chosen],
            verdict=self.pool.verdict(shown, faults),
        )
        logged: Judged = yield AttemptVerdict(today)
        self.verdicts.append(logged)
        for ours, theirs in zip(today.verdict.findings, logged.verdict.findings, strict=True):
            self.wording[ours.message] = theirs.message
        return logged
