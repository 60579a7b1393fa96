import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from loop import PlanLoop, PlanLoopError
from loop.testing import ScriptedModel
from tests.loopback import error
from tests.samples import (
    GOOD,
    LESSONS,
    REPAIR,
    REQUEST,
    SHELF,
    THREE_ATTEMPTS,
    batch,
    changed,
    plan,
    retitled,
    write,
)


@pytest.fixture
def run(cli, server):
    def run(script, *flags):
        server.script = list(script)
        model = ["--model", "openai:m", "--base-url", server.base_url("openai")]
        return cli("run", write("request.json", REQUEST), *model, *flags)

    return run


def test_init_writes_a_request_that_runs_and_never_overwrites(cli):
    assert cli("init", "new work").exit_code == 0
    dry = cli("run", "new work/request.yaml", "--dry-run", "--strategy", "batch")
    assert "Write 3 plans." in dry.stdout
    assert '"enum"' in dry.stdout
    assert not Path("runs").exists()
    assert cli("init", "new work").exit_code == 2


def test_run_shows_progress_then_plans_and_show_repeats_them(run, cli):
    done = run(THREE_ATTEMPTS)
    assert done.exit_code == 0
    assert "Attempt 3" in done.stderr
    for text in (
        'fix (survey: "I mend kettles")',
        "shelf (asserted)",
        "repairer teaches residents: help",
        "Closest pair",
        "Rejected 'Another name' (attempt 1)",
        "cost unknown",
        "Log: runs/",
    ):
        assert text in done.stdout
    assert cli("show", "last").stdout == done.stdout
    assert cli("replay", "last").stdout.startswith("verified")


@pytest.mark.parametrize(
    ("script", "flags", "code", "outcome"),
    [
        ([GOOD], [], 0, "passed"),
        ([[REPAIR]] * 3, [], 1, "exhausted"),
        ([[REPAIR], error(401)], [], 3, "model_error"),
        ([[REPAIR]], ["--budget", "tokens=10"], 3, "budget"),
    ],
)
def test_the_exit_code_and_json_tell_how_a_run_ended(run, script, flags, code, outcome):
    done = run(script, "--json", *flags)
    result = json.loads(done.stdout)
    assert (done.exit_code, result["outcome"]) == (code, outcome)
    assert result == json.loads(Path(result["path"], "result.json").read_bytes())
    assert result["usage"]["output_tokens"] >= 500


def test_differ_from_is_a_flag_too(run):
    run([GOOD])
    result = json.loads(run([GOOD] * 3, "--differ-from", "last:1", "--json").stdout)
    assert [each["title"] for each in result["plans"]] == [LESSONS["title"], SHELF["title"]]


def test_a_models_text_cannot_act_on_the_terminal(run):
    hostile = retitled(REPAIR, "\x1b[2J\x1b]0;x\x07[bold]Hi\nPassed \u202e\ud83d")
    done = run([[hostile, LESSONS, SHELF]])
    assert "[bold]Hi Passed" in done.stdout
    assert not set("\x1b\x07\u202e") & set(done.output)


def test_check_prints_the_verdict_and_says_what_it_did_not_check(cli):
    plans = write("plans.json", batch(*GOOD, retitled(SHELF)))
    done = cli("check", plans, "--json")
    assert (done.exit_code, json.loads(done.stdout)["closest"]) == (
        1,
        {"a": 2, "b": 3, "distance": 0},
    )
    assert "Grounding was not checked" in done.stderr
    assert "error (diversity), plans 3 and 4" in cli("check", plans).stdout
    done = cli("check", write("good.json", GOOD), "--request", write("r.json", REQUEST))
    assert (done.exit_code, "Grounding" in done.output) == (0, False)


def test_check_stays_readable_on_a_thousand_plans(cli):
    done = cli("check", write("plans.json", [REPAIR] * 1000))
    assert "979 more" in done.stdout
    assert len(done.stdout.splitlines()) < 80


