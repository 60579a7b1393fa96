import json
import shutil

import pytest

from loop import AttemptsExhausted, InputError, ModelError, PlanLoop, choose, replay
from loop.testing import ScriptedModel
from tests.forging import forge
from tests.golden.scenes import no_shelves
from tests.samples import GOOD, LESSONS, REFERRALS, REPAIR, REQUEST, ROOT, retitled
from tests.sourcing import HOUSINGS, ORDERS, order, outcome

WITH_FIR = order(alder=3000, corvo=1200, fir=800)
ALL_THREE = order(alder=3000, birch=800, corvo=1200)


@pytest.fixture
def first():
    return outcome(HOUSINGS, ORDERS)[0]


def planner(*replies, **settings):
    return PlanLoop(model=ScriptedModel(replies), **settings)


def files(run):
    return {path.name: path.read_bytes() for path in run.path.iterdir()}


def test_a_revision_is_held_to_the_new_rules_and_shown_as_a_difference(first):
    before, model = files(first), ScriptedModel([[ORDERS[0]], [order(birch=5000)], [ORDERS[1]]])
    revised = PlanLoop(model=model).revise(
        first, 1, "no Corvo", exclude=["Corvo"], limits={"cost": 116500}
    )
    assert "no Corvo" in model.calls[0].prompt
    assert [each.findings[0] for each in revised.history[:2]] == [
        "constraints/excluded",
        "limits/over_limit",
    ]
    assert revised.parent.model_dump() == {
        "run_id": first.run_id,
        "digest": first.digest,
        "plan": 1,
    }
    change = revised.difference
    assert (change.parties_added, change.parties_removed) == (["alder"], ["corvo"])
    assert {q.participant: (q.before, q.after) for q in change.quantities} == {
        "birch": (3800, 2000),
        "corvo": (1200, None),
        "alder": (None, 3000),
    }
    assert (change.totals[1].before, change.totals[1].after) == (113160, 116200)
    assert change.stages_added == ["Alder casts its share."]
    assert files(first) == before
    assert replay(revised.path).ancestors == {first.run_id: "verified"}


def test_a_revision_may_stay_close_but_not_the_same(first):
    revised = planner([retitled(ORDERS[0])], [order(birch=3900, corvo=1100)]).revise(
        "last", 1, "less Corvo"
    )
    assert revised.history[0].findings[0] == "diversity/unchanged"
    assert (revised.passed, revised.attempts) == (True, 2)


def test_a_limit_that_cannot_be_met_says_so_at_once(first):
    with pytest.raises(AttemptsExhausted, match="112,360") as failed:
        planner().revise(first, 2, "cheaper", limits={"cost": "110000"})
    assert (failed.value.result.outcome, failed.value.result.attempts) == ("infeasible", 0)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["last:9", "x"], "the run has 3 plans"),
        (["last", "x"], "last:2"),
        (["last:1", " "], "is empty"),
        (["last:1", "x", "--limit", "cots=1"], "Did you mean 'cost'"),
        (["last:1", "x", "--limit", "cost=cheap"], "give a number"),
        (["last:1", "x", "--exclude", "korvo"], "Did you mean 'corvo'"),
        (["last:1", "x"], "add --model"),
    ],
)
def test_a_wrong_revision_is_refused_in_words(first, cli, arguments, words):
    done = cli("revise", *arguments)
    assert (done.exit_code, words in done.stderr) == (2, True), done.stderr


def test_more_differs_from_the_whole_thread(first):
    planner([WITH_FIR]).revise(first, 1, "faster")
    more = planner([WITH_FIR], [ORDERS[2]], [ALL_THREE]).more(first, 1)
    assert [each.findings[0] for each in more.history[:2]] == ["diversity/repeats_earlier"] * 2
    assert (len(more.plans), more.parent.plan) == (1, None)


def test_a_released_run_can_be_followed_where_it_lies():
    old = shutil.copytree(ROOT / "tests/golden/0.1.0/stray-labels", "archive/old")
    more = planner([REFERRALS]).more(old, 1)
    assert (more.path.parent.name, replay(more.path).status) == ("archive", "verified")


def test_children_need_the_parents_checks():
    first = planner([REPAIR, LESSONS, REFERRALS], checks=[no_shelves]).run(REQUEST)
    with pytest.raises(InputError, match="no_shelves"):
        planner().more(first)


