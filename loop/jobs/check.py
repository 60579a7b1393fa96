"""The `check` job: judge plans from elsewhere, with a reviewer whose calls must be on record."""

from loop.jobs.plan.job import PlanJob
from loop.log.state import Steps
from loop.records.inputs import CheckInputs
from loop.records.result import Outcome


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
