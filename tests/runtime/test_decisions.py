"""A decision with no model, from options to new prices. `tests/tenders.py` has the sums."""

import json
import os
import random
from decimal import Decimal

import pytest

import loop
from loop import InputError, PlanLoop
from loop.testing import ScriptedModel
from tests.samples import REQUEST, changed
from tests.sourcing import HOUSINGS, ORDERS, order, outcome
from tests.tenders import FASTENERS, bid, saved, tender

DEARER_ASH = tender(bids=[bid("ash", "bolt", 1.15), *FASTENERS["tender"]["bids"][1:]])


@pytest.fixture
def planner():
    with PlanLoop(model="none") as opened:
        yield opened


def costs(result):
    return [totals["cost"] for totals in result.verdict.totals]


def test_the_options_become_the_plans_of_an_ordinary_run(planner):
    run = planner.run(FASTENERS)
    assert [plan.title for plan in run.plans] == ["Ash and bay", "Bay and cove", "Bay"]
    assert (costs(run), run.verdict.findings, run.usage.tokens) == ([1950, 1970, 2050], [], 0)
    assert costs(planner.more(run, 1)) == [2100]
    assert costs(planner.revise(run, 1, scenario="one")) == [2050]
    assert costs(last := planner.revise(run, 1, set={"ash.price": "-1%"})) == [1940]
    assert loop.replay(last).status == "verified"
    assert costs(planner.run(HOUSINGS))[0] == 112360


def test_with_no_model_what_needs_one_is_refused(planner):
    with pytest.raises(InputError, match="it has no measures"):
        planner.run(REQUEST)
    with pytest.raises(InputError, match="nothing reads an instruction"):
        planner.revise(planner.run(FASTENERS), 1, "Cheaper")


def test_a_model_names_an_option_and_is_shown_no_bid():
    dice = random.Random(1)
    lines = [{"id": f"P-{n}", "quantity": 100} for n in range(200)]
    bids = [
        bid(f"s{s}", n["id"], s + 1 + dice.randrange(99) / 100) for s in range(30) for n in lines
    ]
    request = changed(tender(lines=lines, suppliers=[], bids=bids), plans=1, scenarios={})
    plan = {"title": "The first", "summary": "Buy it all there.", "operator": "buy"}
    result, calls = outcome(request, [plan | {"option": 9}], [plan | {"option": 1}])
    assert result.history[0].findings[0] == "schema/unknown_option"
    assert len(result.verdict.awards[0].orders) == 200
    assert max(len(call.prompt) + len(json.dumps(call.schema)) for call in calls) < 15_000
    assert loop.replay(result).status == "verified"


def test_scenarios_and_what_a_limit_costs():
    found = loop.options(FASTENERS, limits={"suppliers": 1})
    assert (found.options[0].totals["cost"], found.worth) == (2050, {"suppliers": 100})
    answers = loop.options(FASTENERS).scenarios
    assert {name: [o.totals["cost"] for o in each.options] for name, each in answers.items()} == {
        "one": [2050],
        "busy": [1100 + 880 + 150],
    }
    with pytest.raises(InputError, match=r"scenarios\.odd, limit: no measure is called 'shops'"):
        loop.options(FASTENERS | {"scenarios": {"odd": {"limits": {"shops": 1}}}})


def test_why_says_what_a_loser_lacks_and_what_a_winner_is_worth(planner, cli):
    lost = loop.why(FASTENERS, "Cove")  # 20 off its 1,100 is 1.82%.
    assert (lost.used, lost.difference, lost.price_cut) == (False, 20, Decimal("1.9"))
    won = loop.why(planner.run(FASTENERS), "bay")
    assert (won.used, won.other.options[0].totals["cost"], won.difference) == (True, 2100, 150)
    barred = loop.why(HOUSINGS, "elm")
    assert (barred.other.status, "ISO 9001" in barred.bars[0]) == ("infeasible", True)
    assert "lead time" in loop.why(HOUSINGS, "dunmore").bars[0]
    assert "prices 1.9% lower" in cli("why", saved(FASTENERS), "cove").stdout
    assert json.loads(cli("why", "last", "ash", "--json").stdout)["difference"] == 20
    assert "Did you mean 'cove'" in cli("why", "last", "kove").stderr


