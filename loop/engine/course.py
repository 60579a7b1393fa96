"""Where a run stands: the loop's pending step, and the account of what came before."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from loop.checks.rules import Rules
from loop.engine.attempts import Ruling, Step, attempts
from loop.engine.batch import batch
from loop.engine.brief import Ask
from loop.engine.pool import Pool
from loop.engine.steps import steps
from loop.log.events import Inputs, Replied, Started
from loop.records.calls import Reply, Usage, total
from loop.records.policy import frozen_policy
from loop.records.result import AttemptSummary, Ending, Outcome
from loop.records.verdict import Verdict


class Course:
    """Feeds answers to the loop. Live runs and replays both go through here."""

    def __init__(self, inputs: Inputs, ask: Ask | None = None) -> None:
        rules = Rules(frozen_policy(inputs.policy), inputs.vocabulary, inputs.request)
        ask = ask or {"batch": batch, "steps": steps}[inputs.strategy](inputs, rules)
        self.pool = Pool(rules)
        self.rulings: list[Ruling] = []
        self.resumed_with: str | None = None
        self.seconds = 0.0
        """Spent waiting for the model."""
        self._usage: dict[int, list[Usage]] = defaultdict(list)
        self._loop = attempts(self.pool, ask, reviewed=bool(inputs.checks))
        self.step: Step | None = next(self._loop)

    @property
    def usage(self) -> Usage:
        return total([usage for usages in self._usage.values() for usage in usages])

    @property
    def outcome(self) -> Outcome | None:
        """None while the loop has more to ask."""
        if self.step:
            return None
        return "passed" if len(self.pool.best.chosen) == self.pool.rules.needed else "exhausted"

    def take_reply(self, event: Replied) -> None:
        """Answer the pending call."""
        self._usage[event.attempt].append(event.usage)
        self.seconds += event.seconds
        self.answer(Reply(event.text, stop=event.stop))

    def take_verdict(self, verdict: Verdict) -> None:
        """Answer the pending ruling with its verdict as logged."""
        assert isinstance(self.step, Ruling)
        self.rulings.append(self.step._replace(verdict=verdict))
        self.answer(verdict)

    def answer(self, answer: Any) -> None:
        """Move the loop on to its next step."""
        try:
            self.step = self._loop.send(answer)
        except StopIteration:
            self.step = None

    def ending(self, start: Started, path: Path, outcome: Outcome, error: str | None) -> Ending:
        """The result, were the run to end here."""
        pool, request = self.pool, start.inputs.request
        begun = max([len(self.rulings), *self._usage])
        return Ending(
            run_id=start.run_id,
            path=path,
            passed=outcome == "passed",
            outcome=outcome,
            error=error,
            goal=request.goal,
            model=self.resumed_with or start.setup.model,
            started=start.time,
            metadata=request.metadata,
            attempts=begun,
            plans=pool.best_plans,
            rejected=pool.rejected(len(self.rulings)),
            verdict=pool.verdict(pool.best.chosen),
            unchecked_constraints=request.constraints,
            usage=self.usage,
            history=[self._summary(attempt) for attempt in range(1, begun + 1)],
        )

    def _summary(self, attempt: int) -> AttemptSummary:
        usage = total(self._usage[attempt])
        if attempt > len(self.rulings):
            return AttemptSummary(usage=usage)
        verdict = self.rulings[attempt - 1].verdict
        origins = zip(self.pool.origins, self.pool.candidates, strict=True)
        strays = [
            stray
            for (of, _), candidate in origins
            if of == attempt
            for stray in (*candidate.strays, *((m.kind, m.from_) for m in candidate.mapped))
        ]
        return AttemptSummary(
            usage=usage,
            closest=verdict.closest and verdict.closest.distance,
            findings=[f"{finding.check}/{finding.code}" for finding in verdict.findings],
            strays=[f"{kind}:{label[:80]}" for kind, label in strays],
        )
