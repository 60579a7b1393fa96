"""Do a plan's sentences keep to the record? `docs/claims.md` says what is and is not seen."""

from collections.abc import Iterator
from typing import Literal

from loop.checks.judged.claims.capabilities import Capabilities
from loop.checks.judged.claims.credentials import credentials, unrecorded_credentials
from loop.checks.judged.claims.derived import Derived
from loop.checks.judged.claims.figures import unrecorded_figures
from loop.checks.judged.claims.parties import absent_participants
from loop.checks.judged.claims.prose import Fault, Passage, passages
from loop.checks.judged.claims.record import Record
from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import fold, quoted
from loop.records.verdict import Finding

MOST_FINDINGS = 20
MOST_TEXT = 20_000
"""Characters in a plan's sentences, some twenty times those of a usual plan."""
TEXT_PER_ORDER = 200
"""More for each quantity past the tenth."""

_Found = tuple[Literal["error", "warning"], str, str, str | None]
"""A finding's severity, code, message and quote."""


def claims(plan: Plan, rules: Rules) -> list[Finding]:
    """Figures, credentials, parties and tools that the request does not bear out. Errors first."""
    found = dict.fromkeys(_findings(plan, rules) if rules.request else [])
    return [
        Finding(check="claims", code=code, severity=severity, message=message, quote=quote)
        for severity, code, message, quote in sorted(found, key=lambda each: each[0] != "error")
    ][:MOST_FINDINGS]


def _findings(plan: Plan, rules: Rules) -> Iterator[_Found]:
    assert rules.problem
    texts = list(passages(plan))
    used = {fold(name) for _, name in plan.cited}
    for passage in texts:
        for fault in rules.once(Capabilities).misnamed(passage, used):
            yield _found(passage, fault, fails=True)
    if rules.policy.claims == "off":
        return
    fails = rules.policy.claims == "error"
    most = MOST_TEXT + TEXT_PER_ORDER * max(0, len(plan.quantities) - 10)
    if sum(len(passage.text) for passage in texts) > most:
        message = f"The plan has over {most:,} characters, too many to check. Shorten it."
        yield "error" if fails else "warning", "too_long", message, None
        return
    record = rules.once(Record)
    derived = Derived(plan, record, rules.problem)
    for passage in (passage for passage in texts if passage.text):
        faults = list(unrecorded_figures(passage, record, derived))
        if stated := list(credentials(passage.text)):
            faults += unrecorded_credentials(passage, stated, derived.cast, record.holdings)
        faults += absent_participants(passage, derived.cast, record)
        yield from (_found(passage, fault, fails=fails) for fault in faults)


def _found(passage: Passage, fault: Fault, *, fails: bool) -> _Found:
    message = f"{passage.place}: {quoted(fault.quote, 100)} {fault.advice}"
    return "error" if fails and fault.sure else "warning", fault.code, message, fault.quote