def test_new_prices_stop_a_thread_until_it_is_updated(planner):
    run = planner.run(saved(FASTENERS))
    choice = loop.choose(run, 1, by="Purchasing", reason="Cheapest")
    saved(DEARER_ASH)
    for follow in (
        lambda **flags: planner.revise(choice, 1, require=["ash"], **flags),
        lambda **flags: planner.more(run, 1, **flags),
        lambda **flags: loop.choose(run, 2, by="Purchasing", reason="Near", **flags),
    ):
        with pytest.raises(InputError, match="planloop update"):
            follow()
    update = loop.update("last")
    assert [tuple(dict(each).values()) for each in update.changes] == [
        ("ash.bolt.price", "1", "1.15")
    ]
    assert [(each.plan, each.totals["cost"]) for each in update.repriced] == [
        ("1.1", 2100),
        ("1.2", 1970),
        ("1.3", 2050),
    ]
    assert dict(update.choice) == {"plan": "1.1", "passed": True, "best": False, "behind": 130}
    assert costs(planner.revise(run, 1, exclude=["cove"])) == [2050]
    assert costs(planner.revise(run, 1, require=["ash"], exclude=["cove", "bay"])) == [2150 + 100]
    second = loop.choose(run, 1, by="Purchasing", reason="Loyalty")
    assert (second.totals["cost"], loop.replay(second).status) == (2100, "verified")


def test_the_one_plan_of_a_choice_is_the_plan_that_was_chosen(planner):
    choice = loop.choose(planner.run(FASTENERS), 3, by="Purchasing", reason="One source")
    assert planner.revise(choice, 1, require=["cove"]).parent.plan == 3
    with pytest.raises(InputError, match="is a choice, whose one plan is 1"):
        planner.revise(choice, 2, require=["cove"])


def test_the_logged_facts_hold_when_asked_for_or_when_the_files_are_gone(planner):
    run = planner.run(saved(FASTENERS))
    saved(DEARER_ASH)
    assert costs(planner.revise(run, 1, require=["ash"], logged_facts=True)) == [1950]
    os.remove("request.yaml")
    assert costs(planner.revise(run, 1, require=["ash"])) == [1950]
    with pytest.raises(InputError, match="is gone"):
        planner.update(run)


def test_an_update_keeps_the_flags_and_gives_no_total_for_a_bid_that_is_gone(planner):
    busy = planner.revise(planner.run(saved(FASTENERS)), 1, scenario="busy")
    saved(tender(bids=FASTENERS["tender"]["bids"][1:]))
    update = planner.update(busy)
    assert costs(update)[0] == 1210 + 880 + 70
    assert (update.repriced[-1].passed, update.repriced[-1].totals["cost"]) == (False, None)


def test_a_request_for_one_plan_is_updated_and_too_small_an_order_is_not_ahead(planner):
    run = planner.run(saved(FASTENERS | {"plans": 1}))
    loop.choose(run, 1, by="Purchasing", reason="Cheapest")
    lines = [line | {"quantity": line["quantity"] * 2} for line in FASTENERS["tender"]["lines"]]
    saved(tender(lines=lines) | {"plans": 1})
    update = planner.update(run)
    assert len(update.plans) == 1
    assert dict(update.choice) == {"plan": "1.1", "passed": False, "best": False, "behind": None}


def test_a_supposed_price_is_not_counted_twice(planner):
    supposed = planner.revise(planner.run(saved(FASTENERS)), 1, set={"ash.price": "+15%"})
    saved(DEARER_ASH)
    with pytest.raises(InputError, match="counted twice"):
        planner.update(supposed)


def test_a_thread_remembers_its_instructions_and_what_they_turned_down():
    first, _ = outcome(HOUSINGS, ORDERS)
    back = changed(ORDERS[0], title="As before", summary="In other words.")
    model = ScriptedModel(
        [[ORDERS[2]], [back], [ORDERS[1]], [order(alder=3000, corvo=1200, fir=800)]]
    )
    planner = PlanLoop(model=model)
    second = planner.revise(planner.revise(first, 1, "Not Corvo"), 1, "Two sources")
    assert second.history[0].findings[0] == "diversity/turned_down"
    assert "Not Corvo" in model.calls[1].prompt
    planner.more(first, 1)
    assert '["Not Corvo", "Two sources"]' in model.calls[-1].prompt
