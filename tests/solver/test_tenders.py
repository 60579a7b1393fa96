"""Each rule of a tender, worked by hand on the fasteners, whose best award costs 1,950."""

from decimal import Decimal

import pytest

import loop
from tests.tenders import FASTENERS, bid, tender

SUPPLIERS, BIDS = FASTENERS["tender"]["suppliers"], FASTENERS["tender"]["bids"]


def terms(name, **keys):
    return {"suppliers": [each | keys if each["id"] == name else each for each in SUPPLIERS]}


def bolts(*rows):
    """In place of Ash's bid for the bolts."""
    return {"bids": [*(bid("ash", "bolt", price, **keys) for price, keys in rows), *BIDS[1:]]}


def options(keys=None, **measures):
    return loop.options(tender(**keys or {}) | {"measures": measures, "scenarios": {}})


def ashs(option):
    return {each.line: each.quantity for each in option.award.orders if each.supplier == "ash"}


def test_each_option_has_other_suppliers_and_needs_them_all():
    found = options()
    assert [
        ([each.supplier for each in option.award.suppliers], option.totals["cost"])
        for option in found.options
    ] == [(["ash", "bay"], 1950), (["bay", "cove"], 1970), (["bay"], 2050), (["ash"], 2100)]
    assert found.complete


@pytest.mark.parametrize(
    ("keys", "cost", "from_ash"),
    [
        (terms("ash", fee=121), 1970, {}),
        (terms("ash", min_order=1010), 1952, {"bolt": 1000, "nut": 20}),
        (terms("ash", capacity=900), 1970, {}),  # With 100 of Bay's bolts, it ties.
        (terms("ash", capacity=950), 1960, {"bolt": 950}),
        (terms("ash", rebate={"from": 2000, "percent": 10}), 1900, {"bolt": 1000, "nut": 2000}),
        (terms("ash", rebate={"from": 2001, "percent": 10}), 1950, {"bolt": 1000}),
        (terms("ash", currency="EUR") | {"rates": {"EUR": 0.9}}, 1840, {"bolt": 1000}),
        (bolts((99, {"per": 100})), 1940, {"bolt": 1000}),
        (bolts((1, {"fee": 15})), 1965, {"bolt": 1000}),
        (bolts((1, {"step": 330})), 1952, {"bolt": 990}),
        (bolts((1, {"max_quantity": 950})), 1960, {"bolt": 950}),
        (bolts((1, {"max_quantity": 950})) | {"split": False}, 1970, {}),
        (bolts((1, {}), (0.9, {"min_quantity": 1000})), 1850, {"bolt": 1000}),
        (bolts((1, {}), (0.8, {"min_quantity": 1100})), 1950, {"bolt": 1000}),
        (bolts((1, {}), (0.8, {"min_quantity": 1100})) | {"surplus": 10}, 1830, {"bolt": 1100}),
        (bolts((0.8, {"min_quantity": 1100})), 1830, {"bolt": 1100}),
    ],
)
def test_each_rule(keys, cost, from_ash):
    found = options(keys).options
    tied = [ashs(each) for each in found if each.totals["cost"] == cost]
    assert (found[0].totals["cost"], from_ash in tied) == (cost, True)


def test_a_share_moves_bolts_and_has_its_price():
    # Each bolt moved to Bay takes 1 from Ash and adds 0.20: 1,100 - n <= 0.55 (1,950 + 0.2 n).
    found = options(largest_share={"at_most": 55}, suppliers={"at_most": 2}, cost={"at_most": 9999})
    assert (ashs(found.options[0]), found.options[0].totals["cost"]) == ({"bolt": 975}, 1955)
    assert found.worth == {"largest_share": 5}


def test_a_fraction_of_a_line_is_ordered_in_its_last_place():
    lines = [{"id": "bolt", "quantity": 0.5}]
    bids = [bid("ash", "bolt", 10, max_quantity=0.35), bid("bay", "bolt", 20)]
    best = options({"lines": lines, "bids": bids, "suppliers": []}).options[0]
    assert (ashs(best), best.totals["cost"]) == ({"bolt": Decimal("0.3")}, 7)


def test_a_supplier_in_no_option_has_a_reason():
    found = loop.options(FASTENERS, 1)
    assert found.unused == {"cove": "meets every limit, 20 USD dearer"}
    found = loop.options(FASTENERS, limits={"suppliers": 1})
    assert found.unused == {"cove": "cannot be used within the limit on suppliers"}


@pytest.mark.parametrize(
    ("keys", "measures", "said"),
    [
        ({"bids": BIDS[::2]}, {}, "Nobody quotes nut."),
        (
            {},
            {"suppliers": {"at_most": 1}, "largest_share": {"at_most": 60}},
            "With at most 1 supplier, one supplier must take 100%.",
        ),
        ({"bids": BIDS[:2], **terms("ash", capacity=2999)}, {}, "ash has a capacity of 2,999"),
        ({"bids": BIDS[:2], **terms("ash", min_order=2001)}, {}, "minimum order of 2,001 USD"),
    ],
)
def test_a_conflict_is_in_the_buyers_words(keys, measures, said):
    found = options(keys, **measures)
    assert (found.status, said in " ".join(found.notes)) == ("infeasible", True)
