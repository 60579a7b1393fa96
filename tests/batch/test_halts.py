import errno
import multiprocessing
import os
import resource

import pytest

from tests.batch.helpers import ThreeAttempts, flags, numbered, statuses, streets, write_lines
from tests.loopback import error
from tests.samples import GOOD, run_folders


@pytest.mark.parametrize(
    ("refusal", "remedy", "workers"),
    [
        (error(401), "The key was refused", 0),
        (error(401), "The key was refused", 2),
        (error(429, type="insufficient_quota"), "quota or credit is spent", 0),
        (error(404), "Check the model's name", 0),
    ],
)
def test_what_would_fail_every_run_is_said_once(batch, server, refusal, remedy, workers):
    server.script = lambda _body: refusal
    done = batch(streets(6), "--jobs", 2, "--workers", workers)
    assert (done.exit_code, done.outcomes) == (3, ["model_error"] * 2 + ["pending"] * 4)
    assert (len(server.requests), len(run_folders())) == (2, 2)
    assert (done.stderr.count(remedy), len(done.summary["halted"])) == (1, 1)
    server.script = lambda _body: {"plans": GOOD}
    again = batch("list.jsonl")
    assert (again.exit_code, again.summary["repeated_calls"]) == (0, 0)


def test_one_model_halts_no_other(cli, server):
    server.script = lambda body: error(404) if body["model"] == "typo" else {"plans": GOOD}
    names = ["typo", "m", "typo", "m"]
    path = write_lines("list.jsonl", [numbered(1, model=f"openai:{name}") for name in names])
    done = cli("batch", path, "--base-url", server.base_url("openai"), "--jobs", 1)
    assert "4 requests: 2 passed, 1 model_error, 1 pending." in done.stdout


def test_a_runs_folder_that_is_a_file_is_bad_input_said_once(cli, server):
    done = cli("batch", streets(3), *flags(server), "--runs", "list.jsonl")
    assert (done.exit_code, done.stderr.count("is not a runs folder")) == (2, 1)


def test_a_missing_key_for_the_usual_model_is_said_once(cli, monkeypatch):
    monkeypatch.setenv("PLANLOOP_MODEL", "anthropic:m")
    done = cli("batch", streets(3))
    assert (done.exit_code, done.stderr.count("needs a key")) == (2, 1)


@pytest.mark.parametrize("syncs", [0, 6], ids=["at once", "in mid-run"])
def test_a_full_disk_leaves_the_rest_pending(batch, server, monkeypatch, syncs):
    server.script, room = ThreeAttempts(), iter(range(syncs))

    def fsync(_file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        done = batch(streets(4), "--jobs", 1)
    assert (done.exit_code, done.outcomes[1:]) == (3, ["pending"] * 3)
    assert (done.stderr.count("No space left"), "Error" in done.stderr) == (1, False)
    assert (batch("list.jsonl").exit_code, statuses()) == (0, ["verified"] * 4)
    assert server.script.repeats() == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_worker_that_can_write_no_more_halts_the_batch(batch, server):
    def script(_body):
        for worker in multiprocessing.active_children():
            resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        return {"plans": GOOD}

    server.script = script
    done = batch(streets(3), "--jobs", 1, "--workers", 1)
    assert (done.outcomes, done.stderr.count("Free some space")) == (["pending"] * 3, 1)
    assert (batch("list.jsonl").exit_code, statuses()) == (0, ["verified"] * 3)
