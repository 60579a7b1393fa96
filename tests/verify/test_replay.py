import json
import os
import shutil
import subprocess

import pytest

from loop import AttemptsExhausted, Finding, InputError, PlanLoop, replay
from loop.testing import ScriptedModel
from tests.forging import forge
from tests.samples import GOOD, REQUEST, ROOT, THREE_ATTEMPTS, batch, write


@pytest.fixture
def run():
    return PlanLoop(model=ScriptedModel(THREE_ATTEMPTS)).run(REQUEST).path


def test_a_run_can_be_moved_and_replay_writes_nothing(run, tmp_path):
    moved = shutil.move(run, tmp_path / "else where")
    before = {path: path.read_bytes() for path in moved.iterdir()}
    found = replay(moved, policy={"frozen": True, "min_distance": 1})
    assert (found.status, found.verdicts, found.outcome) == ("verified", 3, "passed")
    assert {path: path.read_bytes() for path in moved.iterdir()} == before


def test_the_reason_for_a_failure_is_retraced():
    with pytest.raises(AttemptsExhausted) as failed:
        PlanLoop(model=ScriptedModel([batch(GOOD[0])] * 3)).run(REQUEST)
    run = failed.value.result.path
    assert replay(run).status == "verified"
    forge(run, lambda events: events[-1]["result"].update(error="The library refused."))
    assert "result.error" in replay(run).difference


def test_every_edited_dropped_repeated_or_moved_event_is_caught_and_located(run):
    log = run / "events.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        edits = [
            [*before, line.replace(b'"time":"20', b'"time":"19'), *after],
            [*before, line.replace(b",", b", ", 1), *after],
            [*before, b"{\n", *after],
            [*before, line, line, *after],
            *([[*before, *after], [*before, after[0], line, *after[1:]]] if after else []),
        ]
        for edited in edits:
            log.write_bytes(b"".join(edited))
            found = replay(run)
            assert found.status == "tampered"
            assert found.line in (at + 1, at + 2)


@pytest.mark.parametrize("cut", [0, 1, 50, 3000])
def test_a_log_that_just_stops_is_incomplete(run, cut):
    log = run / "events.jsonl"
    log.write_bytes(log.read_bytes()[:-cut] if cut else b"")
    assert replay(run).status == "incomplete"


def test_a_changed_result_is_caught(run):
    result = json.loads((run / "result.json").read_bytes())
    result["plans"][1]["title"] = "A better title"
    write(run / "result.json", result)
    assert replay(run).status == "tampered"
    assert "plans[2].title" in replay(run).difference


@pytest.mark.parametrize(
    ("edit", "line", "place"),
    [
        (lambda e: e[3]["verdict"].update(passed=True), 4, "verdict.passed"),
        (lambda e: e[3]["verdict"]["pairs"][0].update(distance=0.9), 4, "pairs[1].distance"),
        (lambda e: e[3]["verdict"]["findings"].pop(), 4, "findings"),
        (lambda e: e[2].update(text=json.dumps(batch(*GOOD))), 4, "kept"),
        (lambda e: e[1]["messages"][1].update(content="Write anything."), 2, "prompt[2].content"),
        (lambda e: e[0]["inputs"]["policy"].update(disguise_check=False), 4, "kept"),
        (lambda e: e[0]["inputs"]["policy"].update(frozen=False), 1, "frozen"),
        (
            lambda e: e[0]["inputs"]["templates"].update(batch="{{ ''.__class__.__mro__ }}"),
            1,
            "replayed",
        ),
        (lambda e: e[-1]["result"]["usage"].update(output_tokens=1), 11, "usage.output_tokens"),
        (lambda e: e.__delitem__(slice(4, 10)), 5, "more to ask"),
        (lambda e: e[0]["inputs"]["request"].update(participants="all"), 1, "wrong type"),
        (lambda e: e[0]["inputs"]["request"].update(budget=5), 1, "'budget'"),
        (lambda e: e[-1]["result"]["rejected"][0].update(reasons=["Dear."]), 11, "reasons[1]"),
        (lambda e: e[-1]["result"]["rejected"][0]["reasons"].append("Dear."), 11, "reasons"),
        (lambda e: e[-1]["result"]["plans"][0].pop("stages"), 11, "stages"),
        (lambda e: e[1].update(purpose="review"), 2, "purpose"),
        (lambda e: e[2].update(v=1), 3, "format"),
        (lambda e: e.pop(1), 2, "no call"),
    ],
)
def test_a_forgery_under_a_recomputed_chain_is_caught(run, edit, line, place):
    forge(run, edit)
    found = replay(run)
    assert (found.status, found.line) == ("tampered", line)
    assert place in found.difference


