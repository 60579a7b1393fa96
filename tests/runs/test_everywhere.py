"""Every command, call and tool that reads or writes runs, on a database."""

import json
from pathlib import Path

import pytest
import sqlalchemy as sa
from mcp import Client

import loop
from loop.mcp.app import build
from loop.mcp.workspace import Workspace
from loop.runs.references import open_runs
from loop.testing import ScriptedModel
from tests.calls import MIGRATION, REWRITE, calls
from tests.draft.labeller import GOAL, NOTES
from tests.draft.test_command import labelled
from tests.loopback import KEY, error
from tests.mcp.serving import call, in_process, model_flags
from tests.samples import GOOD, REQUEST, batch, changed, write
from tests.tenders import FASTENERS, bid, saved, tender

DEARER = tender(bids=[bid("ash", "bolt", 1.5), *FASTENERS["tender"]["bids"][1:]])
UNHURRIED = changed(MIGRATION, measures={"window": {"finish": "minutes", "at_most": 90}})
THE_REST = calls("add_shadow orders", "backfill orders")
DECISION = "--by", "Kim", "--reason", "It is cheap."


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def planloop(cli, db):
    """Runs a command on the database. Afterwards no folder was made and no password shown."""
    shown = []

    def run(*arguments, code=0):
        done = cli(*arguments, "--runs", db)
        shown.append(done.stdout + done.stderr)
        assert done.exit_code == code, shown[-1]
        return json.loads(done.stdout) if "--json" in arguments else shown[-1]

    yield run
    assert folders() == []
    if "://" in db:
        shown += [path.read_text(errors="replace") for path in Path().iterdir()]
        shown += [each.log().decode() for each in open_runs(db).all()]
        assert sa.make_url(db).password not in "".join(shown)


def folders():
    return [path for path in Path().iterdir() if path.is_dir()]


def costs(result):
    return [totals["cost"] for totals in result["verdict"]["totals"]]


def test_a_tender_from_its_options_to_its_erasure(planloop):
    first = planloop("run", saved(FASTENERS), "--model", "none", "--json")
    assert costs(first) == [1950, 1970, 2050]
    assert planloop("why", "last", "ash", "--json")["difference"] == 20
    assert costs(planloop("more", "last", "-n", 1, "--json")) == [2100]
    assert costs(planloop("revise", f"{first['run_id']}:1", "--exclude", "bay", "--json")) == [2100]
    planloop("choose", "last:1.1", *DECISION)
    saved(DEARER)
    assert "update" in planloop("more", "last", code=2)
    assert planloop("update", "last", "--json")["repriced"][0]["totals"]["cost"] == 2450
    assert "1,970" in planloop("show", "last:1")
    for command, file in (("report", "all.html"), ("export", "all.md")):
        planloop(command, "last", "-o", file)
        assert "It is cheap." in Path(file).read_text()
    said = {line.partition(" none ")[2].strip() for line in planloop("runs").splitlines()}
    assert {"more plans", "update"} <= said
    ids = [row["run_id"] for row in planloop("runs", "--json")["runs"]]
    assert [planloop("replay", each, "--json")["status"] for each in ids] == ["verified"] * 5
    assert len(planloop("copy", "last", "--to", "audit.db", "--json")["runs"]) == 5
    assert loop.replay("last", runs="audit.db").status == "verified"
    assert planloop("erase", "--participant", "cove", "--json")["runs"] == ids[:3] + ids[4:]
    assert planloop("replay", "last", "--json", code=1)["status"] == "erased"


def test_the_commands_that_ask_a_model(planloop, server):
    model = [*model_flags(server), "--api-key", KEY]
    server.script = [error(401), batch(REWRITE), batch(THE_REST), batch(*GOOD)]
    planloop("run", saved(UNHURRIED), *model, code=3)
    planloop("resume", "last", *model)
    planloop("replan", "last:1", "--done", 1, "--failed", 2, "It hung.", *model)
    assert "replans plan 1" in planloop("runs")
    assert planloop("replay", "last", "--json")["status"] == "verified"
    run = planloop("run", saved(REQUEST), *model, "--json")
    write("plans.json", GOOD)
    unlike = saved(changed(REQUEST, differ_from=run["run_id"]))
    assert "earlier" in planloop("check", "plans.json", "--request", unlike, code=1)
    assert planloop("tasks", "submit", "--plan", "last:2", "--json")["title"] == GOOD[1]["title"]
    server.script = labelled
    Path("calls.md").write_text(NOTES)
    drafted = planloop("draft", "calls.md", "--goal", GOAL, "-o", "drafted.yaml", *model)
    assert "No price for Cedar." in drafted
    assert "No price for Cedar." in planloop("show", "last")
    assert planloop("replay", "last", "--json")["status"] == "verified"


