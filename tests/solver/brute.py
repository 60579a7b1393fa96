"""Seeded random requests, and their answers found by trying every quantity of everything.

What a request means is worked out here from the manual, with none of PlanLoop's code.
"""

import random
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import inf

from loop.problem.problem import Problem
from loop.readers.request import load_request

BEYOND = 12
"""How many steps are tried of a capability that has no max_quantity."""


def problem_of(request):
    return Problem(load_request(request))


def request_of(facts, measures, **more):
    """One participant for each entry of `facts`, with the one capability `part`."""
    participants = [
        {"id": name, "capabilities": [{"id": "part", "facts": each}]}
        for name, each in facts.items()
    ]
    return {"goal": "Get parts.", "participants": participants, "measures": measures, **more}


def exact(number):
    return number if number is None else Fraction(Decimal(str(number)))


def random_request(seed):
    rng = random.Random(seed)
    lowest = rng.choice([1, 1, 0, -3])

    def number():
        return None if rng.random() < 0.04 else rng.randint(lowest, 6) / rng.choice([1, 1, 1, 10])

    owned = {}
    for owner, name in ["ap", "bp", "cp", "cq"]:
        step = rng.choice([1, 1, 2, 0.5])
        facts = {
            **{fact: number() for fact in ("price", "fee", "days")},
            "kind": rng.choice([["x"], ["y"], ["x", "y"]]),
            "grade": rng.choice(["good"] * 8 + ["poor", None]),
            "min_quantity": rng.choice([0, 0, 1, 1.5]) * step,
            "max_quantity": rng.choice([2, 3, 3.5]) * step,
            "step": step,
        }
        facts |= {"price": 2, "fee": 1, "days": 3} if owner == "a" else {}
        starts = rng.choice([[], [], [2], [2.5], [2, 3]]) if None not in facts.values() else []
        breaks = [
            {"min_quantity": n * step, "price": rng.randint(lowest, 6), "days": rng.randint(1, 6)}
            for n in starts
            if n * step <= facts["max_quantity"]
        ]
        owned.setdefault(owner, []).append({"id": name, "facts": facts, "breaks": breaks})
    need = rng.randint(1, 8)
    measures = {
        "units": {"each": 1, "at_least": need, "at_most": rng.choice([None, None, need, need + 1])},
        "cost": {"each": "price", "once": "fee", "at_most": rng.choice([None, rng.randint(0, 30)])},
        "time": {"highest": "days", "at_most": rng.choice([None, None, rng.randint(lowest, 6)])},
        "xs": {"each": 1, "where": {"kind": "x"}, "at_least": rng.choice([None, 1, 3])},
        "many": {
            "count": rng.choice(["participants", "capabilities"]),
            rng.choice(["at_most", "at_least"]): rng.choice([None, 1, 2, 3]),
        },
    }
    names = rng.sample(list(measures), rng.randint(3, 5))
    for name in names:
        ways = ["low", None] if name == "time" else ["low", "low", "high", None]
        measures[name]["prefer"] = rng.choice(ways)
    return {
        "goal": "Get parts.",
        "participants": [{"id": name, "capabilities": each} for name, each in owned.items()],
        "measures": {name: measures[name] for name in names},
        "only": rng.choice([{}, {"grade": "good"}]),
        "require": rng.choice([[], [], [], ["b"], ["p"]]),
        "exclude": rng.choice([[], [], [], ["q"]]),
    }


def without_capacities(request):
    """Two capabilities with no max_quantity, in a request where some limit holds them anyway."""
    for participant in request["participants"][:2]:
        facts = participant["capabilities"][0]["facts"]
        facts |= {"step": 1, "min_quantity": 0}
        del facts["max_quantity"]
    measures = {**request["measures"], "all": {"each": 1, "at_most": BEYOND}}
    return {**request, "measures": measures, "exclude": ["q"]}


def choices(request):
    """The capabilities and totals of every choice of quantities, whatever the limits."""
    usable = {
        (owner["id"], each["id"]): each
        for owner in request["participants"]
        for each in owner["capabilities"]
        if each["id"] not in request["exclude"]
        and all(each["facts"][fact] == wanted for fact, wanted in request["only"].items())
    }
    for orders in product(*([None, *_orders(each)] for each in usable.values())):
        taken = {cited: order for cited, order in zip(usable, orders, strict=True) if order}
        if taken and all(any(name in cited for cited in taken) for name in request["require"]):
            totals = {name: _total(of, taken) for name, of in request["measures"].items()}
            yield frozenset(taken), totals


def _orders(capability):
    """Each quantity, with the facts of the highest break that it reaches."""
    facts = capability["facts"]
    step = exact(facts["step"])
    for quantity in (n * step for n in range(1, BEYOND + 1)):
        if facts["min_quantity"] <= quantity <= facts.get("max_quantity", inf):
            reached = [each for each in capability["breaks"] if each["min_quantity"] <= quantity]
            found = {**facts, **(reached[-1] if reached else {}), 1: 1, None: 0}
            yield quantity, {k: exact(v) if isinstance(v, float) else v for k, v in found.items()}


def _total(measure, taken):
    if "count" in measure:
        return len({who for who, _ in taken} if measure["count"] == "participants" else taken)
    orders = [each for each in taken.values() if "where" not in measure or "x" in each[1]["kind"]]
    each, once, highest = map(measure.get, ("each", "once", "highest"))
    if any(facts[name] is None for _, facts in orders for name in (each, once, highest)):
        return None
    if highest:
        return max(facts[highest] for _, facts in orders)
    return sum(quantity * facts[each] + facts[once] for quantity, facts in orders)
