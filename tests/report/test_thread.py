"""Reports and exports of threads that were signed, damaged, erased or written long ago."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import loop
from loop import PlanLoop
from loop.report.export.markdown import markdown
from loop.report.export.workbook import workbook
from loop.report.page import page
from loop.report.story import read_story
from loop.runs.references import find_run
from tests.report import scenes
from tests.report.test_export import sheets
from tests.report.test_report import rechain
from tests.samples import run_folders

GOLDEN = Path(__file__).parents[1] / "golden"


def flip(run, at):
    log = bytearray((run / "events.jsonl").read_bytes())
    log[at] ^= 1
    (run / "events.jsonl").write_bytes(log)


@pytest.mark.parametrize(
    "harm",
    [
        lambda revision, choice: flip(choice, 0),
        lambda revision, choice: flip(choice, 700),
        lambda revision, choice: flip(choice, -9),
        lambda revision, choice: (choice / "events.jsonl").write_bytes(b""),
        lambda revision, choice: shutil.rmtree(revision),
    ],
)
def test_a_superseded_choice_never_becomes_the_decision(read, harm):
    first = scenes.thread()
    harm(*run_folders()[2::2])
    text = read(first)
    assert "superseded Plan 1.1: Corvo Metals" in text
    assert "The decision Plan" not in text
    assert "Log verified" not in text
    assert "## Decision\n\n**Plan" not in loop.export(first, "a.md").read_text("utf-8")
    choices = sheets(loop.export(first, "a.xlsx"))["Choices"]
    assert choices[-1]["Status"] == "superseded"
    assert "stands" not in [row["Status"] for row in choices]


def test_a_forged_total_is_flagged_and_never_printed(read):
    def forge(events):
        events[0]["inputs"]["totals"]["cost"] = events[-1]["result"]["totals"]["cost"] = 99500

    first = scenes.thread()
    rechain(run_folders()[-1], forge)
    for text in (read(first), loop.export(first, "a.md").read_text("utf-8")):
        assert "Do not rely on this page." in text
        assert "99,500 USD" not in text


def test_who_signed_is_named_only_if_that_was_checked(read, screen, cli):
    for key in ("own", "other"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        Path(f"{key}.allowed").write_text(f"buyer {Path(f'{key}.pub').read_text()}")
    run = PlanLoop(model="none").run(scenes.TENDER).path
    loop.choose(run, 1, by="buyer", reason="Cheapest.", sign="own")
    for text in (read(run), screen("show", "last"), read(run, "--signers", "other.allowed")):
        assert "Whose key that is was not checked." in text
        assert "Signed by" not in text
    assert "is not signed by the one whom it names" in text
    written = cli("export", run, "--signers", "other.allowed", "--json").stdout
    assert json.loads(written)["status"] == "unsigned"
    assert "Signed by buyer, whose key SHA256:" in read(run, "--signers", "own.allowed")
    (choice,) = sheets(loop.export(run, "a.xlsx", signers="own.allowed"))["Choices"]
    assert choice["Signature"].startswith("Signed by buyer")


def test_an_erased_round_is_named_with_its_digest_and_nothing_else(read, cli):
    first = PlanLoop(model="none").run(scenes.TENDER)
    request = json.loads(
        json.dumps(scenes.TENDER).replace('"fox"', '"gull"').replace("Fox", "Gull")
    )
    later = loop.update(first, json.loads(json.dumps(request).replace("Gull", "Tern")))
    assert cli("erase", "--participant", "gull").exit_code == 0
    text = read(first.path)
    assert f"Run {later.run_id}, round 2, was erased on" in text
    assert "Log erased" in text
    assert later.digest in text
    assert "Tern" not in text
    assert "erased" in cli("report", later.path).stderr


def test_every_run_of_an_earlier_release_has_a_page_and_exports():
    runs = [find_run(log.parent, "runs") for log in GOLDEN.glob("0.[12].0/**/events.jsonl")]
    stories = [read_story(run) for run in runs if "draft" not in str(run.path.name)]
    assert len(stories) > 50
    for story in stories:
        html = page(story)
        assert "tampered" not in html
        assert "Worked out again: the hash chain" in html or story.doubts
        assert "every prompt, and" not in html, "only its own release can retrace a log"
        assert markdown(story).startswith(b"# ")
        assert workbook(story).startswith(b"PK")
