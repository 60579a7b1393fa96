"""The runs that each release records. Between them they hold every finding code and mode."""

import json
from string import ascii_lowercase

from loop import Finding, ModelError, Reply
from tests.samples import (
    GOOD,
    LESSONS,
    REFERRALS,
    REPAIR,
    REQUEST,
    ROOT,
    SHELF,
    THREE_ATTEMPTS,
    batch,
    changed,
    plan,
    relabelled,
    retitled,
)

TINY = {
    "operators": {name: f"To {name}." for name in ("sail", "row", "drift", "tow", "punt")},
    "roles": {"skipper": {"means": "Leads.", "needs_capability": True}, "crew": "Follows."},
    "edges": {"orders": "Commands.", "feeds": "Gives food."},
    "actions": {name: f"To {name}." for name in ("launch", "steer", "moor", "bail")},
}
DETAILS = {
    "properties": {"days": {"type": "number"}, "start": {"type": "string", "format": "date"}},
    "required": ["days"],
}


class Dice:
    """Answers each step at random within its schema. `slip` is a call that it gets wrong."""

    def __init__(self, random, slip=None, stop_after=None):
        self.random, self.slip, self.left = random, slip, stop_after or 10_000

    def complete(self, call):
        self.left -= 1
        if self.left < 0:
            raise ModelError("The service is down.")
        if (call.attempt, call.plan) == self.slip and call.step.endswith("idea"):
            return Reply("nonsense")
        return Reply(json.dumps(self.value(call.schema)))

    def value(self, schema):
        if schema["type"] == "number":
            return 3
        if schema["type"] == "object":
            return {
                key: self.value(schema["properties"][key]) for key in schema.get("required", ())
            }
        words = " ".join("".join(self.random.sample(ascii_lowercase, 5)) for _ in range(5))
        return self.random.choice(schema.get("enum", [words]))


def no_shelves(plans, request):
    for index, each in enumerate(plans):
        if each.operator == "pooling":
            yield Finding(check="space", code="shelf", plans=[index], message="No room for it.")


def reworded(original, title, *sentences):
    copy = changed(original, title=title)
    for stage, text in zip(copy["stages"], sentences, strict=True):
        stage["description"] = text
    return copy


def with_role(original, **fields):
    copy = changed(original)
    copy["roles"][0] |= fields
    return copy


def judged(name):
    """The plans of a tuning set as one reply, so that each pair's verdict is on record."""
    base = ROOT / "benchmarks/data/tuning" / name
    reply = base.with_suffix(".plans.json").read_text(encoding="utf-8")
    return {"request": base.with_suffix(".request.yaml"), "replies": [reply] * 3}


def crowd():
    """More sets of seven than the search may try."""
    people = list("abcdef")
    return {
        "request": {"goal": "Cross the lake.", "participants": people, "plans": 7},
        "replies": [[plan(who, "row", [f"{who} crew"], [], []) for who in people] * 6],
        "vocabulary": TINY,
        "policy": {"frozen": True, "max_attempts": 1},
    }


HOME_VISITS = reworded(
    REPAIR,
    "Home visits",
    "Owners phone to book a weekday slot.",
    "Toasters get fixed in the kitchen.",
    "A receipt is left.",
)
INFLECTED = reworded(
    relabelled(REPAIR),
    "Other endings",
    "Neighbour carries broken kettle to the garages on Saturdays.",
    "The electricians rewire appliances at benches.",
    "Owner takes mending thing homes with tags.",
)
PLAIN_REPLY = json.dumps(batch(*GOOD))
BY_ROAD = changed(REPAIR, facets={"transport": "road"})

