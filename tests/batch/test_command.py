import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from loop.runs.references import open_runs
from loop.runtime.live import LiveRun
from tests.batch.helpers import (
    ThreeAttempts,
    flags,
    numbered,
    statuses,
    street,
    streets,
    write_lines,
)
from tests.loopback import error
from tests.samples import GOOD, REPAIR, write

CALL = 1500
"""The tokens of one reply from the loopback server."""


def by_street(body):
    return [{"plans": GOOD}, {"plans": [REPAIR]}, error(400, "too odd")][street(body)]


@pytest.mark.parametrize(
    ("lines", "expected", "code"),
    [
        ([numbered(0)], ["passed"], 0),
        ([numbered(1), numbered(0)], ["exhausted", "passed"], 1),
        (["{", numbered(1), numbered(0)], ["bad_input", "exhausted", "passed"], 2),
        ([numbered(0, policy="none.yaml"), numbered(0)], ["bad_input", "passed"], 2),
        ([numbered(2), "{", numbered(0)], ["model_error", "bad_input", "passed"], 3),
    ],
)
def test_a_failure_stops_no_other_and_sets_the_exit_code(batch, server, lines, expected, code):
    server.script = by_street
    done = batch(write_lines("list.jsonl", lines), "--jobs", 1)
    assert (done.outcomes, done.exit_code) == (expected, code)
    assert "list.jsonl, line 1" in done.stderr
    assert set(statuses()) == {"verified"}


def test_a_fault_in_one_run_stops_no_other(batch, monkeypatch):
    take, faults = LiveRun.take, [ZeroDivisionError()]

    def faulty(self, call, reply):
        if faults:
            raise faults.pop()
        take(self, call, reply)

    monkeypatch.setattr(LiveRun, "take", faulty)
    done = batch(streets(2), "--jobs", 1)
    assert (done.outcomes, done.exit_code) == (["interrupted", "passed"], 3)
    assert "ZeroDivisionError" in done.rows[0]["error"]


def test_jobs_bounds_the_calls_in_flight(batch, server):
    together, flying, peaks = threading.Barrier(3, timeout=20), set(), []

    def script(body):
        flying.add(street(body))
        peaks.append(len(flying))
        together.wait()
        flying.remove(street(body))
        return {"plans": GOOD}

    server.script = script
    assert batch(streets(9), "--jobs", 3).exit_code == 0
    assert max(peaks) == 3


def test_again_it_skips_what_ended_and_resumes_what_stopped(batch, server):
    server.script = by_street
    first = batch(streets(3))
    server.script, server.requests = lambda _body: {"plans": GOOD}, []
    again = batch("list.jsonl")
    assert again.outcomes == ["passed", "exhausted", "passed"]
    assert [row["skipped"] for row in again.rows] == [True, True, False]
    assert [row["run_id"] for row in again.rows] == [row["run_id"] for row in first.rows]
    assert [street(each["body"]) for each in server.requests] == [2]


def test_identical_lines_are_a_run_each(batch, server):
    assert (
        len({row["run_id"] for row in batch(write_lines("a.jsonl", [numbered(1)] * 2)).rows}) == 2
    )
    more = batch(write_lines("a.jsonl", [numbered(1)] * 3))
    assert [row["skipped"] for row in more.rows] == [True, True, False]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("change", "skipped"),
    [
        (["--model", "openai:other"], False),
        (["--option", "seed=2"], False),
        (["--max-tokens", 999], False),
        (["--plans", 4], False),
        (["--policy", "strict.json"], False),
        (["--policy", "default"], True),
        (["--budget", "tokens=99999", "--timeout", 9, "--api-key", "dummy", "--jobs", 2], True),
    ],
)
def test_only_settings_that_shape_plans_make_new_work(batch, change, skipped):
    write("strict.json", {"frozen": True, "min_distance": 0.5})
    batch(streets(1), "--option", "seed=1")
    assert batch("list.jsonl", "--option", "seed=1", *change).rows[0]["skipped"] is skipped


def test_work_is_known_by_content_and_not_by_place(batch):
    Path("a").mkdir()
    Path("a/survey.md").write_text("I mend kettles, and have had apprentices.")
    write("a/policy.json", {"frozen": True})
    sourced = numbered(1, sources=[{"id": "survey", "path": "survey.md"}])
    lines = [numbered(0, policy="policy.json"), sourced, numbered(2)]
    batch(write_lines("a/list.jsonl", lines))
    Path("a").rename("b")
    Path("b/survey.md").write_text("I mend kettles and radios, and have had apprentices.")
    again = batch(write_lines("b/list.jsonl", [numbered(3), *reversed(lines)]))
    assert [row["skipped"] for row in again.rows] == [False, True, False, True]


