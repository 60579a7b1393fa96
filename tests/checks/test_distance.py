import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jaccard

from loop import InputError, Plan, evaluate_batch, jaccard_distance, structural_tokens
from tests.samples import GOOD, LESSONS, REPAIR, SHELF, changed, plan, relabelled, retitled

sets = st.frozensets(st.integers(0, 15))


@given(sets, sets)
def test_the_distance_is_scipys(a, b):
    vectors = [[n in each for n in range(16)] for each in (a, b)]
    assert jaccard_distance(a, b) == jaccard(*vectors)


@given(st.text(), st.text())
def test_no_title_or_summary_moves_a_distance(title, summary):
    verdict = evaluate_batch([changed(REPAIR, title=title, summary=summary), LESSONS, SHELF])
    assert verdict == evaluate_batch(GOOD)


def test_repairing_and_teaching_are_four_sixths_apart():
    roles = ["repairer provider fix", "residents receiver"]
    repair = plan("a", "direct_service", roles, ["repairer delivers residents"], [])
    teach = plan("b", "training", roles, ["provider teaches receiver"], [])
    assert structural_tokens(Plan(**repair)) == {
        "operator:direct_service",
        "role:repairer:provider",
        "role:residents:receiver",
        "edge:provider:delivers:receiver",
    }
    assert jaccard_distance(structural_tokens(repair), structural_tokens(teach)) == 4 / 6


def test_symmetric_ends_are_sorted_and_colons_escaped():
    one = plan("t", "pooling", ["a:b supplier", "c partner"], ["a:b works_with c"], [])
    policy = {"extra_markers": ["link"]}
    assert structural_tokens(one, policy=policy) >= {
        "role:a\\:b:supplier",
        "edge:partner:works_with:supplier",
        "link:a\\:b:works_with:c",
    }
    other = changed(one, edges=[{"from": "c", "type": "works_with", "to": "a:b"}])
    assert structural_tokens(other, policy=policy) == structural_tokens(one, policy=policy)


def judged(plans, **policy):
    return evaluate_batch(
        plans, {"frozen": True, "min_candidates": 2, "disguise_check": False} | policy
    )


def test_exactly_the_threshold_passes():
    base = plan("t", "pooling", ["a partner", "b supplier", "c funder"], [], [])
    plans = [base, changed(base, operator="exchange")]
    assert judged(plans).closest.distance == 0.4
    assert judged(plans).passed
    assert not judged(plans, min_distance=0.41).passed


def test_the_closest_pair_decides_and_identical_markers_never_pass():
    verdict = judged([*GOOD, retitled(LESSONS)], min_distance=0)
    assert (verdict.closest.a, verdict.closest.b, len(verdict.pairs)) == (1, 3, 6)
    assert [(f.code, f.plans) for f in verdict.findings] == [("identical", [1, 3])]


@pytest.mark.parametrize("policy", [{}, {"frozen": False}, {"min_distance": 0.1}])
def test_a_policy_that_is_not_frozen_judges_nothing(policy):
    with pytest.raises(InputError, match="not frozen"):
        evaluate_batch(GOOD, policy)


def test_past_fifty_plans_the_closest_pairs_and_each_clash_are_reported():
    plans = [
        plan("t", "pooling", [f"p{n} partner", f"q{n % 7} supplier", f"r{n} funder"], [], [])
        for n in range(60)
    ]
    plans += [retitled(plans[17]), REPAIR, relabelled(REPAIR)]
    verdict = evaluate_batch(plans)
    tokens = [structural_tokens(each) for each in plans]
    every = sorted(jaccard_distance(a, b) for i, a in enumerate(tokens) for b in tokens[:i])
    assert [pair.distance for pair in verdict.pairs] == every[:1000]
    assert [f.plans for f in verdict.findings] == [[17, 60], [61, 62]]
    with pytest.raises(InputError, match="1,000"):
        evaluate_batch([REPAIR] * 1001)
