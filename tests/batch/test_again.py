"""Logged requests as a batch's input, and what makes one new work."""

import json
import shutil
from pathlib import Path

import pytest

from loop import PlanLoop, choose, compare, erase
from loop.jobs.prompts import built_in
from loop.testing import ScriptedModel
from tests.batch.helpers import numbered, statuses, street, streets, write_lines
from tests.loopback import Loopback
from tests.samples import GOOD, ROOT, events, write


def own_prompt(words):
    Path("prompts").mkdir(exist_ok=True)
    Path("prompts/batch.jinja").write_text(built_in("batch").replace("# Request", words))
    return "--prompts", "prompts"


def test_logged_requests_run_again_with_their_files_gone(batch, server):
    Path("survey.md").write_text("I mend kettles, and have had apprentices.")
    write("mine.json", {"frozen": True, "max_attempts": 7})
    sourced = numbered(1, sources=[{"id": "survey", "path": "survey.md"}], policy="mine.json")
    first = batch(write_lines("list.jsonl", [numbered(0), sourced]), "--jobs", 1, "--runs", "old")
    choose(first.rows[0]["path"], 1, by="Buyer", reason="It is no request.")
    for name in ("survey.md", "mine.json", "list.jsonl"):
        Path(name).unlink()
    done = batch("old", "--jobs", 1)
    bodies = [each["body"] for each in server.requests]
    assert (done.outcomes, statuses(), bodies[2:]) == (["passed"] * 2, ["verified"] * 2, bodies[:2])
    assert events(done.rows[1]["path"])[0]["inputs"]["policy"]["max_attempts"] == 7
    old, new = (events(each.rows[0]["path"])[0]["provenance"] for each in (first, done))
    assert new == old
    assert batch("old").summary["skipped"] == 2


@pytest.mark.parametrize("workers", [0, 1])
def test_another_prompt_is_new_work_and_is_logged(batch, server, workers):
    batch(streets(2))
    assert batch("runs").summary["skipped"] == 2
    done = batch("runs", *own_prompt("# Be bold"), "--workers", workers)
    assert (done.outcomes, done.summary["skipped"]) == (["passed"] * 2, 0)
    assert ["Be bold" in json.dumps(each["body"]) for each in server.requests] == [0, 0, 1, 1]
    assert "Be bold" in events(done.rows[0]["path"])[0]["inputs"]["templates"]["batch"]
    again = batch("runs", *own_prompt("# Be bold"))
    assert (len(again.rows), again.summary["skipped"], statuses()) == (2, 2, ["verified"] * 4)
    assert batch("runs", *own_prompt("# Be brief"), "--dry-run").summary["skipped"] == 0


def test_one_run_is_named_as_for_any_command(batch, server):
    rows = batch(streets(2), "--jobs", 1).rows
    done = batch(rows[0]["run_id"], rows[1]["path"], "--jobs", 1, "--option", "seed=2")
    assert (done.exit_code, [street(each["body"]) for each in server.requests]) == (0, [0, 1] * 2)


def test_what_cannot_run_again_as_it_ran_is_refused(batch, cli, server):
    checked = PlanLoop(model=ScriptedModel([GOOD]), checks=[lambda *_: []]).run(numbered(0))
    [private] = batch(streets(1)).rows
    choice = choose(private["path"], 1, by="Buyer", reason="First.")
    done = batch(checked.path, choice.path, "no-such-run")
    assert done.outcomes == ["bad_input"] * 3
    assert "user checks" in done.rows[0]["error"]
    assert "first run" in done.rows[1]["error"]
    unnamed = cli("batch", private["path"], "--runs", "new", "--dry-run")
    assert (unnamed.exit_code, "--base-url" in unnamed.stderr) == (2, True)


def test_the_same_model_on_another_server_is_new_work(batch, server):
    batch(streets(1))
    with Loopback(server.script) as other:
        elsewhere = "list.jsonl", "--base-url", other.base_url("openai")
        assert [batch(*elsewhere).summary["skipped"] for _ in range(2)] == [0, 1]
    assert (len(other.requests), batch("list.jsonl").summary["skipped"]) == (1, 1)


@pytest.mark.parametrize("workers", [0, 1])
def test_with_no_model_an_edited_table_is_new_work(cli, workers):
    def run(*args):
        done = cli("batch", *args, "--workers", workers, "--json")
        return [(row["outcome"], row["skipped"]) for row in json.loads(done.stdout)["requests"]]

    table = shutil.copytree(ROOT / "examples/sourcing", Path("buying")) / "suppliers.csv"
    assert run("buying", "--model", "none") == [("passed", False)]
    assert run("buying", "--model", "none") == [("passed", True)]
    table.write_text(table.read_text().replace("$2", "$1", 1))
    assert run("buying", "--model", "none") == [("passed", False)]
    assert run("runs", "--runs", "again") == [("passed", False)] * 2
    assert (statuses(), compare("runs", "again").changed) == (["verified"] * 2, [])


def test_an_erased_participant_is_in_no_batch_record_and_is_not_run_again(batch):
    other = {"id": "quokka_works", "capabilities": ["weld"]}
    named = numbered(1, participants=[*numbered(1)["participants"], other])
    batch(write_lines("list.jsonl", [numbered(0), named]))
    assert len(erase("quokka_works").batch_records) == 1
    stored = [path for path in Path("runs").rglob("*") if path.is_file()]
    assert [path for path in stored if b"quokka" in path.read_bytes()] == []
    assert [path for path in Path("runs").rglob("*") if path.stat().st_mode & 0o77] == []
    assert batch("runs", "--runs", "again").outcomes == ["passed"]
    assert compare("runs", "again").notes == ["runs: left out 1 run, erased."]
