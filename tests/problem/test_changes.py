from decimal import Decimal

import pytest

from loop import InputError
from loop.problem.changes import changed, differences
from loop.readers.request import load_request
from loop.records.request import Changes
from tests.sourcing import HOUSINGS
from tests.tenders import FASTENERS, bid, tender

BREAKS = tender(bids=[*FASTENERS["tender"]["bids"], bid("ash", "bolt", 0.9, min_quantity=500)])


def effect(request, **changes):
    before = load_request(request)
    return {c.what: c.after for c in differences(before, changed(before, Changes(**changes)))}


@pytest.mark.parametrize(
    ("given", "setting", "expected"),
    [
        (FASTENERS, {"Bay.price": "+10%"}, {"bay.bolt.price": "1.32", "bay.nut.price": "0.44"}),
        (FASTENERS, {"nut.price": "0.3"}, {"ash.nut.price": "0.30", "bay.nut.price": "0.30"}),
        (FASTENERS, {"cove.bolt.price": "-50%"}, {"cove.bolt.price": "0.55"}),
        (FASTENERS, {"ash.fee": "7"}, {"ash.fee": "7"}),
        (FASTENERS, {"bolt.quantity": "1500"}, {"bolt.quantity": "1,500"}),
        (FASTENERS, {"quantity": "+0.01%"}, {"bolt.quantity": "1,001", "nut.quantity": "2,001"}),
        (
            BREAKS,
            {"ash.bolt.price": "+100%"},
            {"ash.bolt.price": "2", "ash.bolt.price from 500": "1.80"},
        ),
        (HOUSINGS, {"quantity": "+20%"}, {"measures.housings.at_least": "6,000"}),
        (HOUSINGS, {"alder.days": "50"}, {"alder.housings.days": "50"}),
    ],
)
def test_set_changes_what_it_names_and_nothing_else(given, setting, expected):
    assert effect(given, set=setting) == expected


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"set": {"asj.price": "1"}}, "Did you mean 'ash'"),
        ({"set": {"ash.prize": "1"}}, "Did you mean 'price'"),
        ({"set": {"price": "8%"}}, "such as 1200.50, \\+8%"),
        ({"set": {"price": "+8"}}, "such as 1200.50, \\+8%"),
        ({"set": {"quantity": "-100%"}}, "would make it 0"),
        ({"set": {"bay.price": "-1"}}, "would make it -1"),
        ({"set": {"ash.bolt.price": "1"}}, "has breaks"),
        ({"limits": {"largest_share.at_least": "5"}}, "only with at_most"),
        ({"require": ["ash"], "exclude": ["ash"]}, "ruled out by exclude"),
    ],
)
def test_a_change_that_is_unclear_or_impossible_is_refused(changes, said):
    with pytest.raises(InputError, match=said):
        effect(BREAKS, **changes)


def test_a_limit_in_percent_may_have_its_sign():
    half = changed(load_request(FASTENERS), Changes(limits={"largest_share": "50%"}))
    assert half.measures["largest_share"].at_most == 50
    raised = changed(half, Changes(limits={"largest_share": "+10%"}))
    assert raised.measures["largest_share"].at_most == 55
    with pytest.raises(InputError, match="give a number"):
        changed(half, Changes(limits={"cost": "50%"}))


def test_limits_and_parties_replace_what_the_request_had():
    before = load_request(HOUSINGS | {"exclude": ["fir"]})
    after = changed(before, Changes(require=["Fir"], limits={"cost": "-10%"}))
    assert (after.require, after.exclude) == (["Fir"], [])
    assert after.measures["cost"].at_most == Decimal(108000)
