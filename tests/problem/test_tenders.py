"""One small award for each rule of a tender, worked by hand."""

from decimal import Decimal

import pytest

from loop import evaluate_batch
from tests.samples import changed
from tests.tenders import FASTENERS, award, bid, tender

SPLIT = [("ash", "bolt", 1000), ("bay", "nut", 2000)]
NUTS = bid("bay", "nut", 0.4)


def judged(request, *orders):
    verdict = evaluate_batch([award(*orders)], request=changed(request, plans=1, scenarios={}))
    return verdict, [finding.message for finding in verdict.findings if finding.is_error]


def test_an_award_adds_up():
    verdict, faults = judged(FASTENERS, *SPLIT)
    totals, [found] = verdict.totals[0], verdict.awards
    assert (faults, totals["cost"], totals["suppliers"], totals["saving"]) == ([], 1950, 2, 350)
    assert round(totals["largest_share"], 4) == Decimal("56.4103")  # 1,100 of 1,950
    assert [(o.line, o.unit_price, o.total) for o in found.orders] == [
        ("bolt", 1, 1000),
        ("nut", Decimal("0.4"), 800),
    ]
    assert [(s.goods, s.fees, s.total) for s in found.suppliers] == [
        (1000, 100, 1100),
        (800, 50, 850),
    ]


@pytest.mark.parametrize(
    ("ash", "bids", "cost"),
    [
        # Beside Bay's 800 for the nuts:
        ({"rebate": {"from": 1000, "percent": 3}, "fee": 100}, [], 970 + 100),  # not off the fee
        ({"rebate": {"from": 1000.01, "percent": 3}}, [], 1000),
        ({"currency": "EUR", "fee": 100, "rebate": {"from": 1050, "percent": 3}}, [], 1188),
        ({}, [bid("ash", "bolt", 0.9, min_quantity=1000)], 900),  # all of it at the break
        ({}, [bid("ash", "bolt", 0.9, min_quantity=1001)], 1000),
    ],
)
def test_a_suppliers_terms_and_breaks(ash, bids, cost):
    suppliers, bids = [{"id": "ash", **ash}], [bid("ash", "bolt", 1), NUTS, *bids]
    verdict, faults = judged(tender(suppliers=suppliers, bids=bids, rates={"EUR": 1.08}), *SPLIT)
    assert (faults, verdict.totals[0]["cost"]) == ([], cost + 800)


def test_a_price_for_a_dozen_is_not_rounded():
    lines = [{"id": name, "quantity": 4} for name in "abc"]  # Three thirds of 1.
    request = tender(lines=lines, suppliers=[], bids=[bid("ash", n, 1, per=12) for n in "abc"])
    request["measures"] = {"cost": {"at_least": 1, "at_most": 1}}
    assert judged(request, *(("ash", name, 4) for name in "abc"))[1] == []


@pytest.mark.parametrize(
    ("keys", "orders", "said"),
    [
        ({}, SPLIT[:1], "buys 0 of nut, 2,000 short"),
        ({}, [("ash", "bolt", 1001), SPLIT[1]], "1 more of bolt"),
        ({"surplus": 10}, [("ash", "bolt", 1100), SPLIT[1]], None),
        ({"surplus": 10}, [("ash", "bolt", 1101), SPLIT[1]], "101 more of bolt"),
        (
            {"bids": [bid("ash", "bolt", 1, step=300), NUTS]},
            [("ash", "bolt", 1200), SPLIT[1]],
            None,
        ),
        (
            {"bids": [bid("ash", "bolt", 1, step=300), NUTS]},
            [("ash", "bolt", 1500), SPLIT[1]],
            "Cut",
        ),
        ({"split": False}, [("ash", "bolt", 400), ("bay", "bolt", 600), SPLIT[1]], "be split"),
        ({"suppliers": [{"id": "bay", "min_order": 800, "capacity": 2000}]}, SPLIT, None),
        (
            {"suppliers": [{"id": "bay", "min_order": 820, "fee": 50}]},
            SPLIT,
            "minimum order of 820",
        ),
        ({"suppliers": [{"id": "bay", "capacity": 1999}]}, SPLIT, "capacity of 1,999"),
        ({}, [("ash", "bolt", 999.5), ("bay", "bolt", 0.5), SPLIT[1]], "multiples of 1"),
    ],
)
def test_each_rule_of_an_award(keys, orders, said):
    faults = judged(tender(**{"suppliers": [], **keys}), *orders)[1]
    assert said in faults[0] if said else faults == []
