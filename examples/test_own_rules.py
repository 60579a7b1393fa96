"""A test of code that uses PlanLoop, with no model, key or network.

pytest examples/test_own_rules.py
"""

from examples.own_rules import cover_shift
from loop.testing import ScriptedModel


def plan(operator, who, capability, euros):
    return {
        "title": f"{operator} by {who}",
        "summary": "Written for this test.",
        "operator": operator,
        "roles": [{"participant": who, "role": "cover", "capabilities": [capability]}],
        "edges": [],
        "details": {"euros": euros},
    }


REPLIES = [
    [
        plan("trade", "ben", "bakes", 0),
        plan("reduce", "owner", "sets_the_opening_hours", 120),
        plan("hire", "agency", "sends_bakers", 450),
    ],
    [plan("hire", "agency", "sends_bakers", 180)],
]


def test_a_plan_that_costs_too_much_is_sent_back(tmp_path):
    model = ScriptedModel(REPLIES)
    result = cover_shift(model, runs=tmp_path)
    assert "It costs 450 euros" in model.calls[1].prompt
    assert [plan.details["euros"] for plan in result.plans] == [0, 120, 180]
