"""Every example in docs/embedding.md, run with the real SDKs on a loopback server."""

import asyncio
import json
import runpy
import subprocess
import sys

import pytest
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from starlette.testclient import TestClient

from examples.test_own_rules import REPLIES
from loop import PlanLoop
from tests.loopback import KEY, Answer, error
from tests.samples import GOOD, REPAIR, REQUEST, ROOT, THREE_ATTEMPTS, batch, write

EXAMPLES = ROOT / "examples"
GOAL = {"goal": "Mend our lamps."}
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


def test_the_guide_links_to_every_example():
    guide = (ROOT / "docs" / "embedding.md").read_text(encoding="utf-8")
    assert [path for path in EXAMPLES.glob("*.py") if f"/examples/{path.name})" not in guide] == []


@pytest.mark.parametrize("vendor", CALLS_THE_TOOL)
@pytest.mark.parametrize(
    ("planned", "told"), [(batch(*GOOD), "Fix-it lessons"), (error(401), "The key was refused")]
)
def test_an_agent_is_given_the_plans_or_the_error(server, vendor, planned, told):
    server.script = [Answer(body=CALLS_THE_TOOL[vendor]), planned, "Take the second."]
    assert run(EXAMPLES / f"{vendor}_tool.py", "What now?") == "Take the second.\n"
    _, planning, last = (request["body"] for request in server.requests)
    assert GOAL["goal"] in json.dumps(planning)
    assert "call_1" in json.dumps(last["messages"][-1])
    assert told in json.dumps(last["messages"][-1])


def test_the_web_handler_answers_each_ending(server):
    residents, _, library = REQUEST["participants"]
    repairer = {"id": "repairer", "capabilities": ["fix", "coach"]}
    body = GOAL | {"participants": [residents, repairer, library]}
    server.script = [batch(*GOOD), *[batch(REPAIR)] * 3, error(401)]
    with TestClient(runpy.run_path(EXAMPLES / "web_handler.py")["app"]) as client:
        passed, short, failed = (client.post("/plans", json=body) for _ in range(3))
        wrong = [GOAL, [], body | {"sources": [{"id": "s", "path": "secret.txt"}]}]
        refused = [client.post("/plans", json=each).status_code for each in wrong]
        refused.append(client.post("/plans", content="{").status_code)
    assert (passed.json()["passed"], len(passed.json()["plans"])) == (True, 3)
    assert (short.json()["passed"], len(short.json()["plans"])) == (False, 1)
    assert (failed.status_code, failed.json()["error"]) == (503, "model_error")
    assert refused == [400] * 4


def test_own_rules_map_a_synonym_and_turn_down_a_plan(server):
    server.script = list(REPLIES)
    assert run(EXAMPLES / "own_rules.py").splitlines() == [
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
