"""Orders too large to enumerate, where floating point is tested: the cheapest fill up first."""

import random
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import combinations

import pytest

import loop
from tests.solver.brute import request_of


def cheapest(offers, need):
    quantities = [each["min_quantity"] for each in offers]
    for i, each in sorted(enumerate(offers), key=lambda pair: Decimal(pair[1]["price"])):
        quantities[i] = min(each["max_quantity"], quantities[i] + max(0, need - sum(quantities)))
    costs = (Decimal(o["price"]) * q + o["fee"] for o, q in zip(offers, quantities, strict=True))
    return sum(costs) if sum(quantities) >= need else None


@pytest.mark.parametrize("seed", range(12))
def test_the_least_cost_is_exact_and_so_is_a_budget_set_at_it(seed):
    rng = random.Random(seed)
    need, places = rng.randint(1, 9) * 10 ** rng.randint(3, 8) + 1, rng.choice([2, 2, 4, 13])
    facts = {
        name: {
            "price": f"{rng.uniform(18, 22):.{places}f}",
            "fee": rng.choice([0, 1500, need]),
            "min_quantity": rng.randint(1, need // 4),
            "max_quantity": rng.choice([need - 1, rng.randint(need // 4, need)]),
        }
        for name in "abcdef"
    }
    sets = (chosen for size in range(1, 7) for chosen in combinations(facts.values(), size))
    least = min(filter(None, (cheapest(chosen, need) for chosen in sets)))

    def within(budget):
        cost = {"each": "price", "once": "fee", "at_most": f"{budget:f}", "prefer": "low"}
        measures = {"units": {"each": 1, "at_least": need}, "cost": cost}
        return loop.options(request_of(facts, measures), 1, seconds=20)

    enough = Context(15, ROUND_CEILING).plus(least)
    assert within(enough * 2 // 1).best == within(enough).best == {"cost": least}
    short = within(Context(15, ROUND_FLOOR).subtract(least, Decimal("0.01")))
    assert (short.status, short.relax[-1].at_most) == ("infeasible", enough)
