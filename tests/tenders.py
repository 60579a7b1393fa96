"""A tender small enough to work by hand.

Alone, Ash costs 1,000 + 1,000 + 100 = 2,100 and Bay 1,200 + 800 + 50 = 2,050. Cove bids only on
the bolts. Ash's bolts with Bay's nuts cost 1,000 + 800 + 150 = 1,950, and Cove's bolts with Bay's
nuts 1,100 + 800 + 50 = 1,950 too, so Cove's fee of 20 makes that 1,970.
"""

from pathlib import Path

import yaml

from tests.samples import changed


def bid(supplier, line, price, **more):
    return {"supplier": supplier, "line": line, "price": price, **more}


FASTENERS = {
    "goal": "Award the fasteners.",
    "tender": {
        "currency": "USD",
        "lines": [
            {"id": "bolt", "quantity": 1000, "baseline": 1.3},
            {"id": "nut", "quantity": 2000, "baseline": 0.5},
        ],
        "suppliers": [
            {"id": "ash", "fee": 100},
            {"id": "bay", "fee": 50},
            {"id": "cove", "fee": 20},
        ],
        "bids": [
            *(bid("ash", "bolt", 1.0), bid("ash", "nut", 0.5)),
            *(bid("bay", "bolt", 1.2), bid("bay", "nut", 0.4)),
            bid("cove", "bolt", 1.1),
        ],
    },
    "scenarios": {"one": {"limits": {"suppliers": 1}}, "busy": {"set": {"quantity": "+10%"}}},
}


def tender(**keys):
    """The request with other keys under `tender`."""
    return changed(FASTENERS, tender=FASTENERS["tender"] | keys)


def saved(request, name="request.yaml"):
    Path(name).write_text(yaml.safe_dump(request, sort_keys=False))
    return name


def award(*orders):
    """A plan from orders such as ("ash", "bolt", 1000)."""
    lines = {}
    for supplier, line, _ in orders:
        lines.setdefault(supplier, []).append(line)
    return {
        "title": "An award",
        "summary": "Buy the parts.",
        "operator": "dual_source" if len(lines) > 1 else "buy",
        "roles": [
            {"participant": s, "role": "supplier", "capabilities": n} for s, n in lines.items()
        ],
        "edges": [],
        "quantities": [{"participant": s, "capability": n, "quantity": q} for s, n, q in orders],
    }
