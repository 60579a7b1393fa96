"""Write varied honest runs, with whichever release is on the path, for `benchmarks/audit.py`.

    python tests/golden/varied.py FOLDER CASES FIRST_SEED

Each case gets a folder. Every reply is scripted, and many are faulty.
"""

import json
import logging
import random
import sys
import traceback
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

import loop
from benchmarks import fuzz
from loop import PlanLoop, PlanLoopError, Reply
from tests.samples import GOOD, REFERRALS, REQUEST, plan, relabelled, retitled

RELEASE = version("planloop")
NAMES = ["alder", "birch", "corvo", "dunmore", "elm"]
CERTIFIED = [["ISO 9001"], ["iso-9001"], "ISO 9001:2015", "ISO 9001 / IATF 16949", ["ISO9001"]]
CERTIFIED += ["none", None, ["ISO 9001 (expired)"], "not ISO 9001", ["ISO 90011"], "ISO 9001"]
SLIPS = [
    *[lambda text: text] * 6,
    lambda text: f"Here you are:\n```json\n{text}\n```\nAnything else?",
    lambda text: text.replace("}]", "},]"),
    lambda text: text.replace('"', "'"),
    lambda text: text.replace('"title"', "title").replace(', "roles"', ' // note\n, "roles"'),
    lambda text: text.replace('", "operator"', '" "operator"'),
    lambda text: text.replace("in brief", 'in "brief"\n'),
    lambda text: text[:-2],
    lambda text: json.dumps({"input": {"plans": text[10:-1]}}),
    lambda text: f"<think>{text}</think>{text}",
    lambda text: text.replace('"provider"', '"Providers"').replace('"perform"', '"Performs"'),
]


class Writer:
    """Answers with plans from `make`, and small questions at random. It may break down."""

    def __init__(self, dice, make):
        self.dice, self.make = dice, make

    def complete(self, call):
        dice = self.dice
        if dice.random() < (0.08 if call.step == "plans" else 0.01):
            raise loop.ModelError("The service is down.")
        if call.step != "plans":
            return fuzz.Stepper(dice).complete(call)
        text = json.dumps({"plans": [self.make() for _ in range(dice.randint(1, 4))]})
        if dice.random() < 0.05:
            return Reply(text[: dice.randrange(len(text))], stop="cut_off")
        return Reply(dice.choice(SLIPS)(text))


def policy(dice):
    return {
        "frozen": True,
        "min_distance": dice.choice([0, 0.2, 0.4, 0.7]),
        "max_attempts": dice.randint(1, 3),
        "retry": dice.choice(["replace", "regenerate"]),
        "stray_labels": dice.choice(["map", "map", "reject"]),
        "extra_markers": dice.sample(["uses", "link"], dice.randint(0, 2)),
    }


def thread(dice, planner, request, follow_ups=()):
    """A run, and some that follow from it. Each may fail, stop or be refused."""
    steps = [lambda run: planner.resume(run)]
    if RELEASE != "0.1.0":
        steps += [
            lambda run: planner.revise(run, dice.randint(1, 4), "Cheaper.", require=["birch"]),
            lambda run: planner.revise(run, dice.randint(1, 3), "Simpler."),
            lambda run: planner.more(run, dice.randint(1, 2)),
            *[lambda run: loop.choose(run, dice.randint(1, 5), by="K", reason="R", force=True)] * 2,
        ]
    with suppress(PlanLoopError):
        planner.run(request)
    for step in dice.choices([*steps, *follow_ups], k=5):
        with suppress(PlanLoopError):
            step(dice.choice(sorted(Path("runs").glob("2*")) or ["last"]))


def prose(dice):
    def make():
        return dice.choice([dict, dict, retitled, relabelled])(dice.choice([*GOOD, REFERRALS]))

    strategy = dice.choice(["batch", "batch", "steps"])
    thread(
        dice, PlanLoop(model=Writer(dice, make), policy=policy(dice), strategy=strategy), REQUEST
    )


def purchase(dice):
    """Fees, price bands as capabilities, counts, unknown facts and certificates."""

    def facts(least):
        found = {
            "price": dice.choice([19.9, 21.5, 23.125, 0.1, 28, 17, 20, None]),
            "tooling": dice.choice([0, 0, 1500, 4000.5, -100]),
            "days": dice.choice([14, 30, 55, 61]),
            "certified": dice.choice(CERTIFIED),
            "part": dice.choice(["housing", "Housing", "hous-ing", "housing", "seal"]),
            "min_quantity": dice.choice([least, least, least, None]),
            "max_quantity": dice.choice([3000, 5000, 9000]),
            "step": dice.choice([100, 100, 1, 0.5, 250]),
        }
        return {name: fact for name, fact in found.items() if dice.random() < 0.95}

    def make():
        taken = [(name, band) for name in dice.sample(NAMES, dice.randint(1, 3)) for band in bands]
        taken = dice.sample(taken, dice.randint(1, min(3, len(taken))))
        cited = {name: [b for n, b in taken if n == name] for name, _ in taken}
        amounts = [5000, 3000, 2500, "2,000", 1200, 2000.5, 0, "3000"]
        return plan(
            f"Buy from {' and '.join(cited)}",
            "direct_service",
            [*(f"{name} provider {' '.join(of)}" for name, of in cited.items()), "plant receiver"],
            [f"{name} delivers plant" for name in cited],
            [f"perform {name} {name.title()} casts its share." for name in cited],
            quantities=[
                {"participant": name, "capability": band, "quantity": dice.choice(amounts)}
                for name, band in taken
                if dice.random() < 0.95
            ],
        )

    bands = {"small": 200, "large": 2500} if dice.random() < 0.5 else {"housings": 100}
    offers = {name: [{"id": b, "facts": facts(n)} for b, n in bands.items()] for name in NAMES}
    measures = {
        "cost": {"each": "price", "once": "tooling", "at_most": 150_000, "prefer": "low"},
        "units": {"each": 1, "at_least": 2500} | dice.choice([{}, {"where": {"part": "housing"}}]),
        "lead_time": {"highest": "days", "at_most": 60, "prefer": "low"},
    }
    counts = [{"once": 1}] if RELEASE == "0.2.0" else [{"count": "participants"}]
    measures |= dice.choice([{}, *({"suppliers": each | {"at_most": 2}} for each in counts)])
    request = {
        "goal": "Buy housings.",
        "plans": dice.randint(2, 3),
        "participants": ["plant", *({"id": n, "capabilities": c} for n, c in offers.items())],
        "measures": measures,
        "only": dice.choice([{}, {"certified": "ISO 9001"}]),
        "exclude": dice.choice([[], ["elm"]]),
    }
    rules = dice.choice(["sourcing", policy(dice) | {"min_candidates": 2, "trade_off": 0.02}])
    strategy = dice.choice(["batch", "batch", "steps"])
    thread(dice, PlanLoop(model=Writer(dice, make), policy=rules, strategy=strategy), request)


