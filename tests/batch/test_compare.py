"""Every reply here is scripted, and every expected figure is worked by hand."""

import json
import random
import re
from pathlib import Path

import pytest

from benchmarks.batch_intervals import CASES, coverage, false_alarms
from loop import AttemptsExhausted, InputError, ModelError, PlanLoop, Reply, Usage, compare
from loop.batch.comparing import interval
from loop.testing import ScriptedModel
from tests.batch.helpers import numbered
from tests.samples import GOOD, REPAIR, THREE_ATTEMPTS, plan

AT_ONCE, AT_LAST, NEVER, BROKEN = [GOOD], THREE_ATTEMPTS, [[REPAIR]] * 3, []


def run(runs, request, replies, **settings):
    """Each reply has 100 tokens, and costs a cent."""
    usage = Usage(input_tokens=60, output_tokens=40, cost=0.01)
    model = ScriptedModel(Reply(json.dumps(each), usage) for each in replies)
    with PlanLoop(model=model, runs=runs, **settings) as planner:
        try:
            return planner.run(request)
        except (AttemptsExhausted, ModelError) as error:
            return error.result


def fill(runs, *scripts, **settings):
    return [run(runs, numbered(n), each, **settings) for n, each in enumerate(scripts)]


def means(found):
    return {name: (each.a, each.b) for name, each in found.figures.items()}


def test_the_figures_are_means_over_the_requests_that_both_have(place):
    old = fill("old", AT_ONCE, AT_LAST, NEVER, AT_ONCE, AT_ONCE)
    new = fill(place, AT_ONCE, AT_ONCE, AT_LAST, NEVER)
    found = compare("old", place)
    assert (found.paired, found.only_a, found.only_b, found.notes) == (4, 1, 0, [])
    assert means(found)["pass_rate"] == (0.75, 0.75)
    assert means(found)["first_try_rate"] == (0.5, 0.5)
    assert (means(found)["attempts"], means(found)["tokens"]) == ((2, 2), (200, 200))
    assert means(found)["cost"] == pytest.approx((0.02, 0.02))
    # A run with one plan has no pair, and these requests have no total.
    assert (found.figures["closest"].requests, found.figures["gap"].requests) == (2, 0)
    assert found.figures["closest"].a == pytest.approx(old[0].verdict.closest.distance)
    assert {each.verdict for each in found.figures.values()} == {"unclear"}
    assert [each.b.runs for each in found.changed] == [[new[n].run_id] for n in (3, 1, 2)]


def test_a_steady_gain_is_better_and_a_few_lucky_requests_are_not(cli):
    fill("old", *[AT_LAST] * 12)
    fill("new", *[AT_ONCE] * 12)
    fill("few", *[AT_ONCE] * 4)
    gains = ["first_try_rate", "attempts", "findings", "tokens", "cost"]
    for a, b, verdict in (("old", "new", "better"), ("new", "old", "worse")):
        figures = json.loads(cli("compare", a, b, "--json").stdout)["figures"]
        told = {name: each["verdict"] for name, each in figures.items()}
        assert told == dict.fromkeys(figures, "unclear") | dict.fromkeys(gains, verdict)
    assert {each.verdict for each in compare("old", "few").figures.values()} == {"unclear"}
    screen = " ".join(cli("compare", "old", "new").stdout.split())
    # Thirteen of -2 and one of 2: the mean is -12/7, its error 2/7, and Student's point 3.012.
    assert re.search(r"attempts 3.00 1.00 -2.00 -2.5[78] to -0.85 12 better", screen)
    assert "12 requests changed." in screen


def test_repeats_of_one_request_count_once():
    for _ in range(12):
        fill("old", AT_LAST)
        fill("new", AT_ONCE)
    attempts = compare("old", "new").figures["attempts"]
    assert (attempts.requests, attempts.difference, attempts.interval) == (1, -2, None)
    assert attempts.verdict == "unclear"


