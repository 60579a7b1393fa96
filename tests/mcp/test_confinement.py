"""Each file here is valid and would be accepted by the library, so only the server refuses it."""

import shutil
from pathlib import Path

import pytest

from loop import PlanLoop, Request
from loop.testing import ScriptedModel
from tests.loopback import Loopback
from tests.mcp.serving import call, refusal
from tests.samples import GOOD, REQUEST, ROOT, batch, write
from tests.tenders import FASTENERS

pytestmark = pytest.mark.anyio


@pytest.fixture
def outside():
    """A real run beside the runs folder."""
    Path("runs").mkdir()
    return PlanLoop(model=ScriptedModel([batch(*GOOD)]), runs="other").run(REQUEST).path


async def refusals(client, **fields):
    """What each tool that takes a request says to one with these fields."""
    request = REQUEST | fields
    return [
        await refusal(client, "generate_plans", request=request),
        await refusal(client, "check_plans", plans=GOOD, request=request),
        await refusal(client, "scan_capabilities", request=request),
        await refusal(client, "find_options", request=request),
        await refusal(client, "why", id="library", request=request),
        await refusal(client, "update_run", run_id="last", request=request),
    ]


def test_each_field_of_a_request_has_been_thought_about():
    """A new field that can name a file, a model or an address needs a rule in InlineRequest."""
    confined = {"sources", "differ_from", "model", "policy", "vocabulary", "details", "tables"}
    inert = {"goal", "context", "participants", "plans", "require", "exclude", "constraints"}
    inert |= {"metadata", "concepts", "measures", "only", "language"}
    inert |= {"as_of", "given", "done_when", "resources", "scenarios", "remarks", "failed_calls"}
    inert |= {"unsettled"}
    confined |= {"tender"}
    assert set(Request.model_fields) == confined | inert


async def test_a_request_names_no_file_or_model(client, server):
    Path("survey.txt").write_text(REQUEST["sources"][0]["text"])
    shutil.copy(ROOT / "configs/default.yaml", "policy.yaml")
    shutil.copy(ROOT / "vocab/collaboration.yaml", "words.yaml")
    write("plans.json", batch(*GOOD))
    for fields, said in [
        ({"sources": [{"id": "survey", "path": "survey.txt"}]}, "Send it as `text`"),
        ({"sources": [{"id": "survey", " PATH": "survey.txt"}]}, "Send it as `text`"),
        ({"participants": [{"id": "agent", "tools": "plans.json"}]}, "names a file"),
        ({"Participants": [{"id": "agent", "TOOLS": "plans.json"}]}, "names a file"),
        *(
            ({"tender": FASTENERS["tender"] | {key: [{"path": "survey.txt"}]}}, "names a file")
            for key in ("lines", "suppliers", "bids")
        ),
        ({"policy": "policy.yaml"}, "no built-in policy"),
        ({"Vocabulary": "./words.yaml"}, "no built-in vocabulary"),
        ({"model": "openai:dearer"}, "chosen by the server's operator"),
        ({"ＭＯＤＥＬ": "local:./weights.gguf"}, "chosen by the server's operator"),
        ({"base_url": server.url}, "not a known key"),
        ({"differ_from": "plans.json"}, "No run matches"),
        ({"Differ-From": ["plans.json:1"]}, "No run matches"),
    ]:
        for text in await refusals(client, **fields):
            assert said in text
    assert not server.requests
    assert not Path("runs").exists()


async def test_no_argument_is_a_path(client, outside):
    shutil.copytree(outside, "runs/1")
    shutil.copy(ROOT / "configs/default.yaml", "policy.yaml")
    for name, data in {"request": REQUEST, "plans": batch(*GOOD), "kept": []}.items():
        write(f"{name}.json", data)
    for tool, arguments, said in [
        ("generate_plans", {"request": "request.json"}, "should be a mapping"),
        ("generate_plans", {"request": REQUEST, "model": "local"}, "not an argument"),
        ("check_plans", {"plans": "plans.json"}, "should be a list"),
        ("check_plans", {"plans": GOOD, "request": "request.json"}, "should be a mapping"),
        ("check_plans", {"plans": GOOD, "policy": "policy.yaml"}, "no built-in"),
        ("check_plans", {"plans": GOOD, "vocabulary": "../vocab/software"}, "no built-in"),
        ("replay_run", {"run_id": "1", "policy": "policy.yaml"}, "no built-in"),
        ("scan_capabilities", {"capabilities": "request.json"}, "should be a list"),
        ("scan_capabilities", {"capabilities": [REQUEST]}, "not a known key"),
        ("scan_capabilities", {"request": REQUEST, "accepted": "kept.json"}, "should be a list"),
        ("scan_capabilities", {"request": REQUEST, "router": "json:loads"}, "not an argument"),
        ("submit_mesh_task", {"title": "t", "plan": "plans.json:1"}, "No run matches"),
    ]:
        assert said in await refusal(client, tool, **arguments)


async def test_a_run_is_named_only_by_its_id(client, outside):
    shutil.copytree(outside, "runs/1")
    shutil.copytree(outside, "beside")
    assert (await call(client, "replay_run", run_id="1"))["status"] == "verified"
    paths = [outside, outside.absolute(), outside / "result.json", f"1/../../{outside}"]
    for name in [*map(str, paths), "beside", "../beside", "..", ".", "", "\0"]:
        assert "No run matches" in await refusal(client, "replay_run", run_id=name)
        for text in await refusals(client, differ_from=[f"{name}:1"]):
            assert "No run matches" in text


@pytest.mark.parametrize("linked", ["", "events.jsonl", "result.json"])
async def test_no_link_leads_out(client, outside, linked):
    link = Path("runs/1", linked)
    if linked:
        shutil.copytree(outside, "runs/1", ignore=shutil.ignore_patterns(linked))
    link.symlink_to((outside / linked).absolute())
    for text in [
        await refusal(client, "replay_run", run_id="last"),
        await refusal(client, "submit_mesh_task", title="t", plan="1:1"),
        *await refusals(client, differ_from="1"),
    ]:
        assert "links to outside" in text


async def test_the_runs_folder_may_itself_be_a_link(client, outside):
    Path("runs").rmdir()
    Path("runs").symlink_to("other")
    assert (await call(client, "replay_run", run_id=outside.name))["status"] == "verified"


async def test_a_details_schema_fetches_nothing(client, server):
    local = write("schema.json", {"type": "object"}).absolute().as_uri()
    plans = [plan | {"details": {"cost": 1}} for plan in GOOD]
    server.script = lambda _: batch(*plans)
    with Loopback() as bystander:
        visits = []
        bystander.verify_request = lambda *connection: visits.append(connection)
        for key in ("$ref", "$dynamicRef"):
            for address in (bystander.url, local):
                details = {"properties": {"cost": {key: address}}}
                for text in await refusals(client, details=details):
                    assert "Refer only to its own parts" in text
        cost = {"$id": f"{bystander.url}/cost", "$schema": bystander.url, "$ref": "#/$defs/n"}
        details = {"$id": bystander.url, "$defs": {"n": {}}, "properties": {"cost": cost}}
        await call(client, "check_plans", plans=plans, request=REQUEST | {"details": details})
        await call(client, "generate_plans", request=REQUEST | {"details": details})
    assert not visits
