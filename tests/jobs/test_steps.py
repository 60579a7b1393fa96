import json
import random

import pytest

from loop import AttemptsExhausted, PlanLoop, Reply, replay
from tests.samples import REQUEST, ROOT, changed

OWN = {
    "operators": {name: f"To {name}." for name in ("sail", "row", "drift")},
    "roles": {"skipper": {"means": "Leads.", "needs_capability": True}, "crew": "Follows."},
    "edges": {"orders": "Commands.", "feeds": "Gives food."},
    "actions": {name: f"To {name}." for name in ("launch", "steer", "moor", "bail")},
}


class Dice:
    """Answers at random within the schema, so only the narrowing can make its plans valid."""

    def __init__(self, seed):
        self.random, self.calls = random.Random(seed), []

    def complete(self, call):
        self.calls.append(call)
        if call.schema["type"] == "object":
            return Reply('{"days_of_work": 3}')
        words = " ".join(f"w{self.random.randrange(9999)}" for _ in range(5))
        return Reply(json.dumps(self.random.choice(call.schema.get("enum", [words]))))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("request_", "settings"),
    [
        (REQUEST, {}),
        (changed(REQUEST, plans=7), {}),
        (changed(REQUEST, require=["library", "coach"], exclude=["errands"]), {}),
        (
            changed(REQUEST, exclude=["library"]),
            {"policy": {"frozen": True, "require_source": True}},
        ),
        (changed(REQUEST, participants=REQUEST["participants"][1:2]), {}),
        (changed(REQUEST, details={"required": ["days_of_work"]}), {"policy": "sourcing"}),
        (REQUEST, {"vocabulary": OWN}),
        (ROOT / "examples/slow_endpoint.yaml", {}),
        (ROOT / "examples/pumps.yaml", {}),
    ],
    ids=[
        "plain",
        "many",
        "require",
        "sourced",
        "alone",
        "facets",
        "no outline",
        "software",
        "pumps",
    ],
)
def test_every_plan_built_in_steps_is_valid_and_the_run_replays(request_, settings, seed):
    model = Dice(seed)
    try:
        result = PlanLoop(model=model, strategy="steps", **settings).run(request_)
    except AttemptsExhausted as error:
        result = error.result
    checks = {code.split("/")[0] for attempt in result.history for code in attempt.findings}
    assert checks <= {"diversity", "disguise"}
    assert len(result.plans) >= 2
    assert len({call.key for call in model.calls}) == len(model.calls)
    assert replay(result.path).status == "verified"


def test_an_answer_off_the_list_loses_one_plan_and_the_retry_has_the_report():
    class Slipping(Dice):
        def complete(self, call):
            reply = super().complete(call)
            return Reply("nonsense") if call.key == (1, 2, "1.operator") else reply

    model = Slipping(0)
    result = PlanLoop(model=model, strategy="steps").run(REQUEST)
    retry = [call for call in model.calls if call.attempt == 2]
    assert result.history[0].findings == ["schema/bad_answer", "diversity/too_few"]
    assert {call.plan for call in retry} == {1}
    assert "Markers: " in retry[0].prompt
