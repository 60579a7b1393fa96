"""Lay out the trade-off between two measures. Places are percentages, so any width fits."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

from loop.audit.comparison import Column, Comparison, Row

MAX_PLOTS = 3
_STEPS = 3
"""About as many intervals as a phone has room to label."""
_NEAR = 9, 6
"""Points closer than this, across and up, share one label."""


class Axis(NamedTuple):
    """A measure's scale, from one round number to another."""

    column: Column
    ticks: list[Decimal]

    def place(self, value: Decimal) -> float:
        """From 0 to 100, with a margin at each end."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(6 + 88 * float((value - low) / (high - low)), 2)

    @property
    def limits(self) -> list[Decimal]:
        """Those that are within view."""
        limits = self.column.measure.limits()
        return [limit for _, limit in limits if self.ticks[0] <= limit <= self.ticks[-1]]


class Point(NamedTuple):
    """A plan. `y` counts from the top, and `labels` is empty if a neighbour's has its own."""

    row: Row
    x: float
    y: float
    labels: list[str]


class Plot(NamedTuple):
    across: Axis
    up: Axis
    points: list[Point]


def plots(table: Comparison) -> list[Plot]:
    """The ranking measure against each other one with `prefer`, or else one that varies."""
    columns = zip(*(row.cells for row in table.rows), strict=True)
    values = [{cell.total for cell in cells} - {None} for cells in columns]
    known = [i for i, each in enumerate(values) if each]
    preferred = [i for i in known if table.columns[i].measure.prefer]
    varying = [i for i in known if len(values[i]) > 1 and i not in preferred]
    varying.sort(key=lambda i: table.columns[i].measure.at_most is None)
    chosen = preferred[: MAX_PLOTS + 1] if preferred[1:] else [*preferred, *varying][:2]
    drawn = (_plot(table, across, chosen[0]) for across in chosen[1:])
    return [plot for plot in drawn if plot]


def _plot(table: Comparison, across: int, up: int) -> Plot | None:
    both = ((row, row.cells[across].total, row.cells[up].total) for row in table.rows)
    known = [(row, x, y) for row, x, y in both if x is not None and y is not None]
    if len(known) < 2:
        return None
    x_axis = _axis(table.columns[across], [x for _, x, _ in known])
    y_axis = _axis(table.columns[up], [y for _, _, y in known])
    points: list[Point] = []
    for row, x, y in known:
        point = Point(row, x_axis.place(x), round(100 - y_axis.place(y), 2), [])
        host = next((each for each in points if each.labels and _near(each, point)), point)
        host.labels.append(row.entry.label)
        points.append(point)
    return Plot(x_axis, y_axis, points)


def _near(a: Point, b: Point) -> bool:
    return abs(a.x - b.x) < _NEAR[0] and abs(a.y - b.y) < _NEAR[1]


def _axis(column: Column, values: Sequence[Decimal]) -> Axis:
    """A limit is taken in, unless it is so far off that the plans would huddle in a corner."""
    low, high = min(values), max(values)
    reach = 3 * (high - low) or abs(high)
    near = [limit for _, limit in column.measure.limits() if low - reach <= limit <= high + reach]
    low, high = min([low, *near]), max([high, *near])
    rough = (high - low or abs(high) or Decimal(_STEPS)) / _STEPS
    whole = all(value == value.to_integral_value() for value in (*values, *near))
    sizes = (Decimal(size).scaleb(rough.adjusted()) for size in (1, 2, 5, 10))
    step = max(next(size for size in sizes if size >= rough), Decimal(whole))
    first = int((low / step).to_integral_value(ROUND_FLOOR))
    last = int((high / step).to_integral_value(ROUND_CEILING))
    return Axis(column, [step * n for n in range(first, max(last, first + 1) + 1)])
