"""Choose the largest set of plans with no error among them, with the greatest closest distance."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

MAX_STEPS = 20_000
"""Enough to try every subset of 14 plans, and far larger pools once bad branches are cut."""


class Selection(NamedTuple):
    chosen: tuple[int, ...]
    closest: float
    exact: bool = True

    @property
    def merit(self) -> tuple[int, float]:
        return len(self.chosen), self.closest


def select(
    candidates: Sequence[int],
    distances: Mapping[tuple[int, int], float],
    needed: int,
    barred: Collection[frozenset[int]] = (),
    refused: Collection[frozenset[int]] = (),
) -> Selection:
    """Branch and bound. Among equals, earlier plans win.

    `distances` has each pair that may stand together, lower number first. A set may not contain
    a `barred` group, and may not equal a `refused` one.
    """
    best = Selection((), math.inf)
    steps = 0

    def extend(chosen: tuple[int, ...], closest: float, options: list[tuple[int, float]]) -> None:
        nonlocal best, steps
        if (len(chosen), closest) > best.merit and frozenset(chosen) not in refused:
            best = Selection(chosen, closest)
        if len(chosen) == needed:
            return
        for at, (new, nearest) in enumerate(options):
            size, reach = min(needed, len(chosen) + len(options) - at), min(closest, nearest)
            if (size, reach) <= best.merit or any(group <= {*chosen, new} for group in barred):
                continue
            if (steps := steps + 1) > MAX_STEPS:
                return
            rest = [
                (other, min(apart, distances[new, other]))
                for other, apart in options[at + 1 :]
                if (new, other) in distances
            ]
            extend((*chosen, new), reach, rest)

    extend((), math.inf, [(each, math.inf) for each in candidates])
    return best._replace(exact=steps <= MAX_STEPS)


def with_originals(
    selection: Selection,
    originals: Callable[[int], Iterable[int]],
    distances: Mapping[tuple[int, int], float],
    barred: Collection[frozenset[int]],
    refused: Collection[frozenset[int]],
) -> Selection:
    """Give each copy's place to its earliest original that can stand beside the others.

    New labels can put a copy further from the rest than its original, which would win it the place.
    """
    for copy in selection.chosen:
        for original in originals(copy):
            chosen = frozenset(selection.chosen) - {copy} | {original}
            apart = [distances.get(pair) for pair in combinations(sorted(chosen), 2)]
            fits = len(chosen) == len(selection.chosen) and None not in apart
            if fits and chosen not in refused and not any(group <= chosen for group in barred):
                closest = min((each for each in apart if each is not None), default=math.inf)
                selection = selection._replace(chosen=tuple(sorted(chosen)), closest=closest)
                break
    return selection