def test_only_expect_catches_a_log_that_is_rewritten_whole(run):
    digest = replay(run).digest
    assert replay(run, expect=digest.upper()).status == "verified"
    forge(run, lambda e: e[2].update(model="a dearer model"))
    assert replay(run).status == "verified"
    assert replay(run, expect=digest).status == "tampered"


def test_a_log_that_names_a_file_does_not_have_it_opened(run):
    forge(run, lambda e: e[0]["inputs"]["request"]["sources"][0].update(path="no/such/file"))
    assert replay(run).status == "verified"


def test_a_later_release_is_not_vouched_for(run):
    forge(run, lambda e: e[0].update(release="99.0"))
    with pytest.raises(InputError, match="none of it is verified"):
        replay(run)


def test_a_newer_format_or_a_folder_that_is_no_run_is_explained(run, tmp_path):
    forge(run, lambda e: e[0].update(v=99))
    with pytest.raises(InputError, match="Upgrade"):
        replay(run)
    with pytest.raises(InputError, match="is not a run"):
        replay(tmp_path)


def test_another_policy_can_turn_a_run_either_way(run):
    stricter = replay(run, policy={"frozen": True, "max_attempts": 2}).what_if
    assert (stricter.turned, stricter.passed) == (True, False)
    assert not replay(run, policy="default").what_if.turned

    def no_first(plans, request):
        return [Finding(code="no", plans=[0], message="No.")] if len(plans) == 3 else []

    with pytest.raises(AttemptsExhausted):
        PlanLoop(model=ScriptedModel([GOOD, "", ""]), checks=[no_first]).run(REQUEST)
    looser = replay("last", policy={"frozen": True, "min_candidates": 2}).what_if
    assert (looser.turned, looser.attempts) == (True, 1)
    assert not replay("last", policy="default").what_if.passed


def test_a_policys_commit_is_shown_to_come_before_the_first_call_or_not(tmp_path):
    def git(*arguments, date="2020-01-01T00:00:00Z"):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        environment = os.environ | {"GIT_COMMITTER_DATE": date}
        subprocess.run(["git", *who, *arguments], check=True, env=environment, capture_output=True)

    def origin():
        result = PlanLoop(model=ScriptedModel([GOOD]), policy="mine.json").run(REQUEST)
        found = replay(result.path).provenance["policy"]
        return found.kind, found.precedes_first_call

    write("mine.json", {"frozen": True})
    git("init")
    assert origin() == ("unproven", None)
    git("add", "mine.json")
    git("commit", "-m", "Freeze")
    assert origin() == ("git", True)
    write("mine.json", {"frozen": True, "min_distance": 0.1})
    assert origin() == ("unproven", None)
    git("commit", "-am", "Loosen", date="2090-01-01T00:00:00Z")
    assert origin() == ("git", False)


def test_a_run_of_one_plan_is_not_turned_by_its_own_policy():
    run = PlanLoop(model=ScriptedModel([GOOD[:1]])).run(REQUEST | {"plans": 1})
    assert not replay(run, policy="default").what_if.turned


@pytest.mark.parametrize("plan", ["", ":1"])
def test_a_forged_result_is_not_printed_as_json_without_a_warning(run, cli, plan):
    assert cli("show", f"{run}{plan}", "--json").stderr == ""
    forge(run, lambda events: events[-1]["result"].update(goal="Another."))
    assert "the log is tampered" in cli("show", f"{run}{plan}", "--json").stderr


def test_a_script_can_give_its_runs_to_options_too(cli):
    assert cli("options", ROOT / "examples/sourcing/request.yaml", "--runs", "a.db").exit_code == 0
    assert os.listdir() == []
