import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from loop import (
    AttemptsExhausted,
    BudgetExceeded,
    InputError,
    PlanLoop,
    Reply,
    RunError,
    Usage,
    choose,
    replay,
)
from loop.testing import ScriptedModel
from tests.loopback import Answer
from tests.samples import GOOD, REQUEST, ROOT, THREE_ATTEMPTS, batch, events, write


class ByAttempt:
    def __init__(self):
        self.asked = []

    def complete(self, call):
        self.asked.append(call.attempt)
        usage = Usage(input_tokens=1000, output_tokens=500)
        return Reply(json.dumps(THREE_ATTEMPTS[call.attempt - 1]), usage)


def fine(plans, request):
    return []


def test_a_log_cut_anywhere_resumes_to_the_same_result_without_paying_twice(tmp_path):
    whole = PlanLoop(model=ByAttempt(), checks=[fine]).run(REQUEST)
    lines = (whole.path / "events.jsonl").read_bytes().splitlines(keepends=True)
    for count in range(1, len(lines) + 1):
        for torn in (b"", b"".join(lines[count : count + 1])[:25]):
            run = tmp_path / f"cut-{count}-{len(torn)}"
            run.mkdir(exist_ok=True)
            (run / "events.jsonl").write_bytes(b"".join(lines[:count]) + torn)
            logged = sum(b'"event":"reply"' in line for line in lines[:count])
            model = ByAttempt()
            result = PlanLoop(model=model, checks=[fine]).resume(run)
            assert model.asked == [1, 2, 3][logged:]
            assert (result.plans, result.usage) == (whole.plans, whole.usage)
            assert ("trim" in [event["event"] for event in events(run)]) == bool(torn)
            assert replay(run).status == "verified"


@pytest.mark.parametrize(
    ("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)]
)
def test_a_real_process_is_stopped_and_resumed(server, cli, sent, code):
    server.script = [THREE_ATTEMPTS[0], Answer(delay=20), *THREE_ATTEMPTS[1:]]
    address = ["--base-url", server.base_url("openai")]
    command = ["-m", "loop", "run", write("r.json", REQUEST), "--model", "openai:m", *address]
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True) as process:
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.02)
        assert "another process" in cli("resume", "last", *address).stderr
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == code
    assert replay("last").status == ("incomplete" if sent == signal.SIGKILL else "verified")
    assert "--base-url" in cli("resume", "last").stderr
    result = json.loads(cli("resume", "last", *address, "--json").stdout)
    usage = result["usage"]  # The call that was given up has an estimate.
    assert (result["passed"], usage["cached_tokens"], len(server.requests)) == (True, 300, 4)
    assert usage.get("estimated", False) == (sent != signal.SIGKILL)
    assert replay("last").status == "verified"


def test_a_full_disk_stops_the_run_clearly_and_it_resumes(tmp_path):
    resource = pytest.importorskip("resource")
    model, limits = ByAttempt(), resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill(event):
        if event["event"] == "reply":
            [log] = tmp_path.glob("runs/*/events.jsonl")
            resource.setrlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 100, limits[1]))

    try:
        with pytest.raises(InputError, match="cannot be written"):
            PlanLoop(model=model, on_event=fill).run(REQUEST)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert PlanLoop(model=model).resume("last").passed
    assert (model.asked, replay("last").status) == ([1, 2, 3], "verified")


def test_a_check_that_raises_reaches_the_caller_and_resuming_needs_it_again():
    faults = [KeyError("price list")]

    def priced(plans, request):
        if faults:
            raise faults.pop()

    model = ScriptedModel([batch(*GOOD)])
    with pytest.raises(KeyError):
        PlanLoop(model=model, checks=[priced]).run(REQUEST)
    with pytest.raises(InputError, match=r"user checks \[priced\]"):
        PlanLoop(model=model).resume("last")
    assert PlanLoop(model=model, checks=[priced]).resume("last").passed
    assert (len(model.calls), replay("last").status) == (1, "verified")


