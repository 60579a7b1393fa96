"""What templates are told of the rules and of an attempt.

Logs hold their templates, and replay renders them with this data. So a key here is part of the log
format: add to them, and never rename one. Records are given under the keys that their files have.
A template prints a record whole only if it is given without its defaults, since fields get added.
"""

from typing import Any

from loop.checks.rules import Rules
from loop.jobs.plan.feedback import AttemptContext


def rules_data(rules: Rules) -> dict[str, Any]:
    """`rules` in a template."""
    return {
        "policy": rules.policy,
        "vocabulary": rules.vocabulary,
        "earlier": rules.earlier,
        "quantities": any(offer.needs_quantity for offer in rules.offers.values()),
    }


def context_data(context: AttemptContext) -> dict[str, Any]:
    """`brief` in a template. `AttemptContext` says what each key holds."""
    return {
        "attempt": context.attempt,
        "wanted": context.wanted,
        "entries": [
            {"number": each.number, "plan": each.plan, "markers": each.markers, "kept": each.kept}
            for each in context.entries
        ],
        "kept": context.kept,
        "pairs": context.pairs,
        "failing": context.failing,
        "findings": context.findings,
        "unused_operators": context.unused_operators,
        "unused_capabilities": context.unused_capabilities,
        "options": context.options,
        "complete": context.complete,
        "fitted": context.fitted,
        "challenge": context.challenge,
        "revision": context.revision,
        "revised": context.revision and context.revision.plan.model_dump(exclude_defaults=True),
    }
