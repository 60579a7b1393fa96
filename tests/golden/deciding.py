"""Scenes with a tender, calls, a schedule, new prices, a signature and an erasure."""

import random
import shutil
import subprocess
from pathlib import Path

from loop import PlanLoop, choose, erase
from loop.testing import ScriptedModel
from tests.calls import MIGRATION, REWRITE, SHADOW, calls
from tests.golden.scenes import Dice
from tests.samples import THREE_ATTEMPTS, changed
from tests.tenders import FASTENERS, award, bid, saved, tender

BUYER = "buyer@example.org"


def work(job, days, cost, *needs):
    facts = {"days": days, "cost": cost}
    return {"id": job, "needs": needs, "gives": [job], "holds": {"bay": 1}, "facts": facts}


# One bay, so the jobs go in turn: 5 + 2 + 3 days with Alder's casting, and 5 + 2 + 6 with Birch's.
PUMP = {
    "goal": "Cast the pump.",
    "plans": 2,
    "participants": [
        {"id": "plant", "capabilities": [work("tooled", 5, 100), work("drawn", 2, 50)]},
        {"id": "alder", "capabilities": [work("cast", 3, 900, "tooled", "drawn")]},
        {"id": "birch", "capabilities": [work("cast", 6, 400, "tooled", "drawn")]},
    ],
    "resources": {"bay": 1},
    "done_when": ["cast"],
    "measures": {
        "days": {"finish": "days", "at_most": 14, "prefer": "low"},
        "cost": {"once": "cost", "prefer": "low"},
    },
}
WITH_TERMS = tender(
    rates={"EUR": 1.1},
    suppliers=[
        {"id": "ash", "fee": 100, "rebate": {"from": 1500, "percent": 3}},
        {"id": "bay", "currency": "EUR", "min_order": 500},
        {"id": "cove", "capacity": 600},
    ],
    bids=[*FASTENERS["tender"]["bids"], bid("ash", "nut", 45, per=100, min_quantity=1500)],
) | {"plans": 2}
DEARER_ASH = tender(bids=[bid("ash", "bolt", 1.15), *FASTENERS["tender"]["bids"][1:]])


def new_key(name, who):
    """A key's file, and its line in an allowed-signers file."""
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-C", "", "-f", name], check=True)
    return name, f"{who} {Path(f'{name}.pub').read_text()}"


def award_thread():
    """A signed choice, new prices, a scenario, and a signed choice at the new prices."""
    key, signer = new_key("key", BUYER)
    planner = PlanLoop(model="none")
    first = planner.run(saved(FASTENERS))
    choose(first, 1, by=BUYER, reason="Cheapest.", sign=key)
    saved(DEARER_ASH)
    planner.update(first)
    planner.revise(first, 1, scenario="one")
    choose(first, 3, by=BUYER, reason="Ash is dearer now.", sign=key)
    Path("runs/signers").write_text(signer)


def award_by_a_model():
    short = award(("ash", "bolt", 900), ("ash", "nut", 2000))
    named = {"title": "The second", "summary": "Split it.", "operator": "dual_source", "option": 2}
    whole = award(("ash", "bolt", 1000), ("ash", "nut", 2000))
    PlanLoop(model=ScriptedModel([[short, named | {"option": 9}], [whole, named]])).run(WITH_TERMS)


def replanned():
    faulty = [
        calls("rewrite_table orders"),
        calls("snapshot orders"),
        calls("snapshot orders", "snapshot items", "rewrite_table orders", "rewrite_table items"),
        calls("snapshot orders", ("rewrite_table orders", [])),
    ]
    rest = calls("rewrite_table orders")
    planner = PlanLoop(model=ScriptedModel([faulty, [REWRITE, SHADOW], [rest]]))
    first = planner.run(changed(MIGRATION, plans=2))
    planner.replan(first, 2, "It timed out.", done=[1], failed=2)


def calls_in_steps():
    only = changed(MIGRATION)
    del only["participants"][0]["capabilities"][2:]
    once = {"frozen": True, "min_candidates": 1, "max_attempts": 1}
    PlanLoop(model=Dice(random.Random(0)), strategy="steps", policy=once).run(only)


def scheduled():
    choose(PlanLoop(model="none").run(PUMP), 2, by="Planning", reason="Cheaper.")


def erased():
    """Cove withdraws, so the last run does not hold it, and outlives the two before."""
    planner = PlanLoop(model="none")
    first = planner.run(FASTENERS)
    terms = FASTENERS["tender"]
    later = planner.update(first, tender(suppliers=terms["suppliers"][:2], bids=terms["bids"][:4]))
    planner.revise(later, 1, scenario="one")
    erase("cove")


def taken_over():
    stopped = shutil.copytree(Path(__file__).parent / "0.2.0/stopped", "runs/stopped")
    PlanLoop(model=ScriptedModel(THREE_ATTEMPTS[1:])).resume(stopped)


DECIDING = {
    "award": award_thread,
    "award-by-a-model": award_by_a_model,
    "replanned": replanned,
    "calls-in-steps": calls_in_steps,
    "scheduled": scheduled,
    "erased": erased,
    "taken-over": taken_over,
}
"""Each leaves a thread in `runs`."""

BATCH = [FASTENERS, WITH_TERMS, DEARER_ASH]
