"""A full disk, and runs that were damaged or deleted in their folder."""

import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loop.runs.references import find_run
from tests.runs.threads import a_thread, one_run


def ids(run):
    return [link.run_id for link in find_run(run).thread()]


@pytest.mark.parametrize("room", [0, 100])
def test_a_failed_first_write_leaves_no_run(room):
    result = one_run("runs")
    command = [sys.executable, "-B", "-m", "loop", "choose", "last:1", "--by", "K", "--reason", "R"]
    done = subprocess.run(
        command,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Free some space" in done.stderr) == (2, True)
    assert list(Path("runs").glob("2*")) == [result.path]


def test_an_empty_log_that_a_crash_left_is_no_run():
    result = one_run("runs")
    Path("runs/29990101-000000-000000-000000").mkdir()
    Path("runs/29990101-000000-000000-000000/events.jsonl").touch()
    assert find_run("last").name == result.run_id


@pytest.mark.parametrize("loses", [None, "result.json"])
@pytest.mark.parametrize("target", ["brace", "own id", "parent", "job"])
def test_a_run_whose_first_line_is_damaged_stays_in_its_thread(target, loses):
    first, _, more, choice = thread = a_thread("runs")
    texts = {"brace": "{", "own id": more.run_id, "parent": first.run_id, "job": '"plan"'}
    log, text = more.path / "events.jsonl", texts[target].encode()
    log.write_bytes(log.read_bytes().replace(text, text[:-2] + b"#" + text[-1:], 1))
    if loses:
        (more.path / loses).unlink()
    assert ids(first) == ids(choice) == [each.run_id for each in thread]
    assert find_run(first).thread()[2][1:4] == (more.run_id, first.run_id, "plan")


def test_a_choice_whose_log_is_gone_stays_in_its_thread():
    first, *_, choice = a_thread("runs")
    (choice.path / "events.jsonl").unlink()
    assert ids(first)[-1] == choice.run_id


def test_a_choice_stays_in_its_thread_when_the_run_that_it_chose_is_deleted():
    first, early, more, choice = a_thread("runs")
    shutil.rmtree(more.path)
    assert ids(first) == [first.run_id, early.run_id, choice.run_id]
    assert more.run_id in find_run(first).thread()[-1].related
