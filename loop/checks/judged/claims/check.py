"""Do a plan's sentences keep to the record? `docs/claims.md` says what is and is not seen."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal

from loop.checks.judged.claims.credentials import unrecorded_credentials
from loop.checks.judged.claims.derived import Derived
from loop.checks.judged.claims.figures import unrecorded_figures
from loop.checks.judged.claims.parties import absent_participants
from loop.checks.judged.claims.prose import Fault, Passage, passages
from loop.checks.judged.claims.record import Record
from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import quoted
from loop.records.verdict import Finding

MOST_FINDINGS = 20
MOST_TEXT = 20_000
"""Characters in a plan's sentences, some twenty times those of a usual plan."""


def claims(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """Figures, credentials and parties that the request does not bear out."""
    if rules.policy.claims == "off" or not (record := rules.claimable):
        return
    fails = rules.policy.claims == "error"
    texts = [passage for passage in passages(plan) if passage.text]
    if sum(len(passage.text) for passage in texts) > MOST_TEXT:
        message = f"The plan has over {MOST_TEXT:,} characters, too many to check. Shorten it."
        yield _finding("too_long", message, None, fails)
        return
    faults = islice(_faults(plan, texts, record, rules), MOST_FINDINGS)
    for place, (code, quote, advice, sure) in dict.fromkeys(faults):
        # Only in English can "has" be told from "lacks", or "uses" from "avoids".
        sure &= record.english or code == "unrecorded_figure"
        yield _finding(code, f"{place}: {quoted(quote, 100)} {advice}", quote, fails and sure)


def _faults(
    plan: Plan, texts: list[Passage], record: Record, rules: Rules
) -> Iterator[tuple[str, Fault]]:
    derived = Derived(plan, record, rules.offers)
    for passage in texts:
        for fault in chain(
            unrecorded_figures(passage, record, derived),
            unrecorded_credentials(passage, derived.cast, record.holdings),
            absent_participants(passage, derived.cast, record),
        ):
            yield passage.place, fault


def _finding(code: str, message: str, quote: str | None, fails: bool) -> Finding:
    severity: Literal["error", "warning"] = "error" if fails else "warning"
    return Finding(check="claims", code=code, severity=severity, message=message, quote=quote)
