"""Does a plan's `details` fit the request's schema?"""

from collections.abc import Iterator

from loop.checks.rules import Rules
from loop.records.detail_faults import violations
from loop.records.plan import Plan
from loop.records.verdict import Finding


def details(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """The first few ways in which it does not."""
    if rules.request and rules.request.details is not None:
        found = violations(rules.request.details, plan.details or {}, formats=rules.version >= 2)
        for violation in as_findings([f"{each}." for each in found], rules):
            message = f"{violation} Follow the schema for details."
            yield Finding(check="schema", code="wrong_details", message=message)


def as_findings(faults: list[str], rules: Rules) -> list[str]:
    """One message for all that a library found, as its next release may count otherwise."""
    return [" ".join(faults[:8])] if faults and rules.version >= 2 else faults[:8]
