"""What the page and the terminal say of totals, checks, revisions and choices."""

import json
import re
import shutil
from pathlib import Path

import pytest

import loop
from loop import PlanLoop
from loop.testing import ScriptedModel
from tests.report import scenes
from tests.report.scenes import CHEAP, QUICK, SOURCING, SPLIT, TOO_DEAR, latest, make_run
from tests.samples import GOOD, batch, changed, run_folders, write

BOASTFUL = changed(SPLIT, summary="Alder Castings is certified to NSF 61.")
WARNING = {"frozen": True, "claims": "warn", "min_distance": 0.2, "extra_markers": ["uses"]}


def test_both_open_with_the_plans_by_measures(read, screen):
    run = scenes.sourced()
    page, shown = read(run), screen("show", run)
    assert "Cost at most 130,000 USD best possible 106,000" in page
    assert "Cost 114,500 USD 15,500 to spare 8,500 above the best" in page
    assert "Beaten by plan 2, which is better on cost and lead time." in page
    assert page.index("Beaten by") < page.index("Housings from Alder Castings 3,000")
    assert shown.startswith("Plan Housings Cost Lead time Limit at least 5,000 at most 130,000 USD")
    assert "Foundry (at the limit) (15,500 to spare) (18 to spare) (8,500 above the best)" in shown
    assert "Plan 3 is beaten by plan 2" in shown
    assert "Takes 3,000 housings from Alder Castings" in shown
    assert "5. Rejected 'Dunn & Sons' (attempt 1). It missed a limit. A later version" in shown


