"""Which choice stands, what its digest covers, and who signed it."""

import json
import os
import resource
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from loop import InputError, choose, erase, replay
from tests.forging import forge
from tests.golden.deciding import BUYER, new_key
from tests.runs.threads import a_thread, one_run
from tests.samples import run_folders


@pytest.fixture(params=["0.2.0/thread", "today"])
def thread(request, golden):
    """The first run, the choice from it, a follow-up, and the choice from that."""
    if request.param == "today":
        return [each.path for each in a_thread("runs")]
    first, revision, _, early, late = golden(request.param)
    return first, early, revision, late


def exported(cli, run):
    done = cli("export", run, "-o", "out.md", "--json")
    return json.loads(done.stdout)["status"], Path("out.md").read_text()


def test_a_superseded_choice_says_so(thread, cli):
    first, early, _, late = thread
    assert (replay(early).superseded_by, replay(late).superseded_by) == (late.name, None)
    assert f"superseded. The thread's latest is {late.name}" in cli("replay", early).stdout
    assert "**Plan 2.1: " in exported(cli, first)[1]


def test_a_forged_total_is_not_exported(golden, cli):
    first, *_, choice = golden("0.2.0/thread")

    def cheaper(events):
        events[0]["inputs"]["totals"]["cost"] = events[1]["result"]["totals"]["cost"] = 99500

    forge(choice, cheaper)
    status, text = exported(cli, first)
    assert (status, "99,500" in text) == ("tampered", False)


@pytest.mark.parametrize("at", [0, 30, 200, 900, -900, -2, -1, "follow-up"])
def test_a_damaged_choice_does_not_bring_back_the_one_before(thread, cli, at):
    first, early, follow_up, late = thread
    if at == "follow-up":
        shutil.rmtree(follow_up)
    else:
        log = bytearray((late / "events.jsonl").read_bytes())
        log[at] ^= 1
        (late / "events.jsonl").write_bytes(log)
    assert replay(late).status != "verified"
    assert replay(early).superseded_by == late.name
    status, text = exported(cli, first)
    reason = json.loads((early / "result.json").read_bytes())["reason"]
    decision = text.split("## Decision")[1].split("## ")[0]
    [line] = (line for line in decision.splitlines() if reason in line)
    assert status != "verified"
    assert line.startswith("Superseded: ")


def test_one_choice_stands_when_a_superseded_one_is_deleted(thread, cli):
    first, _, _, late = thread
    last = choose(first, 1, by="Kim", reason="After all.")
    shutil.rmtree(late)
    assert cli("runs").stdout.count(" chosen ") == 1
    found = replay(last)
    assert (found.status, late.name in found.difference) == ("incomplete", True)


def test_a_choices_digest_covers_runs_that_it_does_not_follow_from(thread):
    first, _, follow_up, _ = thread
    choice = choose(first, 1, by="Kim", reason="After all.")
    assert choice.thread == {run.name: replay(run).digest for run in run_folders()[:-1]}
    assert replay(choice, expect=choice.digest).status == "verified"
    forge(follow_up, lambda events: events[1].update(time="2020-01-01T00:00:00Z"))
    assert replay(follow_up).status == "verified"
    assert replay(choice, expect=choice.digest).status == "tampered"
    with pytest.raises(InputError, match="is tampered"):
        choose(first, 2, by="Kim", reason="Once more.")


def test_the_later_choice_stands_although_its_machines_clock_was_behind(cli, monkeypatch):
    first, *_, earlier = a_thread("runs")
    monkeypatch.setattr("loop.runtime.launcher.new_run_id", lambda: "20000101-000000-000000-000000")
    later = choose(first, 1, by="Kim", reason="After all.")
    rows = json.loads(cli("runs", "--json").stdout)["runs"]
    standing = [row["run_id"] for row in rows if row["job"] == "choose" and not row["superseded"]]
    assert later.run_id < earlier.run_id
    assert standing == [later.run_id] == [replay(earlier).superseded_by]


@pytest.mark.parametrize("place", ["runs", "runs.db"])
def test_of_choices_made_at_once_each_supersedes_the_one_before(place):
    run, ready = one_run(place), threading.Barrier(4)

    def chosen(number):
        ready.wait()
        return choose(run, number, by="Kim", reason="Mine.", runs=place)

    with ThreadPoolExecutor(4) as pool:
        choices = sorted(pool.map(chosen, [1, 2, 3, 1]), key=lambda choice: choice.run_id)
    ids = [choice.run_id for choice in choices]
    assert [choice.supersedes for choice in choices] == [None, *ids[:-1]]
    assert [replay(each, runs=place).superseded_by for each in choices] == [ids[-1]] * 3 + [None]


