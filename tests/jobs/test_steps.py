import json
import random
import re

import pytest

from loop import AttemptsExhausted, PlanLoop, Reply, replay
from loop.providers.portable import portable
from tests.samples import REQUEST, ROOT, changed
from tests.sourcing import HOUSINGS

OWN = {
    "operators": {name: f"To {name}." for name in ("sail", "row", "drift")},
    "roles": {"skipper": {"means": "Leads.", "needs_capability": True}, "crew": "Follows."},
    "edges": {"orders": "Commands.", "feeds": "Gives food."},
    "actions": {name: f"To {name}." for name in ("launch", "steer", "moor", "bail")},
    "facets": {"origin": ["stock"], "transport": ["road", "rail"]},
}


SOURCING = ROOT / "examples/sourcing/request.yaml"


class Dice:
    """Answers at random within the schema, so only the narrowing can make its plans valid.

    `given` has answers to prefer: by step, the words that they contain.
    """

    def __init__(self, seed=0, **given):
        self.random, self.given, self.calls = random.Random(seed), given, []

    def complete(self, call):
        self.calls.append(call)
        step = call.step.partition(".")[2]
        if step == "details":
            return Reply('{"days_of_work": 3}')
        if step == "quantity":
            return Reply('"3,000"')
        return Reply(json.dumps(self.answer(call.schema, self.given.get(step, ""))))

    def answer(self, schema, wish):
        if schema["type"] == "object":
            return {name: self.answer(part, wish) for name, part in schema["properties"].items()}
        if options := schema.get("enum"):
            return self.random.choice([each for each in options if wish in each] or options)
        return " ".join("".join(self.random.sample("bcdfghjklmnpq", 6)) for _ in range(5))

    def asked(self, step):
        return [call for call in self.calls if call.step.endswith(step)]


def run(model, request, **settings):
    try:
        return PlanLoop(model=model, strategy="steps", **settings).run(request)
    except AttemptsExhausted as error:
        return error.result


def failed_checks(result):
    return {code.split("/")[0] for attempt in result.history for code in attempt.findings}


