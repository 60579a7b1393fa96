import math
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from loop.checks.selection import select

PAIRS = list(combinations(range(8), 2))
groups = st.sets(st.frozensets(st.integers(0, 7), min_size=1, max_size=3), max_size=3)


@given(st.lists(st.integers(0, 9), min_size=28, max_size=28), st.integers(1, 5), groups, groups)
def test_selection_equals_brute_force(values, needed, barred, refused):
    distances = {pair: value / 9 for pair, value in zip(PAIRS, values, strict=True) if value > 1}
    merits = [
        (size, min((distances[pair] for pair in combinations(chosen, 2)), default=math.inf))
        for size in range(needed + 1)
        for chosen in combinations(range(8), size)
        if all(pair in distances for pair in combinations(chosen, 2))
        and not any(group <= set(chosen) for group in barred)
        and frozenset(chosen) not in refused
    ]
    found = select(range(8), distances, needed, barred, refused)
    assert (found.merit, found.exact) == (max(merits), True)


def test_a_large_pool_gives_a_full_set_and_admits_that_it_may_not_be_the_best():
    distances = {
        (a, b): (a * 7919 + b * b * 104729) % 997 / 997 for a, b in combinations(range(120), 2)
    }
    found = select(range(120), distances, 30)
    assert (len(found.chosen), found.exact) == (30, False)
