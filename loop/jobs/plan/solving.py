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
    """`answer` is None until the solver has been asked, and for a request with no measures."""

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
        if rules.request and rules.request.measures:
            solved: Solved = yield FindOptions(rules, rules.needed + len(rules.earlier) + SPARE)
            self.answer = solved.answer
        return not self.answer or self.answer.status != "infeasible"

    def unused(self, plans: Iterable[Plan]) -> list[Option]:
        """The options that neither these plans nor those to differ from are built on."""
        used = [self._offers(plan.cited) for plan in (*self._rules.earlier, *plans)]
        options = self.answer.options if self.answer else []
        return [each for each in options if self._offers(each.cited) not in used]

    def used_up(self, plans: Iterable[Plan]) -> bool:
        """Whether the solver bears out that there is no option beyond these plans."""
        return self.complete and not self.unused(plans)

    def shortfall(self) -> Shortfall:
        """The solver's own account, where no model gave one."""
        found = counted(len(self.answer.options if self.answer else []), "option")
        return Shortfall(
            reason=f"The limits leave only {found}.",
            would_need="A looser limit, or another capability on record.",
        )

    def fit(self, numbers: Iterable[int]) -> Steps[dict[int, Option]]:
        """For those plans that missed a limit: quantities that would meet them all, if any do."""
        pool = self._pool
        missed = {n: plan for n in numbers if (plan := _missing_a_limit(pool.candidates[n]))}
        asked = list(missed)[:MAX_FITTED]
        if not (asked and self.answer and self.answer.status == "feasible"):
            return {}
        cited = [self._offers(missed[number].cited) for number in asked]
        fitted: Fitted = yield FitQuantities(self._rules, [pool.origins[n] for n in asked], cited)
        return {n: option for n, option in zip(asked, fitted.options, strict=True) if option}

    def _offers(self, cited: Iterable[Cited]) -> set[Cited]:
        return self._rules.offers.keys() & cited


def _missing_a_limit(candidate: Candidate) -> Plan | None:
    return candidate.plan if any(f.code in _MENDABLE for f in candidate.findings) else None
