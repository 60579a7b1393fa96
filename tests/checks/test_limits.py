from decimal import Decimal

import pytest

from loop import evaluate_batch
from tests.samples import changed, plan, write
from tests.sourcing import HOUSINGS, ORDERS, order, supplier, with_budget


def faults(given, request=HOUSINGS):
    findings = evaluate_batch([given], request=request).findings
    return [(each.code, each.message) for each in findings if each.check == "limits"]


def with_facts(name, request=HOUSINGS, **facts):
    request = changed(request)
    next(p for p in request["participants"] if p["id"] == name)["capabilities"][0]["facts"] |= facts
    return request


def test_totals_are_exact_and_in_order():
    verdict = evaluate_batch([*ORDERS, "no plan"], request=HOUSINGS)
    assert [each["cost"] for each in verdict.totals] == [113160, 116200, 117000, None]
    assert [each["lead_time"] for each in verdict.totals] == [55, 42, 30, None]
    assert '"totals":[{"housings":5000,"cost":113160,' in verdict.model_dump_json()


@pytest.mark.parametrize(
    ("given", "code", "words"),
    [
        (order(fir=5000), "over_limit", "141,000 USD, which is 21,000 USD over"),
        (order(dunmore=5000), "over_limit", "80 days, which is 20 days over"),
        (order(corvo=3000, birch=2000), "bad_quantity", "1,800 more than the 1,200"),
        (order(birch=4900), "under_limit", "100 short of the 5,000"),
        (order(alder=400, birch=4600), "bad_quantity", "100 under the smallest order of 500"),
        (order(corvo=1150, birch=3900), "bad_quantity", "multiples of 100"),
        (order(corvo=0, birch=5000), "bad_quantity", "more than 0"),
        (order(elm=5000), "not_eligible", "needs 'certified: ISO 9001'"),
        (changed(order(birch=5000), quantities=[]), "bad_quantity", "with no quantity"),
        (
            changed(order(birch=5000), quantities=order(birch=5000, fir=100)["quantities"]),
            "bad_quantity",
            "which no role cites",
        ),
        (
            changed(order(birch=5000), quantities=order(birch=5000)["quantities"] * 2),
            "bad_quantity",
            "has 2 quantities",
        ),
    ],
)
def test_each_slip_fails_and_says_by_how_much(given, code, words):
    assert [found for found, message in faults(given) if words in message] == [code]


def test_a_limit_that_is_met_exactly_passes_where_floats_would_not():
    request = with_facts("birch", with_budget(0.3), price=0.1, tooling=0, min_quantity=1, step=1)
    request["measures"]["housings"]["at_least"] = 3
    assert faults(order(birch=3), request) == []
    assert evaluate_batch([order(birch=3)], request=request).totals[0]["cost"] == Decimal("0.3")


@pytest.mark.parametrize("fact", ["price", "days", "certified", "max_quantity"])
def test_a_limit_never_passes_on_an_unknown_fact(fact):
    request = with_facts("birch", **{fact: None})
    assert [code for code, _ in faults(order(birch=5000), request)] == ["unknown_fact"]
    assert faults(order(alder=3000, corvo=1200, fir=800), request) == []


def test_an_unknown_total_with_no_limit_is_null_and_no_fault():
    request = with_facts("birch", with_budget(None), price=None)
    assert faults(order(birch=5000), request) == []
    assert evaluate_batch([order(birch=5000)], request=request).totals[0]["cost"] is None


def test_where_counts_one_part_and_a_fee_needs_no_quantity():
    request = with_facts("birch", part=["Housing"])
    request["participants"].append(
        {"id": "lab", "capabilities": [{"id": "test", "facts": {"tooling": 700}}]}
    )
    request["measures"]["housings"]["where"] = {"part": "housing"}
    given = order(birch=5000)
    given["roles"].append({"participant": "lab", "role": "verifier", "capabilities": ["test"]})
    verdict = evaluate_batch([given, order(fir=100)], request=request)
    assert [(t["housings"], t["cost"]) for t in verdict.totals] == [(5000, 117700), (0, 2820)]
    assert faults(given, request) == []


def test_a_plan_in_which_nobody_uses_anything_fails():
    idle = plan("Not feasible", "pooling", ["residents receiver"], [], [])
    request = {"goal": "Mend.", "participants": ["residents", supplier("a", 1, 0, 1, 100, 100)]}
    assert "nothing_used" in [
        each.code for each in evaluate_batch([idle], request=request).findings
    ]


def test_advice_never_names_what_is_barred():
    request = changed(HOUSINGS, exclude=["corvo"])
    for stranger in ("korvo", "elms"):
        given = order(**{stranger: 100})
        [advice] = [
            f.message
            for f in evaluate_batch([given], request=request).findings
            if f.code == "unknown_participant"
        ]
        assert "'corvo'" not in advice
        assert "'elm'" not in advice


SPLITS = with_facts(
    "birch", with_facts("alder", with_budget(None), max_quantity=5000, scrap=0.05), scrap=0.01
)
SPLITS["measures"]["rejects"] = {"each": "scrap", "prefer": "low"}
SPLITS["measures"]["housings"]["prefer"] = "high"


@pytest.mark.parametrize(
    ("other", "policy", "decided_by"),
    [
        (order(alder=3000, birch=2000), "sourcing", ["cost", "rejects"]),
        (order(alder=3000, birch=2000), "default", []),
        (order(alder=4700, birch=300), "sourcing", []),
        (order(alder=5000, birch=500), "sourcing", []),
    ],
)
def test_only_a_real_trade_off_makes_two_splits_differ(other, policy, decided_by):
    verdict = evaluate_batch([order(alder=4800, birch=200), other], policy, request=SPLITS)
    assert verdict.pairs[0].decided_by == decided_by
    assert ("identical" in [each.code for each in verdict.findings]) == (not decided_by)


def test_check_holds_plans_to_the_limits(cli):
    plans = write("plans.json", [*ORDERS[:2], order(fir=5000)])
    done = cli("check", plans, "--request", write("request.json", HOUSINGS))
    assert done.exit_code == 1
    assert "21,000 USD over the limit" in " ".join(done.stdout.split())
    assert cli("check", write("good.json", ORDERS), "--request", "request.json").exit_code == 0
