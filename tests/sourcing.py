"""A buyer's request and plans for it, written for tests."""

from loop import AttemptsExhausted, PlanLoop
from loop.testing import ScriptedModel
from tests.samples import changed, plan


def supplier(name, price, tooling, days, least, most, certified="ISO 9001"):
    facts = {"price": price, "tooling": tooling, "days": days, "certified": [certified]}
    facts |= {"min_quantity": least, "max_quantity": most, "step": 100}
    return {"id": name, "capabilities": [{"id": "housings", "facts": facts}]}


HOUSINGS = {
    "goal": "Get 5,000 pump housings to the plant within 60 days.",
    "policy": "sourcing",
    "participants": [
        {"id": "plant"},
        supplier("alder", 21.5, 4000, 42, 500, 3000),
        supplier("birch", 23.1, 1500, 30, 200, 5000),
        supplier("corvo", 19.9, 0, 55, 200, 1200),
        supplier("dunmore", 17, 0, 80, 100, 5000),
        supplier("elm", 18, 0, 20, 100, 5000, certified="none"),
        supplier("fir", 28.2, 0, 14, 100, 5000),
    ],
    "measures": {
        "housings": {"each": 1, "at_least": 5000},
        "cost": {
            "each": "price",
            "once": "tooling",
            "at_most": 120000,
            "unit": "USD",
            "prefer": "low",
        },
        "lead_time": {"highest": "days", "at_most": 60, "unit": "days", "prefer": "low"},
    },
    "only": {"certified": "ISO 9001"},
}


def with_budget(limit, request=HOUSINGS):
    request = changed(request)
    request["measures"]["cost"]["at_most"] = limit
    return request


def order(**amounts):
    """A plan that buys these amounts."""
    return plan(
        f"Buy from {' and '.join(amounts)}",
        "direct_service",
        [*(f"{name} provider housings" for name in amounts), "plant receiver"],
        [f"{name} delivers plant" for name in amounts],
        [f"perform {name} {name.title()} casts its share." for name in amounts],
        quantities=[
            {"participant": name, "capability": "housings", "quantity": amount}
            for name, amount in amounts.items()
        ],
    )


ORDERS = [order(birch=3800, corvo=1200), order(alder=3000, birch=2000), order(birch=5000)]
"""Three that pass together."""


def outcome(request, *replies, **settings):
    """The result, passed or not, and the calls that led to it."""
    model = ScriptedModel(replies)
    try:
        return PlanLoop(model=model, **settings).run(request), model.calls
    except AttemptsExhausted as error:
        return error.result, model.calls
