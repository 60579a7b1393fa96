"""Totals by offer, for the judged checks."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from loop.problem.offers import ONE, ZERO, Cited, Offer, Taken, Term
from loop.records.plan import Plan

__all__ = ["ONE", "ZERO", "Cited", "Offer", "Term", "amounts", "totals"]


def amounts(plan: Plan, offered: Mapping[Cited, Offer]) -> Taken:
    stated = {(each.participant, each.capability): each.quantity for each in plan.quantities}
    return {
        c: stated.get(c) if offered[c].needs_quantity else ONE for c in plan.cited if c in offered
    }


def totals(
    taken: Taken, offered: Mapping[Cited, Offer], measures: Iterable[str]
) -> dict[str, Decimal | None]:
    return {name: _total(name, taken, offered) for name in measures}


def _total(measure: str, taken: Taken, offered: Mapping[Cited, Offer]) -> Decimal | None:
    added, peaks = ZERO, []
    for cited, quantity in taken.items():
        term = offered[cited].terms.get(measure, Term())
        if term.unknown or (quantity is None and term.each is not None):
            return None
        added += (term.each or ZERO) * (quantity or ZERO) + (term.once or ZERO)
        peaks += [] if term.highest is None else [term.highest]
    return max(peaks, default=added)
