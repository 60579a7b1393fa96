import json
import threading
from pathlib import Path

import pytest

from loop import erase
from loop.batch.deferred import courier
from loop.batch.state import Spending
from tests.batch.helpers import (
    ThreeAttempts,
    finding_no_fault,
    numbered,
    start,
    statuses,
    street,
    wait_for,
    write_lines,
)
from tests.batch.vendors import EXPIRE, Batch, Vendors
from tests.loopback import KEY, Answer, error
from tests.samples import GOOD

MODELS = {"anthropic": "anthropic:claude-sonnet-5-5", "openai": "openai:gpt-5.5"}


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(courier, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(courier, "DOUBT", 0.05)


@pytest.fixture
def server():
    with Vendors(lambda _body: {"plans": GOOD}) as running:
        yield running


@pytest.fixture(params=MODELS)
def flags(request, server):
    write_lines("list.jsonl", map(numbered, range(2)))
    reach = "--base-url", server.base_url(request.param), "--api-key", KEY
    return ["list.jsonl", "--model", MODELS[request.param], *reach, "--json"]


def for_vendor(name):
    return pytest.mark.parametrize("flags", [name], indirect=True)


@pytest.fixture
def deferred(cli, flags):
    def run(*args):
        done = cli("batch", *flags, "--deferred", *args)
        report = json.loads(done.stdout)
        done.rows, done.summary = report["requests"], report["summary"]
        done.outcomes = [row["outcome"] for row in done.rows]
        return done

    return run


@pytest.fixture
def left_waiting(deferred, server, monkeypatch):
    """A start whose time runs out once it has sent its first round."""
    server.held = True
    with monkeypatch.context() as patch:
        patch.setattr(Spending, "seconds", property(lambda _: 60 * len(server.batches)))
        done = deferred("--total-budget", "seconds=60")
    assert (done.exit_code, done.outcomes, sizes(server)) == (3, ["pending"] * 2, [2])


def sizes(server):
    return [len(batch.requests) for batch in server.batches.values()]


def in_turn(*answers):
    """Street 0 gets these first. Every other call passes."""
    waiting = list(answers)
    return lambda body: waiting.pop(0) if waiting and street(body) == 0 else {"plans": GOOD}


def test_retries_go_round_after_round_at_half_the_price(deferred, cli, flags, server):
    server.script = ThreeAttempts()
    done = deferred("--option", "user=an-option-value")
    assert (done.exit_code, sizes(server), server.requests) == (0, [2, 2, 2], [])
    assert (statuses(), done.summary["repeated_calls"]) == (["verified"] * 2, 0)
    assert {body["user"] for body in server.submitted()} == {"an-option-value"}
    stored = b"".join(path.read_bytes() for path in Path("runs").rglob("*") if path.is_file())
    assert (KEY.encode() in stored, b"an-option-value" in stored) == (False, False)
    at_once = json.loads(cli("batch", *flags, "--runs", "others").stdout)["summary"]["usage"]
    assert at_once["cost"] > 0
    assert done.summary["usage"] == at_once | {"cost": pytest.approx(at_once["cost"] / 2)}


@for_vendor("openai")
def test_the_ledger_is_kept_with_the_runs(deferred, server, place):
    server.script = ThreeAttempts()
    assert (deferred("--runs", place).exit_code, sizes(server)) == (0, [2, 2, 2])
    assert (statuses(place), Path("runs").exists()) == (["verified"] * 2, False)


def test_started_again_it_waits_for_what_it_sent(deferred, cli, flags, server, left_waiting):
    for other in (["batch", *flags], ["resume", "last", *flags[1:]]):
        assert "would be paid for twice" in cli(*other).stderr
    server.held = False
    assert (deferred().outcomes, sizes(server), server.requests) == (["passed"] * 2, [2], [])
    assert (deferred().summary["skipped"], statuses()) == (2, ["verified"] * 2)


def test_killed_between_submitting_and_noting_it_pays_once(deferred, flags, server):
    killed = threading.Event()
    server.on_create = lambda _batch: killed.wait(60) and None
    with start(*flags, "--deferred") as process:
        try:
            wait_for(lambda: server.batches, process)
        finally:
            process.kill()
            process.wait()
            killed.set()
    [ours] = server.batches.values()
    others = dict(zip("ab", ours.requests.values(), strict=True))
    server.batches["others"] = Batch("others", others, ours.file_id and "their-file")
    done = deferred()
    assert (done.outcomes, list(server.batches)) == (["passed"] * 2, [ours.id, "others"])
    assert (statuses(), done.summary["repeated_calls"]) == (["verified"] * 2, 0)


@pytest.mark.parametrize(
    ("answer", "arrived"),
    [(Answer(reset=True), True), (error(504), True), (error(500), False), (error(429), False)],
    ids=["cut off", "timed out", "failed", "turned away"],
)
def test_a_submission_that_fails_is_sent_again_only_if_it_never_arrived(
    deferred, server, answer, arrived
):
    waiting = [answer]
    server.on_create, server.keeps = lambda _batch: waiting and waiting.pop(), arrived
    assert (deferred().outcomes, sizes(server)) == (["passed"] * 2, [2])
    assert statuses() == ["verified"] * 2


def test_expired_and_failed_items_go_again_and_no_others(deferred, server):
    server.script = in_turn(EXPIRE, error(500), error(400, "Invalid schema"))
    done = deferred()
    assert (done.outcomes, sizes(server)) == (["passed"] * 2, [2, 1, 1, 1])
    assert (done.summary["usage"]["output_tokens"], statuses()) == (1000, ["verified"] * 2)
    assert "json_schema" not in json.dumps(server.submitted()[-1])


@pytest.mark.parametrize(
    ("answers", "rounds", "outcome"),
    [([error(400, "Invalid schema")], 2, "passed"), ([EXPIRE] * 9, 5, "model_error")],
    ids=["the plainer form", "the count of tries"],
)
def test_a_start_that_only_collects_leaves_the_next_what_it_learnt(
    deferred, server, monkeypatch, answers, rounds, outcome
):
    """Each start sends one round or takes one in, and then its time is spent."""
    write_lines("list.jsonl", [numbered(0)])
    server.script, outcomes = in_turn(*answers), []
    server.on_create = lambda _batch: setattr(server, "held", True)

    def progress():
        return len(server.batches) + sum(bool(each.answers) for each in server.batches.values())

    while outcomes in ([], ["pending"]) and len(server.batches) <= rounds:
        server.held, before = False, progress()
        monkeypatch.setattr(
            Spending, "seconds", property(lambda _, n=before: 60 * (progress() - n))
        )
        outcomes = deferred("--total-budget", "seconds=60").outcomes
    assert (outcomes, sizes(server), statuses()) == ([outcome], [1] * rounds, ["verified"])
    assert ("json_schema" in json.dumps(server.submitted()[-1])) == (outcome != "passed")


@for_vendor("openai")
def test_a_run_that_is_erased_while_it_waits_does_not_come_back(deferred, server, left_waiting):
    assert len(erase("repairer").runs) == 2
    assert b"repairer" not in Path("runs/.batch/deferred.db").read_bytes()
    server.held = False
    other = numbered(2, participants=[{"id": "someone", "capabilities": ["errands"]}])
    write_lines("list.jsonl", [other])
    assert deferred().outcomes == ["exhausted"]
    assert statuses() == ["erased", "erased", "verified"]


def test_results_that_come_incomplete_are_fetched_again_and_not_asked_again(deferred, server):
    server.cut = 1
    assert (deferred().outcomes, sizes(server), server.cut) == (["passed"] * 2, [2], 0)


@for_vendor("openai")
def test_reviews_go_to_the_reviewers_own_batch_service(deferred, server, monkeypatch):
    monkeypatch.setenv("PLANLOOP_REVIEWER_API_KEY", KEY)
    server.script = finding_no_fault
    reviewer = "--reviewer", MODELS["anthropic"], "--reviewer-base-url", server.url
    done = deferred(*reviewer)
    written, *reviewed = server.batches.values()
    assert (done.outcomes, statuses(), server.requests) == (["passed"] * 2, ["verified"] * 2, [])
    assert (bool(written.file_id), {batch.file_id for batch in reviewed}) == (True, {None})
    assert done.summary["usage"]["output_tokens"] == 500 * len(server.submitted()) >= 500 * 8


@for_vendor("anthropic")
def test_a_failure_that_was_billed_is_counted(deferred, server):
    server.script = in_turn(Answer("{", stop="schema_enforcement_failed"))
    assert deferred().summary["usage"]["output_tokens"] == 1500
    assert statuses() == ["verified"] * 2


@pytest.mark.parametrize(
    "answers", [[EXPIRE] * 5, [error(400, "too odd")]], ids=["often", "for good"]
)
def test_an_item_that_cannot_be_answered_stops_its_run_until_the_next_start(
    deferred, server, answers
):
    server.script = in_turn(*answers)
    assert (deferred().outcomes, len(sizes(server))) == (["model_error", "passed"], len(answers))
    assert (deferred().outcomes, statuses()) == (["passed"] * 2, ["verified"] * 2)


@for_vendor("openai")
def test_a_full_queue_gets_smaller_rounds(deferred, server):
    write_lines("list.jsonl", map(numbered, range(4)))

    def limit(batch):
        batch.rejection = "token_limit_exceeded" if len(batch.requests) > 2 else None

    server.on_create = limit
    assert (deferred().outcomes, sizes(server)) == (["passed"] * 4, [4, 2, 2])


@for_vendor("openai")
def test_a_large_round_is_split(deferred, server, monkeypatch):
    monkeypatch.setattr(courier, "MOST_BYTES", 1)
    assert (deferred().outcomes, sizes(server)) == (["passed"] * 2, [1, 1])


def test_a_line_separator_in_a_reply_does_not_end_its_line(deferred, server):
    server.script = lambda _body: Answer(f"One\u2028two. {json.dumps({'plans': GOOD})}")
    assert deferred().outcomes == ["passed"] * 2


@for_vendor("openai")
def test_a_round_holds_no_more_than_the_total_budget_allows(deferred, server):
    write_lines("list.jsonl", map(numbered, range(9)))
    done = deferred("--total-budget", "tokens=6000")
    assert (sizes(server), done.outcomes) == ([1, 3], ["passed"] * 4 + ["pending"] * 5)
    assert "--total-budget tokens=N" in done.stderr


def test_a_bad_key_is_said_once_before_any_run_begins(deferred, server):
    server.refusal = error(401, f"{KEY} is wrong")
    done = deferred()
    assert (done.outcomes, statuses()) == (["pending"] * 2, [])
    assert done.stderr.count("[hidden] is wrong") == 1


def test_where_nothing_was_sent_a_batch_can_go_on_in_the_ordinary_way(deferred, cli, flags, server):
    server.refusal = error(404)
    assert deferred().stderr.count("has no batch service") == 1
    assert (cli("batch", *flags).exit_code, statuses()) == (0, ["verified"] * 2)


@for_vendor("anthropic")
def test_calls_that_another_account_holds_are_not_sent_again(deferred, server, left_waiting):
    server.batches.clear()
    done = deferred()
    assert (done.outcomes, sizes(server)) == (["pending"] * 2, [])
    assert "Use the key and address that sent these calls" in done.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--model", "local"], "has no batch service"),
        (["--ray", "auto"], "--ray goes with neither"),
    ],
)
def test_what_cannot_be_deferred_is_refused(cli, args, message):
    done = cli("batch", write_lines("list.jsonl", [numbered(1)]), "--deferred", *args)
    assert (done.exit_code, message in done.stderr) == (2, True)
