"""Money, percentages and figures in a measure's unit that nothing bears out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from loop.checks.judged.claims.amounts import DAY, Amounts, Unit
from loop.checks.judged.claims.claimed import claimed_in, is_open, measures_in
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
from loop.records.tender import Line
from loop.records.text import spaced

_THE_REST = any_of(r"other remain\w+ rest balance leav(?:es?|ing) left")
_COMPARES = any_of(
    r"than cheaper dearer faster slower sooner sav(?:es?|ings?) extra premium above below misses"
)
_THAN_ANOTHER = re.compile(
    r"[\s()]*(?:\d+%\) )?(?:(?:more|less|cheaper|dearer|sooner|earlier|later|faster|slower) than|"
    r"(?:over|above|below|compared (?:with|to)) the (?:\w+ ){1,2}(?:plan|option|award))",
)
_UNCHECKED = "compares with another plan, and could not be checked. Compare the totals."

_RATES = "discount|commission|fee|deposit|rebate|surcharge|interest|rate"
_RATE = any_of(f"(?:(?!of|in)[a-z-]+_)?(?:{_RATES}) off on.time")
_RATE_OF = ending_in(f"(?:{_RATES})_(?:of|is)")

_TOTAL = ending_in(r"total(?:_(?:cost|price|spend))?(?:_(?:is|of|comes_to|will_be))?")
_PART_OF_IT = any_of(
    r"plus before exclu\w+ without parts tooling_total unit each per_\w+ lines? goods fees "
    r"rebates? baseline last_year"
)
_ALL_OF_IT = any_of(
    r"(?:project|plan|job|everything|whole_\w+)_(?:\w+_)?(?:finish\w+|takes|ends|done|complete[sd]?)"
    r" in_(?:all|total) end.to.end total_(?:time|duration)"
)
_OTHERS = any_of(
    r"others? another alternatives? rivals? cheapest fastest instead avoids? unlike versus vs "
    r"compared not would"
)
_COMPANY = any_of(r"rest remainder balance second both together all")

_CLAUSE = re.compile(r"[,;:] |\b(?:and|or|but|plus|with|while|including)\b")

_HALF_A_CENT = Decimal("0.005")

Range = tuple[Decimal, Decimal]


def unrecorded_figures(passage: Passage, record: Record, derived: Derived) -> Iterator[Fault]:
    """Each figure that is claimed, and is neither on record nor follows from the quantities."""
    for figure in figures(passage.text):
        if not (unit := claimed_in(passage, figure, record)):
            continue
        around = sentence(passage.text, figure.start, figure.end)
        claim = _Claim(passage, figure, unit, around, record, derived)
        if claim.is_borne_out():
            if claim.is_misplaced():
                yield claim.fault("is on record for something else")
        elif record.units and _THAN_ANOTHER.match(around.after):
            # The other plan may be any mix of suppliers, so the figure may well be right.
            yield claim.fault("")._replace(advice=_UNCHECKED, sure=False)
        else:
            is_sure = not is_open(unit, around, record)
            yield claim.fault("is not on record")._replace(sure=is_sure)


@dataclass
class _Claim:
    """One figure, in its sentence."""

    passage: Passage
    figure: Figure
    unit: Unit
    around: Around
    record: Record
    derived: Derived

    def is_borne_out(self) -> bool:
        """Whether it is on record, or follows from it, for anything at all."""
        said, first = self.around.both, self.figure.values[0]
        ranges = [*self._ranges]
        if self.figure.is_share and _THE_REST.search(said):
            ranges += [(100 - high, 100 - low) for low, high in self._ranges]
        if self.unit.sort == "money":  # Thirty sensors at the 55 on record come to 1,650.
            ranges += [(first / factor, first / factor) for factor in _factors(said)]
        return self._bounds_a_total() or self._is_in(self._places(), ranges)

    def is_misplaced(self) -> bool:
        """Whether it is on record only for another total, line or supplier than is said."""
        said, record, derived = self.around.both, self.record, self.derived
        if not record.english or self.unit.sort not in ("money", "time"):
            return False
        if _COMPARES.search(said) or _OTHERS.search(said):
            return False
        if not (self._named or self._lines) and self._is_not_the_total():
            return True
        if self._is_in(
            [record.general, *map(record.terms, self._about), derived.whole, self._bids]
        ):
            return False
        if self._lines and self.unit.sort == "money":
            about = self._about or derived.cast
            accounts = [derived.accounts[who] for who in about if who in derived.accounts]
            return not self._is_in([record.sourced, *accounts])
        if not self._about or self._is_in([record.baselines]):
            return False
        alone = self._named and not _COMPANY.search(said)
        entitled = self._about if alone else self._about | derived.cast
        return not self._is_in(self._of(entitled)) and self._is_in(self._of(record.participants))

    def fault(self, what: str) -> Fault:
        text, record, totals = self.passage.text, self.record, self.derived.totals
        end = self.figure.end
        if self.unit.sort in ("time", "count") and (noun := re.match(r"[ -]?[^\W\d]+", text[end:])):
            end += noun.end()
        real = [
            f"The plan's {spaced(name)} comes to "
            f"{written(round(totals[name], 2), record.measures[name].unit)}. "
            for name in self._measures[:2]
        ]
        nor = ", and does not follow from the plan's quantities" if record.units else ""
        advice = f"{what}{nor}. {''.join(real)}Use a figure on record, or leave it out."
        return Fault("unrecorded_figure", text[self.figure.start : end], advice)

    @cached_property
    def _ranges(self) -> list[Range]:
        return [_range(n, self.figure, self.unit, self.around.before) for n in self.figure.values]

    @cached_property
    def _measures(self) -> list[str]:
        names = measures_in(self.passage.text, self.figure, self.unit, self.record)
        return [name for name in names if name in self.derived.totals]

    @cached_property
    def _is_rate(self) -> bool:
        before, after = HEDGE.sub("", self.around.before), self.around.after.lstrip()
        return self.figure.is_share and bool(_RATE.match(after) or _RATE_OF.search(before))

    @cached_property
    def _named(self) -> set[str]:
        mentions = self.record.names.mentions(self.around.both)
        return self.record.suppliers.intersection(mention.who for mention in mentions)

    @cached_property
    def _about(self) -> set[str]:
        return self._named or self.record.suppliers.intersection(self.passage.actors)

    @cached_property
    def _lines(self) -> list[Line]:
        """Other goods may go by a loose word, so names count only beside one in its own clause."""
        record, around = self.record, self.around
        lines = record.lines_in(around.both)
        clause = f"{_CLAUSE.split(around.before)[-1]} {_CLAUSE.split(around.after)[0]}"
        if lines or record.lines_called(clause):
            lines += record.lines_called(around.both)
        return list({line.id: line for line in lines}.values())

    @cached_property
    def _bids(self) -> Amounts:
        return self.derived.bids(self._about, self._lines)

    def _is_in(self, places: Iterable[Amounts], ranges: list[Range] | None = None) -> bool:
        return any(each.has(self.unit, *it) for each in places for it in ranges or self._ranges)

    def _places(self) -> Iterator[Amounts]:
        """Likeliest first. A plan has many shares, one of which could pass for any discount."""
        yield self.record.general
        yield from map(self.record.terms, self._about)
        if not self._is_rate:
            yield self.derived.whole
            yield from self.derived.accounts.values()
            yield from (self._bids, self.record.baselines)
            yield from self.derived.orders.values()
        others = () if self._is_rate and self._named else self.record.participants
        for who in (*self._about, *others):
            yield from (self.record.terms(who), self.record.owned(who))
        yield self.record.sourced
        if not self._is_rate and _COMPARES.search(self.around.both):
            yield self.derived.differences

    def _of(self, participants: Iterable[str]) -> Iterator[Amounts]:
        for who in (who for who in participants if who in self.record.participants):
            ours = (self.derived.accounts.get(who), self.derived.orders.get(who))
            yield from (*filter(None, ours), self.record.terms(who), self.record.owned(who))

    def _total(self, name: str) -> Decimal:
        return self.record.units[name].of(self.derived.totals[name]).value

    def _bounds_a_total(self) -> bool:
        """As in "under $119,000". Far more than a cost is no bound on it, but another figure."""
        claimed = self.unit.of(self.figure.values[0]).value
        return not self.unit.is_foreign and any(
            (AT_MOST if total <= claimed else AT_LEAST).search(self.around.before)
            and (self.unit.sort != "money" or claimed * 2 > total)
            for total in map(self._total, self._measures)
        )

    def _is_not_the_total(self) -> bool:
        before, said = self.around.before, self.around.both
        if self.unit.sort == "time":
            ends = [self._total(n) for n in self._measures if self.record.measures[n].finish]
            too_soon = ends and all(high < min(ends) for _, high in self._ranges)
            is_whole = _ALL_OF_IT.search(said) and not figures(said)
            return bool(too_soon and is_whole and not AT_LEAST.search(before))
        spent = (n for n in self._measures if self.record.measures[n].award != "saving")
        totals = Amounts(self.record.units[n].of(self.derived.totals[n]) for n in spent)
        is_plain = _TOTAL.search(before) and not _PART_OF_IT.search(said)
        return bool(is_plain and self._measures) and not self._is_in([totals])


def _range(value: Decimal, figure: Figure, unit: Unit, before: str) -> Range:
    """What can fairly be written as this value: $118k for 118,250, or six weeks for 40 days."""
    rounding = Decimal(1).scaleb(int(value.normalize().as_tuple().exponent)) / 2
    if figure.kind == "fraction":
        slack = Decimal(1)
    elif unit.sort == "share" or unit.size > DAY:
        slack = min(rounding, Decimal("0.5"))
    else:
        slack = min(rounding, max(value / 100, _HALF_A_CENT))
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