@pytest.mark.parametrize("after", ["start", "end"])
def test_a_disk_that_fills_in_mid_choice_leaves_the_earlier_choice(after):
    first, *_, standing = a_thread("runs")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill(event):
        if event["event"] == after:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))

    try:
        with pytest.raises(InputError, match="cannot be written") as error:
            choose(first, 1, by="Kim", reason="After all.", on_event=fill)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "choose again" in str(error.value)
    assert (replay("last").digest, replay("last").superseded_by) == (standing.digest, None)


@pytest.fixture
def signed():
    """A choice that Kim signed, where both Kim and Lee are allowed."""
    keys = dict([new_key("kim", '"Kim Ng"'), new_key("lee", "lee@example.org")])
    Path("signers").write_text("# Buyers\r\n" + "".join(keys.values()).replace("\n", "\r\n"))
    return choose(one_run("runs"), 1, by="Kim Ng", reason="Simple.", sign="kim")


def test_a_signature_is_confirmed_only_by_signers(signed, cli):
    [alone] = replay(signed).signatures
    [known] = replay(signed.parent.run_id, signers="signers").signatures
    assert (alone.confirmed, known.confirmed, known.key) == (False, True, alone.key)
    done = cli("replay", "last", "--signers", "signers")
    assert (done.exit_code, "is signed by Kim Ng" in done.stdout) == (0, True)


@pytest.mark.parametrize("key", [None, "lee", "stranger"])
def test_a_choice_that_its_by_did_not_sign_fails_its_whole_thread(signed, cli, key):
    new_key("stranger", "")
    choose(signed.parent.run_id, 2, by="Kim Ng", reason="Not Kim's words.", sign=key)
    for run in run_folders():
        assert (replay(run).status, replay(run, signers="signers").status) == (
            "verified",
            "unsigned",
        )
    assert cli("replay", "last", "--signers", "signers").exit_code == 1


def test_a_signature_covers_the_reason_and_the_runs_before(signed):
    first, choice = run_folders()
    forge(first, lambda events: events[2].update(model="a dearer model"))
    assert replay(first).status == "verified"
    assert replay(first, signers="signers").status == "tampered"

    def follow(events):
        for part in (events[0]["inputs"], events[1]["result"]):
            part["parent"]["digest"] = part["thread"][first.name] = replay(first).digest

    forge(choice, follow)
    assert "not one of line 1" in replay(choice).difference
    forge(choice, lambda events: events[1]["result"].pop("signature"))
    assert (replay(choice).status, replay(choice, signers="signers").status) == (
        "verified",
        "unsigned",
    )


def test_a_key_counts_only_while_it_is_valid(signed):
    for limit, status in (("valid-before", "unsigned"), ("valid-after", "verified")):
        Path("then").write_text(f'"Kim Ng" {limit}="20200101" {Path("kim.pub").read_text()}')
        assert replay(signed, signers="then").status == status


def test_a_wrong_key_or_signers_file_is_explained_and_records_nothing(signed, monkeypatch):
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    before = run_folders()
    for key, words in (("nowhere", "is no file"), ("signers", "cannot sign")):
        with pytest.raises(InputError, match=words):
            choose("last", 2, by="Kim Ng", reason="Again.", sign=key)
    for file in ("kim.pub", "kim"):
        with pytest.raises(InputError, match="line 1: is no allowed signer"):
            replay(signed, signers=file)
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(InputError, match="Install OpenSSH"):
        replay(signed, signers="signers")
    assert (run_folders(), replay(signed).status) == (before, "verified")


def test_the_golden_choices_are_signed(golden):
    found = replay(golden("award")[0], signers="runs/signers")
    assert [(each.by, each.confirmed) for each in found.signatures] == [(BUYER, True)] * 2


def test_erased_is_never_taken_for_verified(signed, cli):
    erase("library")
    for run in run_folders():
        assert replay(run, signers="signers").status == "erased"
        assert cli("replay", run).exit_code == 1
    assert replay(signed, expect=signed.digest).status == "erased"
    assert replay(signed, expect="0" * 64).status == "tampered"


def test_a_run_that_outlives_its_ancestors_names_them(golden):
    _, update, last = golden("erased")
    found = replay(last)
    assert (found.status, found.outcome) == ("erased", "passed")
    assert found.ancestors == {update.name: "erased"}
    log = update / "events.jsonl"
    log.write_text(log.read_text().replace(replay(update).digest, "0" * 64))
    assert replay(last).status == "tampered"