def test_a_batch_runs_anew_only_what_was_erased(planloop):
    without_cove = tender(suppliers=[], bids=FASTENERS["tender"]["bids"][:4])
    files = saved(FASTENERS), saved(without_cove, "other.yaml")
    planloop("batch", *files, "--model", "none")
    erased = planloop("erase", "--participant", "cove", "--json")
    assert (len(erased["runs"]), len(erased["batch_records"])) == (1, 1)
    planloop("batch", *files, "--model", "none")
    assert planloop("runs", "--json")["summary"]["outcomes"] == {"passed": 2, "erased": 1}


def test_the_python_calls(db):
    with loop.PlanLoop(model="none", runs=db) as planner:
        run = planner.run(FASTENERS)
        more = planner.more(run, 1)
        revised = planner.revise(run, 1, exclude=["bay"])
    choice = loop.choose(revised, 1, by="Kim", reason="One van.", runs=db)
    updated = loop.update(more, DEARER, runs=db)
    assert loop.why(updated, "cove", runs=db).used
    assert "One van." in loop.export(choice, "all.md", runs=db).read_text()
    with loop.PlanLoop(model=ScriptedModel([batch(REWRITE), batch(THE_REST)]), runs=db) as planner:
        rest = planner.replan(planner.run(UNHURRIED), 1, done=[1], failed=2)
    assert {loop.replay(each, runs=db).status for each in (choice, updated, rest)} == {"verified"}
    assert folders() == []


@pytest.mark.anyio
async def test_the_tools_with_no_model(db):
    with Workspace(db, False, {"model": "none", "runs": db, "db": db}) as space:
        async with Client(build(space)) as client:
            dearer = {"set": {"ash.price": "+50%"}}
            found = await call(client, "find_options", request=FASTENERS, n=1, changes=dearer)
            assert found["options"][0]["totals"]["cost"] == 1970
            run = await call(client, "generate_plans", request=FASTENERS)
            on = {"run_id": run["run_id"]}
            assert (await call(client, "why", id="ash", **on))["difference"] == 20
            assert costs(await call(client, "more_plans", n=1, **on)) == [2100]
            assert costs(await call(client, "revise_plan", plan=1, exclude=["bay"], **on)) == [2100]
            choice = await call(client, "choose_plan", plan=1, by="Kim", reason="Cheap.", **on)
            assert (await call(client, "get_mesh_task", task_id=choice["task"]))["plan"]
            updated = await call(client, "update_run", request=DEARER, **on)
            assert updated["repriced"][0]["totals"]["cost"] == 2450
            assert (await call(client, "replay_run", run_id="last"))["status"] == "verified"
    assert folders() == []


@pytest.mark.anyio
async def test_the_tools_that_ask_a_model(db, server):
    async with in_process(server, runs=db) as client:
        server.script = [batch(REWRITE), batch(THE_REST)]
        await call(client, "generate_plans", request=UNHURRIED)
        rest = await call(client, "replan", run_id="last", plan=1, done=[1], failed=2, note="Hung.")
        assert rest["verdict"]["totals"] == [{"window": 27}]
        server.script = labelled
        notes = [{"name": "calls", "text": NOTES}]
        draft = await call(client, "draft_request", goal=GOAL, documents=notes)
        assert (await call(client, "find_options", request=draft["request"]))["options"]
        assert (await call(client, "replay_run", run_id="last"))["status"] == "verified"
    assert folders() == []


@pytest.mark.parametrize("command", [["runs"], ["revise"], ["options"], ["tasks", "list"]])
def test_an_address_in_the_wrong_place_comes_back_without_its_password(cli, command):
    done = cli(*command, "postgresql://me:hunter2@127.0.0.1:1/work")
    assert (done.exit_code, "hunter2" in done.stdout + done.stderr) == (2, False)