def test_a_narrow_terminal_gets_the_table_in_parts(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    table = cli("show", scenes.sourced()).stdout.partition("Plan 3 is beaten")[0]
    assert max(map(len, table.splitlines())) <= 60
    assert table.count("Limit") == 3


def test_check_shows_by_how_much_a_plan_misses(screen):
    plans, request = write("p.json", [CHEAP, TOO_DEAR, 7]), write("r.json", SOURCING)
    shown = screen("check", plans, "--request", request)
    assert "2. (fails) Dunn & Sons 6,000 148,750 USD" in shown
    assert "(18,750 over the limit)" in shown
    assert re.search("Not checked .*Constraint: No supplier is paid", shown)


@pytest.mark.parametrize(
    ("scene", "said"),
    [
        (scenes.infeasible, "the limit on cost from 110,000 to 119,000 USD"),
        (scenes.fewer, "Only Dunn & Sons is quick enough."),
    ],
)
def test_an_honest_no_comes_with_its_reasons(read, screen, scene, said):
    run = scene()
    assert said in read(run)
    assert said in screen("show", run)
    assert said not in read(run, "--plans-only")


def test_a_pass_says_what_nothing_checked(read):
    assert "Limits None set so no cost or date was checked" in read(make_run([batch(*GOOD)]))
    text = read(make_run([batch(CHEAP, SPLIT, QUICK)], SOURCING))
    assert re.search("lead time. by arithmetic .*Not checked: .*Constraint: No supplier", text)


def test_a_reviewer_takes_over_the_constraints_and_its_quote_is_marked_in_place(read):
    fault = {"kind": "unsupported", "quote": "casts its share", "why": "It has no foundry."}
    reviewer = ScriptedModel([{"faults": [fault]}] + [{"faults": []}] * 9)
    plans = batch(CHEAP, SPLIT, QUICK), batch(scenes.BEATEN)
    text = read(make_run(plans, SOURCING, reviewer=reviewer))
    assert "before inspection. by the reviewer" in text
    assert "It did not pass the review." in text
    assert "Corvo Metals <mark>casts its share</mark>." in Path("page.html").read_text("utf-8")


def test_a_logged_check_counts_the_plans_that_it_was_given(read):
    planner = PlanLoop(model=ScriptedModel([]), reviewer=ScriptedModel([{"faults": []}] * 3))
    text = read(latest(lambda: planner.check([CHEAP, SPLIT, TOO_DEAR, QUICK], SOURCING)))
    assert "Only 3 of the 4 plans pass together; the other missed a limit." in text


def test_words_at_fault_are_marked_on_the_card(read, screen):
    run = make_run([batch(BOASTFUL, CHEAP, QUICK)], SOURCING, policy=WARNING)
    assert "'NSF 61' is not on record for 'Alder Castings'. Quantities" in read(run)
    assert "This credential is not on record." in read(run, "--plans-only")
    assert "certified to <mark>NSF 61</mark>." in Path("page.html").read_text("utf-8")
    assert "certified to »NSF 61«." in screen("show", run)


def test_any_run_of_a_thread_reports_all_of_it_with_the_decision_first(read, screen):
    first = scenes.thread()
    _, _, revision, _, choice = runs = run_folders()
    (text,) = {read(run) for run in runs}
    order = [
        "The decision Plan 2.1: Birch Foundry and Dunn & Sons",
        "Cheapest: 1.1, 13,000 less, but 55 days against 35 allowed.",
        "The line stops on day 35. Chosen by The plant manager",
        "superseded Plan 1.1: Corvo Metals, chosen by The buyer",
        "55 days 20 over the limit",
        "It uses Alder Castings, which is excluded.",
        "Round 2: a revision of plan 1.2 Asked for",
        "Parties dropped Alder Castings added Dunn & Sons",
        "Round 3: 1 more plan Plan 3.1",
        "No plan uses Alder Castings. (Round 2.)",
    ]
    assert sorted(order, key=text.index) == order
    assert "at most 35 days, in place of at most 60 days. Without Alder Castings." in text
    assert "Sooner" not in read(first, "--plans-only")

    changes = "Birch Foundry: 2,000 → 3,000 (1,000 more)", "114,500 → 119,000 USD (4,500 more)"
    assert all(change in text and change in screen("show", revision) for change in changes)
    assert re.match("Chosen: plan 2.1: .*Cost: 119,000 USD.*It supersedes", screen("show", choice))


def test_runs_lists_each_run_under_its_parent(cli):
    scenes.thread()
    lines = [
        " ".join(re.sub(r"\d{8}-\S+", "ID", line).split())
        for line in cli("runs").stdout.splitlines()
    ]
    assert lines[2:6] == [
        "└ ID superseded - - - plan 1, by The buyer: It is the cheapest.",
        "└ ID passed 1 - python:ScriptedModel revises plan 2: Sooner, and without Alder.",
        "└─ ID chosen - - - plan 1, by The plant manager: The line stops on day 35.",
        "└ ID passed 1 - python:ScriptedModel more plans",
    ]
    assert re.search(r"plan 1 of \d{8}-", cli("runs", "--limit", 1).stdout)
    listed = json.loads(cli("runs", "--json").stdout)
    assert listed["runs"][-1]["parent"]["run_id"] == listed["runs"][2]["run_id"]
    assert listed["summary"]["first_try_pass_rate"] == 1, "a choice is no try"


def test_the_choice_of_a_failed_plan_says_so(read, screen):
    text = read(scenes.forced())
    assert "all the same. To sign is to accept this: The plan's cost comes to 148,750" in text
    assert "Limits 1 of 3 missed by the plan that was chosen" in text
    assert "It was chosen all the same." in screen("show", "last")
    assert "plan 5, which failed" in screen("runs")


def test_a_forced_plan_over_a_capacity_gets_its_card_and_no_advice_for_the_model(read):
    over = scenes.order("All from Birch", birch=5000)
    run = make_run([batch(CHEAP, SPLIT, over), batch(QUICK)], SOURCING)
    loop.choose(run, 4, by="The buyer", reason="Birch will stretch.", force=True)
    text = read(run)
    assert (
        "2,000 more than the 3,000 that can be supplied. Otherwise choose one that passed" in text
    )
    assert "Limits Not met" in text
    assert re.search(
        "This plan failed the checks. .* All from Birch .* 5,000 . 23.00 115,000", text
    )
    assert "elsewhere" not in text


def test_a_best_total_that_no_plan_has_is_named_and_priced(read, screen):
    run = make_run([batch(CHEAP, SPLIT, scenes.BEATEN)], SOURCING)
    said = "The best possible lead time, 21 days, is from Dunn & Sons: cost 122,750 USD."
    assert said in read(run)
    assert said in screen("show", run)


def test_a_revision_that_is_impossible_heads_the_page(read):
    first = make_run([batch(CHEAP, SPLIT, QUICK)], SOURCING)
    planner = PlanLoop(model=ScriptedModel([]))
    latest(lambda: planner.revise(first, 1, "Far cheaper.", limits={"cost": 1000}))
    text = read(first)
    assert re.search("The latest request could not be met. No plan can meet.*Outcome Imposs", text)
    assert "Limits Cannot be met" in text
    assert re.search("Round 2: .*Far cheaper.*No plan can meet", text)


def test_a_thread_with_a_changed_or_missing_run_warns(read, cli):
    first = scenes.thread()
    _, old_choice, revision, more, choice = run_folders()
    log = choice / "events.jsonl"
    log.write_bytes(log.read_bytes().replace(b"The plant manager", b"Somebody else"))
    text = read(first)
    assert "The log of a choice was tampered with" in text
    assert "The decision, as claimed" in text
    assert json.loads(cli("report", first, "--json").stdout)["status"] == "tampered"

    shutil.rmtree(choice), shutil.rmtree(first)
    text = read(revision)
    assert text.count(f"Run {first.name} is missing") == 1
    assert "Log incomplete" in text
    shutil.rmtree(revision), shutil.rmtree(more)
    assert "which is missing" in cli("report", old_choice).stderr
