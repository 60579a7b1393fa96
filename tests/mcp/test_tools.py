import asyncio
import json
from pathlib import Path

import pytest

from loop import replay
from loop.mcp import progress
from tests.loopback import KEY, Answer, error
from tests.mcp.serving import call, generate, in_process, refusal
from tests.samples import GOOD, REPAIR, REQUEST, batch, retitled, write

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("answer", "settings", "outcome", "plans"),
    [
        (batch(REPAIR, retitled(REPAIR)), {}, "exhausted", 1),
        (batch(REPAIR), {"budget": {"tokens": 10}}, "budget", 1),
        (error(401, f"{KEY} is wrong"), {}, "model_error", 0),
    ],
)
async def test_a_failed_run_returns_its_result(server, answer, settings, outcome, plans):
    server.script = lambda _: answer
    async with in_process(server, **settings) as client:
        run, _ = await generate(client, REQUEST)
        assert (await call(client, "replay_run", run_id="last"))["outcome"] == outcome
    assert (run["passed"], run["outcome"], len(run["plans"])) == (False, outcome, plans)
    assert run["error"]
    assert KEY not in json.dumps(run)


async def test_runs_at_once_get_their_own_progress(client, server, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.05)
    server.script = lambda _: Answer(json.dumps(batch(*GOOD)), delay=0.3)
    for run, steps in await asyncio.gather(*(generate(client, REQUEST) for _ in range(4))):
        messages = [message for _, message in steps]
        assert "Still working." in messages
        assert [each for each in messages if each != "Still working."] == [
            f"Run {run['run_id']}: asking openai:test for 3 plans.",
            "Attempt 1: asking the model.",
            "Attempt 1: 3 of 3 plans pass together.",
        ]


async def test_a_cancelled_call_ends_its_log(client, server):
    server.script = [Answer(delay=60)]
    calling = asyncio.create_task(generate(client, REQUEST))
    async with asyncio.timeout(20):
        while not server.requests:
            await asyncio.sleep(0.01)
        calling.cancel()
        while not list(Path("runs").glob("*/result.json")):
            await asyncio.sleep(0.01)
    assert (replay("last").status, replay("last").outcome) == ("verified", "interrupted")


async def test_a_new_run_differs_from_an_earlier_one(client, server):
    server.script = [batch(*GOOD)]
    run, _ = await generate(client, REQUEST)
    request = REQUEST | {"differ_from": [f"{run['run_id'][:22]}:2"]}
    verdict = await call(client, "check_plans", plans=GOOD, request=request)
    assert {tuple(f["plans"]) for f in verdict["findings"] if f["code"] == "repeats_earlier"} == {
        (1,)
    }
    server.script = lambda _: batch(*GOOD)
    again, _ = await generate(client, request)
    assert [plan["title"] for plan in again["plans"]] == [GOOD[0]["title"], GOOD[2]["title"]]
    assert (await call(client, "replay_run", run_id="last"))["status"] == "verified"
    assert "starts 2 run ids" in await refusal(client, "replay_run", run_id="2")
    assert "has 2 plans" in await refusal(client, "submit_mesh_task", title="t", plan="last")


async def test_the_operators_policy_wins_and_is_read_once(server):
    policy = write("policy.json", {"frozen": True, "min_candidates": 4})
    async with in_process(server, policy=str(policy)) as client:
        policy.unlink()
        verdict = await call(client, "check_plans", plans=GOOD, policy="default")
    assert "too_few" in [finding["code"] for finding in verdict["findings"]]


async def test_a_broken_plan_is_a_finding(client):
    verdict = await call(client, "check_plans", plans=[*GOOD, {"title": "No roles"}])
    assert ("schema", [3]) in [(each["check"], each["plans"]) for each in verdict["findings"]]


async def test_scan_takes_capabilities_or_tools(client):
    said = ["book a table for two", "reserve a table tonight", "get me a table at eight"]
    twins = [{"id": name, "utterances": said} for name in ("book", "reserve")]
    keep = [{"a": "book", "b": "reserve", "reason": "An old name."}]
    report = await call(client, "scan_capabilities", capabilities=twins, accepted=keep)
    assert report["duplicates"][0]["accepted"] == "An old name."
    own = [tool.model_dump(by_alias=True) for tool in (await client.list_tools()).tools]
    report = await call(client, "scan_capabilities", tools=own)
    assert (report["counts"]["capabilities"], report["duplicates"]) == (len(own), [])


