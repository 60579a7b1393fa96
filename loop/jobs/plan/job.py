"""The `plan` and `check` jobs as a whole: which strategy asks, and what the result holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from loop.checks.exact.repricing import repriced, standing
from loop.checks.exact.revision import difference
from loop.checks.rules import Rules
from loop.jobs.plan.attempts import Attempts
from loop.jobs.plan.failure import why_fewer, why_too_few
from loop.jobs.plan.feedback import Ask, AttemptContext, Drafts
from loop.jobs.plan.no_model import no_model
from loop.jobs.plan.one_shot import OneShot
from loop.jobs.plan.pool import Pool
from loop.jobs.plan.stepwise.steps import Stepwise
from loop.jobs.state import Objection, Steps
from loop.problem.wording import coverage, explain
from loop.records.calls import Usage, total
from loop.records.inputs import CheckInputs, PlanInputs
from loop.records.result import AttemptSummary, JobResult, Outcome, Result


class PlanJob:
    """`written` has the plans of the first attempts, where no model is to be asked for them."""

    def __init__(self, inputs: PlanInputs, written: Sequence[list[Any]] = ()) -> None:
        if not inputs.policy.frozen:
            raise Objection("has a policy that is not frozen")
        self.inputs = inputs
        # With no model a revision is the best option under its changes, even if that is the same.
        revised = inputs.revision.plan if inputs.revision and inputs.strategy != "none" else None
        self.rules = Rules(
            inputs.policy, inputs.vocabulary, inputs.request, revised, tuple(inputs.turned_down)
        )
        self.pool = Pool(self.rules)
        self._written, self._ask_model = written, self._strategy()
        self.attempts = Attempts(inputs, self.pool, self._ask)

    def steps(self) -> Steps[Outcome]:
        return self.attempts.steps()

    def failure(self) -> str:
        solving, shortfall = self.attempts.solving, self.attempts.shortfall
        if solving.answer and solving.answer.status == "infeasible":
            return explain(solving.answer, self.inputs.request)
        if shortfall:
            return why_fewer(self.pool, shortfall, solving)
        return why_too_few(self.pool, self.attempts.verdicts)

    def result(self, common: JobResult, spent: Mapping[int, Usage]) -> Result:
        pool, request, judged = self.pool, self.inputs.request, len(self.attempts.verdicts)
        begun = range(1, max([judged, *spent]) + 1)
        solved, revision = self.attempts.solving.answer, self.inputs.revision
        constraints = coverage(request, reviewed=self.inputs.review == "error")
        update = self.inputs.update
        anew = repriced(update, self.rules) if update else None
        return Result(
            **dict(common),
            goal=request.goal,
            metadata=request.metadata,
            attempts=len(begun),
            plans=pool.best_plans,
            rejected=pool.rejected(judged),
            verdict=pool.verdict(pool.best.chosen),
            unchecked_constraints=[c.rule for c in constraints if c.checked_by == "nothing"],
            constraints=constraints,
            options=solved,
            conflict=solved.conflict if solved else [],
            relax=solved.relax if solved else [],
            shortfall=self.attempts.shortfall,
            parent=self.inputs.parent,
            instruction=revision.instruction if revision else None,
            difference=(
                difference(revision.plan, pool.best_plans[0], self.rules)
                if revision and common.passed
                else None
            ),
            changes=update.changes if update else None,
            repriced=anew,
            choice=standing(update, anew, solved, request) if update and anew else None,
            history=[self._summary(n, spent.get(n) or total([])) for n in begun],
        )

    def _ask(self, context: AttemptContext) -> Steps[Drafts]:
        if context.attempt <= len(self._written):
            return Drafts(self._written[context.attempt - 1], [])
        return (yield from self._ask_model(context))

    def _strategy(self) -> Ask:
        if self.inputs.strategy == "none":
            return no_model(self.rules)
        return (OneShot if self.inputs.strategy == "batch" else Stepwise)(self.inputs, self.rules)

    def _summary(self, attempt: int, usage: Usage) -> AttemptSummary:
        if attempt > len(self.attempts.verdicts):
            return AttemptSummary(usage=usage)
        verdict = self.attempts.verdicts[attempt - 1].verdict
        strays = [
            stray
            for (of, _), candidate in zip(self.pool.origins, self.pool.candidates, strict=True)
            if of == attempt
            for stray in (*candidate.strays, *((m.kind, m.from_) for m in candidate.mapped))
        ]
        return AttemptSummary(
            usage=usage,
            closest=verdict.closest and verdict.closest.distance,
            findings=[f"{finding.check}/{finding.code}" for finding in verdict.findings],
            strays=[f"{kind}:{label[:80]}" for kind, label in strays],
        )


class CheckJob(PlanJob):
    """One attempt that nobody wrote. Its logged verdict is about every plan that was given."""

    inputs: CheckInputs

    def steps(self) -> Steps[Outcome]:
        pool, vetting = self.pool, self.attempts.vetting
        given = pool.add(1, self.inputs.plans)
        yield from vetting.user_checks(tuple(pool.valid))
        yield from vetting.review(1, [n for n in pool.valid if not pool.has_error(n)])
        pool.best = pool.select(given, len(given))
        judged = yield from self.attempts.judge(1, given, pool.best.chosen, [])
        return "passed" if judged.verdict.passed else "exhausted"
