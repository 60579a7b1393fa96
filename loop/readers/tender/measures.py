"""The measures that every tender has."""

from collections.abc import Mapping, Sequence
from typing import Any

from loop.readers.units import currency_of, may_be, unit_of
from loop.records.base import Mistake
from loop.records.measure import Measure
from loop.records.request import Participant
from loop.records.tender import Tender
from loop.records.text import fold

_TOTALS: dict[str, dict[str, Any]] = {
    "cost": {"award": "cost", "prefer": "low"},
    "suppliers": {"award": "suppliers"},
    "largest_share": {"award": "largest_share", "unit": "%"},
    "lead_time": {"highest": "days", "unit": "days"},
    "saving": {"award": "saving"},
}
_OF_A_TOTAL = {"each", "once", "highest", "count", "finish", "award"}


def with_totals(measures: Any) -> Any:
    """`measures` as it was typed, with what each of a tender's own totals."""
    if not isinstance(measures, Mapping):
        return measures
    found = {}
    for name, typed in measures.items():
        if (total := _TOTALS.get(fold(name))) and isinstance(typed := typed or {}, Mapping):
            given = {fold(key): value for key, value in typed.items() if value is not None}
            name, typed = fold(name), given if given.keys() & _OF_A_TOTAL else total | given
        found[name] = typed
    return found


def tender_measures(
    own: Mapping[str, Measure], tender: Tender, suppliers: Sequence[Participant]
) -> dict[str, Measure]:
    """The request's measures and the tender's, with the one that ranks first."""
    facts = {name for each in suppliers for bid in each.capabilities for name in bid.facts}
    names = ["cost", "suppliers", "largest_share"]
    names += ["lead_time"] if "days" in facts else []
    if not (bare := [line.id for line in tender.lines if line.baseline is None]):
        names.append("saving")
    elif "saving" in own:
        raise Mistake(("measures", "saving"), f"needs a baseline on every line. Add {bare[0]}'s.")
    converted = "per" in facts or any(
        each.terms and each.terms.currency not in (None, tender.currency) for each in suppliers
    )
    for name, measure in own.items():
        _check(name, measure, tender.currency, converted)
    first = [name for name in list(own)[:1] if own[name].prefer]
    found = {n: own.get(n) or Measure(**_TOTALS[n]) for n in [*first, *names, *own]}
    for name in {"cost", "saving"} & found.keys():
        if not found[name].unit and tender.currency:
            found[name] = found[name].model_copy(update={"unit": tender.currency})
    return found


def _check(name: str, measure: Measure, currency: str | None, converted: bool) -> None:
    place = ("measures", name)
    award = _TOTALS.get(name, {}).get("award")
    if award and measure.award != award and not (name == "suppliers" and measure.count):
        raise Mistake(place, "is one of a tender's own. Give it only limits, or rename yours.")
    if converted and {"price", "fee"} & set(measure.summed):
        raise Mistake(place, "would add prices of other currencies or units. Limit `cost` instead.")
    if measure.highest == "days" and unit_of(measure.unit).times - {"days"}:
        raise Mistake((*place, "unit"), "should be days, as the bids' are. Convert the limit.")
    stated = currency_of(measure.unit)
    if measure.award and stated and currency and not may_be(stated, currency):
        raise Mistake((*place, "unit"), f"should be the tender's, {currency}. Convert the limit.")