SCENES = {
    "unusable-replies": {
        "request": REQUEST,
        "replies": [
            Reply('{"plans": [{"title"', stop="cut_off"),
            Reply("No.", stop="refused"),
            " \n",
            "Here are some ideas.",
            '{"plans": [{"title": ',
            '{"plans": []}',
            batch(*range(101)),
            batch(changed(REPAIR, edges=[{"from": "a", "type": "b", "to": "c"}] * 2001)),
        ],
        "policy": {"frozen": True, "max_attempts": 8},
    },
    "misshapen-replies": {
        "request": changed(REQUEST, plans=4),
        "replies": [
            json.dumps(batch(REPAIR)).replace('"}]}]}', '",}]}]}'),
            json.dumps({"plans": json.dumps([REPAIR])}),
            Reply(json.dumps(batch(REPAIR, LESSONS))[:-30], stop="cut_off"),
            {"plans": [changed(REPAIR, quantities="many")], "shortfall": {"reason": "No more."}},
            f"A sketch: {json.dumps(batch(REFERRALS))} </think>{PLAIN_REPLY}",
        ],
        "policy": {"frozen": True, "max_attempts": 5},
    },
    "faulty-plans": {
        "request": changed(REQUEST, require=["residents"], exclude=["newsletter"]),
        "replies": [
            batch(
                changed(REPAIR, roles=REPAIR["roles"] * 2),
                changed(REPAIR, edges=[{"from": "nobody", "type": "pays", "to": "repairer"}]),
                changed(REPAIR, stages=REPAIR["stages"][1:]),
                with_role(REPAIR, participant="stranger"),
                with_role(REPAIR, capabilities=["weld"]),
                with_role(REPAIR, capabilities=[]),
                plan("Alone", "direct_service", ["repairer provider fix"], [], []),
                plan("Not feasible", "pooling", ["residents receiver"], [], []),
                SHELF,
                REFERRALS,
            ),
            batch(REPAIR),
            batch(LESSONS),
        ],
        "policy": {"frozen": True, "require_source": True},
    },
    "stray-labels": {
        "request": REQUEST,
        "replies": [
            batch(
                changed(SHELF, operator="magic"),
                with_role(REPAIR, role="maintenance worker"),
                with_role(REPAIR, role="Technicians", participant="Repairer"),
                changed(LESSONS, operator="Coaching"),
            ),
            batch(changed(SHELF, operator="poolling")),
        ],
    },
    "returned": {
        "request": REQUEST,
        "replies": [
            batch(REPAIR, HOME_VISITS, SHELF),
            batch(relabelled(HOME_VISITS)),
            batch(LESSONS),
        ],
    },
    "stems": {
        "request": REQUEST,
        "replies": [batch(REPAIR, INFLECTED, changed(REPAIR, operator="exchange")), GOOD],
    },
    "regenerate": {
        "request": changed(REQUEST, differ_from=[REFERRALS]),
        "replies": [
            batch(REPAIR, retitled(REPAIR), retitled(REFERRALS), relabelled(REFERRALS)),
            batch(*GOOD),
        ],
        "policy": {"frozen": True, "retry": "regenerate"},
    },
    "details-lessons-and-a-check": {
        "request": changed(REQUEST, details=DETAILS, constraints=["It must cost nothing."]),
        "replies": [
            batch(
                REPAIR,
                changed(LESSONS, details={"days": 2, "start": "next spring"}),
                changed(SHELF, details={"days": 1}),
            ),
            [changed(each, details={"days": 4}) for each in (REPAIR, REFERRALS, LESSONS)],
        ],
        "db": "team.db",
        "checks": [no_shelves],
    },
    "facets": {
        "request": REQUEST,
        "replies": [batch(BY_ROAD, changed(BY_ROAD, facets={"transport": "Rail"}), SHELF), GOOD],
        "policy": "sourcing",
    },
    "crowd": crowd(),
    "copies": judged("cases/spent_grain"),
    "more-copies": judged("cases/junior_referees"),
    "small-cast": judged("hard/bakery_books"),
    "chinese": judged("hard/tea_farm_photos"),
    "steps": {
        "request": changed(REQUEST, require=["library"], details=DETAILS),
        "replies": lambda random: Dice(random, slip=(1, 2)),
        "strategy": "steps",
        "policy": "sourcing",
    },
    "steps-with-no-outline": {
        "request": REQUEST,
        "replies": Dice,
        "strategy": "steps",
        "vocabulary": TINY,
    },
    "stopped": {"request": REQUEST, "replies": THREE_ATTEMPTS[:1]},
    "stopped-steps": {
        "request": REQUEST,
        "replies": lambda random: Dice(random, stop_after=5),
        "strategy": "steps",
    },
}
