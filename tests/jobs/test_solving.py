"""The solver in the loop, and a model's word that there are fewer options."""

import json
import sys

import pytest

from loop import InputError, PlanLoop, replay
from tests.forging import forge
from tests.samples import GOOD, REQUEST, batch, changed, events, write
from tests.sourcing import HOUSINGS, ORDERS, order, outcome, with_budget

NO_MORE = {"reason": "Only these can deliver.", "would_need": "More time."}
TWO_OPTIONS = changed(with_budget(117000), exclude=["alder", "fir"])


@pytest.fixture
def no_solver(monkeypatch):
    def uninstall():
        # Those that import it may have been loaded already.
        for name in ("highspy", "loop.solver.guesses", "loop.solver.questions"):
            monkeypatch.setitem(sys.modules, name, None)

    return uninstall


def test_the_best_options_are_logged_and_shown_and_what_is_barred_is_not():
    result, [call] = outcome(HOUSINGS, ORDERS)
    best = result.options.options[0]
    assert result.passed
    assert best.totals["cost"] == result.options.best["cost"] == 112360
    assert f"{best.quantities[0].quantity} of" in call.messages[1]["content"]
    assert '"elm"' not in call.prompt + json.dumps(call.schema)
    assert [event["event"] for event in events(result.path)][:3] == ["start", "options", "call"]
    assert {each.checked_by for each in result.constraints} == {"arithmetic"}


def test_an_impossible_request_calls_no_model(cli, server):
    result, calls = outcome(with_budget(100000))
    assert (result.outcome, calls, result.plans) == ("infeasible", [], [])
    assert "cost" in result.conflict
    assert {"measure": "cost", "at_most": 112360} in result.model_dump()["relax"]
    assert "112,360" in result.error
    assert replay(result.path).status == "verified"
    flags = ["--model", "openai:m", "--base-url", server.base_url("openai")]
    done = cli("run", write("r.json", with_budget(100000)), *flags, "--json")
    assert (done.exit_code, json.loads(done.stdout)["outcome"], server.requests) == (
        1,
        "infeasible",
        [],
    )
    with pytest.raises(InputError, match="No model would be asked"):
        PlanLoop().first_call(with_budget(100000))


def test_feedback_gives_the_quantities_that_would_do():
    wrong = [order(corvo=3000, birch=2000), order(fir=5000), ORDERS[1]]
    result, calls = outcome(HOUSINGS, wrong, ORDERS)
    told = calls[1].messages[1]["content"]
    assert 'Plan 1 would meet every limit with 3800 of "housings" from "birch", 1200 of' in told
    assert "Plan 2 would meet" not in told
    assert result.passed
    assert replay(result.path).status == "verified"


def test_without_the_solver_limits_are_still_checked_and_replay_never_needs_it(no_solver, caplog):
    solved, _ = outcome(HOUSINGS, [order(corvo=3000, birch=2000)], ORDERS)
    no_solver()
    assert replay(solved.path, policy="sourcing").status == "verified"
    result, _ = outcome(HOUSINGS, [order(fir=5000), *ORDERS[:2]], ORDERS[2:])
    assert (result.passed, result.options.status) == (True, "unknown")
    assert "over the limit" in result.rejected[0].reasons[0]
    assert "[solver]" in caplog.text


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda option: option["totals"].update(cost=1), "totals.cost"),
        (lambda option: option["quantities"][0].update(quantity=9900), "does not hold"),
        (lambda option: option["quantities"][0].update(participant="elm"), "cannot be used"),
    ],
)
def test_replay_does_an_options_arithmetic_again(edit, words):
    run = outcome(HOUSINGS, ORDERS)[0].path
    assert "the solver's word that no option is better" in replay(run).on_trust
    forge(run, lambda logged: edit(logged[1]["answer"]["options"][0]))
    assert (replay(run).status, replay(run).line) == ("tampered", 2)
    assert words in replay(run).difference


def test_a_shortfall_is_challenged_once_with_what_is_unused():
    result, calls = outcome(
        REQUEST, batch(*GOOD[:2]) | {"shortfall": NO_MORE}, batch() | {"shortfall": NO_MORE}
    )
    assert (result.outcome, len(result.plans), len(calls)) == ("fewer", 2, 2)
    assert result.shortfall.model_dump() == NO_MORE
    assert "library: shelf" in calls[1].prompt
    assert "You said that no more options exist" in calls[1].prompt
    assert "reason, which nothing checked" in result.error
    assert replay(result.path).status == "verified"


def test_a_challenge_can_bring_the_missing_plan():
    result, _ = outcome(REQUEST, batch(*GOOD[:2]) | {"shortfall": NO_MORE}, GOOD[2:])
    assert (result.outcome, result.shortfall) == ("passed", None)


def test_a_shortfall_that_the_solver_bears_out_is_not_challenged():
    result, calls = outcome(TWO_OPTIONS, batch(ORDERS[0], ORDERS[2]) | {"shortfall": NO_MORE})
    assert (result.outcome, len(calls)) == ("fewer", 1)
    assert "solver proved that no other" in result.error


def test_a_shortfall_that_the_solver_refutes_says_so():
    result, calls = outcome(HOUSINGS, *[batch(ORDERS[0]) | {"shortfall": NO_MORE}] * 2)
    assert (result.outcome, len(calls)) == ("fewer", 2)
    assert "But the solver knows of" in result.error


def test_an_empty_list_is_reported_as_none_offered():
    result, _ = outcome(REQUEST, *[batch()] * 3)
    assert result.outcome == "exhausted"
    assert "offered none" in result.error