def test_a_later_choice_supersedes_an_earlier_one_and_both_stay(first):
    one = choose(first, 1, by="Purchasing", reason="Cheapest.")
    two = choose("last", 3, by="Plant", reason="Quickest.")
    assert (one.supersedes, two.supersedes) == (None, one.run_id)
    assert (two.plans[0].title, two.totals["lead_time"], two.parent.plan) == (
        "Buy from birch",
        30,
        3,
    )
    assert [replay(each.path).status for each in (one, two)] == ["verified"] * 2


def test_choosing_what_failed_needs_force():
    passed, _ = outcome(HOUSINGS, [*ORDERS, order(fir=5000)])
    failed, _ = outcome(REQUEST, *[[REPAIR]] * 3)
    for run, number, words in ((passed, 4, "over the limit"), (failed, 1, "exhausted")):
        with pytest.raises(InputError, match=f"{words}.*--force"):
            choose(run, number, by="Plant", reason="Needs must.")
        forced = choose(run, number, by="Plant", reason="Needs must.", force=True)
        assert words in forced.despite[0]
        assert replay(forced.path).status == "verified"


def test_replay_holds_a_child_to_its_ancestors(first):
    child = planner([WITH_FIR]).revise(first, 1, "faster")
    choice = choose(child, 1, by="Plant", reason="Good.")
    assert list(replay(choice.path).ancestors) == [child.run_id, first.run_id]
    shutil.move(first.path, "away")
    assert (replay(choice.path).status, replay(choice.path).ancestors[first.run_id]) == (
        "incomplete",
        "missing",
    )
    assert "missing" in replay(choice.path).difference
    shutil.move("away", first.path)
    forge(first.path, lambda logged: logged[3].update(model="another"))
    assert [replay(run.path).status for run in (first, child, choice)] == [
        "verified",
        "tampered",
        "tampered",
    ]
    with pytest.raises(InputError, match="tampered"):
        choose(child, 1, by="Plant", reason="Good.")


def test_a_choice_cannot_be_rewritten_to_another_plan(first):
    choice = choose(first, 1, by="Plant", reason="Good.")

    def swap(logged):
        for record in (logged[0]["inputs"], logged[1]["result"]):
            record["plans"][0]["title"] = "Another"

    forge(choice.path, swap)
    assert "has another plan 1" in replay(choice.path).difference


def test_a_parent_that_was_resumed_since_still_fits():
    with pytest.raises(ModelError) as stopped:
        planner(GOOD[:2]).run(REQUEST)
    child = planner([REFERRALS]).more(stopped.value.result, 1)
    planner(GOOD[2:]).resume(stopped.value.result)
    assert replay(child.path).status == "verified"


def test_the_commands_print_the_new_run_as_json(first, cli, server):
    server.script = [[WITH_FIR], [ALL_THREE]]
    model = ["--model", "openai:m", "--base-url", server.base_url("openai"), "--json"]
    for command in (
        ["revise", f"{first.run_id}:1", "faster", "--require", "fir", *model],
        ["more", first.path, "-n", 1, *model],
        ["choose", f"{first.path}:2", "--by", "Plant", "--reason", "Good.", "--json"],
    ):
        printed = json.loads(cli(*command).stdout)
        assert (printed["parent"]["run_id"], len(printed["plans"])) == (first.run_id, 1)
        assert replay(printed["path"]).status == "verified"


def test_a_plan_is_chosen_by_its_number_in_the_threads_report(first, cli):
    choose(first, 1, by="Buying", reason="For now.")
    revised = planner([WITH_FIR]).revise(first, 1, "Add Fir.")
    chosen = cli("choose", f"{first.run_id}:2.1", "--by", "Buying", "--reason", "Safer.", "--json")
    assert json.loads(chosen.stdout)["parent"]["run_id"] == revised.run_id
    assert "has 2 rounds" in cli("choose", "last:3.1", "--by", "a", "--reason", "b").stderr


def test_a_follow_up_is_not_turned_by_its_own_policy(first):
    revised = planner([WITH_FIR]).revise(first, 1, "Add Fir.")
    assert not replay(revised.path, policy="sourcing").what_if.turned
