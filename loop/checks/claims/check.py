"""Do a plan's sentences keep to the record? `docs/claims.md` says what is and is not seen."""

from collections.abc import Iterator
from itertools import islice

from loop.checks.claims.derived import Derived
from loop.checks.claims.figures import unrecorded_figures
from loop.checks.claims.holders import unrecorded_credentials
from loop.checks.claims.parties import absent_participants
from loop.checks.claims.prose import passages
from loop.checks.rules import Rules
from loop.records.plan import Plan
from loop.records.text import quoted
from loop.records.verdict import Finding

MOST_FINDINGS = 20


def claims(plan: Plan, rules: Rules) -> list[Finding]:
    """Figures, credentials and parties that the request does not bear out."""
    return list(islice(_findings(plan, rules), MOST_FINDINGS))


def _findings(plan: Plan, rules: Rules) -> Iterator[Finding]:
    if rules.policy.claims == "off" or not (record := rules.claimable):
        return
    cast = {role.participant for role in plan.roles}
    derived = Derived(plan, record, rules.offers)
    for passage in passages(plan):
        faults = [
            *unrecorded_figures(passage, record, derived),
            *unrecorded_credentials(passage, cast, record),
            *absent_participants(passage, cast, record),
        ]
        for code, quote, advice in dict.fromkeys(faults):
            # Only in English can "has" be told from "lacks", or "uses" from "avoids".
            sure = record.english or code == "unrecorded_figure"
            yield Finding(
                check="claims",
                code=code,
                severity="error" if sure and rules.policy.claims == "error" else "warning",
                message=f"{passage.place}: {quoted(quote, 100)} {advice}",
                quote=quote,
            )