def test_check_imports_only_what_it_needs():
    command = [sys.executable, "-X", "importtime", "-m", "loop", "check", write("p.json", GOOD)]
    imported = {
        line.split()[-1]
        for line in subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stderr.splitlines()
    }
    assert "pydantic" in imported
    assert not imported & {"jinja2", "jsonschema", "structlog", "openai", "rich", "asyncio"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "missing.yaml"], "missing.yaml: cannot be read"),
        (["run", "r.json", "--model", "none"], "it has no measures"),
        (["run", "r.json", "--vocab", "sofware"], "Did you mean 'software'"),
        (["run", "r.json", "--differ-from", "last:1"], "No run matches"),
        (["check", "r.json"], "r.json: holds no plans"),
        (["check", "p.json", "--policy", "loose.json"], "loose.json: is not frozen"),
        (["show", "."], "is not a run"),
        (["replay", "nothing"], "No run matches"),
    ],
)
def test_bad_input_exits_2_with_a_message(cli, arguments, expected):
    write("r.json", REQUEST), write("p.json", GOOD), write("loose.json", {})
    done = cli(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert expected in done.stderr


def test_vocab_commands(cli):
    assert [each["name"] for each in json.loads(cli("vocab", "list", "--json").stdout)] == [
        "agent",
        "collaboration",
        "procurement",
        "software",
    ]
    assert "[symmetric]" in cli("vocab", "show", "software").stdout
    mapped = json.loads(cli("vocab", "map", "role", "Client", "wizard", "--json").stdout)
    assert mapped == [{"label": "Client", "to": "receiver"}, {"label": "wizard", "to": None}]
    own = json.loads(cli("vocab", "show", "collaboration", "--json").stdout)
    assert cli("vocab", "check", write("own.json", own)).exit_code == 0
    own["roles"]["funder"]["synonyms"].append("Clients")
    del own["edges"]["teaches"]
    done = cli("vocab", "check", write("own.json", own))
    assert done.exit_code == 1
    assert "'Clients' also stands for 'receiver'" in done.stdout
    assert "operators.training.outline.edges[1].type: 'teaches' is not defined" in done.stdout


def test_replay_takes_many_runs_and_fails_if_any_does(run, cli):
    paths = [json.loads(run([GOOD], "--json").stdout)["path"] for _ in range(2)]
    strict = write("strict.json", {"frozen": True, "min_distance": 0.9})
    done = cli("replay", *paths, "--policy", strict)
    assert (done.exit_code, "would have turned 2 runs" in done.stdout) == (0, True)
    Path(paths[0], "result.json").write_text("{}")
    done = cli("replay", *paths, "--json")
    assert (done.exit_code, [each["status"] for each in json.loads(done.stdout)]) == (
        1,
        ["tampered", "verified"],
    )


def test_runs_filters_and_sums_up(cli):
    for team, replies in (("a", [GOOD]), ("a", THREE_ATTEMPTS), ("b", [""] * 3), ("b", [GOOD])):
        with suppress(PlanLoopError):
            last = PlanLoop(model=ScriptedModel(replies)).run(
                changed(REQUEST, metadata={"team": team})
            )
    (last.path / "result.json").unlink()

    def found(*flags):
        return json.loads(cli("runs", "--json", *flags).stdout)

    summary = found()["summary"]
    assert summary["outcomes"] == {"passed": 2, "exhausted": 1, "incomplete": 1}
    assert (summary["first_try_pass_rate"], summary["mean_attempts"]) == (1 / 3, 7 / 3)
    assert (summary["findings"]["schema/empty"], summary["strays"]) == (3, {"operator:magic": 1})
    assert (summary["usage"]["cost"], summary["warning"]) == (None, None)
    filters = [
        ("--metadata", "team=b"),
        ("--outcome", "exhausted"),
        ("--model", "scripted"),
        ("--until", "2020-01-01"),
        ("--since", "2020-01-01"),
    ]
    assert [len(found(*each)["runs"]) for each in filters] == [2, 1, 4, 0, 4]


def test_runs_warns_when_batches_keep_scoring_one(cli):
    apart = [
        plan("t", operator, [role], [], [])
        for operator, role in (
            ("pooling", "library supplier shelf"),
            ("exchange", "residents partner errands"),
            ("training", "repairer funder fix"),
        )
    ]
    for _ in range(3):
        PlanLoop(model=ScriptedModel([apart])).run(REQUEST)
    assert "3 of the last 3 batches scored 1.0" in cli("runs").stdout


def test_a_moved_run_resumes_with_another_model_and_is_not_last(run, cli, server):
    stopped = run([error(404)], "--json")
    assert "--base-url URL" in stopped.stderr
    assert "diversity" not in cli("show", "last").stdout
    moved = Path(json.loads(stopped.stdout)["path"]).rename("runs/sample")
    server.script = [GOOD]
    again = ["resume", moved, "--model", "openai:right", "--base-url", server.base_url("openai")]
    assert json.loads(cli(*again, "--json").stdout)["model"] == "openai:right"
    newest = json.loads(run([GOOD], "--json").stdout)["run_id"]
    assert newest in cli("replay", "last").stdout
    moved = moved.rename("elsewhere")
    assert [cli(command, moved).exit_code for command in ("resume", "replay")] == [0, 0]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_one_line():
    command = [sys.executable, "-m", "loop", "check", write("p.json", GOOD), "--json"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "No space left" in done.stderr
