"""Runs in each state that a reader may meet. Their replies are scripted."""

import json
from contextlib import suppress

import loop
from loop import PlanLoop, PlanLoopError, Reply
from loop.testing import ScriptedModel
from tests.samples import REQUEST, batch, changed, plan, run_folders

SUPPLIERS = {  # name, price, tooling, days, most
    "alder": ("Alder Castings", 21.5, 4000, 42, 3000),
    "birch": ("Birch Foundry", 23, 0, 30, 3000),
    "corvo": ("Corvo Metals", 20, 6000, 55, 5000),
    "dunn": ("Dunn & Sons", 24.25, 1500, 21, 5000),
    "elm": ("Elm Works", 24, 2000, 45, 4000),
}
OFFER = "We can cast 5,000 at $20 each in 55 days, with $6,000 for tooling."


def supplier(key):
    name, price, tooling, days, most = SUPPLIERS[key]
    facts = {"price": price, "tooling": tooling, "days": days, "max_quantity": most}
    housings = {"id": "housings", "description": "Casts pump housings.", "facts": facts}
    if key != "corvo":
        return {"id": key, "name": name, "capabilities": [housings]}
    return {
        "id": key,
        "name": name,
        "capabilities": [housings | {"source": "call_notes", "quote": OFFER}],
        "conditions": [{"source": "call_notes", "quote": "a 30% deposit"}],
    }


SOURCING = {
    "goal": "Get 5,000 pump housings to the plant within 60 days.",
    "policy": "sourcing",
    "vocabulary": "procurement",
    "participants": [{"id": "plant", "name": "Our plant"}, *map(supplier, SUPPLIERS)],
    "sources": [{"id": "call_notes", "text": f"Corvo, 3 May. {OFFER} We need a 30% deposit."}],
    "measures": {
        "housings": {"each": 1, "at_least": 5000},
        "cost": {
            "each": "price",
            "once": "tooling",
            "at_most": 130000,
            "unit": "USD",
            "prefer": "low",
        },
        "lead_time": {"highest": "days", "at_most": 60, "unit": "days", "prefer": "low"},
    },
    "constraints": ["No supplier is paid in full before inspection."],
}


def order(title=None, **amounts):
    """A plan that buys these amounts."""
    names = [SUPPLIERS[key][0] for key in amounts]
    return plan(
        title or " and ".join(names),
        "dual_source" if names[1:] else "buy",
        ["plant buyer", *(f"{key} supplier housings" for key in amounts)],
        [],
        [
            f"place_order plant The plant orders from {' and '.join(names)}.",
            *(f"produce {key} {SUPPLIERS[key][0]} casts its share." for key in amounts),
            "inspect plant The plant inspects each delivery.",
        ],
        summary=f"The plant buys its housings from {' and '.join(names)}.",
        quantities=[
            {"participant": key, "capability": "housings", "quantity": amount}
            for key, amount in amounts.items()
        ],
    ) | {
        "edges": [
            {"from": k, "type": "supplies", "to": "plant", "what": "housings"} for k in amounts
        ]
    }


CHEAP, QUICK = order(corvo=5000), order(dunn=5000)
SPLIT, BEATEN = order(alder=3000, birch=2000), order(birch=1000, elm=4000)
TOO_DEAR = order("Dunn & Sons", dunn=5000, elm=1000)


class FirstChoice:
    """Answers the `steps` strategy with the first thing that each schema allows."""

    def complete(self, call):
        def first(schema):
            if fields := schema.get("properties"):
                return {name: first(each) for name, each in fields.items()}
            return schema.get("enum", [f"The text of plan {'abc'[call.plan - 1]}."])[0]

        return Reply(json.dumps(first(call.schema)))


def latest(work):
    """The folder of the run that `work` makes, however it ends."""
    with suppress(PlanLoopError, KeyboardInterrupt):
        before = len(run_folders())
        work()
    return run_folders()[before]


def make_run(replies, request=REQUEST, model=None, **settings):
    return latest(lambda: PlanLoop(model=model or ScriptedModel(replies), **settings).run(request))


def sourced():
    """Four plans. One is beaten, and one was mended after missing a limit."""
    replies = [batch(CHEAP, SPLIT, TOO_DEAR, BEATEN), batch(QUICK)]
    return make_run(replies, SOURCING | {"plans": 4})


def limited(**limits):
    request = changed(SOURCING)
    for name, most in limits.items():
        request["measures"][name]["at_most"] = most
    return request


def infeasible():
    return make_run([], limited(cost=110000, lead_time=30))


def fewer():
    shortfall = {"reason": "Only Dunn & Sons is quick enough.", "would_need": "Five more days."}
    return make_run([batch(QUICK) | {"shortfall": shortfall}] * 3, limited(lead_time=25))


def thread():
    """Three plans, a choice, a revision, one more plan, and a second choice."""
    first = make_run([batch(CHEAP, SPLIT, QUICK)], SOURCING)
    loop.choose(first, 1, by="The buyer", reason="It is the cheapest.")
    planner = PlanLoop(model=ScriptedModel([batch(order(birch=3000, dunn=2000)), batch(BEATEN)]))
    revised = planner.revise(
        first, 2, "Sooner, and without Alder.", exclude=["alder"], limits={"lead_time": 35}
    )
    planner.more(first, 1)
    loop.choose(revised.path, 1, by="The plant manager", reason="The line stops on day 35.")
    return first


def forced():
    """The choice of a plan that is over the limit on cost."""
    run = sourced()
    loop.choose(run, 5, by="The buyer", reason="We want spares.", force=True)
    return run


def crowded():
    """Eight plans, one of five parties, with long and Chinese names."""
    request = limited(cost=140000) | {"plans": 8}
    names = "manufacturers council", "宁波阿尔德精密铸造有限公司", "Brightwater Engineering"
    for participant, name in zip(request["participants"], names, strict=False):
        participant["name"] = name
    halves = [order(**{a: 2500, "dunn": 2500}) for a in ("alder", "birch", "corvo")]
    five = order(alder=1500, birch=2500, corvo=500, dunn=500)
    policy = {"frozen": True, "disguise_check": False, "min_distance": 0.1}
    return make_run([batch(five, CHEAP, QUICK, SPLIT, BEATEN, *halves)], request, policy=policy)
