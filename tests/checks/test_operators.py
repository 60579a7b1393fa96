"""Per-operator rules, and the procurement vocabulary under the sourcing policy."""

import pytest

from loop import evaluate_batch
from loop.checks.exact.coherence import allows
from loop.readers.vocabulary import load_vocabulary
from tests.samples import plan

PROCUREMENT = load_vocabulary("procurement")
REQUEST = {
    "goal": "Get housings.",
    "policy": "sourcing",
    "vocabulary": "procurement",
    "participants": ["plant", *({"id": name, "capabilities": ["housings"]} for name in "abcd")],
}


def purchase(operator, sellers):
    return plan(
        f"From {sellers}",
        operator,
        ["plant buyer", *(f"{name} supplier housings" for name in sellers)],
        [f"{name} supplies plant" for name in sellers],
        ["place_order plant Orders.", *(f"ship {name} Sends them." for name in sellers)],
    )


def findings(*plans):
    found = evaluate_batch(plans, request=REQUEST).findings
    return [(each.code, each.message) for each in found if each.check == "operator"]


def test_dual_sourcing_needs_two_suppliers():
    assert findings(purchase("dual_source", "ab"), purchase("Multi-sourcing", "abc")) == []
    assert findings(purchase("dual sourcing", "a")) == [
        (
            "too_few",
            "The operator dual_source needs at least 2 in the role supplier, and the plan has 1. "
            "Change who takes part, or use an operator that fits: buy, consign.",
        )
    ]


def test_one_supplier_listed_twice_is_not_two():
    assert [code for code, _ in findings(purchase("dual_source", "aa"))] == ["too_few"]


def test_an_operator_can_have_too_many():
    [(code, message)] = findings(purchase("buy", "ab"))
    assert code == "too_many"
    assert "needs exactly 1 in the role supplier, and the plan has 2" in message


def test_purchases_from_different_suppliers_pass_under_sourcing():
    plans = [purchase("buy", "a"), purchase("buy", "b"), purchase("dual_source", "cd")]
    assert evaluate_batch(plans, request=REQUEST).passed


@pytest.mark.parametrize("name", PROCUREMENT.operators)
def test_every_outline_can_meet_its_operators_needs(name):
    operator = PROCUREMENT.operators[name]
    first, *others = (part.role for part in operator.outline.parts.values())
    assert any(allows(operator, [first, *others * holders]) for holders in (1, 2))
