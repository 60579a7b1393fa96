"""Forged copies of the golden logs, with every hash redone. Nothing but the kernel reads them."""

import json
import random
import subprocess
import sys

import pytest

from benchmarks.audit import replay_varied, write_varied
from loop import PlanLoop, replay
from loop.testing import ScriptedModel
from tests.forging import as_a_later_release, forge
from tests.golden.deciding import DECIDING
from tests.golden.scenes import Dice
from tests.samples import ROOT, batch, events
from tests.sourcing import HOUSINGS, ORDERS, order, outcome


@pytest.fixture(autouse=True)
def _kernel_alone(current):
    with as_a_later_release():
        yield


def put(*changes):
    """Set each path, such as `4.verdict.passed`, to the value that follows it."""

    def edit(events):
        for path, value in zip(changes[::2], changes[1::2], strict=True):
            *way, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split("."))
            holder = events
            for key in way:
                holder = holder[key]
            holder[last] = value

    return edit


def swap(old, new, *kinds):
    """Replace a text throughout the events of these kinds."""

    def edit(events):
        before = json.dumps(events)
        for at, event in enumerate(events):
            if event["event"] in kinds:
                events[at] = json.loads(json.dumps(event).replace(old, new))
        assert json.dumps(events) != before

    return edit


def hide(code):
    """Drop every finding of this code."""

    def edit(events):
        for verdict in (event["verdict"] for event in events if event["event"] == "verdict"):
            verdict["findings"] = [each for each in verdict["findings"] if each["code"] != code]

    return edit


def drop(start, stop):
    return lambda events: events.__delitem__(slice(start, stop))


def repeat(at):
    return lambda events: events.insert(at + 1, events[at])


JUDGED = ("verdict", "end")
NO_PLANS = '{"hello": "no plans here",}'
CLOSE = {"check": "diversity", "code": "too_close", "plans": [0, 1], "message": "Alike."}
RULE = "0.inputs.policy."

