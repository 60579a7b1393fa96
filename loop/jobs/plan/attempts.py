"""The loop: ask, check, and feed back what failed. `run`, `resume` and `replay` all drive it."""

from dataclasses import replace

from loop.jobs.plan.feedback import Ask, AttemptContext, feedback
from loop.jobs.plan.pool import NO_FAULT, Pool
from loop.jobs.plan.reading import with_details_retyped
from loop.jobs.plan.solving import Solving
from loop.jobs.plan.tasks import AttemptVerdict
from loop.jobs.plan.vetting import Vetting
from loop.log.events import Judged
from loop.log.state import Steps
from loop.records.inputs import PlanInputs
from loop.records.result import Outcome, Shortfall
from loop.records.verdict import Finding


class Attempts:
    """The attempts of one run. `verdicts` has each one's, as it was logged."""

    def __init__(self, inputs: PlanInputs, pool: Pool, ask: Ask) -> None:
        self.pool, self.solving, self.vetting = pool, Solving(pool), Vetting(inputs, pool)
        self.verdicts: list[Judged] = []
        self.shortfall: Shortfall | None = None
        """Set when the run ends as `fewer`."""
        self.wording = {NO_FAULT: NO_FAULT}
        """The logged message for each of today's."""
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
            schema = self._inputs.request.details if rules.version >= 2 else None
            plans, faults, shortfall = with_details_retyped(drafts, schema)
            new = pool.add(attempt, plans)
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

    def _out_of_options(self) -> bool:
        """`steps` builds each plan on an option, so there the solver declares the shortfall."""
        if self._inputs.strategy == "steps" and self.solving.used_up(self.pool.best_plans):
            self.shortfall = self.solving.shortfall()
        return bool(self.shortfall)

    def _with_starting_points(self, context: AttemptContext) -> AttemptContext:
        options, complete = self.solving.unused(context.kept), self.solving.complete
        wanted = context.wanted
        if self._inputs.strategy == "steps" and complete and options:
            wanted = min(wanted, len(options))
        revision = self._inputs.revision
        return replace(
            context, wanted=wanted, options=options, complete=complete, revision=revision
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