async def test_work_is_checked_before_it_is_submitted(client):
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert "does not prove uniqueness" in tools["get_overlap_suggestions"].description
    task = await call(client, "submit_mesh_task", title="Mend the kettles", plan=REPAIR)
    (found,) = await call(client, "get_overlap_suggestions", title="Mend the kettles", plan=REPAIR)
    assert (found["task_id"], found["candidate_task_id"]) == (None, task["id"])
    assert await call(client, "list_mesh_tasks") == [task]


async def test_one_claim_wins_and_lists_are_filtered(client):
    for domain in "xxy":
        await call(client, "submit_mesh_task", title="Work", domain_id=domain)
    claims = [client.call_tool("claim_mesh_task", {"task_id": 2, "agent_id": a}) for a in "abcdef"]
    (won,) = [
        each.structured_content for each in await asyncio.gather(*claims) if not each.is_error
    ]
    for wanted, ids in [
        ({"claimed_by_agent_id": won["claimed_by_agent_id"]}, [2]),
        ({"status": "ready", "domain_id": "x"}, [1]),
        ({"after": 1, "limit": 1}, [2]),
    ]:
        assert [task["id"] for task in await call(client, "list_mesh_tasks", **wanted)] == ids


@pytest.mark.parametrize(
    ("output", "kept"),
    [("done", "done"), ("7", "7"), ([1, None], [1, None]), ('{"a": 1}', {"a": 1})],
)
async def test_output_is_text_or_data(client, output, kept):
    await call(client, "submit_mesh_task", title="Work")
    await call(client, "claim_mesh_task", agent_id="a")
    task = await call(client, "complete_mesh_task", task_id=1, agent_id="a", output=output)
    assert task["output"] == kept


async def test_mistakes_say_what_to_change(client):
    nameless = REQUEST | {"participants": [{"about": "x"}]}
    for tool, arguments, said in [
        ("get_task", {}, "Did you mean 'get_mesh_task'?"),
        ("list_mesh_tasks", {"mission": "m"}, "Did you mean 'mission_id'?"),
        ("list_mesh_tasks", {"status": "done"}, "status: should be 'ready', 'claimed'"),
        ("get_mesh_task", {}, "task_id: is missing."),
        ("get_mesh_task", {"task_id": 7}, "no task 7"),
        ("get_mesh_task", {"task_id": 2**70}, "task_id: should be less than"),
        ("get_overlap_suggestions", {"task_id": 1, "limit": 51}, "limit: should be less than or"),
        ("get_overlap_suggestions", {"task_id": 1, "title": "t"}, "Give either task_id"),
        ("get_overlap_suggestions", {}, "Give either task_id"),
        ("submit_mesh_task", {"title": " "}, "title: is empty."),
        ("submit_mesh_task", {"title": "t", "plan": {}}, "plan, title: is missing."),
        ("claim_mesh_task", {"agent_id": "a"}, "No matching task is ready."),
        ("find_lessons", {}, "Give either concepts or query."),
        ("scan_capabilities", {}, "Give exactly one"),
        ("generate_plans", {"request": nameless}, "request, participants[1].id: is missing."),
    ]:
        assert said in await refusal(client, tool, **arguments)


async def test_options_are_found_without_a_model(client):
    offer = {"id": "alder", "capabilities": [{"id": "housings", "facts": {"price": 21.5}}]}
    measures = {"units": {"each": 1, "at_least": 3}, "cost": {"each": "price", "prefer": "low"}}
    request = {"goal": "Buy.", "participants": [offer], "measures": measures}
    found = await call(client, "find_options", request=request)
    assert [each["totals"] for each in found["options"]] == [{"units": 3, "cost": 64.5}]
    measures["cost"]["at_most"] = 60
    found = await call(client, "find_options", request=request)
    assert found["relax"][-1] == {"measure": "cost", "at_most": 64.5}
