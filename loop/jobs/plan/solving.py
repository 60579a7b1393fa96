"""The solver's part in a run. The job only asks; the answers are logged."""

from collections.abc import Iterable

from loop.checks.candidate import Candidate
from loop.jobs.plan.pool import Pool
from loop.jobs.plan.tasks import FindOptions, FitQuantities
from loop.jobs.state import Steps
from loop.problem.offers import Cited
from loop.records.options import Option, Options
from loop.records.plan import Plan
from loop.records.result import Shortfall
from loop.records.text import counted
from loop.runs.events import Fitted, Solved

SPARE = 2
"""Options beyond those needed, for the model to choose among."""
MAX_FITTED = 10
_MENDABLE = {"over_limit", "under_limit", "bad_quantity"}


class Solving:
    """`answer` is None until the solver has been asked, and for a request that none can solve."""

    def __init__(self, pool: Pool) -> None:
        self.answer: Options | None = None
        self._pool, self._rules = pool, pool.rules

    @property
    def complete(self) -> bool:
        """Whether the answer lists every option that there is."""
        return bool(self.answer and self.answer.options and self.answer.complete)

    def solve(self) -> Steps[bool]:
        """Ask for the best options, and say whether there may be any."""
        rules = self._rules
        if rules.problem and not rules.problem.unsolvable:
            solved: Solved = yield FindOptions(rules, rules.needed + len(rules.earlier) + SPARE)
            self.answer = solved.answer
        return not self.answer or self.answer.status != "infeasible"

    @property
    def options(self) -> list[Option]:
        return self.answer.options if self.answer else []

    def unused(self, plans: Iterable[Plan]) -> dict[int, Option]:
        """By number, the options that neither these plans nor those to differ from are built on."""
        used = [self._makeup(plan.cited) for plan in (*self._rules.earlier, *plans)]
        numbered = enumerate(self.options, 1)
        return {number: each for number, each in numbered if self._makeup(each.cited) not in used}

    def used_up(self, plans: Iterable[Plan]) -> bool:
        """Whether the solver bears out that there is no option beyond these plans."""
        return self.complete and not self.unused(plans)

    def shortfall(self) -> Shortfall:
        """The solver's own account, where no model gave one."""
        found = counted(len(self.options), "option")
        if self.complete:
            looser = "A looser limit, or another capability on record."
            return Shortfall(reason=f"The limits leave only {found}.", would_need=looser)
        notes = self.answer.notes[-1:] if self.answer else []
        return Shortfall(reason=" ".join([f"The solver found {found}.", *notes]), would_need="")

    def fit(self, numbers: Iterable[int]) -> Steps[dict[int, Option]]:
        """For those plans that missed a limit: quantities that would meet them all, if any do."""
        pool = self._pool
        missed = {n: plan for n in numbers if (plan := _missing_a_limit(pool.candidates[n]))}
        asked = list(missed)[:MAX_FITTED]
        if not (asked and self.answer and self.answer.status == "feasible") or self._is_whole:
            return {}
        cited = [self._offers(missed[number].cited) for number in asked]
        fitted: Fitted = yield FitQuantities(self._rules, [pool.origins[n] for n in asked], cited)
        return {n: option for n, option in zip(asked, fitted.options, strict=True) if option}

    @property
    def _is_whole(self) -> bool:
        """Whether its options are awards or schedules, which other quantities alone do not give."""
        return any(each.award or each.stages for each in self.options)

    def _makeup(self, cited: Iterable[Cited]) -> set[Cited] | set[str]:
        """What tells one option from another."""
        offers = self._offers(cited)
        return {who for who, _ in offers} if any(o.award for o in self.options) else offers

    def _offers(self, cited: Iterable[Cited]) -> set[Cited]:
        return self._rules.offers.keys() & cited


def _missing_a_limit(candidate: Candidate) -> Plan | None:
    return candidate.plan if any(f.code in _MENDABLE for f in candidate.findings) else None