def tender(dice):
    """With a model or none, and then scenarios, new prices and an erasure."""
    from tests.tenders import FASTENERS, award, bid, saved

    def request():
        suppliers = [
            {"id": "ash", "fee": dice.choice([0, 100]), "rebate": {"from": 1500, "percent": 3}},
            {"id": "bay", "currency": "EUR", "min_order": dice.choice([0, 900])},
            {"id": "birch", "capacity": dice.choice([1500, 3000])},
        ]
        bids = [
            bid(each["id"], line, dice.randint(30, 130) / 100 - least / 5000, min_quantity=least)
            for each in suppliers
            for line in ("bolt", "nut")
            for least in dice.choice([[1], [1, 800]])
        ]
        terms = {"suppliers": suppliers, "bids": bids, "rates": {"EUR": 1.08}}
        return saved(FASTENERS | {"tender": FASTENERS["tender"] | terms})

    def make():
        a, b = dice.choices(["ash", "bay", "birch"], k=2)
        named = {"title": "An option", "summary": "Take it.", "operator": "buy"}
        own = award((a, "bolt", dice.choice([1000, 1000, 900])), (b, "nut", 2000))
        return dice.choice([own, named | {"option": dice.randint(1, 4)}])

    model = dice.choice(["none", Writer(dice, make)])
    planner = PlanLoop(model=model, strategy=dice.choice([None, None, "steps"]))
    follow_ups = [
        *[lambda run: planner.update(run, request())] * 2,
        lambda run: planner.revise(run, 1, scenario=dice.choice(["one", "busy"])),
        lambda run: planner.revise(run, 2, set={"ash.price": "+8%"}),
    ]
    thread(dice, planner, request(), follow_ups)


def calls(dice):
    from tests.calls import MIGRATION
    from tests.calls import calls as made

    def make():
        ways = [["rewrite_table"], ["add_shadow", "backfill"], ["backfill"], ["drop_table", "nap"]]
        tools = dice.choice([["snapshot"], ["snapshot"], []]) + dice.choice(ways)
        table = dice.choice(["orders", "orders", "Orders", "items"])
        return made(*((f"{tool} {table}", dice.choice([None, None, [], [1]])) for tool in tools))

    planner = PlanLoop(model=Writer(dice, make), strategy=dice.choice([None, None, "steps"]))
    again = [lambda run: planner.replan(run, 1, "It broke.", done=[1], failed=2)] * 3
    thread(dice, planner, MIGRATION | {"plans": dice.randint(1, 2)}, again)


def schedule(dice):
    def work(job, needs):
        facts = {"days": dice.randint(1, 9), "cost": dice.randint(1, 9) * 100}
        return {"id": job, "needs": needs, "gives": [job], "holds": {"bay": 1}, "facts": facts}

    jobs = {"tooled": [], "drawn": [], "cast": ["tooled", "drawn"], "shipped": ["cast"]}
    request = {
        "goal": "Ship the pump.",
        "plans": 2,
        "participants": [
            {"id": who, "capabilities": [work(*each) for each in jobs.items()]} for who in NAMES[:2]
        ],
        "resources": {"bay": dice.randint(1, 2)},
        "done_when": ["shipped"],
        "measures": {
            "days": {"finish": "days", "at_most": dice.randint(12, 30), "prefer": "low"},
            "cost": {"once": "cost", "prefer": "low"},
        },
    }
    planner = PlanLoop(model="none")
    again = [lambda run: planner.replan(run, 1, "It broke.", done=[1], failed=2)] * 2
    thread(dice, planner, request, again)


FUZZED = ("reply", "step", "request", "policy", "vocabulary", "limits", "table", "draft", "review")
KINDS = [getattr(fuzz, f"fuzz_{name}") for name in FUZZED if hasattr(fuzz, f"fuzz_{name}")]
KINDS += {"0.1.0": [prose], "0.2.0": [prose, purchase]}.get(
    RELEASE, [prose, purchase, tender, calls, schedule]
)

if __name__ == "__main__":
    logging.disable()
    folder, cases, first = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3])
    for seed in range(first, first + cases):
        for kind in KINDS:
            (place := folder / f"{kind.__name__.removeprefix('fuzz_')}-{seed}").mkdir(parents=True)
            try:
                with chdir(place):
                    kind(random.Random(seed))
            except Exception:  # The release's own fault. What it logged must still not be blamed.
                print(f"{RELEASE}, {place.name}:", traceback.format_exc(-2), file=sys.stderr)
