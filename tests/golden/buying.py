"""Scenes with limits, claims, a reviewer, follow-ups and drafts."""

import shutil
from pathlib import Path

from loop import PlanLoop, choose
from loop.testing import ScriptedModel
from tests.draft.labeller import GOAL, NOTES, Labeller
from tests.golden.scenes import HOME_VISITS, Dice
from tests.loopback import KEY, Answer, Loopback
from tests.readers.spreadsheets import ROWS, save
from tests.samples import (
    GOOD,
    LESSONS,
    REFERRALS,
    REPAIR,
    REQUEST,
    SHELF,
    batch,
    changed,
    plan,
    relabelled,
    retitled,
)
from tests.sourcing import HOUSINGS, ORDERS, order, with_budget

NO_MORE = {"shortfall": {"reason": "Nobody else can.", "would_need": "More time."}}
CLEAN = {"faults": []}


def fault(quote, kind):
    return {"quote": quote, "why": "Not on record.", "kind": kind}


def with_scrap():
    request = with_budget(None)
    for each, scrap in zip(request["participants"][1:], (0.05, 0.01, None, 0, 0, 0), strict=True):
        each["capabilities"][0]["facts"] |= {"scrap": scrap, "max_quantity": 5000}
    request["measures"]["rejects"] = {"each": "scrap", "at_most": 500, "prefer": "low"}
    return request


def purchase(operator, **amounts):
    roles = ["plant buyer", *(f"{name} supplier housings" for name in amounts)]
    return plan("A purchase", operator, roles, [], [], quantities=order(**amounts)["quantities"])


BUYING = {
    "limits": {
        "request": HOUSINGS,
        "replies": [
            [order(fir=5000), order(corvo=3000, birch=2000), order(birch=4000), order(elm=5000)],
            [
                changed(ORDERS[0], summary="Birch charges $14.37 and is certified to NSF 61."),
                changed(ORDERS[2], summary="Long. " * 4000),
                changed(ORDERS[1], summary="Fir machines the castings and packs them."),
            ],
            ORDERS,
        ],
    },
    "trade-off": {
        "request": with_scrap(),
        "replies": [
            [order(alder=4800, birch=200), order(alder=3000, birch=2000), order(corvo=5000)],
            [order(fir=5000)],
        ],
    },
    "operators": {
        "request": HOUSINGS,
        "replies": [[purchase("dual_source", birch=5000), purchase("buy", alder=3000, birch=2000)]]
        * 3,
        "vocabulary": "procurement",
    },
    "steps-on-options": {"request": HOUSINGS, "replies": Dice, "strategy": "steps"},
    "infeasible": {"request": with_budget(100_000), "replies": []},
    "fewer": {
        "request": REQUEST,
        "replies": [
            batch(REPAIR, plan("Not feasible", "pooling", ["residents receiver"], [], []))
            | NO_MORE,
            batch() | NO_MORE,
        ],
    },
    "reviewed": {
        "request": changed(REQUEST, constraints=["No evening work."]),
        "replies": [[REPAIR, relabelled(HOME_VISITS), LESSONS], [SHELF, REFERRALS]],
        "policy": {"frozen": True, "max_attempts": 2},
        "reviewer": ScriptedModel(
            [
                {"faults": [fault("a foundry", "unsupported")]},
                CLEAN,
                {
                    "faults": [
                        fault("evening", "breaks_rule"),
                        fault("Every plug", "unsupported"),
                        fault("classes", "off_goal"),
                    ]
                },
                {"why": "One job.", "quote": "Toasters get fixed", "verdict": "same"},
                *["Fine!"] * 9,
            ]
        ),
    },
}


def record_others(folder):
    """The runs that are more than one call of `run`."""
    replies = [
        ORDERS,
        [retitled(ORDERS[0])],
        [order(birch=3900, corvo=1100)],
        [order(alder=3000, corvo=1200, fir=800)],
    ]
    planner = PlanLoop(model=ScriptedModel(replies))
    first = planner.run(HOUSINGS)
    revised = planner.revise(first, 1, "Less from Corvo.", limits={"cost": 119_000})
    planner.more(first, 1)
    choose(first, 2, by="Purchasing", reason="Two sources.")
    choose(revised, 1, by="Purchasing", reason="Cheaper.")
    shutil.move("runs", folder / "thread")

    def keep(name):
        [run] = Path("runs").iterdir()
        shutil.move(run, folder / name)

    PlanLoop(reviewer=ScriptedModel([CLEAN] * 3)).check(GOOD, REQUEST)
    keep("checked")
    Path("calls.md").write_text(NOTES)
    for strategy in ("batch", "steps"):
        PlanLoop(model=Labeller(), strategy=strategy).draft(
            ["calls.md", save(ROWS, "csv")], goal=GOAL
        )
        keep(f"draft-{strategy}")
    with (
        Loopback([Answer("{", "error"), GOOD]) as server,
        PlanLoop(model="openai:m", base_url=server.base_url("openai"), api_key=KEY) as hosted,
    ):
        hosted.run(REQUEST)
    keep("billed")
