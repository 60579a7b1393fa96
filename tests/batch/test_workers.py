import multiprocessing
import os
import signal
import threading
import time
from pathlib import Path

import pytest

from loop.batch import runner
from loop.batch.workers import processes
from loop.batch.workers.pool import Desk, Seat, choose
from loop.lessons import Lessons
from loop.runs.chain import read_start
from loop.runs.folder import run_at
from tests.batch.helpers import (
    ThreeAttempts,
    finding_no_fault,
    numbered,
    statuses,
    street,
    streets,
    write_lines,
)
from tests.loopback import KEY, error
from tests.samples import GOOD, write

TWO = "--workers", 2, "--jobs", 2


def kill_workers():
    for worker in multiprocessing.active_children():
        os.kill(worker.pid, signal.SIGKILL)


@pytest.mark.parametrize(("requests", "expected"), [(3, 0), (8, 2)])
def test_only_a_long_list_starts_processes(batch, server, monkeypatch, requests, expected):
    monkeypatch.setattr(runner, "RUNS_A_PROCESS", 2)
    monkeypatch.setattr(processes, "cores", lambda: 4)
    seen = set()
    server.script = lambda _body: seen.update(multiprocessing.active_children()) or {"plans": GOOD}
    assert (batch(streets(requests)).exit_code, len(seen)) == (0, expected)
    assert statuses() == ["verified"] * requests


def test_workers_write_their_own_runs_in_any_store(batch, server, monkeypatch, place):
    monkeypatch.delattr(Desk, "write")
    server.script = ThreeAttempts()
    done = batch(streets(4), *TWO, "--runs", place)
    assert (done.outcomes, statuses(place)) == (["passed"] * 4, ["verified"] * 4)
    assert batch("list.jsonl", "--runs", place).summary["skipped"] == 4
    assert batch(place, "--dry-run").outcomes == ["pending"] * 4
    assert not Path("runs").exists()


def test_workers_get_files_lessons_and_the_key_from_the_caller(batch, server, monkeypatch):
    monkeypatch.setenv("PLANLOOP_API_KEY", KEY)
    server.script = ThreeAttempts()
    write("mine.json", {"frozen": True, "max_attempts": 7})
    path = write_lines("list.jsonl", [numbered(0, policy="mine.json"), numbered(1)])
    done = batch(path, "--workers", 1, "--jobs", 1, "--db", "team.db", "--learn")
    first, second = (read_start(run_at(Path(row["path"]))).inputs for row in done.rows)
    assert (first.policy.max_attempts, len(first.lessons), len(second.lessons)) == (7, 0, 1)
    assert {each["headers"]["Authorization"] for each in server.requests} == {f"Bearer {KEY}"}
    assert (done.exit_code, statuses()) == (0, ["verified"] * 2)
    with Lessons("team.db") as lessons:
        assert lessons.search(first.request.goal)


def test_workers_review_and_solve_and_a_reviewer_makes_new_work(batch, server):
    server.script = finding_no_fault
    priced = {"id": "fix", "description": "Mends things.", "facts": {"price": 9}}
    too_dear = numbered(1, measures={"cost": {"once": "price", "at_least": 1, "at_most": 5}})
    too_dear["participants"] = [
        {"id": "repairer", "capabilities": [priced]},
        *too_dear["participants"][::2],
    ]
    path = write_lines("list.jsonl", [numbered(0), too_dear])
    reviewer = "--reviewer", "openai:r", "--reviewer-base-url", server.base_url("openai")
    done = batch(path, "--workers", 1, *reviewer)
    assert (done.outcomes, done.exit_code) == (["passed", "infeasible"], 1)
    assert {each["body"]["model"] for each in server.requests} == {"m", "r"}
    assert statuses() == ["verified"] * 2
    assert (batch(path, *reviewer).summary["skipped"], batch(path).summary["skipped"]) == (2, 0)


def test_killed_workers_lose_no_logged_reply_and_their_open_calls_are_counted(batch, server, place):
    attempts, both = ThreeAttempts(), threading.Barrier(2, kill_workers, timeout=60)

    def script(body):
        answer = attempts(body)
        if (attempts.asked[street(body), 2], attempts.asked[street(body), 3]) == (1, 0):
            both.wait()
        return answer

    server.script = script
    done = batch(streets(2), *TWO, "--runs", place)
    assert (done.outcomes, statuses(place)) == (["passed"] * 2, ["verified"] * 2)
    assert (attempts.repeats(), "A worker was lost" in done.stderr) == ([(0, 2), (1, 2)], True)
    assert [row["repeated_calls"] for row in done.rows] == [1, 1]
    assert batch("list.jsonl", "--runs", place).summary["repeated_calls"] == 2


def test_a_run_that_kills_every_worker_stops_no_other(batch, server):
    server.script = lambda body: {"plans": GOOD} if street(body) else kill_workers()
    done = batch(streets(2), "--workers", 1, "--jobs", 1)
    assert (done.outcomes, len(server.requests)) == (["model_error", "passed"], 4)


def test_the_total_budget_holds_across_workers(batch, server):
    server.script = ThreeAttempts()
    done = batch(streets(6), *TWO, "--total-budget", "tokens=6000")
    assert len(server.requests) in (4, 5)  # The other job may have a call on its way.
    assert done.summary["usage"]["output_tokens"] == 500 * len(server.requests)
    assert set(statuses()) == {"verified"}


def test_a_rate_limit_in_one_worker_makes_the_other_wait(batch, server):
    both, limited = threading.Barrier(2, timeout=60), []

    def script(body):
        if not limited:
            both.wait()
            if street(body) == 1:
                time.sleep(0.5)
            else:
                limited.append(time.monotonic())
                return error(429, headers={"retry-after": "1.5"})
        return {"plans": GOOD}

    server.script = script
    done = batch(streets(3), *TWO)
    [third] = [each for each in server.requests if street(each["body"]) == 2]
    assert (done.exit_code, third["at"] - limited[0] > 1.4) == (0, True)
    assert "Trying again" in done.stderr


def test_a_run_does_not_go_back_to_the_machine_that_just_lost_it():
    alive, dying, beside = Seat("alive", 0), Seat("dying", 0), Seat("dying", 1)
    assert choose({alive: 1, dying: 0, beside: 0}, ["alive", "dying"]) == alive
    assert choose({alive: 1, beside: 0}, []) == beside
