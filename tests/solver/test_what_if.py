"""Scenarios, worth and why for one part and for a schedule."""

from decimal import Decimal

import pytest

import loop
from tests.tenders import FASTENERS, saved


def offering(who, **capability):
    return {"id": who, "capabilities": [{"id": f"{who}_job", **capability}]}


# Ash is quick and costs 100 in all. Bay costs 60, and misses the limit of 5 days by 2.
PART = {
    "goal": "Buy ten castings.",
    "participants": [
        offering("ash", facts={"price": 10, "days": 3}),
        offering("bay", facts={"price": 6, "days": 7}),
    ],
    "measures": {
        "cost": {"each": "price", "prefer": "low"},
        "time": {"highest": "days", "at_most": 5},
        "units": {"each": 1, "at_least": 10},
    },
}
SCHEDULE = {
    "goal": "Fit a casting.",
    "participants": [
        offering("ash", gives=["cast"], facts={"price": 100, "days": 2}),
        offering("bay", gives=["cast"], facts={"price": 60, "days": 6}),
        offering("fitter", needs=["cast"], gives=["fitted"], facts={"price": 0, "days": 1}),
    ],
    "done_when": ["fitted"],
    "measures": {
        "cost": {"once": "price", "prefer": "low"},
        "time": {"finish": "days", "at_most": 5},
    },
}
SCENARIOS = {
    "late": {"limits": {"time": 7}},
    "dear": {"set": {"ash.price": "+10%"}},
    "gone": {"exclude": ["ash"]},
}


@pytest.mark.parametrize("asked", [PART, SCHEDULE])
def test_scenarios_and_worth(asked):
    found = loop.options(asked | {"scenarios": SCENARIOS})
    costs = {name: [o.totals["cost"] for o in of.options] for name, of in found.scenarios.items()}
    assert costs == {"late": [60], "dear": [110], "gone": []}
    assert (found.worth["time"], found.scenarios["gone"].relax[0].at_most) == (40, 7)


@pytest.mark.parametrize("asked", [PART, SCHEDULE])
def test_why(asked):
    barred, needed = loop.why(asked, "bay"), loop.why(asked, "ash")
    assert (barred.used, barred.other.status, "time" in barred.bars[0]) == (
        False,
        "infeasible",
        True,
    )
    assert (needed.used, needed.other.status, needed.difference) == (True, "infeasible", None)
    won = loop.why(asked, "bay", limits={"time": 7})
    assert (won.used, won.difference) == (True, 40)
    assert loop.why(asked, "ash", limits={"time": 7}).price_cut == Decimal(40)


def test_with_no_option_nobody_is_said_to_have_lost(cli):
    done = cli("why", saved(PART), "ash", "--limit", "time=1")
    assert done.stdout.startswith("There is no option for Ash to be in.")


def test_why_takes_a_run_of_one_plan():
    run = loop.PlanLoop(model="none").run(FASTENERS | {"plans": 1})
    assert loop.why(run, "ash").used


@pytest.mark.parametrize(
    ("price", "unit", "more"), [(1.0625, "USD", "0.63 USD"), (1.0004, "kg", "0.004 kg")]
)
def test_a_difference_is_rounded_as_on_an_invoice_and_never_to_nothing(cli, price, unit, more):
    # Ten cost 10 from Ash, and 10.625 or 10.004 from Bay.
    asked = {
        "goal": "Buy ten castings.",
        "participants": [
            offering("ash", facts={"price": 1, "min_quantity": 10}),
            offering("bay", facts={"price": price, "min_quantity": 10}),
        ],
        "measures": {
            "cost": {"each": "price", "prefer": "low", "unit": unit},
            "units": {"each": 1, "at_least": 10},
        },
    }
    total = {"USD": "10.63 USD", "kg": "10.004 kg"}[unit]
    assert f"With Bay: cost {total}" in cli("why", saved(asked), "bay").stdout
    assert more in loop.options(asked, 1).unused["bay"]
