"""The table of plans by measures, its plot, and the words for markers and data."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.records.measure import Measure
from loop.report.comparison import Entry, compare
from loop.report.plot import plots
from loop.report.words import data_outline, marker_words, pieces

LOW, HIGH = Measure(each="x", prefer="low"), Measure(each="x", prefer="high")


def table(measures, *plans, best=None, unsound=()):
    totals = ([None if n is None else Decimal(str(n)) for n in plan] for plan in plans)
    entries = [
        Entry(str(n), "", dict(zip(measures, each, strict=True)), measures, n not in unsound)
        for n, each in enumerate(totals, 1)
    ]
    return compare(entries, measures, best or {})


def beaten(*arguments, **keywords):
    return [row.beaten_by for row in table(*arguments, **keywords).rows]


@pytest.mark.parametrize(
    ("limits", "total", "room"),
    [
        ({"at_most": 120000}, 118250.5, "1,749.50 to spare"),
        ({"at_most": 120000}, 141000, "21,000 over the limit"),
        ({"at_least": 5000}, 5000, "at the limit"),
        ({"at_least": 5000}, 4700, "300 short"),
        ({"at_least": 10, "at_most": 20}, 18, "2 to spare"),
        ({"at_least": 10, "at_most": 20}, 7, "3 short"),
        ({"at_most": 1}, None, ""),
        ({}, 3, ""),
    ],
)
def test_room_is_to_the_nearest_limit(limits, total, room):
    assert table({"m": Measure(each="x", **limits)}, [total]).rows[0].cells[0].room_text == room


def test_the_gap_follows_the_preference():
    best = {"cost": Decimal(10), "score": Decimal(9)}
    rows = table({"cost": LOW, "score": HIGH}, [10, 6], [12, 9], [8, None], best=best).rows
    assert [[cell.gap_text for cell in row.cells] for row in rows] == [
        ["the best possible", "3 below the best"],
        ["2 above the best", "the best possible"],
        ["", ""],
    ]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=6))
def test_a_plan_is_beaten_exactly_when_another_is_better_and_nowhere_worse(plans):
    def beats(a, b):
        return a != b and a[0] <= b[0] and a[1] >= b[1]

    found = beaten({"cost": LOW, "score": HIGH}, *plans)
    for plan, by in zip(plans, found, strict=True):
        assert bool(by) == any(beats(other, plan) for other in plans)
        assert not by or (beats(plans[int(by) - 1], plan) and not found[int(by) - 1])


def test_what_cannot_beat_a_plan():
    days, units = Measure(highest="x", at_most=60), Measure(each=1, at_least=5)
    assert beaten({"cost": LOW, "days": days}, [1, 50], [2, 20]) == ["", ""], "a slower one"
    assert beaten({"cost": LOW, "units": units}, [1, 5], [2, 9]) == ["", "1"], "surplus is no merit"
    assert beaten({"cost": LOW, "days": days}, [1, None], [2, 20]) == ["", ""], "an unknown one"
    assert beaten({"cost": LOW}, [1], [2], unsound=[1]) == ["", ""], "one that failed"


numbers = st.decimals(-(10**12), 10**12, places=3)


@given(st.lists(st.tuples(numbers, numbers), min_size=2, max_size=8), numbers)
def test_every_point_is_in_view_in_order_and_named_once(plans, limit):
    limited = Measure(each="x", prefer="low", at_most=limit)
    (plot,) = plots(table({"cost": limited, "days": LOW}, *plans))
    assert all(0 < point.x < 100 and 0 < point.y < 100 for point in plot.points)
    by_cost = [
        point.y for _, point in sorted(zip(plans, plot.points, strict=True), key=lambda p: p[0])
    ]
    assert by_cost == sorted(by_cost, reverse=True)
    named = sorted(int(name) for label in plot.labels for name in label.names)
    assert named == [*range(1, len(plans) + 1)]
    assert 2 <= len(plot.up.ticks) <= 5


def test_one_measure_or_one_plan_has_no_plot():
    assert plots(table({"cost": LOW}, [1], [2])) == plots(table({"a": LOW, "b": LOW}, [1, 2])) == []


def test_markers_are_put_into_words_in_the_order_of_a_plan():
    markers = [
        "edge:verifier:informs:co_ordinator",
        "stage:10:pay",
        "stage:2:hand_over",
        r"role:a\:b:c_d",
    ]
    assert marker_words(markers, str) == [
        "A:b as c d",
        "From the verifier to the co ordinator: informs",
        "Stage 2: hand over",
        "Stage 10: pay",
    ]


def test_quotes_that_overlap_are_marked_as_one():
    marked = pieces("at $14 a\npiece (net)", ["$14 a piece", "piece (", ""])
    assert marked == [("at ", False), ("$14 a\npiece (", True), ("net)", False)]


def test_nested_details_are_an_outline():
    details = {"spare_parts": [{"fuses": 0, "new": True}], "tags": ["a", None], "none": {}}
    assert list(data_outline(details | {"site": {"room": {"shelf": 4}}})) == [
        (0, "spare parts:"),
        (1, "1. fuses: 0; new: true"),
        (0, "tags: a, null"),
        (0, "none: none"),
        (0, "site:"),
        (1, "room:"),
        (2, "shelf: 4"),
    ]
