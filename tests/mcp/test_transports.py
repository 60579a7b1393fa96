"""The command as a real subprocess, under the SDK's client."""

import json
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from loop.errors import InputError
from loop.mcp.http import Endpoint
from tests.mcp.serving import (
    TOKEN,
    call,
    generate,
    http_server,
    model_flags,
    over_http,
    over_stdio,
    refusal,
)
from tests.samples import GOOD, REQUEST, ROOT, THREE_ATTEMPTS

pytestmark = pytest.mark.anyio

MANUAL = (ROOT / "docs/mcp.md").read_text(encoding="utf-8")


async def use_every_tool(client, model):
    """Two agents' day, from plans to a finished task."""
    listed = (await client.list_tools()).tools
    assert {tool.name for tool in listed} == set(re.findall(r"^\| `([a-z_]+)` \|", MANUAL, re.M))
    assert all(tool.output_schema for tool in listed)

    lesson = await call(client, "add_lesson", title="Broken items", text="Test every plug.")
    assert (await call(client, "find_lessons", query=REQUEST["goal"]))[0]["id"] == lesson["id"]

    model.script = list(THREE_ATTEMPTS)
    run, progress = await generate(client, REQUEST)
    assert (run["passed"], run["attempts"], run["model"]) == (True, 3, "openai:test")
    assert "Test every plug." in json.dumps(model.requests[0]["body"])
    assert [number for number, _ in progress] == list(range(1, len(progress) + 1))
    assert run["run_id"] in progress[0][1]
    assert progress[-1][1].startswith("Attempt 3: 3 of")
    replayed = await call(client, "replay_run", run_id=run["run_id"], expect=run["digest"])
    assert replayed["status"] == "verified"
    assert (await call(client, "check_plans", plans=run["plans"], request=REQUEST))["passed"]
    assert (await call(client, "scan_capabilities", request=REQUEST))["counts"]["capabilities"] == 5

    work = {"title": "Saturday repairs", "plan": f"{run['run_id']}:1", "mission_id": "m"}
    first, second, third = [await call(client, "submit_mesh_task", **work) for _ in range(3)]
    assert first["plan"] == run["plans"][0]
    await call(client, "cancel_mesh_task", task_id=third["id"], replaced_by_task_id=first["id"])
    mine, theirs = ({"task_id": first["id"], "agent_id": name} for name in ("a", "b"))
    await call(client, "claim_mesh_task", **mine)
    assert "'a'" in await refusal(client, "claim_mesh_task", **theirs)
    found = await call(client, "get_overlap_suggestions", task_id=second["id"])
    twin = next(each for each in found if each["candidate_task_id"] == first["id"])
    assert (twin["suggested_action"], twin["candidate_claimed_by_agent_id"]) == ("reference", "a")

    sent = await call(client, "send_mesh_message", agent_id="b", recipient_agent_id="a", text="好")
    assert await call(client, "list_mesh_messages", recipient_agent_id="a") == [sent]
    assert (await call(client, "heartbeat_mesh_task", **mine))["status"] == "in_progress"
    await call(client, "complete_mesh_task", **mine, output={"mended": 4})
    assert (await call(client, "get_mesh_task", task_id=first["id"]))["output"] == {"mended": 4}
    for tool in ("release_mesh_task", "fail_mesh_task"):
        claimed = await call(client, "claim_mesh_task", agent_id="b", mission_id="m")
        await call(client, tool, task_id=claimed["id"], agent_id="b")
    tasks = await call(client, "list_mesh_tasks")
    assert [task["status"] for task in tasks] == ["finished", "failed", "cancelled"]
    assert tasks[2]["replaced_by_task_id"] == first["id"]


def status(url, **headers):
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize"}
    hello["params"] = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    headers["Accept"] = "application/json, text/event-stream"
    return httpx2.post(url, json=hello, headers=headers, trust_env=False, timeout=60).status_code


async def test_stdio(server):
    async with over_stdio(*model_flags(server), "--db", "shared.db") as client:
        await use_every_tool(client, server)


def test_ctrl_c_stops_a_server_that_waits_for_input():
    command = [sys.executable, "-m", "loop", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=20) == -signal.SIGINT


async def test_http_with_a_token(server):
    with http_server(*model_flags(server), token=TOKEN) as url:
        async with over_http(url, TOKEN) as client:
            server.script = [{"plans": GOOD}]
            run, progress = await generate(client, REQUEST)
        assert (run["passed"], run["run_id"] in progress[0][1]) == (True, True)
        assert status(url) == 401
        for wrong in ("", TOKEN[:-1], f"{TOKEN}0", TOKEN.upper(), "é" * 20):
            assert status(url, Authorization=f"Bearer {wrong}".strip().encode()) == 401
        assert status(url, Authorization=f"Bearer {TOKEN}", Host="proxy.invalid") == 200


async def test_http_on_loopback_serves_an_older_client_and_no_web_page(server):
    server.script = [{"plans": GOOD}]
    with http_server(*model_flags(server)) as url:
        async with over_http(url, mode="legacy") as client:
            run, progress = await generate(client, REQUEST)
        assert status(url) == 200
        assert status(url, Host="page.invalid") == 421
        assert status(url, Origin="http://page.invalid") == 403
    assert run["passed"]
    assert progress[-1][1] == "Attempt 1: 3 of 3 plans pass together."
    assert not Path("planloop.db").exists()


@pytest.fixture
def no_listening(monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It tried to bind."))


@pytest.mark.usefixtures("no_listening")
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0", "192.0.2.1", "localhost.invalid"])
def test_another_host_needs_a_token(cli, host):
    result = cli("mcp", "--http", "--host", host)
    assert result.exit_code == 2
    assert "needs a token. Set PLANLOOP_MCP_TOKEN" in result.stderr
    assert TOKEN not in repr(Endpoint(host, 0, TOKEN))


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "127.0.0.2", "::1"])
def test_loopback_needs_none_but_a_weak_one_is_refused(host):
    Endpoint(host, 0, "")
    with pytest.raises(InputError, match="16 or more"):
        Endpoint(host, 0, "secret")


@pytest.mark.usefixtures("no_listening")
@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--port", "0"], "Add --http"),
        (["--http", "--model", "gpt"], "is not known"),
        (["--http", "--policy", "./none.yaml"], "cannot be read"),
        (["--http", "--db", "no/such.db"], "cannot be used"),
    ],
)
def test_a_wrong_flag_stops_the_start(cli, flags, said):
    result = cli("mcp", *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


def test_a_port_in_use(cli, server):
    result = cli("mcp", "--http", "--port", server.server_port)
    assert result.exit_code == 2
    assert "Choose another --host or --port" in result.stderr


@pytest.mark.parametrize("missing", ["mcp", "sqlalchemy"])
def test_a_missing_extra_is_named(missing):
    code = f"import sys; sys.modules['{missing}'] = None; from loop.cli import main; main(['mcp'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, input="")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "pip install" in done.stderr