def test_resuming_an_ended_run_changes_nothing():
    with pytest.raises(AttemptsExhausted) as first:
        PlanLoop(model=ScriptedModel(["no"] * 3)).run(REQUEST)
    with pytest.raises(AttemptsExhausted) as again:
        PlanLoop().resume("last")
    assert again.value.result == first.value.result


def test_a_changed_log_is_refused():
    with pytest.raises(KeyboardInterrupt):
        PlanLoop(model=ScriptedModel([KeyboardInterrupt()])).run(REQUEST)
    log = replay("last").path / "events.jsonl"
    log.write_bytes(log.read_bytes().replace(b"household", b"garden", 1))
    with pytest.raises(InputError, match="line 1 of its log"):
        PlanLoop(model=ByAttempt()).resume("last")


@pytest.mark.parametrize(
    "budget", [{"tokens": 3000}, {"usd": 0.01, "input_price": 2, "output_price": 10}]
)
def test_a_budget_stops_before_the_next_call_and_holds_until_it_is_raised(budget):
    model = ByAttempt()
    with pytest.raises(BudgetExceeded) as error:
        PlanLoop(model=model, budget=budget).run(REQUEST)
    result = error.value.result
    assert (result.outcome, model.asked, len(result.plans)) == ("budget", [1, 2], 2)
    assert [each.usage.cost for each in result.history] == [0.007 if "usd" in budget else None] * 2
    with pytest.raises(BudgetExceeded):
        PlanLoop(model=model).resume("last")
    assert (
        PlanLoop(model=model, budget={next(iter(budget)): 9000}).resume("last").usage.tokens == 4500
    )
    assert replay("last").status == "verified"


def test_a_time_budget_stops_a_run():
    with pytest.raises(BudgetExceeded, match="seconds"):
        PlanLoop(model=ByAttempt(), budget={"seconds": 0}).run(REQUEST)
    assert replay("last").outcome == "budget"


def cut(scene, count):
    """A released log, as a kill after this many lines left it."""
    lines = (ROOT / "tests/golden" / scene / "events.jsonl").read_bytes().splitlines(keepends=True)
    (run := Path("runs/killed")).mkdir(parents=True)
    (run / "events.jsonl").write_bytes(b"".join(lines[:count]) + lines[count][:20])
    return run, [event["text"] for event in map(json.loads, lines) if event["event"] == "reply"]


@pytest.mark.parametrize("count", range(1, 11))
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_killed_run_of_an_earlier_release_goes_on_as_a_follow_up(release, count):
    run, replies = cut(f"{release}/faulty-plans", count)
    before, unpaid = (run / "events.jsonl").read_bytes(), replies[count // 3 :]
    model = ScriptedModel(unpaid)
    result = PlanLoop(model=model).resume(run)
    assert (result.attempts, len(model.calls)) == (3, len(unpaid))
    assert (run / "events.jsonl").read_bytes() == before
    found = replay(result)
    assert (found.status, [*found.ancestors.values()]) == ("verified", ["verified"])
    assert PlanLoop(model=model).resume(run).run_id == result.run_id
    assert replay(choose(result, 1, by="Kim", reason="Fine.")).status == "verified"


@pytest.mark.parametrize("scene", ["0.2.0/steps", "0.2.0/steps-on-options"])
def test_an_earlier_releases_answers_to_small_questions_are_not_paid_for_again(scene):
    logged = events(ROOT / "tests/golden" / scene)
    run, _ = cut(scene, len(logged) - 1)
    model = ScriptedModel([])
    try:
        result = PlanLoop(model=model).resume(run)
    except RunError as error:
        result = error.result
    titles = [plan["title"] for plan in logged[-1]["result"]["plans"]]
    assert ([plan.title for plan in result.plans], model.calls) == (titles, [])
    assert replay(result).status == "verified"
