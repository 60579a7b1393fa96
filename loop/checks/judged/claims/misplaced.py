"""Figures that are on record, but for something else than a sentence says."""

from collections.abc import Callable

from loop.checks.judged.claims.amounts import Amounts, Unit
from loop.checks.judged.claims.derived import Derived
from loop.checks.judged.claims.prose import HEDGE, Around, Passage, any_of, ending_in
from loop.checks.judged.claims.record import Record

_TOTAL = ending_in(r"total(?:_(?:cost|price|spend))?(?:_(?:is|of|comes_to|will_be))?")
_PART_OF_IT = any_of(r"plus before exclu\w+ without parts tooling_total unit each per_\w+")
_OTHERS = any_of(
    r"others? another alternatives? rivals? cheapest fastest instead avoids? unlike versus vs "
    r"compared not would"
)


def is_misplaced(
    passage: Passage,
    around: Around,
    unit: Unit,
    holds: Callable[[Amounts], bool],
    record: Record,
    derived: Derived,
) -> bool:
    """`around` is the figure's sentence, and `holds` says whether it is among some amounts."""
    if not record.english or unit.sort not in ("money", "days") or _OTHERS.search(around.both):
        return False
    named = {mention.who for mention in record.names.mentions(around.both)} & record.suppliers
    if unit.sort == "money" and not named and _TOTAL.search(HEDGE.sub("", around.before)):
        return _is_not_the_total(around, holds, record, derived)
    about = named or record.suppliers.intersection(passage.actors)
    if not about or holds(derived.amounts) or holds(record.general):
        return False
    owners = {who for who, amounts in record.owned.items() if holds(amounts)}
    return bool(owners) and owners.isdisjoint(about | derived.cast)


def _is_not_the_total(
    around: Around, holds: Callable[[Amounts], bool], record: Record, derived: Derived
) -> bool:
    totals = [record.units[name].of(total) for name, total in derived.totals.items()]
    is_plain = not (_PART_OF_IT.search(around.both) or HEDGE.search(around.before))
    has_cost = any(each.sort == "money" for each in totals)
    return is_plain and has_cost and not holds(Amounts(totals))
