"""The loop, written once, as a generator that touches no disk, clock or network.

It yields what it needs from outside and is sent the answer:

    Call    -> the model's Reply
    Review  -> the findings of the user's checks
    Ruling  -> the same verdict, as it was logged

`run`, `arun`, `resume` and `replay` differ only in where those answers come from. Feedback is
built from the verdict that comes back, so that rewording a finding breaks no old run.
"""

from collections.abc import Generator
from typing import Any, NamedTuple

from loop.engine.brief import Ask, Brief, feedback
from loop.engine.pool import Pool
from loop.engine.selection import Selection
from loop.log.events import Origin
from loop.records.calls import Call
from loop.records.plan import Plan
from loop.records.verdict import Verdict

MAX_REVIEWS = 8
"""Sets that the user's checks may turn down in one attempt."""


class Review(NamedTuple):
    """A request to run the user's checks on these plans."""

    origins: list[Origin]
    plans: list[Plan]


class Ruling(NamedTuple):
    """An attempt's verdict, made for the plans kept from before and then those of its reply."""

    attempt: int
    origins: list[Origin]
    kept: list[int]
    verdict: Verdict


Step = Call | Review | Ruling


def attempts(pool: Pool, ask: Ask, reviewed: bool) -> Generator[Step, Any, None]:
    """Ask, check and feed back until `pool.best` is complete or the attempts are used."""
    needed, policy = pool.rules.needed, pool.rules.policy
    replacing = policy.retry == "replace"
    brief = Brief(attempt=1, wanted=needed)
    for attempt in range(1, policy.max_attempts + 1):
        drafts, faults = yield from ask(brief)
        new = pool.add(attempt, drafts)
        before = list(pool.best.chosen) if replacing else []
        among = list(pool.valid) if replacing else new
        if reviewed:
            selection = yield from _reviewed(pool, [*before, *new], among)
        else:
            selection = pool.select(among, needed)
        if replacing or selection.merit > pool.best.merit:
            pool.best = selection

        shown = sorted({*before, *selection.chosen, *new})
        kept = [shown.index(number) for number in selection.chosen]
        origins = [pool.origins[number] for number in shown]
        verdict = yield Ruling(attempt, origins, kept, pool.verdict(shown, faults))
        if len(kept) == needed:
            return
        candidates = [pool.candidates[number] for number in shown]
        brief = feedback(attempt + 1, pool.rules, candidates, kept if replacing else [], verdict)


def _reviewed(pool: Pool, shown: list[int], among: list[int]) -> Generator[Review, Any, Selection]:
    """Select, such that a complete set is one that the user's checks saw just as it is."""
    needed = pool.rules.needed
    seen: list[tuple[int, ...]] = []
    numbers = tuple(number for number in shown if number in pool.valid)
    for _ in range(MAX_REVIEWS):
        if numbers:
            plans = [pool.valid[number].plan for number in numbers]
            pool.note(numbers, (yield Review([pool.origins[n] for n in numbers], plans)))
            seen.append(numbers)
        selection = pool.select(among, needed)
        if len(numbers := selection.chosen) < needed or numbers in seen:
            return selection
    return pool.select(among, needed - 1)
