"""Seeded random tenders, and every award of them, worked out with none of PlanLoop's code."""

import random
from fractions import Fraction
from itertools import product

from tests.solver.brute import exact

RATE = Fraction(108, 100)


def random_tender(seed):
    rng = random.Random(seed)

    def maybe(chance, **keys):
        return keys if rng.random() < chance else {}

    lines = [
        {"id": name, "quantity": rng.choice([2, 3, 4, 0.3]), "baseline": rng.randint(5, 9)}
        for name in ("bolt", "nut")
    ]
    suppliers = [
        {
            "id": name,
            **maybe(0.5, fee=rng.randint(1, 6)),
            **maybe(0.3, min_order=rng.randint(3, 25)),
            **maybe(0.25, capacity=rng.randint(2, 6)),
            **maybe(0.4, rebate={"from": rng.randint(0, 30), "percent": rng.choice([3, 20, 50])}),
            **maybe(0.25, currency="EUR"),
        }
        for name in "abc"
    ]
    bids = []
    for supplier, line in product("abc", lines):
        if supplier != "a" and rng.random() < 0.15:
            continue
        grain = 0.1 if line["quantity"] < 1 else 1
        bid = {
            **{"supplier": supplier, "line": line["id"], "days": rng.randint(1, 4)},
            **{"facts": {"waste": rng.randint(0, 3)}},
            **maybe(0.2, per=3),
            **maybe(0.2, fee=rng.randint(1, 4)),
            **maybe(0.25, step=round(rng.choice([2, 3]) * grain, 1)),
            **maybe(0.25, max_quantity=round(rng.choice([3, 4]) * grain, 1)),
        }
        for least in rng.choice([[0], [0], [0], [2], [3], [0, 2], [0, 3], [2, 3]]):
            price = rng.randint(2, 9) * (10 if grain < 1 else 1)
            bids.append({**bid, "price": price, "min_quantity": round(least * grain, 1)})
    ranking = rng.choice(
        ["cost"] * 5 + ["suppliers", "lead_time", "largest_share", "saving", "waste"]
    )
    measures = {
        ranking: {},
        "waste": {"each": "waste", **maybe(0.2, at_most=rng.randint(2, 12))},
        "suppliers": maybe(0.4, **{rng.choice(["at_most", "at_least"]): rng.randint(1, 2)}),
        "largest_share": maybe(0.3, at_most=rng.choice([50, 60, 75])),
        "lead_time": maybe(0.2, at_most=rng.randint(2, 3)),
        "cost": maybe(0.2, at_most=rng.randint(15, 40)),
    }
    measures[ranking]["prefer"] = "high" if ranking == "saving" else "low"
    tender = {"lines": lines, "suppliers": suppliers, "bids": bids, "currency": "USD"}
    tender |= {"rates": {"EUR": 1.08}, **maybe(0.25, split=False), **maybe(0.3, surplus=50)}
    return {
        "goal": "Award the parts.",
        "tender": tender,
        "measures": {name: each for name, each in measures.items() if each},
        **maybe(0.15, require=["b"]),
        **maybe(0.1, exclude=["c"]),
    }


def awards(request):
    """The suppliers and totals of every award within the tender's rules, whatever the limits."""
    tender = request["tender"]
    suppliers = {
        s["id"]: s for s in tender["suppliers"] if s["id"] not in request.get("exclude", [])
    }
    for parts in product(*(_line(tender, line, suppliers) for line in tender["lines"])):
        orders = [order for part in parts for order in part]
        winners = {bid["supplier"] for bid, _ in orders}
        bills = [_bill(suppliers[s], [o for o in orders if o[0]["supplier"] == s]) for s in winners]
        if None in bills or not winners >= set(request.get("require", [])):
            continue
        before = sum(exact(line["quantity"]) * line["baseline"] for line in tender["lines"])
        totals = {
            "cost": sum(bills),
            "saving": before - sum(bills),
            "suppliers": len(winners),
            "largest_share": 100 * max(bills) / sum(bills),
            "lead_time": max(bid["days"] for bid, _ in orders),
            "waste": sum(bid["facts"]["waste"] * quantity for bid, quantity in orders),
        }
        yield frozenset(winners), totals


def _line(tender, line, suppliers):
    needed = exact(line["quantity"])
    grain = Fraction(1, 10) if needed < 1 else 1
    offers = [
        _offer([b for b in tender["bids"] if (b["supplier"], b["line"]) == (s, line["id"])], grain)
        for s in suppliers
    ]
    for quantities in product(*offers):
        placed = [(offer, n) for offer, n in zip(offers, quantities, strict=True) if n]
        over = sum(quantities) - needed
        can_be_cut = any(0 < n - less <= over for offer, n in placed for less in offer)
        if over < 0 or (can_be_cut and over > needed * Fraction(tender.get("surplus", 0), 100)):
            continue
        if tender.get("split", True) or len(placed) == 1:
            yield [(offer[n], n) for offer, n in placed]


def _offer(rows, grain):
    """For each quantity that can be ordered, the row that prices it."""
    offer = {0: None}
    for row, n in product(rows, range(1, 9)):
        quantity = n * exact(row["step"]) if "step" in row else n * grain
        if exact(row["min_quantity"]) <= quantity <= exact(row.get("max_quantity", 99)):
            offer[quantity] = row
    return offer


def _bill(terms, orders):
    goods = sum(Fraction(bid["price"], bid.get("per", 1)) * quantity for bid, quantity in orders)
    if goods < terms.get("min_order", 0) or sum(n for _, n in orders) > terms.get("capacity", 99):
        return None
    if "rebate" in terms and goods >= terms["rebate"]["from"]:
        goods *= 1 - Fraction(terms["rebate"]["percent"], 100)
    fees = terms.get("fee", 0) + sum(bid.get("fee", 0) for bid, _ in orders)
    return (goods + fees) * (RATE if "currency" in terms else 1)
