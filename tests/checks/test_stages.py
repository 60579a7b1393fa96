"""Calls, states and schedules, worked by hand or held to every order by brute force."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop import evaluate_batch
from loop.problem.states import Step, gaps
from loop.records.request import Capability
from tests.calls import MIGRATION, REWRITE, calls
from tests.samples import changed


def judged(plan, **keys):
    return evaluate_batch([plan], request=changed(MIGRATION, **keys))


def with_stage(plan, number, **keys):
    plan = changed(plan)
    plan["stages"][number - 1] |= keys
    return plan


def test_a_sound_plan_needs_no_roles_and_has_its_schedule():
    verdict = judged(REWRITE)
    assert (verdict.findings, verdict.totals) == ([], [{"window": 45}])
    assert [(slot.start, slot.end) for slot in verdict.schedules[0]] == [(0, 5), (5, 45)]


@pytest.mark.parametrize(
    ("plan", "code", "said"),
    [
        (with_stage(REWRITE, 2, uses="rewrite"), "unknown_capability", "'rewrite_table'?"),
        (with_stage(REWRITE, 2, uses=None, arguments={}), "unknown_capability", "uses nothing"),
        (with_stage(REWRITE, 2, arguments={"table": 7}), "bad_arguments", "arguments.table"),
        (with_stage(REWRITE, 1, after=[2]), "bad_order", "no earlier stage"),
        (calls("rewrite_table orders"), "unmet_need", "snapshot could give it"),
        (calls("snapshot users", "rewrite_table orders"), "unmet_need", "'orders is backed up'"),
        (calls("snapshot users", "rewrite_table orders"), "unmet_need", "'users is backed up'"),
        (with_stage(REWRITE, 2, after=[]), "unmet_need", "not sure to come first"),
        (
            calls("snapshot orders", "rewrite_table orders", ("add_shadow orders", [1])),
            "unmet_need",
            "stage 2 (rewrite_table) may have removed it",
        ),
        (calls("snapshot orders"), "goal_not_reached", "rewrite_table, backfill could give it"),
        (
            calls("snapshot orders", "rewrite_table orders", "drop_table orders"),
            "goal_not_reached",
            "stage 3 (drop_table) may have removed it",
        ),
    ],
)
def test_each_fault_is_named_with_its_stage_and_its_fix(plan, code, said):
    first = judged(plan).findings[0]
    assert (first.check, first.code, said in first.message) == ("stages", code, True), first


def test_states_are_compared_without_case_or_spacing():
    assert judged(calls("rewrite_table ORDERS"), given=["Orders  is backed up "]).passed


def test_a_call_counts_as_cited_and_each_time_that_it_is_made():
    twice = calls(
        "snapshot orders", "rewrite_table orders", "snapshot users", "rewrite_table users"
    )
    verdict = judged(twice, measures={"time": {"once": "minutes", "at_most": 60}})
    assert (verdict.totals, verdict.findings[0].code) == ([{"time": 90}], "over_limit")
    assert "excluded" in {f.code for f in judged(REWRITE, exclude=["snapshot"]).findings}


def test_stages_wait_for_a_resource_and_fill_its_gaps():
    plan = calls(
        "snapshot orders",  # 0 to 5, on the primary
        "add_shadow orders",  # 5 to 7
        "backfill orders",  # 7 to 32
        "rewrite_table orders",  # 32 to 72, on the primary
        ("snapshot users", []),  # 5 to 10, in the gap
    )
    verdict = judged(plan)
    assert [slot.start for slot in verdict.schedules[0]] == [0, 5, 7, 32, 5]
    assert [slot.decides for slot in verdict.schedules[0]] == [True] * 4 + [False]
    assert "12 minutes over" in verdict.findings[0].message
    assert judged(plan, resources={"primary": 2}).schedules[0][-1].start == 0


def test_a_stage_of_unknown_length_passes_no_limit():
    prose = {"number": 3, "action": "check", "by": "agent", "description": "Look at it."}
    plan = changed(REWRITE, stages=[*REWRITE["stages"], prose])
    verdict = judged(plan, policy="default")
    assert (verdict.totals, verdict.schedules) == ([{"window": None}], [[]])
    assert "stage 3 uses no capability" in verdict.findings[0].message


SOME = st.lists(st.sampled_from("abc"), max_size=2, unique=True).map(tuple)


@st.composite
def step_lists(draw):
    steps = []
    for index in range(draw(st.integers(1, 5))):
        after = tuple(i for i in range(index) if draw(st.booleans()))
        needs, gives, removes = draw(SOME), draw(SOME), draw(SOME)
        steps.append(Step(None, after, needs, gives, tuple(set(removes) - set(gives))))
    return steps


@given(step_lists(), SOME, SOME)
def test_a_gap_is_found_just_where_some_order_has_one(steps, start, goals):
    expected = set()
    for order in permutations(range(len(steps))):
        if all(order.index(j) < order.index(i) for i in order for j in steps[i].after):
            states = set(start)
            for i in order:
                expected |= {(i, need) for need in steps[i].needs if need not in states}
                states = states - set(steps[i].removes) | set(steps[i].gives)
            expected |= {(None, goal) for goal in goals if goal not in states}
    assert {gap[:2] for gap in gaps(steps, start, goals)} == expected


@pytest.mark.parametrize("holds", ["crane", ["crane"], {"crane": 1}])
def test_a_resource_that_is_only_named_is_held_once(holds):
    assert Capability.model_validate({"id": "lift", "holds": holds}).holds == {"crane": 1}


def codes(verdict):
    return [each.code for each in verdict.findings if each.plans]


def agent(*capabilities):
    return [{"id": "agent", "capabilities": list(capabilities)}]


ANY = {"properties": {"table": {}}}


@pytest.mark.parametrize(
    ("value", "goal"),
    [(3.0, "3 is up"), ("cafe\u0301", "Caf\u00e9 is up"), (["a", "b"], "b is up")],
)
def test_an_argument_stands_for_its_value(value, goal):
    start = {"id": "start", "parameters": ANY, "gives": ["{table} is up"]}
    plan = with_stage(calls("start it"), 1, arguments={"table": value})
    assert codes(judged(plan, participants=agent(start), done_when=[goal], measures={})) == []


def test_a_call_on_a_list_removes_the_state_of_each_item():
    stop = {"id": "stop", "parameters": ANY, "removes": ["{table} is up"]}
    plan = with_stage(calls("stop it"), 1, arguments={"table": ["a", "b"]})
    states = {"given": ["b is up"], "done_when": ["b is up"]}
    verdict = judged(plan, participants=agent(stop), measures={}, **states)
    assert codes(verdict) == ["goal_not_reached"]


def test_a_call_that_is_only_cited_counts_for_nothing():
    cited = ["snapshot", "rewrite_table", "backfill"]
    plan = REWRITE | {"roles": [{"participant": "agent", "role": "actor", "capabilities": cited}]}
    verdict = judged(plan, measures={"work": {"once": "minutes", "at_least": 50}})
    assert (verdict.totals, codes(verdict)) == ([{"work": 45}], ["under_limit"])


def test_a_required_participant_must_make_a_call():
    other = {"id": "dba", "capabilities": [{"id": "review", "facts": {"minutes": 30}}]}
    plan = REWRITE | {
        "roles": [{"participant": "dba", "role": "actor", "capabilities": ["review"]}]
    }
    verdict = judged(plan, participants=[*MIGRATION["participants"], other], require=["dba"])
    assert codes(verdict) == ["unknown_capability"]


def test_a_count_has_the_calls_that_have_no_facts():
    plan = with_stage(calls("snapshot orders", "rewrite_table orders", "tell all"), 3, arguments={})
    tools = agent(*MIGRATION["participants"][0]["capabilities"], "tell")
    verdict = judged(plan, participants=tools, measures={"tools": {"count": "capabilities"}})
    assert verdict.totals == [{"tools": 3}]


def test_a_plan_may_have_a_thousand_calls():
    steps = ["snapshot orders", "rewrite_table orders"] * 500
    verdict = judged(calls(*steps), measures={"work": {"once": "minutes"}})
    assert (codes(verdict), verdict.totals) == ([], [{"work": 22_500}])
    assert codes(judged(calls(*steps, "snapshot orders"))) == ["too_large"]
