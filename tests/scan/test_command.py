import json
import sys
from pathlib import Path

import pytest

from tests.scan.helpers import listing


@pytest.fixture(autouse=True)
def _own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_findings_exit_0_and_out_holds_the_json(cli, example):
    done = cli("scan", example, "--out", "duplicate_capabilities.json")
    assert done.exit_code == 0
    assert "track_order and delivery_status  (separability 0.00; basis: lexical)" in done.stdout
    assert "Blind to" in done.stdout
    written = json.loads(Path("duplicate_capabilities.json").read_text())
    assert written == json.loads(cli("scan", example, "--json").stdout)
    assert written["duplicates"][0].keys() >= {"a", "b", "separability", "basis"}


def test_a_router_in_the_working_folder_is_warned_about(cli, example):
    Path("chatty.py").write_text("def route(text):\n    print(text)\n    return 'track_order'\n")
    done = cli("scan", example, "--router", "chatty:route", "--json")
    assert len(json.loads(done.stdout)["confusable"]) == 6
    assert "MODEL CONFUSION: the router mixes up track_order and delivery_status" in done.stderr


def test_a_router_that_fails_to_load_keeps_the_report(cli, example):
    Path("broken.py").write_text("import a_library_that_is_missing\n")
    done = cli("scan", example, "--router", "broken:route")
    assert (done.exit_code, "1 duplicate" in done.stdout) == (0, True)
    assert "while loading with ModuleNotFoundError" in done.stderr


def test_accepted_pairs_stay_listed_and_stale_ones_are_reported(cli, example):
    Path("ok.yaml").write_text(
        "- {a: delivery_status, b: track_order, reason: Two teams own them.}\n"
        "- {a: track_orders, b: ask_weather, reason: Renamed since.}\n"
        "- {a: track_order, b: ask_weather, reason: Fixed since.}\n"
        "- {a: track_order, b: get_forecast}\n"
    )
    report = json.loads(cli("scan", example, "--accepted", "ok.yaml", "--json").stdout)
    assert report["duplicates"][0]["accepted"] == "Two teams own them."
    renamed, fixed, malformed = (each["problem"] for each in report["stale_accepted"])
    assert "Did you mean 'track_order'?" in renamed
    assert "The entry can go" in fixed
    assert "line 4" in malformed
    assert "reason: is missing" in malformed
    assert "Accepted: Two teams own them." in cli("scan", example, "--accepted", "ok.yaml").stdout


def test_skipped_pairs_are_never_shown_as_clean(cli):
    Path("c.json").write_text(json.dumps(listing({"a": ["hi"], "b": ["hi"]})))
    done = cli("scan", "c.json")
    assert "not known to be clean: 1 pair" in done.stdout
    assert "0 duplicates" not in done.stdout


def test_an_id_cannot_act_on_the_terminal(cli, shop):
    texts = shop["track_order"]
    Path("c.json").write_text(json.dumps(listing({"a\x1b[2J": texts, "[red]b": texts})))
    assert "a\ufffd[2J and [red]b" in cli("scan", "c.json").stdout


@pytest.mark.parametrize(("out", "message"), [("c.yaml", "is an input"), ("no/r.json", "written")])
def test_a_bad_out_is_refused(cli, example, out, message):
    Path("c.yaml").write_text(example.read_text())
    done = cli("scan", "c.yaml", "--out", out)
    assert (done.exit_code, message in done.stderr) == (2, True)
    assert Path("c.yaml").read_text() == example.read_text()
