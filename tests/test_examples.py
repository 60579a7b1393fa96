"""Every example in docs/service.md, run with the real SDKs on a loopback server."""

import asyncio
import json
import runpy
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from starlette.testclient import TestClient

from examples.test_own_rules import REPLIES
from loop import PlanLoop
from tests.databases import POSTGRES, new_database
from tests.loopback import KEY, Answer, error
from tests.samples import GOOD, REPAIR, REQUEST, ROOT, THREE_ATTEMPTS, batch, write

EXAMPLES = ROOT / "examples"
GOAL = {"goal": "Mend our lamps."}
RESIDENTS, _, LIBRARY = REQUEST["participants"]
REPAIRER = {"id": "repairer", "capabilities": ["fix", "coach"]}
BODY = GOAL | {"participants": [RESIDENTS, REPAIRER, LIBRARY]}
TOOL_USE = {"type": "tool_use", "id": "call_1", "name": "make_plans", "input": GOAL}
FUNCTION = {"name": "make_plans", "arguments": json.dumps(GOAL)}
TOOL_CALL = {"type": "function", "id": "call_1", "function": FUNCTION}
CALLS_THE_TOOL = {
    "anthropic": {"role": "assistant", "content": [TOOL_USE], "stop_reason": "tool_use"},
    "openai": {"choices": [{"message": {"role": "assistant", "tool_calls": [TOOL_CALL]}}]},
}


@pytest.fixture(autouse=True)
def _on_loopback(_isolated, server, monkeypatch):
    monkeypatch.setenv("PLANLOOP_MODEL", "openai:m")
    for vendor in ("anthropic", "openai"):
        monkeypatch.setenv(f"{vendor.upper()}_BASE_URL", server.base_url(vendor))
        monkeypatch.setenv(f"{vendor.upper()}_API_KEY", KEY)


def run(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def run_here(monkeypatch, capsys):
    """As `run`, in this process, which has imported the SDKs already."""

    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", [str(script), *arguments])
        runpy.run_path(script, run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_guide_links_to_every_example():
    guide = (ROOT / "docs" / "service.md").read_text(encoding="utf-8")
    assert [path for path in EXAMPLES.glob("*.py") if f"/examples/{path.name})" not in guide] == []


@pytest.mark.parametrize("vendor", CALLS_THE_TOOL)
@pytest.mark.parametrize(
    ("planned", "told"), [(batch(*GOOD), "Fix-it lessons"), (error(401), "The key was refused")]
)
def test_an_agent_is_given_the_plans_or_the_error(run_here, server, vendor, planned, told):
    server.script = [Answer(body=CALLS_THE_TOOL[vendor]), planned, "Take the second."]
    assert run_here(EXAMPLES / f"{vendor}_tool.py", "What now?") == "Take the second.\n"
    _, planning, last = (request["body"] for request in server.requests)
    assert GOAL["goal"] in json.dumps(planning)
    assert "call_1" in json.dumps(last["messages"][-1])
    assert told in json.dumps(last["messages"][-1])


def test_the_web_handler_answers_each_ending(server, monkeypatch):
    monkeypatch.setenv("PLANLOOP_RUNS", "runs.db")
    server.script = [batch(*GOOD), *[batch(REPAIR)] * 3, error(401), error(401)]
    with TestClient(runpy.run_path(EXAMPLES / "web_handler.py")["app"]) as client:
        ids = [client.post("/runs", json=BODY).json()["run_id"] for _ in range(3)]
        passed, short, failed = (client.post(f"/runs/{each}") for each in ids)
        wrong = [GOAL, [], BODY | {"sources": [{"id": "s", "path": "secret.txt"}]}]
        refused = [client.post("/runs", json=each).status_code for each in wrong]
        refused.append(client.post("/runs", content="{").status_code)
        assert client.post("/runs/last").status_code == 404
    assert (passed.json()["passed"], len(passed.json()["plans"])) == (True, 3)
    assert (short.json()["passed"], len(short.json()["plans"])) == (False, 1)
    assert (failed.status_code, failed.json()["error"]) == (503, "model_error")
    assert refused == [400] * 4


@contextmanager
def web_handler():
    """A process that serves the example, and a client for it."""
    with socket.create_server(("127.0.0.1", 0)) as door:
        fd, url = door.fileno(), f"http://127.0.0.1:{door.getsockname()[1]}"
        command = ["-m", "uvicorn", "--app-dir", EXAMPLES, "--fd", str(fd), "web_handler:app"]
        process = subprocess.Popen([sys.executable, *command], pass_fds=[fd])
    with process, httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
        try:
            yield process, client
        finally:
            process.kill()


def test_a_second_handler_finishes_a_run_whose_signed_choice_verifies_anywhere(
    server, cli, monkeypatch, tmp_path
):
    asked_again, killed = threading.Event(), threading.Event()

    def model(_body):
        if len(server.requests) == 1:
            return batch(*GOOD[:2], REPAIR)
        asked_again.set()
        killed.wait(120)
        return batch(GOOD[2])

    server.script = model
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], check=True)
    Path("signers").write_text(f"kim@example.com {Path('key.pub').read_text()}")
    with new_database("postgres" if POSTGRES else "sqlite", tmp_path) as db:
        monkeypatch.setenv("PLANLOOP_RUNS", db)
        with web_handler() as (doomed, first), web_handler() as (_, second):
            run_id = first.post("/runs", json=BODY).json()["run_id"]
            assert asked_again.wait(60)
            assert second.post(f"/runs/{run_id}").status_code == 409
            doomed.kill()
            doomed.wait()
            killed.set()
            finished = second.post(f"/runs/{run_id}").json()
        assert (finished["passed"], len(server.requests)) == (True, 3), "one call is repeated"
        signed = ["--by", "kim@example.com", "--reason", "It is near.", "--sign", "key", "--json"]
        choice = json.loads(cli("choose", f"{run_id}:1", *signed).stdout)
        assert cli("copy", run_id, "--to", "audit").exit_code == 0
        monkeypatch.delenv("PLANLOOP_RUNS")
    Path("test.db").unlink(missing_ok=True)
    assert choice["thread"] == {run_id: finished["digest"]}
    kept = ["--signers", "signers", "--expect", choice["digest"], "--json"]
    found = json.loads(cli("replay", f"audit/{choice['run_id']}", *kept).stdout)
    assert (found["status"], found["signatures"][0]["confirmed"]) == ("verified", True)


