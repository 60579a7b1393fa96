"""Facets and suppliers, which make plans different whatever their distance."""

from itertools import combinations

import pytest

from loop import PlanLoop, evaluate_batch
from loop.testing import ScriptedModel
from tests.samples import LESSONS, REPAIR, REQUEST, SHELF, batch, changed, plan, relabelled

FOUNDRIES = ["alder", "birch", "cedar", "dogwood"]
LABELS = {
    "collaboration": ("direct_service", "receiver", "provider", "delivers", "perform"),
    "procurement": ("dual_source", "buyer", "supplier", "supplies", "produce"),
}


def request(**facts):
    offer = {"id": "housings", "facts": facts}
    people = [{"id": name, "capabilities": [offer]} for name in FOUNDRIES]
    return {
        "goal": "Get housings.",
        "participants": [{"id": "plant"}, {"id": "guild", "capabilities": ["advice"]}, *people],
        "measures": {"cost": {"each": "price"}} if facts else {},
    }


def order(*suppliers, sent="The housings come.", vocabulary="collaboration", **facets):
    operator, buyer, seller, edge, action = LABELS[vocabulary]
    stages = ["The plant agrees prices and dates.", sent, "The plant counts and stores each lot."]
    return plan(
        "An order",
        operator,
        [f"plant {buyer}", *(f"{name} {seller} housings" for name in suppliers)],
        [f"{name} {edge} plant" for name in suppliers],
        [f"{action} plant {text}" for text in stages],
        quantities=[{"participant": s, "capability": "housings", "quantity": 9} for s in suppliers],
        facets=facets,
    )


def clashes(plans, asked=None, **more):
    verdict = evaluate_batch(plans, "sourcing", request=asked or request(price=20), **more)
    assert len(verdict.pairs) == len(plans) * (len(plans) - 1) // 2
    return [finding for finding in verdict.findings if len(finding.plans) == 2]


@pytest.mark.parametrize("vocabulary", LABELS)
@pytest.mark.parametrize("facts", [{"price": 20}, {}])
def test_any_other_set_of_suppliers_is_another_plan_in_the_very_same_words(vocabulary, facts):
    sets = [names for size in (2, 3, 4) for names in combinations(FOUNDRIES, size)]
    plans = [order(*names, vocabulary=vocabulary) for names in sets]
    assert clashes(plans, request(**facts), vocabulary=vocabulary) == []


@pytest.mark.parametrize("facts", [{"price": 20}, {}])
def test_a_bystander_is_no_supplier(facts):
    one = order("alder", "birch")
    guild = {"participant": "guild", "role": "supplier", "capabilities": ["advice"]}
    edge = {"from": "guild", "type": "informs", "to": "plant"}
    padded = changed(one, roles=[*one["roles"], guild], edges=[*one["edges"], edge])
    assert [finding.severity for finding in clashes([one, padded], request(**facts))] == ["error"]


@pytest.mark.parametrize("sent", ["The housings come.", "They come by road, rail or sea."])
def test_a_facet_alone_decides_nothing(sent):
    plans = [order("alder", sent=sent, transport=each) for each in ("road", "rail", "sea")]
    found = clashes(plans)
    assert [finding.code for finding in found] == ["identical"] * 3
    assert "transport counts only if each plan's stages say it" in found[0].message
    asked = request(price=20) | {"differ_from": plans[:1]}
    assert (
        evaluate_batch(plans[1:2], "sourcing", request=asked).findings[0].code == "repeats_earlier"
    )


def test_a_facet_decides_when_the_stages_bear_it_out():
    ways = {"road": "Trucks bring them.", "rail": "They go by train.", "air": "They are flown in."}
    assert clashes([order("alder", sent=text, transport=way) for way, text in ways.items()]) == []
    reworded = order("alder", sent="Lorries bring them.", transport="sea")
    assert clashes([order("alder", sent=ways["road"], transport="road"), reworded])


def test_in_another_language_a_facet_needs_only_other_words():
    asked = request(price=20) | {"language": "de"}
    lorry = order("alder", sent="Sie kommen per Lkw.", transport="road")
    assert not clashes(
        [lorry, order("alder", sent="Sie kommen per Bahn.", transport="rail")], asked
    )
    assert clashes([lorry, changed(lorry, facets={"transport": "rail"})], asked)


def test_of_a_plan_and_its_relabelled_copy_the_earlier_is_returned(tmp_path):
    model = ScriptedModel([batch(REPAIR, relabelled(REPAIR), LESSONS), batch(SHELF)])
    result = PlanLoop(model=model, runs=tmp_path).run(REQUEST)
    assert [each.title for each in result.plans] == [p["title"] for p in (REPAIR, LESSONS, SHELF)]


def test_a_plan_has_at_most_a_hundred_stages():
    def codes(count):
        stages = [REPAIR["stages"][0] | {"number": n + 1} for n in range(count)]
        return [f.code for f in evaluate_batch([changed(REPAIR, stages=stages)]).findings]

    assert (codes(100), codes(101)) == (["too_few"], ["too_large", "too_few"])
