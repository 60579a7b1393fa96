"""A request and plans for it, written for tests."""

import copy
import json
from pathlib import Path

ROOT = Path(__file__).parents[1]

REQUEST = {
    "goal": "Get residents' broken household items working again.",
    "participants": [
        {"id": "residents", "capabilities": ["errands"]},
        {
            "id": "repairer",
            "capabilities": [
                {
                    "id": "fix",
                    "description": "Repairs.",
                    "source": "survey",
                    "quote": "I mend kettles",
                },
                {
                    "id": "coach",
                    "description": "Coaches.",
                    "source": "survey",
                    "quote": "apprentices",
                },
            ],
        },
        {"id": "library", "capabilities": ["shelf", "newsletter"]},
    ],
    "sources": [{"id": "survey", "text": "I mend kettles and lamps, and have had apprentices."}],
}


def plan(title, operator, roles, edges, stages, **more):
    """A plan from lines: "who role capability...", "from type to", "action by description"."""
    return {
        "title": title,
        "summary": f"{title}, in brief.",
        "operator": operator,
        "roles": [
            {"participant": who, "role": role, "capabilities": cited}
            for who, role, *cited in map(str.split, roles)
        ],
        "edges": [
            {"from": source, "type": kind, "to": target, "what": "help"}
            for source, kind, target in map(str.split, edges)
        ],
        "stages": [
            {"number": number, "action": action, "by": by, "description": description}
            for number, stage in enumerate(stages, 1)
            for action, by, description in [stage.split(" ", 2)]
        ],
        **more,
    }


REPAIR = plan(
    "Saturday repairs",
    "direct_service",
    ["repairer provider fix", "residents receiver"],
    ["repairer delivers residents"],
    [
        "collect residents Neighbours carry broken kettles to the garage on Saturday.",
        "perform repairer The electrician rewires each appliance at the bench.",
        "hand_over repairer Owners take their mended things home with a tag.",
    ],
)
LESSONS = plan(
    "Fix-it lessons",
    "training",
    ["repairer provider coach", "residents receiver"],
    ["repairer teaches residents"],
    [
        "teach repairer Four evening classes show how to trace a fault.",
        "practise residents Learners open up their own lamps under a watchful eye.",
        "verify repairer Every plug is tested before use.",
    ],
)
SHELF = plan(
    "A tool shelf",
    "pooling",
    ["library supplier shelf", "residents partner errands"],
    ["library supplies residents"],
    [
        "prepare library Librarians clear a shelf and catalogue donated screwdrivers.",
        "perform residents Borrowers sort out small jobs at the kitchen table.",
    ],
)
REFERRALS = plan(
    "Newsletter referrals",
    "brokering",
    ["library broker newsletter", "repairer provider fix", "residents receiver"],
    ["library refers repairer", "repairer delivers residents"],
    [
        "recruit library A monthly notice invites people to list what has failed.",
        "match library The front desk books a home visit for each entry.",
        "perform repairer Faults are dealt with on the doorstep.",
    ],
)
GOOD = [REPAIR, LESSONS, SHELF]


def changed(original, **fields):
    """A deep copy with some top-level fields replaced."""
    return copy.deepcopy(original) | fields


def retitled(original, title="Another name"):
    return changed(original, title=title, summary=f"{title}.")


def relabelled(original, title="New labels"):
    """The same arrangement with no marker in common."""
    disguised = changed(original, title=title, operator="co_creation")
    for role, label in zip(disguised["roles"], ["coordinator", "funder", "verifier"], strict=False):
        role["role"] = label
    for edge in disguised["edges"]:
        edge["type"] = "informs"
    for stage in disguised["stages"]:
        stage["action"] = "review"
    return disguised


def batch(*plans):
    return {"plans": list(plans)}


THREE_ATTEMPTS = [
    batch(REPAIR, retitled(REPAIR), relabelled(REPAIR)),
    batch(LESSONS, changed(SHELF, operator="magic")),
    batch(SHELF),
]
"""Replies under which a default run passes in its last attempt."""


def write(path, data):
    Path(path).write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")
    return Path(path)


def events(run):
    return [json.loads(line) for line in (Path(run) / "events.jsonl").read_bytes().splitlines()]


def run_folders():
    """Those of the working folder's runs, oldest first."""
    return sorted(log.parent for log in Path("runs").glob("*/events.jsonl"))