FORGERIES = {
    "0.1.0/faulty-plans": [
        (drop(0, 1), "should be the start event"),
        (repeat(0), "starts the run a second time"),
        (repeat(10), "follows the end"),
        (drop(1, 2), "follows no call"),
        (put("2.v", 2), "has format 2"),
        (put(RULE + "frozen", False), "not frozen"),
        (put(RULE + "max_attempts", 2), "an attempt more"),
        (put(RULE + "min_distance", 0.99), "which are too close"),
        (put(RULE + "require_source", False), "no_source among the findings of plan 9, which"),
        (put("-1.result.usage.output_tokens", 7), "usage.output_tokens"),
        (put("-1.result.model", "a dearer one"), "result.model"),
        (put("-1.result.goal", "Another."), "result.goal"),
        (put("-1.result.outcome", "exhausted", "-1.result.passed", False), "as exhausted"),
        (put("-1.result.attempts", 4), "counts 4 attempts"),
        (put("-1.result.rejected", []), "other plans than its verdicts kept"),
        (put("3.verdict.passed", True), "verdict.passed"),
        (put("3.kept", [6]), "has kept a plan that fails"),
        (put("9.verdict.pairs.0.distance", 0.5), "pairs[1].distance"),
        (put("9.verdict.pairs", []), "leaves a pair"),
        (put("9.verdict.closest.distance", 1.0), "closest"),
        (put("9.verdict.pairs.0.decided_by", ["cost"]), "lets cost tell"),
        (put("9.verdict.findings", [CLOSE], "9.verdict.passed", False), "which they are not"),
        (hide("too_few"), "miscounts"),
        (hide("required"), "constraints/required"),
        (hide("excluded"), "constraints/excluded"),
        (hide("unknown_participant"), "grounding/unknown_participant"),
        (hide("unknown_capability"), "grounding/unknown_capability"),
        (hide("stage_numbers"), "coherence/stage_numbers"),
        (swap("Saturday repairs", "Sunday repairs", "end"), "not as attempt 1 gave it"),
        (swap("Fix-it lessons", "Other lessons", "reply"), "not as attempt 3 gave it"),
        (put("5.text", json.dumps(batch())), "not judged just the plans"),
    ],
    "0.1.0/steps": [(put("-1.result.plans.0.title", "Unsaid"), "which is in no reply")],
    "0.2.0/steps": [
        (put("-1.result.plans.0.stages.0.description", "Unsaid."), "which is in no reply")
    ],
    "0.2.0/stray-labels": [
        (hide("unknown_label"), "vocabulary/unknown_label"),
        (put(RULE + "stray_labels", "reject"), "not as attempt 1 gave it"),
    ],
    "0.2.0/misshapen-replies": [
        (put("2.text", NO_PLANS), "not as attempt 1 gave it"),
        (swap("on Saturday.", "on Sunday.", "mend", "end"), "not as attempt 1 gave it"),
        (hide("wrong_shape"), "schema/wrong_shape"),
    ],
    "0.2.0/details-lessons-and-a-check": [
        (hide("wrong_details"), "schema/wrong_details"),
        (swap('"nothing"', '"arithmetic"', "end"), "result.constraints"),
    ],
    "0.2.0/limits": [
        (swap("116200", "96200", *JUDGED), "totals[3].cost"),
        (swap("112360", "92360", "options", "end"), "an option that does not hold"),
        (put("1.answer.status", "infeasible"), "calls the request infeasible"),
        (put("-1.result.options", None), "result.options"),
        (put("1.answer.best.cost", 99500, "-1.result.options.best.cost", 99500), "a best 'cost'"),
        (hide("over_limit"), "limits/over_limit"),
        (hide("bad_quantity"), "limits/bad_quantity"),
        (hide("not_eligible"), "limits/not_eligible"),
    ],
    "0.2.0/checked": [(swap("A tool shelf", "A shelf", "end"), "not as attempt 1 gave it")],
    "0.2.0/draft-batch": [(swap('"quote": "', '"quote": "Never ', "end"), "which is not in")],
    "award": [
        (put("2.verdict.awards.0.orders.0.unit_price", 0.9), "awards[1].orders[1].unit_price"),
        (put("-1.result.verdict.awards.0.suppliers.0.fees", 0), "awards[1].suppliers[1].fees"),
        (swap('"cost": 1950', '"cost": 1590', *JUDGED), "totals[1].cost"),
        (put("1.answer.options.0.award.suppliers.1.share", 50), "an option that does not hold"),
        (put("1.answer.scenarios.busy.options.0.totals.cost", 1), "an option that does not hold"),
        (swap('"busy"', '"idle"', "options"), "answers a scenario"),
        (put("1.answer.best.cost", 1590, "-1.result.options.best.cost", 1590), "a best 'cost'"),
        (put("-1.result.plans.0.option", None), "none of the options"),
        (put("-1.result.plans.0.quantities.0.quantity", 1), "not as attempt 1 gave it"),
    ],
    "award-by-a-model": [
        (put("7.verdict.awards.0.suppliers.0.rebate", 99), "suppliers[1].rebate"),
        (put("0.inputs.request.tender.rates.EUR", 1), "an option that does not hold"),
        (hide("under_limit"), "limits/under_limit"),
        (hide("unknown_option"), "schema/unknown_option"),
    ],
    "replanned": [
        (hide("unmet_need"), "stages/unmet_need"),
        (hide("goal_not_reached"), "stages/goal_not_reached"),
        (put("6.verdict.schedules.0.1.end", 30), "schedules[1][2].end"),
        (swap('"window": 90', '"window": 50', "verdict"), "totals[3].window"),
        (put("-1.result.plans.0.stages.1.arguments.table", "items"), "not as attempt 2 gave it"),
    ],
    "calls-in-steps": [
        (put("-1.result.rejected.0.plan.stages.0.arguments.table", "x"), "which is in no reply")
    ],
    "scheduled": [
        (put("1.answer.options.0.stages.2.end", 9), "an option that does not hold"),
        (put("2.verdict.schedules.1.1.start", 0), "schedules[2][2].start"),
        (put("0.inputs.request.resources.bay", 2), "an option that does not hold"),
    ],
}


