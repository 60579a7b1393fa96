import asyncio

import pytest
from jsonschema import Draft202012Validator
from mcp import Client

from loop.mcp.app import build
from loop.mcp.workspace import Workspace
from tests.calls import MIGRATION, REWRITE
from tests.databases import POSTGRES, new_database
from tests.mcp.serving import call, generate, in_process, refusal
from tests.runs.threads import one_run
from tests.samples import changed
from tests.sourcing import HOUSINGS, ORDERS, order
from tests.tenders import FASTENERS, tender

pytestmark = pytest.mark.anyio


async def test_an_agent_goes_from_options_to_a_choice(client, server):
    server.script = [
        ORDERS,
        [order(birch=3900, corvo=1100)],
        [order(alder=3000, corvo=1200, fir=800)],
    ]
    run, _ = await generate(client, HOUSINGS)
    assert run["verdict"]["totals"][0]["cost"] == 113160
    on = {"run_id": run["run_id"]}
    revised = await call(client, "revise_plan", **on, plan=1, instruction="Less from Corvo.")
    assert revised["difference"]["totals"][1] == {
        "measure": "cost",
        "before": 113160,
        "after": 113480,
    }
    dear = await call(client, "revise_plan", **on, plan=1, instruction="Less.", limits={"cost": 5})
    assert dear["outcome"] == "infeasible"
    assert (await call(client, "more_plans", **on, n=1))["passed"]
    choice = await call(client, "choose_plan", **on, plan=2, by="Plant", reason="Two sources.")
    assert (await call(client, "replay_run", run_id=choice["run_id"]))["status"] == "verified"
    assert "reads no path" in await refusal(client, "more_plans", run_id=run["path"])


@pytest.fixture
def db(tmp_path):
    with new_database("postgres" if POSTGRES else "sqlite", tmp_path) as address:
        yield address


async def test_of_choices_sent_at_once_to_two_servers_one_stands(server, db):
    run = one_run(db).run_id
    decide = {"run_id": run, "by": "Kim", "reason": "Mine."}
    async with in_process(server, runs=db) as one, in_process(server, runs=db) as other:
        calls = (
            call(each, "choose_plan", **decide, plan=n) for each in (one, other) for n in (1, 2)
        )
        made = sorted(await asyncio.gather(*calls), key=lambda choice: choice["run_id"])
    assert [each["supersedes"] for each in made] == [None, *(each["run_id"] for each in made[:-1])]


async def test_the_listed_schema_takes_what_the_server_takes(client):
    [tool] = (each for each in (await client.list_tools()).tools if each.name == "generate_plans")
    definition = {"name": "ping", "inputSchema": {"type": "object"}}
    agent = MIGRATION["participants"][0] | {"tools": [definition]}
    with_tools = changed(MIGRATION, participants=[agent])
    schema = Draft202012Validator(tool.input_schema)
    for request in (with_tools, changed(FASTENERS, scenarios={})):
        schema.validate({"request": request})
    assert not schema.is_valid({"request": tender(bids=[{"path": "bids.csv"}])})
    assert (await call(client, "check_plans", plans=[REWRITE], request=with_tools))["passed"]


async def test_a_group_of_tools_takes_less_of_an_agents_context(cli):
    async def offered(*groups):
        with Workspace("planloop.db", False, {"runs": "runs"}, groups) as space:
            async with Client(build(space)) as client:
                return {
                    tool.name: tool.model_dump_json() for tool in (await client.list_tools()).tools
                }

    plans, everything = await offered("plans"), await offered()
    assert {"generate_plans", "find_options", "choose_plan"} <= plans.keys()
    assert not {"submit_mesh_task", "add_lesson", "scan_capabilities"} & plans.keys()
    assert sum(map(len, plans.values())) < 32_000
    assert sum(map(len, everything.values())) < 55_000
    assert "Did you mean 'plans'" in cli("mcp", "--tools", "plan").stderr