def test_a_deleted_run_is_done_again(batch):
    shutil.rmtree(batch(streets(2)).rows[0]["path"])
    assert [row["skipped"] for row in batch("list.jsonl").rows] == [False, True]


def test_the_total_budget_holds_across_starts(batch, server):
    server.script = script = ThreeAttempts()
    for _ in range(2):
        done = batch(streets(3), "--jobs", 1, "--total-budget", f"tokens={4 * CALL}")
        assert (done.exit_code, len(server.requests)) == (3, 4)
        assert "--total-budget tokens=N" in done.stderr
    assert done.outcomes == ["passed", "pending", "pending"]
    done = batch("list.jsonl", "--total-budget", f"tokens={9 * CALL}")
    assert (done.exit_code, done.summary["usage"]["output_tokens"]) == (0, 9 * 500)
    assert (script.repeats(), statuses()) == ([], ["verified"] * 3)


def test_totals_in_usd_and_seconds(batch, cli, server):
    unpriced = cli("batch", streets(3), *flags(server), "--total-budget", "usd=1")
    assert (unpriced.exit_code, "input_price" in unpriced.stderr) == (2, True)
    assert batch("list.jsonl", "--total-budget", "seconds=0").outcomes == ["pending"] * 3
    prices = "--budget", "input_price=1000,output_price=0"
    done = batch("list.jsonl", "--jobs", 1, *prices, "--total-budget", "usd=2")
    assert (done.outcomes, done.summary["usage"]["cost"]) == (["passed", "passed", "pending"], 2)


def test_the_budget_of_a_run_is_its_own(batch, server):
    server.script = ThreeAttempts()
    assert batch(streets(2), "--budget", f"tokens={CALL}").outcomes == ["budget"] * 2
    assert batch("list.jsonl", "--budget", f"tokens={3 * CALL}").outcomes == ["passed"] * 2
    assert len(server.requests) == 6


def test_a_dry_run_asks_and_writes_nothing(batch, server):
    done = batch(streets(2), "--dry-run")
    assert (done.outcomes, done.exit_code, server.requests) == (["pending"] * 2, 0, [])
    assert not Path("runs").exists()


def test_a_request_that_another_batch_holds_is_left_to_it(batch, server):
    shutil.rmtree(batch(streets(1)).rows[0]["path"])
    [key] = open_runs().batch_keys()
    with open_runs().claim(key):
        done = batch(streets(2))
    assert done.outcomes == ["bad_input", "passed"]
    assert "another batch" in done.rows[0]["error"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--model", "openai:m", "--total-budget", "dollars=1"], "'dollars' is not a known key"),
        (["--model", "anthropic:m"], "needs a key"),
        (["--model", "mystery"], "is not known"),
    ],
)
def test_a_wrong_setting_is_said_once(cli, args, message):
    done = cli("batch", streets(3), *args)
    assert (done.exit_code, done.stderr.count(message), done.stdout) == (2, 1, "")


def test_the_screen_lists_each_request_and_sums_up(cli, server):
    server.script = by_street
    done = cli("batch", streets(2), *flags(server)[:-1])
    passed, exhausted, _, counts, spent = done.stdout.splitlines()
    assert passed.startswith("passed")
    assert passed.endswith("list.jsonl, line 1")
    assert Path("runs", exhausted.split()[1]).is_dir()
    assert counts == "2 requests: 1 passed, 1 exhausted."
    assert spent.startswith("6,000 tokens, cost unknown")


def test_without_ray_only_ray_is_refused():
    code = "import sys; sys.modules['ray'] = None; from loop.cli import main; main()"
    command = [sys.executable, "-c", code, "batch", streets(1), "--ray", "127.0.0.1:1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "[ray] extra" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "args", [["runs"], ["run", "--model", "none"], ["batch", "--json"], ["compare", "."]]
)
@pytest.mark.parametrize("scheme", ["postgres:/", "mysql://"])
def test_an_address_in_the_wrong_place_keeps_its_password(cli, args, scheme):
    done = cli(args[0], f"{scheme}me:hunter2@127.0.0.1:1/x", *args[1:])
    assert (done.exit_code, "hunter2" in done.stdout + done.stderr) == (2, False)
