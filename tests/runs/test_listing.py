"""`planloop runs`, and what a result says of its listeners."""

import asyncio
import json
import shutil

import pytest

from loop import choose, replay
from loop.readers.policy import load_policy
from loop.runs.chain import read_result
from loop.runs.references import find_run
from loop.testing import ScriptedModel
from tests.runs.threads import a_thread, one_run, planner
from tests.samples import GOOD, REQUEST, ROOT, THREE_ATTEMPTS, batch


def test_rates_under_different_rules_are_kept_apart(cli, place):
    one_run(place)
    planner(place, *THREE_ATTEMPTS).run(REQUEST)
    planner(place, reviewer=ScriptedModel(["{}"] * 9)).check(GOOD, REQUEST)

    def summary():
        return json.loads(cli("runs", "--runs", place, "--json").stdout)["summary"]

    assert (summary()["runs"], summary()["first_try_pass_rate"]) == (3, 1 / 2)
    one_run(place, policy=load_policy("default").model_copy(update={"min_distance": 0.1}))
    rates = [(r["runs"], r["first_try_pass_rate"], r["mean_attempts"]) for r in summary()["rates"]]
    assert (rates, summary()["first_try_pass_rate"]) == ([(2, 1 / 2, 2), (1, 1, 1)], None)
    assert "(2 runs under vocabulary 'collaboration'" in cli("runs", "--runs", place).stdout


def test_a_run_with_no_model_is_no_try(cli):
    assert cli("run", ROOT / "examples/sourcing/request.yaml", "--model", "none").exit_code == 0
    assert json.loads(cli("runs", "--json").stdout)["summary"]["rates"] == []


def test_one_choice_stands_although_a_superseded_one_was_deleted(cli):
    first, early, _, middle = a_thread("runs")
    last = choose(first, 1, by="Kim", reason="On second thoughts.")
    shutil.rmtree(middle.path)
    shown = [line.split() for line in cli("runs").stdout.splitlines()]
    assert [line[1:3] for line in shown if "Kim:" in line] == [
        [early.run_id, "superseded"],
        [last.run_id, "chosen"],
    ]


@pytest.mark.parametrize("awaited", [False, True])
def test_a_listener_that_raises_is_noted_in_the_result(awaited):
    def listener(event):
        if event["event"] in ("start", "end"):
            raise KeyError("sk-secret")

    seen, loop = [], planner("runs", batch(*GOOD), on_event=listener)
    run = loop.arun if awaited else loop.run
    result = run(REQUEST, on_event=seen.append)
    result = asyncio.run(result) if awaited else result
    notes = [f"on_event raised KeyError at the {event} event." for event in ("start", "end")]
    assert (result.passed, result.listener_errors, len(seen)) == (True, notes, 5)
    assert read_result(find_run(result)).listener_errors == notes[:1]
    assert replay(result).status == "verified"
    assert b"sk-secret" not in find_run(result).log()