def test_own_rules_map_a_synonym_and_turn_down_a_plan(run_here, server):
    server.script = list(REPLIES)
    assert run_here(EXAMPLES / "own_rules.py").splitlines() == [
        "trade by ben (swap): 0 euros",
        "reduce by owner (reduce): 120 euros",
        "hire by agency (hire): 180 euros",
    ]


def test_the_example_test_passes_with_no_model(server):
    output = run("-m", "pytest", "-p", "no:cacheprovider", EXAMPLES / "test_own_rules.py")
    assert ("1 passed" in output, server.requests) == (True, [])


def test_tracing_prints_a_span_for_the_run_and_for_each_call(server):
    server.script = list(THREE_ATTEMPTS)
    output = run(EXAMPLES / "tracing.py", write("request.json", REQUEST))
    *calls, whole = json.loads("[" + output.replace("}\n{", "},{") + "]")
    assert [call["parent_id"] for call in calls] == [whole["context"]["span_id"]] * 3
    assert calls[0]["attributes"]["gen_ai.usage.output_tokens"] == 500
    assert calls[0]["name"] == f"chat {calls[0]['attributes']['gen_ai.request.model']}"
    assert not [key for key in whole["attributes"] if "usage" in key]
    assert whole["attributes"]["planloop.outcome"] == "passed"
    assert "identical" in whole["events"][0]["attributes"]["findings"]


def test_tracing_keeps_concurrent_runs_apart(server):
    server.script = lambda _body: Answer(json.dumps(GOOD), delay=0.05)
    example, exporter = runpy.run_path(EXAMPLES / "tracing.py"), InMemorySpanExporter()
    example["provider"].add_span_processor(SimpleSpanProcessor(exporter))

    async def traced(planner):
        with example["tracer"].start_as_current_span("plan") as span:
            return span, await planner.arun(REQUEST)

    async def together(planner):
        return await asyncio.gather(*(traced(planner) for _ in range(5)))

    with PlanLoop(on_event=example["trace_event"]) as planner:
        runs = asyncio.run(together(planner))
    parents = [span.parent for span in exporter.get_finished_spans()]
    for span, result in runs:
        assert span.attributes["gen_ai.conversation.id"] == result.run_id
        assert parents.count(span.context) == 1
