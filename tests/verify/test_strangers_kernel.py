"""A second kernel for the chain and an award, written from docs/kernel.md with none of our code."""

import hashlib
import json
from fractions import Fraction

import pytest

from loop import PlanLoop

BIDS = [
    {"supplier": "ash", "line": "pin", "price": 1.78},
    {"supplier": "ash", "line": "pin", "price": 1.62, "min_quantity": 10000},
    {"supplier": "ash", "line": "cap", "price": 19},
    {"supplier": "bay", "line": "cap", "price": 15, "fee": 70},
    {"supplier": "bay", "line": "pin", "price": 1.7},
    {"supplier": "cove", "line": "pin", "price": 138, "per": 100, "max_quantity": 8000, "fee": 400},
]
TENDER = {
    "currency": "USD",
    "rates": {"EUR": 1.08},
    "lines": [{"id": "pin", "quantity": 12000}, {"id": "cap", "quantity": 500}],
    "suppliers": [
        {"id": "ash", "fee": 1200, "rebate": {"from": 20000, "percent": 3}},
        # 7,500 EUR of caps is 8,100 USD, so this rebate shows in which currency `from` is.
        {"id": "bay", "currency": "EUR", "fee": 350, "rebate": {"from": 8000, "percent": 2}},
    ],
    "bids": BIDS,
}


def chain(folder):
    digest, events = "0" * 64, []
    for seq, line in enumerate((folder / "events.jsonl").read_bytes().splitlines()):
        events.append(event := json.loads(line, parse_float=Fraction))
        assert (event["seq"], event["prev"]) == (seq, digest)
        digest = hashlib.sha256(line).hexdigest()
    result = json.loads((folder / "result.json").read_bytes(), parse_float=Fraction)
    assert result == events[-1]["result"] | {"digest": digest}
    return events


def supplier_total(supplier, orders, tender):
    goods, fees = Fraction(0), (terms := supplier["terms"])["fee"]
    for offer in supplier["capabilities"]:
        if quantity := orders.get((supplier["id"], offer["id"])):
            reached = [b for b in offer.get("breaks", []) if b["min_quantity"] <= quantity]
            facts = offer["facts"] | max(reached, key=lambda b: b["min_quantity"], default={})
            goods += Fraction(quantity * facts["price"], facts.get("per", 1))
            fees += facts.get("fee", 0)
    rebate = terms["rebate"]
    off = goods * rebate["percent"] / 100 if rebate and goods >= rebate["from"] else 0
    return (goods + fees - off) * tender["rates"].get(terms["currency"], 1)


def test_it_agrees_with_every_award():
    run = PlanLoop(model="none").run({"goal": "Buy parts.", "tender": TENDER, "plans": 5})
    start, *_, end = chain(run.path)
    request, result = start["inputs"]["request"], end["result"]
    parties, verdict = {each["id"]: each for each in request["participants"]}, result["verdict"]
    assert len(result["plans"]) == 5
    for plan, totals, award in zip(
        result["plans"], verdict["totals"], verdict["awards"], strict=True
    ):
        orders = {(q["participant"], q["capability"]): q["quantity"] for q in plan["quantities"]}
        owed = {who: supplier_total(parties[who], orders, request["tender"]) for who, _ in orders}
        assert {each["supplier"]: each["total"] for each in award["suppliers"]} == owed
        assert totals["cost"] == (cost := sum(owed.values()))
        assert totals["largest_share"] == pytest.approx(100 * max(owed.values()) / cost, rel=1e-15)
