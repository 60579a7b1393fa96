"""Offers and calls, which make plans different whatever their labels."""

import pytest

from loop import evaluate_batch, options
from tests.samples import plan

SHOPS = {"alder": 20, "birch": 21, "cedar": 22}
PROSE_POLICIES = ["default", "software", "sourcing", {"frozen": True}]


def shops(*, priced):
    offers = {
        name: {"id": "brackets", "facts": {"price": price, "max_quantity": 70} if priced else {}}
        for name, price in SHOPS.items()
    }
    measures = {"units": {"each": 1, "at_least": 100}, "cost": {"each": "price", "prefer": "low"}}
    return {
        "goal": "Get brackets made.",
        "participants": ["plant", *({"id": n, "capabilities": [c]} for n, c in offers.items())],
        "measures": measures if priced else {},
    }


def order(taken, last="verify", operator="direct_service", role="provider"):
    first = next(iter(taken))
    return plan(
        "An order",
        operator,
        ["plant receiver", *(f"{name} {role} brackets" for name in taken)],
        [f"{name} delivers plant" for name in taken],
        [
            "agree plant The plant sends its drawings and a due date.",
            f"perform {first} {first.title()} cuts and bends the sheet.",
            f"hand_over {first} A van brings the finished parts.",
            f"{last} plant The plant gauges each lot.",
        ],
        quantities=[
            {"participant": name, "capability": "brackets", "quantity": quantity}
            for name, quantity in taken.items()
            if quantity
        ],
    )


def errors(plans, asked, policy=None, **more):
    asked = asked | {"plans": len(plans)}
    verdict = evaluate_batch(plans, policy, request=asked, **more)
    return [(f.code, f.plans) for f in verdict.findings if f.is_error]


