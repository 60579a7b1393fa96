import pytest

from loop import InputError, evaluate_batch
from tests.samples import GOOD, LESSONS, REPAIR, REQUEST, SHELF, changed, plan, relabelled, retitled

FIXER, CLIENT = "repairer provider fix", "residents receiver"
COST = {
    "properties": {"cost": {"$ref": "#/$defs/n"}},
    "required": ["cost"],
    "$defs": {"n": {"type": "number"}},
}


def codes(one, policy=None, **request):
    policy = {"frozen": True, "min_candidates": 1} | (policy or {})
    verdict = evaluate_batch([one], policy, request=changed(REQUEST, **request))
    return [f"{f.check}/{f.code}" for f in verdict.findings if f.plans == [0]]


def built(roles, edges=(), stages=()):
    return plan("t", "direct_service", roles, edges, stages)


@pytest.mark.parametrize(
    ("one", "expected"),
    [
        (REPAIR, []),
        (changed(REPAIR, colour="red"), []),
        (built(["Repairer provider FIX", CLIENT], ["expert delivers RESIDENTS"]), []),
        ("a plan", ["schema/wrong_shape"]),
        (changed(REPAIR, roles=[]), ["schema/wrong_shape"]),
        (changed(REPAIR, facets={"duration": "aeons"}), ["vocabulary/unknown_label"]),
        (built([FIXER, "repairer receiver"]), ["coherence/repeated_participant"]),
        (built([FIXER], ["repairer delivers residents"]), ["coherence/not_in_plan"]),
        (built([FIXER], ["provider delivers funder"]), ["coherence/not_in_plan"]),
        (built([FIXER], [], ["pay library Pays."]), ["coherence/not_in_plan"]),
        (changed(REPAIR, stages=REPAIR["stages"][1:]), ["coherence/stage_numbers"]),
        (built([FIXER, "council funder"]), ["grounding/unknown_participant"]),
        (built(["repairer provider shelf"]), ["grounding/unknown_capability"]),
        (built(["repairer provider"]), ["grounding/no_capability", "grounding/nothing_used"]),
        (
            built(["repairer wizard welding"], ["repairer delivers nobody"]),
            ["vocabulary/unknown_label", "coherence/not_in_plan", "grounding/unknown_capability"],
        ),
    ],
)
def test_each_fault_of_a_plan_is_found(one, expected):
    assert codes(one) == expected


def test_require_exclude_and_require_source():
    assert codes(REPAIR, require=["Library"], exclude=["fix"]) == [
        "constraints/required",
        "constraints/excluded",
    ]
    assert codes(REPAIR, {"require_source": True}, require=["fix"]) == []
    assert set(codes(SHELF, {"require_source": True})) == {"grounding/no_source"}
    with pytest.raises(InputError, match="has no source"):
        codes(SHELF, {"require_source": True}, require=["shelf"])


def test_details_are_held_to_the_requests_schema():
    assert codes(changed(REPAIR, details={"cost": 5}), details=COST) == []
    assert codes(changed(REPAIR, details={"cost": "five"}), details=COST) == [
        "schema/wrong_details"
    ]
    huge = {"properties": {"cost": {"multipleOf": 10**400}}}
    assert codes(changed(REPAIR, details={"cost": 1.5}), details=huge) == ["schema/wrong_details"]
    assert codes(REPAIR, details=COST) == ["schema/wrong_details"]


def test_a_plan_must_differ_from_earlier_ones_in_markers_and_in_arrangement():
    assert codes(retitled(REPAIR), differ_from=[REPAIR]) == ["diversity/repeats_earlier"]
    assert codes(relabelled(REPAIR), differ_from=[REPAIR]) == ["disguise/repeats_earlier"]
    assert codes(LESSONS, differ_from=[REPAIR]) == []


def test_too_few_valid_plans_fail_and_grounding_needs_a_request():
    invented = built(["council provider grants"])
    assert evaluate_batch([*GOOD, invented]).passed
    verdict = evaluate_batch([REPAIR, invented], request=REQUEST)
    assert verdict.closest is None
    assert [f.code for f in verdict.findings] == ["unknown_participant", "too_few"]
