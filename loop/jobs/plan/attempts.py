"""The loop: ask, check, and feed back what failed. `run`, `resume` and `replay` all drive it."""

from collections.abc import Sequence
from dataclasses import replace

from loop.checks.selection import Selection
from loop.jobs.plan.feedback import Ask, AttemptContext, feedback
from loop.jobs.plan.pool import Pool
from loop.jobs.plan.reading import with_values_mended
from loop.jobs.plan.review import Review
from loop.jobs.plan.solving import Solving
from loop.jobs.plan.tasks import AttemptVerdict, RunUserChecks
from loop.jobs.state import Steps
from loop.records.inputs import PlanInputs
from loop.records.options import Option
from loop.records.plan import Plan
from loop.records.result import Outcome, Shortfall
from loop.records.verdict import Finding
from loop.runs.events import Checked, Judged

MAX_ROUNDS = 8
"""Sets that the user's checks may turn down in one selection."""


class Attempts:
    """The attempts of one run. `verdicts` has each one's."""

    def __init__(self, inputs: PlanInputs, pool: Pool, ask: Ask) -> None:
        self.pool, self.solving, self.vetting = pool, Solving(pool), Vetting(inputs, pool)
        self.verdicts: list[Judged] = []
        self.shortfall: Shortfall | None = None
        """Set when the run ends as `fewer`."""
        self._inputs, self._ask = inputs, ask

    def steps(self) -> Steps[Outcome]:
        """Go on until `pool.best` is complete, no more can be had, or the attempts are used."""
        pool, rules, solving = self.pool, self.pool.rules, self.solving
        if not (yield from solving.solve()):
            return "infeasible"
        context, challenged = AttemptContext(attempt=1, wanted=rules.needed), False
        for attempt in range(1, rules.policy.max_attempts + 1):
            if self._out_of_options():
                return "fewer"
            drafts = yield from self._ask(self._with_starting_points(context))
            plans, faults, shortfall = with_values_mended(drafts, rules)
            new = pool.add(attempt, plans, solving.options)
            shown, chosen = yield from self._choose(attempt, new)
            judged = yield from self.judge(attempt, shown, chosen, faults)
            if len(chosen) == rules.needed:
                return "passed"
            last = attempt == rules.policy.max_attempts
            if shortfall and (challenged or last or solving.used_up(pool.best_plans)):
                self.shortfall = shortfall
                return "fewer"
            challenged = challenged or bool(shortfall)
            fitted = {} if last else (yield from solving.fit(new))
            context = replace(
                feedback(rules, [pool.candidates[number] for number in shown], judged),
                challenge=shortfall,
                fitted={shown.index(number) + 1: option for number, option in fitted.items()},
            )
        return "fewer" if self._out_of_options() else "exhausted"

    def judge(
        self, attempt: int, shown: list[int], chosen: tuple[int, ...], faults: list[Finding]
    ) -> Steps[Judged]:
        """Put an attempt's verdict on record."""
        judged = Judged(
            attempt=attempt,
            plans=[self.pool.origins[number] for number in shown],
            kept=[shown.index(number) for number in chosen],
            verdict=self.pool.verdict(shown, faults),
        )
        yield AttemptVerdict(judged)
        self.verdicts.append(judged)
        return judged

    def _out_of_options(self) -> bool:
        """Where each plan is built on an option, the solver declares the shortfall."""
        solving, strategy = self.solving, self._inputs.strategy
        if (strategy == "steps" and solving.used_up(self.pool.best_plans)) or (
            strategy == "none" and not self._open_options(self.pool.best_plans)
        ):
            self.shortfall = solving.shortfall()
        return bool(self.shortfall)

    def _open_options(self, kept: list[Plan]) -> dict[int, Option]:
        """PlanLoop would only write the same plan again for one that it has tried."""
        tried = [each.plan.option for each in self.pool.candidates if each.plan]
        barred = tried if self._inputs.strategy == "none" else []
        return {n: option for n, option in self.solving.unused(kept).items() if n not in barred}

    def _with_starting_points(self, context: AttemptContext) -> AttemptContext:
        inputs, options = self._inputs, self._open_options(context.kept)
        wanted, complete = context.wanted, self.solving.complete
        if inputs.strategy == "steps" and complete and options:
            wanted = min(wanted, len(options))
        return replace(
            context,
            wanted=wanted,
            solved=self.solving.options,
            options=options,
            complete=complete,
            revision=inputs.revision,
            instructions=inputs.instructions,
            replan=inputs.replan,
        )

    def _choose(self, attempt: int, new: list[int]) -> Steps[tuple[list[int], tuple[int, ...]]]:
        """The plans that this attempt's verdict is about, and the best set that it can offer."""
        pool = self.pool
        replacing = pool.rules.policy.retry == "replace"
        before = list(pool.best.chosen) if replacing else []
        among = list(pool.valid) if replacing else new
        selection = yield from self.vetting.select(attempt, [*before, *new], among)
        if replacing or selection.merit > pool.best.merit:
            pool.best = selection
        return sorted({*before, *selection.chosen, *new}), selection.chosen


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