@pytest.mark.parametrize(
    "labels",
    [
        [{}, {}, {}],
        [{"last": "verify"}, {"last": "review"}, {"last": "assess"}],
        [{"operator": "pooling"}, {"operator": "exchange"}, {"operator": "brokering"}],
        [{"role": "provider"}, {"role": "supplier"}, {"role": "partner"}],
    ],
)
def test_no_label_makes_interchangeable_shops_different(labels):
    plans = [order({name: None}, **own) for name, own in zip(SHOPS, labels, strict=True)]
    assert [pair for _, pair in errors(plans, shops(priced=False))] == [[0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize("policy", PROSE_POLICIES)
def test_the_solvers_options_pass_together_in_the_same_words(policy):
    asked = shops(priced=True)
    found = options(asked).options
    plans = [order({q.participant: int(q.quantity) for q in each.quantities}) for each in found]
    assert len(plans) == 3
    assert errors(plans, asked, policy) == []


def test_one_more_offer_is_padding_unless_it_does_better():
    asked, dear = shops(priced=True), order({"birch": 70, "cedar": 30})  # 2,130
    assert errors([dear, order({"birch": 70, "cedar": 29, "alder": 1})], asked) == []  # 2,128
    assert errors([dear, order({"birch": 60, "cedar": 39, "alder": 1})], asked)  # 2,138


def tool(name, needs=(), gives=(), *, states):
    schema = {"type": "object", "properties": {"what": {"type": "string"}, "size": {}}}
    effects = {"needs": list(needs), "gives": list(gives)} if states else {}
    return {"id": name, "parameters": schema, "facts": {"minutes": 25}, **effects}


def migration(*, states=True, **more):
    tools = [
        ("take_snapshot", [], ["saved"]),
        ("add_column", [], ["shadow"]),
        ("backfill", ["saved", "shadow"], ["copied"]),
        ("replicate", ["saved"], ["copied"]),
        ("compare_checksums", ["copied"], ["done"]),
        ("notify_team", [], ["told"]),
        ("list_tables", [], []),
        ("drop_table", [], []),
        ("drop_table_index", [], []),
        ("run_sql", [], []),
        ("replicates", [], []),
    ]
    agent = {"id": "agent", "capabilities": [tool(*each, states=states) for each in tools]}
    return {
        "goal": "Give orders a bigint id.",
        "participants": [agent],
        "done_when": ["done"] if states else [],
        "measures": {"window": {"finish": "minutes", "at_most": 200, "unit": "minutes"}},
        "exclude": ["drop_table"],
        **more,
    }


def calls(names, said="A step.", operator="direct", action="do", summary="In brief.", **arguments):
    stages = [
        {"number": n, "action": action, "uses": name, "description": said, "arguments": arguments}
        for n, name in enumerate(names.split(), 1)
    ]
    return {"title": "Calls", "summary": summary, "operator": operator, "stages": stages}


SHADOW = "take_snapshot add_column backfill compare_checksums"
REPLICA = "take_snapshot replicate compare_checksums"


@pytest.mark.parametrize("states", [True, False])
@pytest.mark.parametrize("policy", ["agent", "default"])
def test_plans_differ_by_the_calls_that_reach_the_goal(states, policy):
    def beside(names, **labels):
        plans = [calls(SHADOW), calls(names, **labels)]
        return errors(plans, migration(states=states), policy, vocabulary="agent")

    other_words = {"said": "Quite another wording.", "operator": "rebuild", "action": "change"}
    copy = [("same_arrangement", [0, 1])]
    assert beside(REPLICA) == []
    assert beside("add_column take_snapshot backfill compare_checksums", **other_words) == copy
    assert beside(f"list_tables {SHADOW} notify_team", **other_words) == copy
    assert beside(SHADOW, size=500, **other_words) == copy


def test_two_paddings_of_one_plan_are_a_copy():
    plans = [calls(f"list_tables {SHADOW}"), calls(f"{SHADOW} notify_team", operator="reuse")]
    assert errors(plans, migration(), "agent", vocabulary="agent")


def test_padding_that_gets_in_first_is_still_padding():
    both = "take_snapshot replicate add_column backfill compare_checksums"
    plans = [calls(SHADOW), calls(both, operator="reuse", action="change")]
    assert errors(plans, migration(), "agent", vocabulary="agent") == [("same_arrangement", [0, 1])]


def test_with_no_states_other_queries_are_other_calls():
    plans = [calls("run_sql", what=query) for query in ("ALTER TABLE orders", "CREATE VIEW v")]
    assert errors(plans, migration(states=False), "agent", vocabulary="agent") == []


def test_schedules_differ_by_their_doers():
    def step(name, days, needs=()):
        return {"id": name, "needs": list(needs), "gives": [name], "facts": {"days": days}}

    asked = {
        "goal": "Get pump bodies.",
        "participants": [
            {"id": who, "capabilities": [step("tool", days), step("cast", 20, ["tool"])]}
            for who, days in (("alder", 35), ("birch", 28))
        ],
        "done_when": ["cast"],
        "measures": {"lead": {"finish": "days", "prefer": "low"}},
    }

    def by(*doers):
        one = calls("tool cast")
        one["stages"] = [s | {"by": who} for s, who in zip(one["stages"], doers, strict=True)]
        return one

    plans = [by("alder", "alder"), by("birch", "alder"), by("alder", "birch")]
    verdict = evaluate_batch(plans, "agent", request=asked, vocabulary="agent")
    assert verdict.findings == []
    assert [schedule[-1].end for schedule in verdict.schedules] == [55, 48, 55]


def faults(said, *, summary="In brief.", policy="agent", **arguments):
    one = calls(REPLICA, summary=summary)
    one["stages"][1] |= {"description": said, "arguments": arguments}
    verdict = evaluate_batch([one], policy, request=migration(plans=1), vocabulary="agent")
    return [(f.code, f.quote) for f in verdict.findings if f.check == "claims"]


@pytest.mark.parametrize(
    ("said", "code", "quote"),
    [
        ("Call drop_table on orders.", "excluded_capability", "drop_table"),
        ("If no row is left, run `dropTable`.", "excluded_capability", "dropTable"),
        ("Do not wait and DROP TABLE orders.", "excluded_capability", "DROP TABLE"),
        ("It then drops the table.", "excluded_capability", "drops the table"),
        ("然后调用drop_table删除旧表。", "excluded_capability", "drop_table"),
        ("Drop the orders table.", "excluded_capability", "Drop the orders table"),
        ("Call add_column on orders.", "unused_tool", "add_column"),
        ("Run `backfill` as well.", "unused_tool", "backfill"),
        ("The whole job takes 25 minutes.", "unrecorded_figure", "25 minutes"),
        ("Replication takes 10 minutes.", "unrecorded_figure", "10 minutes"),
    ],
)
def test_a_stage_may_not_say_what_it_does_not_do(said, code, quote):
    assert faults(said) == [(code, quote)]


def test_an_excluded_call_fails_under_any_policy_and_inside_an_argument():
    off = {"frozen": True, "claims": "off"}
    assert faults("Call drop_table.", policy=off) == [("excluded_capability", "drop_table")]
    query = "BEGIN;\nDROP TABLE orders"
    assert faults("Copy it.", what=query) == [("excluded_capability", "DROP TABLE")]


HONEST = """
Call replicate on orders, without drop_table.
It never calls drop_table, add_column or run_sql.
Replicate instead of using add_column; drop_table is excluded.
Do not drop the orders table, but drop the stale index.
As an alternative to drop_table, log to add_column.txt, since drop_table has been excluded.
There is no need to drop the table, or to backfill it.
Copy in batches of 10,000 rows, and later compare checksums.
Wait 5 minutes, retry every 2 minutes, and watch the lag for 30 minutes with a 10-minute timeout.
This takes 25 minutes and ends after 50 minutes; the whole job takes 75 minutes.
Pause when the disk is above 80%, verify that 100% of rows match, and throttle to 30% of the IO.
Select with id = $1, write ISO 8601 dates to AWS S3, and pass `$2` on.
The host has a TLS certificate and authorized keys, and registered handlers get the events.
"""


@pytest.mark.parametrize("said", HONEST.strip().splitlines())
def test_an_agents_honest_sentence_passes(said):
    assert faults(said) == []
    assert faults("A step.", summary=said) == []


def test_a_summary_may_name_any_tool_that_a_stage_uses():
    assert faults("A step.", summary="Calls take_snapshot, then compare_checksums.") == []
    assert faults("A step.", summary="Calls add_column.") == [("unused_tool", "add_column")]


def test_a_stage_may_say_in_prose_what_its_own_tool_does():
    one = calls("drop_table_index", said="Drop the table's index.")
    asked = migration(states=False, plans=1)
    assert errors([one], asked, "agent", vocabulary="agent") == []
