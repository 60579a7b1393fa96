"""Lay out the trade-off between two measures. Places are percentages, so any width fits."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import NamedTuple

from loop.records.text import listed
from loop.report.comparison import Column, Comparison, Row

MAX_PLOTS = 3
_STEPS = 3
"""About as many intervals as a phone has room to label."""
_PIXELS = 1.8, 2.4
"""In one percent of the narrowest plot, across and up."""
_DOT, _LETTER, _LINE = 7, 8, 14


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
    """A plan. `y` counts from the top."""

    row: Row
    x: float
    y: float


class Label(NamedTuple):
    """Names a point, and any that lie too near to have their own. Its middle is `dx`, `dy` away."""

    point: Point
    names: list[str]
    dx: float
    dy: float


_Box = tuple[float, float, float, float]
"""A middle, and half a width and height, in pixels."""


class Plot(NamedTuple):
    across: Axis
    up: Axis
    points: list[Point]
    labels: list[Label]


def plots(table: Comparison, chosen_label: str | None = None) -> list[Plot]:
    """The ranking measure against each other one with `prefer`, or else one that varies.

    A plan that is no option is left out, unless it was chosen.
    """
    rows = [
        row
        for row in table.rows
        if row.entry.label == chosen_label or (row.entry.sound and not row.entry.bars)
    ]
    table = table._replace(rows=rows)
    columns = zip(*(row.cells for row in table.rows), strict=True)
    values = [{cell.total for cell in cells} - {None} for cells in columns]
    known = [i for i, each in enumerate(values) if each]
    preferred = [i for i in known if table.columns[i].measure.prefer]
    varying = [i for i in known if len(values[i]) > 1 and i not in preferred]
    varying = [i for i in varying if not table.columns[i].measure.award]
    varying.sort(key=lambda i: table.columns[i].measure.at_most is None)
    chosen = preferred[: MAX_PLOTS + 1] if preferred[1:] else [*preferred, *varying][:2]
    drawn = (_plot(table, across, chosen[0]) for across in chosen[1:])
    return [plot for plot in drawn if plot]


def _plot(table: Comparison, across: int, up: int) -> Plot | None:
    both = ((row, row.cells[across].total, row.cells[up].total) for row in table.rows)
    known = [(row, x, y) for row, x, y in both if x is not None and y is not None]
    known = [point for point in known if not point[0].entry.apart]
    if len(known) < 2:
        return None
    x_axis = _axis(table.columns[across], [x for _, x, _ in known])
    y_axis = _axis(table.columns[up], [y for _, _, y in known])
    points = [Point(row, x_axis.place(x), round(100 - y_axis.place(y), 2)) for row, x, y in known]
    return Plot(x_axis, y_axis, points, list(_labels(points)))


def _labels(points: list[Point]) -> Iterator[Label]:
    """Each goes to the right, left, top or bottom of its point, whichever covers least."""
    groups: dict[_Box, list[Point]] = {}
    for point in points:
        own = _dot(point, _DOT / 2)
        groups.setdefault(next((box for box in groups if _meet(box, own)), own), []).append(point)
    taken = [_dot(point, _DOT) for point in points]
    for (x, y, _, _), group in groups.items():
        names = [point.row.entry.label for point in group]
        half = _LETTER * len(listed(names, 3)) / 2
        across, up = half + _DOT + 5, _LINE + 3
        sides = [(across, 0), (-across, 0), (0, -up), (0, up)]
        boxes = {(dx, dy): (x + dx, y + dy, half, _LINE / 2) for dx, dy in sides}
        side = min(boxes, key=lambda side: _covered(boxes[side], taken))
        taken.append(boxes[side])
        yield Label(group[0], names, *side)


def _dot(point: Point, radius: float) -> _Box:
    return point.x * _PIXELS[0], point.y * _PIXELS[1], radius, radius


def _covered(box: _Box, taken: list[_Box]) -> tuple[bool, int]:
    """Whether it leaves the plot, and how many others it covers."""
    return not box[2] <= box[0] <= 100 * _PIXELS[0] - box[2], sum(_meet(box, b) for b in taken)


def _meet(a: _Box, b: _Box) -> bool:
    return abs(a[0] - b[0]) < a[2] + b[2] and abs(a[1] - b[1]) < a[3] + b[3]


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
