"""Batches as the releases stored them. `released/record.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest

from loop import compare, replay
from loop.batch.deferred import courier
from tests.batch.vendors import Batch, Vendors
from tests.loopback import KEY, Loopback
from tests.samples import GOOD

RELEASES = pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])


@pytest.fixture
def server():
    with Vendors(lambda _body: {"plans": GOOD}) as running:
        yield running


@pytest.fixture
def again(batch, release):
    """Give the command that made one of the archive's batches."""
    with tarfile.open(Path(__file__).with_name("released") / f"{release}.tar.xz") as archive:
        archive.extractall(filter="data")
    same = "--model", "openai:gpt-5.5", "--api-key", KEY, "--option", "seed=1"
    return lambda name, *args: batch(f"{name}.jsonl", "--runs", name, *same, *args)


def logs(name):
    return {path.parent: path.read_bytes() for path in Path(name).glob("*/events.jsonl")}


def skipped(done):
    return [row["skipped"] for row in done.rows]


@RELEASES
def test_what_was_finished_stays_finished(again, server):
    before = logs("finished")
    for args in (["--dry-run"], [], []):
        done = again("finished", *args)
        assert skipped(done) == [True] * len(before)
        assert {Path(row["path"]) for row in done.rows} == set(before)
    assert (server.requests, logs("finished"), done.stderr) == ([], before, "")


@RELEASES
def test_what_was_new_work_then_is_new_work_now(again):
    for change in (["--option", "seed=2"], ["--model", "openai:m"], ["--plans", 4]):
        assert not any(skipped(again("finished", "--dry-run", *change)))
    Path("survey.md").write_text("I mend kettles and radios, and have had apprentices.")
    assert skipped(again("finished", "--dry-run")).count(False) == 1


@pytest.mark.parametrize("release", ["0.2.0"])
def test_an_edited_table_and_another_server_are_new_work(again):
    assert "did not record the server of 11 runs" in again("finished").stderr
    with Loopback() as other:
        elsewhere = again("finished", "--dry-run", "--base-url", other.base_url("openai"))
    assert not any(skipped(elsewhere))
    Path("quotes.csv").write_text(Path("quotes.csv").read_text().replace("21.50", "21.40"))
    assert skipped(again("finished", "--dry-run")) == [True] * 9 + [False] * 2


@RELEASES
@pytest.mark.parametrize("workers", [0, 1])
def test_a_stopped_run_goes_on_from_the_reply_that_it_has(again, server, workers):
    before = logs("stopped")
    done = again("stopped", "--workers", workers)
    assert (done.outcomes, len(server.requests)) == (["passed"] * 2, 2)
    assert done.summary["usage"]["output_tokens"] == 4 * 500
    assert [
        json.loads(Path(r["path"], "result.json").read_bytes())["attempts"] for r in done.rows
    ] == [2, 2]
    assert (skipped(again("stopped")), logs("stopped").items() > before.items()) == (
        [True] * 2,
        True,
    )
    assert [replay(run).status for run in logs("stopped")] == ["verified"] * 4
    assert compare("stopped", "stopped").figures["tokens"].a == 2 * 1500


@pytest.mark.parametrize("release", ["0.2.0"])
def test_replies_that_a_batch_service_holds_are_not_paid_for_again(again, server, monkeypatch):
    monkeypatch.setattr(courier, "FIRST_WAIT", 0.001)
    for name, requests in json.loads(Path("sent.json").read_bytes()).items():
        server.batches[name] = Batch(name, requests, "file-0")
    assert again("waiting").stderr.count("would be paid for twice") == 2
    done = again("waiting", "--deferred")
    assert (done.outcomes, list(server.batches), server.requests) == (
        ["passed"] * 2,
        ["batch_0"],
        [],
    )
    assert done.summary["usage"]["output_tokens"] == 2 * 500
    assert again("waiting", "--deferred").summary["usage"] == done.summary["usage"]
    assert {replay(row["path"]).status for row in done.rows} == {"verified"}


@RELEASES
def test_its_logged_requests_run_again_and_are_compared(again, batch):
    done = batch("finished", "--runs", "today")
    found = compare("finished", "today")
    assert (len(done.rows), "bad_input" in done.outcomes) == (len(logs("finished")), False)
    assert (found.paired > 3, found.only_a, found.only_b) == (True, 0, 0)