@pytest.mark.parametrize(
    ("scene", "edit", "words"),
    [(scene, *each) for scene, forgeries in FORGERIES.items() for each in forgeries],
)
def test_a_forged_log_is_caught(golden, scene, edit, words):
    run = golden(scene)[0]
    forge(run, edit)
    found = replay(run)
    assert (found.status, found.worked_out) == ("tampered", [])
    assert words in found.difference


BOTH = ("start", "end")
FORGED_IN_A_THREAD = {
    "0.2.0/thread": [
        (3, swap("116200", "99500", *BOTH), "totals.cost"),
        (3, swap("116200", "99500", "end"), "totals.cost"),
        (3, swap('"plan": 2', '"plan": 1', *BOTH), "has another plan 1"),
        (3, swap('"plan": 2', '"plan": 9', *BOTH), "has no plan 9"),
        (3, swap('"quantity": 3000', '"quantity": 300', *BOTH), "has another plan 2"),
        (3, swap('"despite": []', '"despite": ["Late."]', *BOTH), "despite"),
        (3, swap("5,000 pump", "500 pump", *BOTH), "goal"),
        (1, put(RULE + "min_distance", 0.1), "another policy"),
        (1, put("-1.result.difference.totals.1.before", 130000), "difference.totals"),
        (1, hide("unchanged"), "diversity/unchanged"),
        (2, swap('"digest": "', '"digest": "0', *BOTH), "the digest that was recorded"),
    ],
    "award": [
        (1, swap('"cost": 1950', '"cost": 1590', *BOTH), "not one of line 1"),
        (2, put("-1.result.repriced.0.totals.cost", 1950), "repriced[1].totals.cost"),
        (2, put("-1.result.repriced.0.award.orders.0.total", 1000), "repriced[1].award"),
        (2, put("-1.result.choice.best", True), "choice.best"),
        (2, put("-1.result.changes", []), "result.changes"),
    ],
    "replanned": [(1, put("0.inputs.replan.plan.title", "Another"), "has another plan 2")],
    "scheduled": [(1, swap('"days": 13', '"days": 10', *BOTH), "totals.days")],
    "taken-over": [
        (0, swap("Another name", "A forged name", "start", *JUDGED), "was not given the replies"),
        (0, swap("working again", "sold", *BOTH), "has another request"),
    ],
}


@pytest.mark.parametrize(
    ("scene", "place", "edit", "words"),
    [(scene, *each) for scene, forgeries in FORGED_IN_A_THREAD.items() for each in forgeries],
)
def test_a_forged_follow_up_is_caught(golden, scene, place, edit, words):
    run = golden(scene)[place]
    forge(run, edit)
    found = replay(run)
    assert found.status == "tampered"
    assert words in found.difference


def test_a_choice_after_an_update_must_have_the_new_price(golden):
    *_, choice = golden("award")
    forge(choice, put("-1.result.signature", None))
    assert replay(choice).status == "verified"
    forge(choice, swap('"cost": 2050', '"cost": 1950', *BOTH))
    assert "totals.cost" in replay(choice).difference


@pytest.mark.parametrize(
    ("mended", "raw"),
    [
        ('"quantity": 5000}', '"quantity": 50000}'),
        ('"quantity": 5000}', '"quantity": 500.0}'),
        ('"quantity": 5000}', '"quantity": -5000}'),
        ("Birch casts its share", "Birch casts its shareholders out"),
        ('"quantity": 3800}', '"quantity": 1200}, {"quantity": 3800}'),
    ],
)
def test_a_mending_may_change_no_word_and_no_number(mended, raw):
    broken = json.dumps(batch(*ORDERS))[:-1] + ",}"
    run = PlanLoop(model=ScriptedModel([broken])).run(HOUSINGS).path
    assert replay(run).status == "verified"
    said = broken.replace('"quantity": 1200}', '"quantity": 7}') if "1200" in raw else broken
    forge(run, put("3.text", said.replace(mended, raw)))
    assert "not as attempt 1 gave it" in replay(run).difference


