"""Does a plan's `details` fit the request's schema?"""

from collections.abc import Iterator

from loop.checks.rules import Rules
from loop.records.details import violations
from loop.records.plan import Plan
from loop.records.verdict import Finding


def details(plan: Plan, rules: Rules) -> Iterator[Finding]:
    """The first few ways in which it does not."""
    if rules.request and rules.request.details is not None:
        for violation in violations(rules.request.details, plan.details or {})[:8]:
            message = f"{violation}. Follow the schema for details."
            yield Finding(check="schema", code="wrong_details", message=message)
