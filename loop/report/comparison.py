"""Plans by measures: each total beside its limit and the best possible, and who beats whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from loop.problem.wording import limits_of
from loop.records.facts import written
from loop.records.measure import Measure
from loop.records.text import joined, spaced
from loop.records.verdict import Totals


class Entry(NamedTuple):
    """A plan to compare. `measures` has the limits that it was held to."""

    label: str
    title: str
    totals: Totals
    measures: Mapping[str, Measure]
    sound: bool = True
    """False if it failed a check, and so is no option."""


class Column(NamedTuple):
    """A measure, with the best total that the solver proved possible."""

    key: str
    measure: Measure
    best: Decimal | None

    @property
    def name(self) -> str:
        return spaced(self.key)

    @property
    def limit(self) -> str:
        return limits_of(self.measure)

    @property
    def best_text(self) -> str:
        return "" if self.best is None else written(self.best, self.measure.unit)


@dataclass(frozen=True)
class Cell:
    """One plan's total. `measure` differs from the column's if a revision changed a limit."""

    column: Column
    measure: Measure
    total: Decimal | None

    @property
    def text(self) -> str:
        return written(self.total, self.measure.unit)

    @property
    def room(self) -> Decimal | None:
        """How far the total is inside its nearest limit. Below zero, it misses."""
        if (total := self.total) is None:
            return None
        limits = self.measure.limits()
        rooms = (limit - total if side == "at_most" else total - limit for side, limit in limits)
        return min(rooms, default=None)

    @property
    def gap(self) -> Decimal | None:
        """How much worse than the best possible. A plan held to looser limits may have none."""
        if self.total is None or self.column.best is None:
            return None
        gap = (self.total - self.column.best) * _sign(self.measure)
        return gap if gap >= 0 else None

    @property
    def misses(self) -> bool:
        return (self.room or 0) < 0

    @property
    def room_text(self) -> str:
        if (room := self.room) is None or self.total is None:
            return ""
        own = f", held to {limits_of(self.measure)}" if self.measure != self.column.measure else ""
        if room >= 0:
            return (f"{written(room)} to spare" if room else "at the limit") + own
        over = self.measure.at_most is not None and self.total > self.measure.at_most
        return f"{written(-room)} {'over the limit' if over else 'short'}{own}"

    @property
    def gap_text(self) -> str:
        if not (gap := self.gap):
            return "" if gap is None else "the best possible"
        return f"{written(gap)} {'below' if self.measure.prefer == 'high' else 'above'} the best"


class Row(NamedTuple):
    """A plan's cells, and the plan that beats it, if one does."""

    entry: Entry
    cells: list[Cell]
    beaten_by: str = ""
    how: str = ""
    """Such as "better on cost, and no worse on lead time"."""

    @property
    def verdict(self) -> str:
        return self.beaten_by and (
            f"Plan {self.entry.label} is beaten by plan {self.beaten_by}, which is {self.how}."
        )


class Comparison(NamedTuple):
    columns: list[Column]
    rows: list[Row]

    @property
    def bounds(self) -> list[list[str]]:
        """The limits and the best totals as rows of text, where there are any."""
        rows = [
            ["Limit", *(column.limit for column in self.columns)],
            ["Best possible", *(column.best_text for column in self.columns)],
        ]
        return [row for row in rows if any(row[1:])]


def compare(
    entries: Sequence[Entry], measures: Mapping[str, Measure], best: Mapping[str, Decimal]
) -> Comparison | None:
    """The table, if there are both plans and measures."""
    if not entries or not measures:
        return None
    columns = [Column(key, measure, best.get(key)) for key, measure in measures.items()]
    scored = [column for column in columns if _has_direction(column.measure)]
    scores = [(score, each.label) for each in entries if (score := _score(each, scored))]
    ranked = sorted(scores, key=lambda pair: pair[0])  # So the first to beat a plan is unbeaten.
    rows = [
        Row(each, _cells(each, columns), *_beaten(_score(each, scored), ranked, scored))
        for each in entries
    ]
    return Comparison(columns, rows)


def _cells(entry: Entry, columns: list[Column]) -> list[Cell]:
    return [Cell(c, entry.measures.get(c.key, c.measure), entry.totals.get(c.key)) for c in columns]


def _has_direction(measure: Measure) -> bool:
    """Lower is safer under a lone `at_most`. More than an `at_least` may be mere waste."""
    return bool(measure.prefer) or (measure.at_most is not None and measure.at_least is None)


def _sign(measure: Measure) -> int:
    return -1 if measure.prefer == "high" else 1


def _score(entry: Entry, columns: list[Column]) -> list[Decimal]:
    """Lower is better throughout. Empty if the plan failed, or if a total is unknown."""
    totals = ((entry.totals.get(column.key), column.measure) for column in columns)
    known = [total * _sign(measure) for total, measure in totals if total is not None]
    return known if entry.sound and len(known) == len(columns) else []


def _beaten(
    ours: list[Decimal], ranked: list[tuple[list[Decimal], str]], columns: list[Column]
) -> tuple[str, str]:
    """The plan that is better on a measure with `prefer` and worse on none, and how."""
    for theirs, label in ranked if ours else []:
        if any(a < b for a, b in zip(ours, theirs, strict=True)):
            continue
        better = [column for column, a, b in zip(columns, ours, theirs, strict=True) if b < a]
        if any(column.measure.prefer for column in better):
            level = [column.name for column in columns if column not in better]
            rest = f", and equal on {joined(level)}" if level else ""
            return label, f"better on {joined(column.name for column in better)}{rest}"
    return "", ""