def test_a_plan_that_names_an_option_has_the_models_sentences():
    run = PlanLoop(model=Dice(random.Random(0)), strategy="steps").run(HOUSINGS)
    assert (run.plans[0].option, replay(run).status) == (1, "verified")
    at = next(at for at, stage in enumerate(run.plans[0].stages) if stage.uses)
    forge(run.path, put(f"-1.result.plans.0.stages.{at}.description", "The housings are free."))
    assert "which is in no reply" in replay(run).difference


def test_quantities_fitted_to_a_plan_need_not_have_what_is_required():
    result, _ = outcome(HOUSINGS | {"require": ["alder"]}, *[[order(birch=4000)]] * 3)
    assert any(any(e["options"]) for e in events(result.path) if e["event"] == "quantities")
    assert replay(result).status == "verified"


@pytest.mark.parametrize("scene", DECIDING)
def test_each_new_kind_of_run_holds_when_it_is_not_forged(golden, scene):
    for run in golden(scene):
        found = replay(run)
        assert (found.status, found.retraced) == (
            "erased" if scene == "erased" else "verified",
            False,
        )


def test_varied_honest_runs_all_verify(tmp_path):
    write_varied(ROOT, tmp_path, 1)
    statuses = replay_varied(tmp_path)
    assert statuses.total() == statuses["verified"] > 10


def test_replay_says_what_it_worked_out_and_what_it_trusted(golden, cli):
    said = cli("replay", golden("0.2.0/limits")[0]).stdout
    assert "Worked out again: in 3 verdicts: labels, grounding" in said
    assert "Taken on trust: claims, disguises" in said
    assert "PlanLoop 0.2.0 wrote this log, and can retrace it whole." in said


def test_the_way_to_each_best_total_is_held_to_the_limits():
    measures = HOUSINGS["measures"]
    quick = measures | {"lead_time": measures["lead_time"] | {"prefer": "low"}}
    run = PlanLoop(model="none").run(HOUSINGS | {"measures": quick, "plans": 1})

    def invent(events):
        for answer in events[1]["answer"], events[-1]["result"]["options"]:
            first = answer["options"][0]
            answer["best"]["lead_time"] = 1
            answer["reaching"] = {
                "lead_time": first | {"totals": first["totals"] | {"lead_time": 1}}
            }

    assert replay(run).status == "verified"
    forge(run.path, invent)
    assert "an option that does not hold" in replay(run).difference


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ("0.1.0/steps", "that the logged request, replies and times are the real ones"),
        ("0.2.0/infeasible", "the solver's word on which limits conflict"),
        ("0.2.0/infeasible", "the solver's word on what it left out"),
        ("0.2.0/stopped", "why the run stopped"),
        ("0.2.0/details-lessons-and-a-check", "what the board and the lessons held"),
        ("award", "the solver's word on what each limit costs"),
        ("award", "the solver's word on each scenario's best option"),
    ],
)
def test_what_a_forger_could_change_unseen_is_listed(golden, scene, words):
    assert words in "; ".join(what for run in golden(scene) for what in replay(run).on_trust)


def test_the_kernel_loads_no_job_and_no_judged_check():
    """So a claims pattern, a prompt or the order of questions cannot reach an old log."""
    code = "import sys, loop.verify.kernel.lineage; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "loop.checks.exact.limits" in loaded
    assert [name for name in loaded if name.startswith(("loop.jobs", "loop.checks.judged"))] == []


def test_an_earlier_releases_log_is_put_through_no_job(monkeypatch):
    monkeypatch.delattr("loop.verify.retrace.job_of")
    for scene in ("steps", "limits", "reviewed", "draft-steps"):
        assert replay(ROOT / "tests/golden/0.2.0" / scene).status == "verified"
