"""What a release wrote must verify, open and resume in every later one."""

import json
import random
import shutil
from pathlib import Path

import pytest

from loop import AttemptsExhausted, PlanLoop, replay
from loop.testing import ScriptedModel
from tests.golden.scenes import Dice
from tests.samples import THREE_ATTEMPTS, events, run_folders

HERE = Path(__file__).parent
RUNS = sorted(log.parent for log in HERE.rglob("events.jsonl"))


def each(folders):
    return pytest.mark.parametrize("folder", folders, ids=lambda path: str(path.relative_to(HERE)))


@each(RUNS)
def test_a_released_run_verifies_and_opens(folder, cli):
    found = replay(folder)
    if folder.parent.name == "erased":
        assert found.status == "erased"
        return
    assert (found.status, found.difference) == ("verified", None)
    assert [cli(command, folder).exit_code for command in ("show", "report")] == [0, 0]


@each(sorted(HERE.glob("*/stopped")))
def test_a_stopped_run_resumes(folder):
    model = ScriptedModel(THREE_ATTEMPTS[1:])
    result = PlanLoop(model=model).resume(shutil.copytree(folder, "run"))
    assert (result.attempts, len(model.calls)) == (3, 2)
    assert replay(result).status == replay("run").status == "verified"


@each(sorted(HERE.glob("*/stopped-steps")))
def test_a_run_that_stopped_between_steps_resumes(folder):
    try:
        result = PlanLoop(model=Dice(random.Random(1))).resume(shutil.copytree(folder, "run"))
    except AttemptsExhausted as error:
        result = error.result
    assert len(result.plans) >= 2
    assert replay(result).status == replay("run").status == "verified"


@each(sorted(HERE.glob("*/batch")))
def test_a_finished_batch_stays_finished(folder, cli, server):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    model = events(run_folders()[0])[0]["setup"]["model"]
    flags = ["--model", model, "--base-url", server.base_url("openai"), "--json"]
    summary = json.loads(cli("batch", "requests.jsonl", *flags).stdout)["summary"]
    assert (summary["skipped"], server.requests) == (3, [])
