"""The options that a run starts from pass its policy together."""

import pytest

import loop
from tests.solver.brute import random_request
from tests.solver.brute_tenders import random_tender


@pytest.mark.parametrize("make", [random_request, random_tender])
def test_every_option_becomes_a_plan(make):
    counts = {seed: len(loop.options(make(seed), 4).options) for seed in range(12)}
    several = {seed: count for seed, count in counts.items() if count > 1}
    assert several
    with loop.PlanLoop(model="none") as planner:
        for seed, count in several.items():
            result = planner.run(make(seed) | {"plans": count})
            assert (len(result.plans), result.verdict.passed) == (count, True)