def test_the_gap_is_that_of_the_best_plan_to_the_proven_best():
    prices = {"alder": 100, "birch": 110, "cedar": 125}
    request = {
        "goal": "Get the kettle mended.",
        "participants": [
            "owner",
            *(
                {"id": name, "capabilities": [{"id": "fix", "facts": {"price": price}}]}
                for name, price in prices.items()
            ),
        ],
        "measures": {
            "shops": {"count": "participants", "at_least": 1},
            "cost": {"once": "price", "prefer": "low"},
        },
        "plans": 1,
    }
    for runs, shop in (("old", "cedar"), ("new", "birch")):
        roles = [f"{shop} provider fix", "owner receiver"]
        stages = ["collect owner Carry the kettle over.", f"perform {shop} Rewire it at the bench."]
        stages += [f"hand_over {shop} Give it back with a tag."]
        mend = plan("Mend it", "direct_service", roles, [f"{shop} delivers owner"], stages)
        result = run(runs, request, [[mend]] * 3)
        assert result.passed, result.rejected
    found = compare("old", "new")
    assert (means(found)["gap"], len(found.changed)) == ((0.25, 0.1), 1)


def test_a_stopped_run_is_listed_and_said_to_be_left_out():
    fill("old", AT_ONCE, AT_LAST)
    fill("new", AT_ONCE, BROKEN)
    found = compare("old", "new")
    assert (means(found)["attempts"], found.figures["attempts"].requests) == ((1, 1), 1)
    assert [each.b.outcomes for each in found.changed] == [["model_error"]]
    assert "leave out 1 request" in found.notes[0]


def test_versions_are_not_pooled_and_other_rules_are_named():
    fill("old", AT_ONCE)
    fill("new", AT_LAST)
    fill("new", AT_ONCE, policy={"frozen": True, "min_distance": 0.1})
    found = compare("old", "new")
    assert means(found)["attempts"] == (1, 1)
    assert ("left out 1 run" in found.notes[0], "Laxer rules" in found.notes[1]) == (True, True)


def test_metadata_tells_requests_apart_unless_it_leaves_them_no_partner():
    for runs in ("old", "new"):
        for number in range(2):
            run(runs, numbered(0, metadata={"ticket": number}), AT_ONCE)
        run(runs, numbered(1, metadata={"version": runs}), AT_ONCE)
    found = compare("old", "new")
    assert (found.paired, found.only_a, found.only_b) == (3, 0, 0)


def test_a_damaged_run_is_left_out_and_counted():
    damaged, _ = fill("old", AT_ONCE, AT_ONCE)
    fill("new", AT_ONCE, AT_ONCE)
    (damaged.path / "result.json").write_text("{")
    found = compare("old", "new")
    assert (found.paired, found.notes) == (1, ["old: left out 1 run, unreadable."])


@pytest.mark.parametrize(
    ("other", "message"),
    [("typo.db", "does not exist"), (".", "holds no run"), ("else", "no request in common")],
)
def test_what_cannot_be_compared_is_refused(other, message):
    fill("old", AT_ONCE)
    run("else", numbered(7), AT_ONCE)
    with pytest.raises(InputError, match=message):
        compare("old", other)
    assert not Path("typo.db").exists()


def test_an_interval_by_hand():
    """With 3 and -3 added: mean 1, variance 26/6, and Student's 99.5% point is 3.707."""
    half = 3.707 * (26 / 6 / 7) ** 0.5
    assert interval([1, 1, 2, 3, 0], 0) == pytest.approx((1 - half, 1 + half), abs=0.02)
    low, high = interval([0] * 20, 1)
    assert low < -0.1 < 0.1 < high, "Twenty requests that all passed cannot show that all do."


@pytest.mark.parametrize("size", [5, 30])
def test_intervals_hold_the_true_difference_and_noise_is_seldom_a_verdict(size):
    dice = random.Random(size)
    assert min(coverage(case, size, 200, dice) for case in CASES.values()) >= 0.96
    assert false_alarms(size, 200, dice) <= 0.05


def test_a_mistyped_database_is_not_created(cli):
    done = cli("compare", "sqlite:///typo.db", "sqlite:///typo.db")
    assert (done.exit_code, "does not exist" in done.stderr) == (2, True)
    assert not Path("typo.db").exists()
