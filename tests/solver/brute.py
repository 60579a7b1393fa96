"""Seeded random requests, and their answers found by trying every quantity of everything."""

import random
from decimal import Decimal
from itertools import product

from loop.checks.exact.limits import breaches
from loop.problem.problem import Use
from loop.readers.request import load_request
from loop.runtime.evaluate import rules_for

BEYOND = 12
"""How many steps are tried of a capability that has no max_quantity."""


def rules_of(request):
    return rules_for(load_request(request), None, None, None)


def request_of(facts, measures, **more):
    """One participant for each entry of `facts`, with the one capability `part`."""
    participants = [
        {"id": name, "capabilities": [{"id": "part", "facts": each}]}
        for name, each in facts.items()
    ]
    return {"goal": "Get parts.", "participants": participants, "measures": measures, **more}


def random_request(seed):
    rng = random.Random(seed)
    lowest = rng.choice([1, 1, 0, -3])

    def number():
        return None if rng.random() < 0.04 else rng.randint(lowest, 6) / rng.choice([1, 1, 1, 10])

    facts = {}
    for name in "abcd":
        step = rng.choice([1, 1, 2, 0.5])
        facts[name] = {
            **{fact: number() for fact in ("price", "fee", "days") if rng.random() < 0.9},
            "kind": rng.choice(["x", "y", ["x", "y"]]),
            "grade": rng.choice(["good"] * 8 + ["poor", None]),
            "min_quantity": rng.choice([0, 0, 1, 1.5]) * step,
            "max_quantity": rng.choice([2, 3, 3.5]) * step,
            "step": step,
        }
    facts["a"] |= {"price": 2, "fee": 1, "days": 3}
    need = rng.randint(1, 8)
    measures = {
        "units": {"each": 1, "at_least": need, "at_most": rng.choice([None, None, need, need + 1])},
        "cost": {"each": "price", "once": "fee", "at_most": rng.choice([None, rng.randint(0, 30)])},
        "time": {"highest": "days", "at_most": rng.choice([None, None, rng.randint(lowest, 6)])},
        "xs": {"each": 1, "where": {"kind": "x"}, "at_least": rng.choice([None, 1, 3])},
        "fees": {"once": rng.choice([1, "fee"]), "at_most": rng.choice([None, 2, 3])},
    }
    names = rng.sample(list(measures), rng.randint(2, 5))
    for name in names:
        ways = ["low", None] if name == "time" else ["low", "low", "high", None]
        measures[name]["prefer"] = rng.choice(ways)
    return request_of(
        facts,
        {name: measures[name] for name in names},
        only=rng.choice([{}, {"grade": "good"}]),
        require=rng.choice([[], [], [], ["b"], ["part"]]),
        exclude=rng.choice([[], [], [], ["d"]]),
    )


def without_capacities(request):
    """Two capabilities with no max_quantity, in a request where some limit holds them anyway."""
    request["participants"] = request["participants"][:3]
    for participant in request["participants"][:2]:
        facts = participant["capabilities"][0]["facts"]
        facts |= {"step": 1, "min_quantity": 0}
        del facts["max_quantity"]
    measures = {**request["measures"], "all": {"each": 1, "at_most": BEYOND}}
    return {**request, "measures": measures, "exclude": []}


def feasible(rules, measures=None):
    """The capabilities and totals of every choice that the `limits` check passes."""
    request = rules.request
    if measures is not None:
        request = request.model_copy(update={"measures": measures})
    usable = [(p.id, c.id) for p in rules.usable for c in p.capabilities]
    for quantities in product(*(_quantities(rules.offers[cited]) for cited in usable)):
        taken = {cited: q for cited, q in zip(usable, quantities, strict=True) if q}
        required = all(any(name in cited for cited in taken) for name in request.require)
        if taken and required and not any(f.is_error for f in breaches(Use(taken), rules.problem)):
            yield frozenset(taken), rules.problem.totals(Use(taken))


def score(rules, totals):
    """Lower is better, and an unknown total is worst."""
    for name, measure in rules.request.measures.items():
        if measure.prefer:
            sign = 1 if measure.prefer == "low" else -1
            return Decimal("inf") if totals[name] is None else sign * totals[name]
    return 0


def every_option(rules):
    """Each option's capabilities, with its score."""
    best = {}
    for chosen, found in feasible(rules):
        best[chosen] = min(score(rules, found), best.get(chosen, Decimal("inf")))
    return {
        chosen: value
        for chosen, value in best.items()
        if not any(other < chosen and best[other] <= value for other in best)
    }


def _quantities(offer):
    if not offer.needs_quantity:
        return [0, Decimal(1)]
    most = offer.bound("max_quantity")
    steps = BEYOND if most is None else int(most / offer.step)
    return [n * offer.step for n in range(steps + 1)]
