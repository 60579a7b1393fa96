"""Runs in each state that a reader may meet. Their replies are scripted."""

import json
from contextlib import suppress

import loop
from loop import PlanLoop, PlanLoopError, Reply
from loop.testing import ScriptedModel
from tests.samples import REQUEST, batch, changed, plan, run_folders, write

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


def bids(who, **prices):
    return [{"supplier": who, "line": line, "price": price} for line, price in prices.items()]


TENDER = {
    "goal": "Award the fasteners.",
    "tender": {
        "currency": "USD",
        "rates": {"EUR": 1.08},
        "lines": [
            {"id": "A", "name": "Bolt", "quantity": 1000, "unit": "each", "baseline": 2},
            {"id": "B", "name": "Nut", "quantity": 500, "unit": "each", "baseline": 1},
            {"id": "C", "name": "Shim", "quantity": 201, "unit": "each", "baseline": 5},
        ],
        "suppliers": [
            {"id": key, "name": key.title(), "facts": {"certified": [standard]}, **terms}
            for key, standard, terms in [
                ("north", "ISO 9001", {"fee": 50, "rebate": {"from": 1500, "percent": 5}}),
                ("rhein", "ISO 9001", {"currency": "EUR", "fee": 25}),
                ("east", "ISO 9001", {"fee": 900}),
                ("fox", "ISO 14001", {}),
            ]
        ],
        "bids": [
            *bids("north", A=1.9, B=0.95, C=5.5),
            {"supplier": "north", "line": "A", "price": 1.8, "min_quantity": 1000},
            *bids("rhein", A=1.9, C=4.01),
            {"supplier": "rhein", "line": "B", "price": 0.7, "fee": 10},
            *(bid | {"per": 100} for bid in bids("east", A=185, B=99, C=480)),
            *bids("fox", A=0.37, B=0.37, C=0.37),
        ],
    },
    "measures": {"suppliers": {"at_most": 2}},
    "only": {"certified": "ISO 9001"},
    "scenarios": {"single source": {"limits": {"suppliers": 1}}, "none": {"limits": {"cost": 9}}},
}


def awarded():
    """A tender, a choice, new prices from Rhein, and a second choice."""
    path = write("tender.json", TENDER)
    first = PlanLoop(model="none").run(path)
    loop.choose(first, 1, by="The buyer", reason="It is the cheapest.")
    dearer = changed(TENDER)
    for bid in (each for each in dearer["tender"]["bids"] if each["supplier"] == "rhein"):
        bid["price"] *= 2
    write("tender.json", dearer)
    loop.choose(loop.update(first), 1, by="The buyer", reason="Rhein doubled its prices.")
    return first.path


def large():
    """The choice of an award of 200 lines among 30 suppliers, each of whom is cheapest on some."""
    lines = [
        {
            "id": f"P-{1000 + n}",
            "name": "Gasket, EPDM, full face",
            "quantity": 12500,
            "baseline": 21,
        }
        for n in range(200)
    ]
    suppliers = [
        {"id": f"s{n}", "name": f"Brightwater Industrial {n}", "currency": ["USD", "EUR"][n % 2]}
        for n in range(30)
    ]
    offers = [
        {"supplier": f"s{s}", "line": line["id"], "price": 17.35 if n % 30 == s else 20.15}
        for n, line in enumerate(lines)
        for s in range(30)
    ]
    tender = TENDER["tender"] | {"lines": lines, "suppliers": suppliers, "bids": offers}
    run = PlanLoop(model="none").run({"goal": "Award the parts.", "tender": tender, "plans": 1})
    loop.choose(run, 1, by="The buyer", reason="It is the cheapest.")
    return run.path


def tool(name, minutes, **more):
    parameters = {"type": "object", "properties": {"table": {"type": "string"}}}
    return {"id": name, "parameters": parameters, "facts": {"minutes": minutes}, **more}


MIGRATION = {
    "goal": "Give orders a bigint id.",
    "policy": "agent",
    "vocabulary": "agent",
    "plans": 1,
    "participants": [
        {
            "id": "agent",
            "capabilities": [
                tool("snapshot", 10, gives=["{table} is saved"]),
                tool("notify", 5, gives=["users know"]),
                tool("rewrite", 40, needs=["{table} is saved"], gives=["{table} is wide"]),
                tool("copy_over", 45, needs=["{table} is saved"], gives=["{table} is wide"]),
            ],
        }
    ],
    "done_when": ["orders is wide", "users know"],
    "measures": {"window": {"finish": "minutes", "at_most": 120, "unit": "minutes"}},
}


def calls(**after):
    stages = [
        {"number": n, "action": "do", "by": "agent", "uses": name, "after": earlier}
        | {"arguments": {"table": "orders"}}
        for n, (name, earlier) in enumerate(after.items(), 1)
    ]
    title = f"By {[*after][-1]}".replace("_", " ")
    return {"title": title, "summary": "Widen the id.", "operator": "direct", "stages": stages}


def replanned():
    """Three calls, of which the last fails, and one other call in its place."""
    replies = [batch(calls(snapshot=[], notify=[], rewrite=[1])), batch(calls(copy_over=[]))]
    planner = PlanLoop(model=ScriptedModel(replies))
    first = planner.run(MIGRATION)
    planner.replan(first, 1, done=[1, 2], failed=3, note="The lock timed out.")
    return first.path