CASES = {
    "plain": (REQUEST, {}),
    "many": (changed(REQUEST, plans=7), {}),
    "require": (changed(REQUEST, require=["library", "coach"], exclude=["errands"]), {}),
    "sourced": (
        changed(REQUEST, exclude=["library"]),
        {"policy": {"frozen": True, "require_source": True}},
    ),
    "alone": (changed(REQUEST, participants=REQUEST["participants"][1:2]), {}),
    "details": (changed(REQUEST, details={"required": ["days_of_work"]}), {"policy": "sourcing"}),
    "no outline": (REQUEST, {"vocabulary": OWN}),
    "procurement": (REQUEST, {"vocabulary": "procurement"}),
    "software": (ROOT / "examples/slow_endpoint.yaml", {}),
    "pumps": (ROOT / "examples/pumps.yaml", {}),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("case", CASES)
def test_every_plan_built_in_steps_is_valid_and_the_run_replays(case, seed):
    model, (request, settings) = Dice(seed), CASES[case]
    result = run(model, request, **settings)
    assert failed_checks(result) <= {"diversity", "disguise"}
    assert len(result.plans) >= 2
    assert len({call.key for call in model.calls}) == len(model.calls)
    assert all(portable(call.schema) for call in model.calls if "details" not in call.step)
    assert replay(result.path).status == "verified"


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("vocabulary", ["procurement", "collaboration", OWN])
def test_with_limits_each_plan_is_one_of_the_solvers_options(vocabulary, seed):
    result = run(Dice(seed), SOURCING, vocabulary=vocabulary)
    assert result.passed
    assert [totals["cost"] for totals in result.verdict.totals] == [107500, 110740, 113420]
    assert replay(result.path).status == "verified"


def test_the_operator_of_an_option_follows_from_what_its_parties_are():
    one, two, _ = run(Dice(role="supplier"), SOURCING).plans
    assert (one.operator, one.title) == ("buy", "Alder Castings")
    assert one.summary == "Use Alder Castings for Housings (5,000)."
    assert (two.operator, {edge.what for edge in two.edges}) == ("dual_source", {"Housings"})
    assert [stage.by for stage in two.stages] == [
        *("plant", "birch_foundry", "dogwood_machining", "plant")
    ]


def test_a_stage_of_an_option_can_state_only_its_own_figures():
    model = Dice(role="supplier")
    run(model, SOURCING)
    pattern = model.asked("stages")[0].schema["properties"]["step2"]["pattern"]
    assert re.match(pattern, "Alder Castings will send 5,000 housings in 56 days.")
    assert not re.match(pattern, "Alder Castings will send 5,000 housings in 45 days.")
    assert not re.match(pattern, "Birch Foundry will send the housings.")


def test_ideas_of_one_kind_keep_their_operator_and_still_differ():
    result = run(Dice(need="residents"), REQUEST)
    assert result.passed
    assert {plan.operator for plan in result.plans} == {"direct_service"}
    assert len({tuple(plan.cited) for plan in result.plans}) == 3


@pytest.mark.parametrize(
    ("capability", "idea", "operator"),
    [
        ("Coaches", "The repairer could be coaching them.", "training"),
        ("Repairs", "The repairer mends things, having been trained.", "direct_service"),
        ("Coaches", "The repairer mends things.", "direct_service"),
    ],
)
def test_an_operator_with_cues_needs_one_in_the_idea_and_in_its_capability(
    capability, idea, operator
):
    class Inventing(Dice):
        def complete(self, call):
            if not call.step.endswith("idea"):
                return super().complete(call)
            return Reply(json.dumps(self.answer(call.schema, capability) | {"idea": idea}))

    policy = {"frozen": True, "min_candidates": 1}
    [plan] = run(Inventing(need="residents"), REQUEST, policy=policy).plans
    assert plan.operator == operator


def test_whoever_the_idea_names_takes_part():
    class Naming(Dice):
        def complete(self, call):
            if not call.step.endswith("idea"):
                return super().complete(call)
            idea = "The repairer mends things at the Library."
            return Reply(json.dumps({"capability": "repairer: Repairs.", "idea": idea}))

    model = Naming(need="residents")
    request = changed(REQUEST, plans=1)
    [plan] = run(model, request, policy={"frozen": True, "min_candidates": 1}).plans
    assert {role.participant for role in plan.roles} == {"residents", "repairer", "library"}
    assert "library" in {stage.by for stage in plan.stages}


def test_the_prompt_has_conditions_facts_and_constraints():
    alder = {
        "id": "alder",
        "name": "Alder & Sons",
        "capabilities": [{"id": "cast", "facts": {"lead_time": 42}}],
        "conditions": [{"source": "call", "quote": "30% up front"}],
    }
    request = {
        "goal": "Get housings.",
        "participants": ["plant", alder],
        "sources": [{"id": "call", "text": "They want 30% up front."}],
        "constraints": ["No air freight."],
    }
    run(model := Dice(), request)
    for call in model.asked("idea")[0], model.asked("stages")[0]:
        for said in "Alder & Sons", "lead time: 42", "30% up front", "No air freight.":
            assert said in call.prompt


def test_a_revision_that_rests_on_the_same_capability_keeps_the_cast():
    first = run(Dice(need="residents", idea="Repairs"), REQUEST)
    model = Dice(1, need="residents", idea="Repairs")
    revised = PlanLoop(model=model, strategy="steps").revise(first.path, 1, "On Sundays.")
    assert revised.plans[0].roles == first.plans[0].roles
    assert "On Sundays." in model.asked("stages")[0].prompt
    assert first.plans[0].stages[0].description in model.asked("stages")[0].prompt


def test_a_revision_with_limits_is_the_option_that_the_model_picks():
    first = run(Dice(role="supplier"), SOURCING)
    model = Dice(1, role="supplier", option="3")
    revised = PlanLoop(model=model, strategy="steps").revise(first.path, 1, "Sooner.")
    assert revised.verdict.totals[0]["lead_time"] == 30


def test_an_answer_off_the_list_loses_one_plan_and_the_retry_is_told():
    class Slipping(Dice):
        def complete(self, call):
            reply = super().complete(call)
            return Reply("nonsense") if call.key == (1, 2, "1.idea") else reply

    result = run(model := Slipping(), REQUEST)
    retry = [call for call in model.calls if call.attempt == 2]
    assert result.history[0].findings == ["schema/bad_answer", "diversity/too_few"]
    assert {call.plan for call in retry} == {1}
    assert "The reply has no capability" in retry[0].prompt


def test_the_need_is_that_of_the_first_participant_or_of_one_that_the_goal_names():
    run(model := Dice(), changed(REQUEST, goal="Help the library to mend things."))
    assert model.asked("need")[0].schema["enum"] == ["residents", "library"]


def test_a_supplier_whose_offer_is_barred_is_not_taken_for_the_buyer():
    plant, *suppliers = changed(HOUSINGS)["participants"]
    suppliers[4]["capabilities"].append("casts")
    request = changed(HOUSINGS, participants=[*suppliers, plant], vocabulary="procurement")
    plans = run(Dice(role="supplier"), request).plans
    assert {plan.roles[0].participant for plan in plans} == {"plant"}


def test_an_outside_firm_cannot_be_taken_for_the_buyers_own_shop():
    run(model := Dice(role="supplier"), SOURCING)
    assert "own_shop" not in model.asked("role")[0].schema["enum"]
