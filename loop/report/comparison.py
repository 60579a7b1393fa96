"""Plans by measures: each total beside its limit and the best possible, and who beats whom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from loop.problem.wording import limits_of
from loop.records.measure import Measure
from loop.records.text import capital, joined, spaced
from loop.records.verdict import Totals
from loop.report.tables import amount, is_money, shown


class Entry(NamedTuple):
    """A plan to compare. `measures` has the limits that it was held to."""

    label: str
    title: str
    totals: Totals
    measures: Mapping[str, Measure]
    sound: bool = True
    """False if it failed a check, and so is no option."""
    apart: bool = False
    """Whether its totals rest on other facts than the rest, so that none can be compared."""
    note: str = ""
    bars: Sequence[str] = ()
    """The table's other rules that it breaks, each of which completes "but ..."."""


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
        return "" if self.best is None else shown(self.best, self.measure)


@dataclass(frozen=True)
class Cell:
    """One plan's total. `measure` differs from the column's if a revision changed a limit."""

    column: Column
    measure: Measure
    total: Decimal | None

    @property
    def text(self) -> str:
        return shown(self.total, self.measure)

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
            return (f"{self.bare(room)} to spare" if room else "at the limit") + own
        over = self.measure.at_most is not None and self.total > self.measure.at_most
        return f"{self.bare(-room)} {'over the limit' if over else 'short'}{own}"

    @property
    def gap_text(self) -> str:
        if not (gap := self.gap):
            return "" if gap is None else "the best possible"
        return f"{self.bare(gap)} {'below' if self.measure.prefer == 'high' else 'above'} the best"

    def bare(self, value: Decimal) -> str:
        """With no unit."""
        return shown(value, self.measure, unit=False)

    def against(self, other: "Cell") -> str:
        """'55 days against 35 allowed', or else how it is worse than the other, if it is."""
        if self.total is None or other.total is None:
            return ""
        ours, most = amount(self.column.key, self.measure, self.total), self.measure.at_most
        if self.misses and most is not None and self.total > most:
            return f"{ours} against {self.bare(most)} allowed"
        if self.misses:
            return f"{ours} against {self.bare(self.total - (self.room or 0))} needed"
        is_worse = (self.total - other.total) * _sign(self.measure) > 0
        return f"{ours} against {self.bare(other.total)}" * (
            is_worse and _has_direction(self.measure)
        )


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

    def row(self, label: str | None) -> Row | None:
        """That of one plan."""
        return next((row for row in self.rows if row.entry.label == label), None)

    def rivals(self, chosen: Row) -> list[str]:
        """For each measure with `prefer`, a plan that does better on it, and what is against that.

        'Cheapest: 1.1, 13,000 less, but 55 days against 35 allowed.'
        """
        rows = [row for row in self.rows if row.entry.sound and not row.entry.apart]
        found: dict[str, str] = {}
        for at, ours in enumerate([] if chosen.entry.apart else chosen.cells):
            leads = [
                ((ours.total - theirs) * _sign(ours.measure), row)
                for row in rows
                if ours.total is not None and (theirs := row.cells[at].total) is not None
            ]
            lead, row = max(leads, key=lambda pair: pair[0], default=(Decimal(0), chosen))
            if ours.measure.prefer and lead > 0:
                found.setdefault(row.entry.label, _rival(row, chosen, ours, lead))
        return list(found.values())


def _rival(row: Row, chosen: Row, ours: Cell, lead: Decimal) -> str:
    measure, is_high = ours.measure, ours.measure.prefer == "high"
    which = (
        "Cheapest"
        if is_money(measure) and not is_high
        else f"{measure.prefer}est {ours.column.name}"
    )
    pairs = list(zip(row.cells, chosen.cells, strict=True))
    missed = [(theirs, own) for theirs, own in pairs if theirs.misses]
    against = [*filter(None, (a.against(b) for a, b in missed or pairs)), *row.entry.bars]
    by = f"{ours.bare(lead) if is_money(measure) else shown(lead, measure)}"
    but = f"but {joined(against)}" if against else "and within every limit"
    label = row.entry.label if "." in row.entry.label else f"plan {row.entry.label}"
    return f"{capital(which)}: {label}, {by} {'more' if is_high else 'less'}, {but}."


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
    own = [column._replace(best=None) for column in columns] if entry.apart else columns
    return [Cell(c, entry.measures.get(c.key, c.measure), entry.totals.get(c.key)) for c in own]


def _has_direction(measure: Measure) -> bool:
    """Lower is safer under a lone `at_most`, and for a `highest` or a `finish`.

    More than an `at_least` may be mere waste.
    """
    is_capped = measure.at_most is not None or bool(measure.highest or measure.finish)
    return bool(measure.prefer) or (is_capped and measure.at_least is None)


def _sign(measure: Measure) -> int:
    return -1 if measure.prefer == "high" else 1


def _score(entry: Entry, columns: list[Column]) -> list[Decimal]:
    """Lower is better throughout. Empty if the plan failed, or if a total is unknown."""
    totals = ((entry.totals.get(column.key), column.measure) for column in columns)
    known = [total * _sign(measure) for total, measure in totals if total is not None]
    return known if entry.sound and not entry.apart and len(known) == len(columns) else []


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
