"""A check and a vocabulary of one's own. Uses PLANLOOP_MODEL, or else the embedded model.

python examples/own_rules.py
"""

from pathlib import Path

from loop import Finding, PlanLoop

VOCABULARY = Path(__file__).with_name("own_vocabulary.yaml")
REQUEST = {
    "goal": "Cover Ana's Saturday shift at the bakery.",
    "participants": [
        {"id": "ana"},
        {"id": "owner", "capabilities": ["sets the opening hours"]},
        {"id": "ben", "capabilities": ["bakes"]},
        {"id": "agency", "capabilities": ["sends bakers"]},
    ],
    "details": {"properties": {"euros": {"type": "number"}}, "required": ["euros"]},
}


def affordable(plans, request):
    for index, plan in enumerate(plans):
        if (euros := plan.details["euros"]) > 200:
            message = f"It costs {euros} euros. Keep it to 200."
            yield Finding(code="too_dear", plans=[index], message=message)


def cover_shift(model=None, runs="runs"):
    with PlanLoop(model=model, vocabulary=VOCABULARY, checks=[affordable], runs=runs) as planner:
        return planner.run(REQUEST)


if __name__ == "__main__":
    for plan in cover_shift().plans:
        print(f"{plan.title} ({plan.operator}): {plan.details['euros']} euros")
