"""Money, percentages and figures in a measure's unit that nothing bears out."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain

from loop.checks.judged.claims.amounts import (
    Amounts,
    Unit,
)
from loop.checks.judged.claims.claimed import claimed_in, measures_in
from loop.checks.judged.claims.derived import Derived
from loop.checks.judged.claims.prose import (
    AT_LEAST,
    AT_MOST,
    HEDGE,
    ROUGHLY,
    Around,
    Fault,
    Passage,
    any_of,
    ending_in,
    sentence,
)
from loop.checks.judged.claims.record import Record
from loop.readers.figures import Figure, figures
from loop.records.facts import written

_THE_REST = any_of("other remain\\w+ rest balance leav(?:es?|ing) left")
_COMPARES = any_of(
    r"than cheaper dearer faster slower sooner sav(?:es?|ings?) extra premium above below misses"
)
_THAN_ANOTHER = re.compile(
    r"\W*(?:\d+%\) )?(?:(?:more|less|cheaper|dearer|sooner|earlier|later|faster|slower) than|"
    r"(?:over|above|below|compared (?:with|to)) the (?:\w+ ){1,2}(?:plan|option))",
)
_UNCHECKED = "compares with another plan, and could not be checked. Compare the totals."

_RATES = "discount commission fee deposit rebate surcharge interest rate"
_RATE = any_of(f"(?:(?!of|in)[a-z-]+_)?(?:{_RATES.replace(' ', '|')}) off on.time")
_RATE_OF = ending_in(f"(?:{_RATES.replace(' ', '|')})_(?:of|is)")


def unrecorded_figures(passage: Passage, record: Record, derived: Derived) -> Iterator[Fault]:
    """Each figure that is claimed, and is neither on record nor follows from the quantities."""
    text = passage.text
    for figure in figures(text):
        if not (unit := claimed_in(passage, figure, record)):
            continue
        around = sentence(text, figure.start, figure.end)
        if not _borne_out(text, figure, around, unit, record, derived):
            fault = _fault(text, figure, unit, record, derived, "is not on record")
            # The other plan may be any mix of suppliers, so the figure may well be right.
            unsure = record.units and _THAN_ANOTHER.match(around.after)
            yield fault._replace(advice=_UNCHECKED, sure=False) if unsure else fault
        elif not _COMPARES.search(around.both):
            holds = partial(_holds, figure, unit, around)
            if is_misplaced(passage, around, unit, holds, record, derived):
                yield _fault(text, figure, unit, record, derived, "is on record for something else")


def _borne_out(
    text: str, figure: Figure, around: Around, unit: Unit, record: Record, derived: Derived
) -> bool:
    is_rate = _is_rate(figure, around)

    def known(low: Decimal, high: Decimal) -> bool:
        places = chain(
            [] if is_rate else [derived.amounts], [record.general], record.owned.values()
        )
        found = any(each.has(unit.sort, low, high) for each in places)
        return found or record.sourced.has(unit.sort, low, high)

    for low, high in (_range(value, figure, unit, around.before) for value in figure.values):
        if known(low, high):
            return True
        if figure.is_share and _THE_REST.search(around.both) and known(100 - high, 100 - low):
            return True
        compares = not is_rate and _COMPARES.search(around.both)
        if compares and derived.differences.has(unit.sort, low, high):
            return True
        # Thirty sensors at the 55 on record come to 1,650.
        factors = _factors(around.both) if unit.sort == "money" else []
        if any(known(total, total) for total in (figure.values[0] / n for n in factors)):
            return True
    claimed = unit.of(figure.values[0]).value
    return any(
        (AT_MOST if total <= claimed else AT_LEAST).search(around.before)
        and (unit.sort != "money" or claimed * 2 > total)
        for name in measures_in(text, figure, unit, record)
        if name in derived.totals
        for total in [record.units[name].of(derived.totals[name]).value]
    )


def _is_rate(figure: Figure, around: Around) -> bool:
    """A plan has many shares, one of which could bear out any discount by chance."""
    return figure.is_share and bool(
        _RATE.match(around.after.lstrip()) or _RATE_OF.search(HEDGE.sub("", around.before))
    )


def _holds(figure: Figure, unit: Unit, around: Around, amounts: Amounts) -> bool:
    return any(
        amounts.has(unit.sort, *_range(v, figure, unit, around.before)) for v in figure.values
    )


def _range(value: Decimal, figure: Figure, unit: Unit, before: str) -> tuple[Decimal, Decimal]:
    """What can fairly be written as this value: $118k for 118,250, or six weeks for 40 days."""
    rounding = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)) / 2
    if figure.kind == "fraction":
        slack = Decimal(1)
    elif unit.sort == "share" or unit.size > 1:
        slack = min(rounding, Decimal("0.5"))
    else:
        slack = min(rounding, value / 100)
    below = above = slack
    if ROUGHLY.search(before) or before.rstrip().endswith(("~", "≈")):
        below = above = max(slack, value / 20, min(rounding, value / 10))
    elif AT_MOST.search(before):
        below = max(slack, min(rounding * 2, value / 10))
    elif AT_LEAST.search(before):
        above = max(slack, min(rounding * 2, value / 10))
    return (value - below) * unit.size, (value + above) * unit.size


def _factors(text: str) -> list[Decimal]:
    """What an amount on record may have been multiplied by: the sentence's counts and shares."""
    others = [figure for figure in figures(text) if figure.kind != "money" and figure.values[0]]
    return [each.values[0] / 100 if each.is_share else each.values[0] for each in others]


def _fault(
    text: str, figure: Figure, unit: Unit, record: Record, derived: Derived, what: str
) -> Fault:
    end = figure.end
    if unit.sort in ("days", "count") and (noun := re.match(r"[ -]?[^\W\d]+", text[end:])):
        end += noun.end()
    real = [
        f"The plan's {name.replace('_', ' ')} comes to "
        f"{written(derived.totals[name], record.request.measures[name].unit)}. "
        for name in measures_in(text, figure, unit, record)[:2]
        if name in derived.totals
    ]
    nor = ", and does not follow from the plan's quantities" if record.units else ""
    advice = f"{what}{nor}. {''.join(real)}Use a figure on record, or leave it out."
    return Fault("unrecorded_figure", text[figure.start : end], advice)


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
