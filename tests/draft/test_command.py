"""`planloop draft` and its MCP tool, through a real SDK and a loopback server."""

import json
from pathlib import Path

import pytest
import yaml

from loop import Call, InputError, PlanLoop
from loop.readers.request import load_request
from tests.draft.labeller import GOAL, NOTES, Labeller, sound_answer
from tests.loopback import KEY, error
from tests.mcp.serving import call, in_process, model_flags
from tests.readers.documents import pdf, word
from tests.readers.spreadsheets import ROWS, facts, save


def labelled(body):
    schema = body["response_format"]["json_schema"]["schema"]
    steps = {"others": "parties", "offers": "offers", "s2": "sentences"}
    step = next((step for key, step in steps.items() if key in schema["properties"]), "")
    return sound_answer(Call(messages=body["messages"], schema=schema, step=step))


@pytest.fixture
def draft(cli, server):
    server.script = labelled
    word(Path("calls.docx"), "Calls", *NOTES.split("\n\n")[1:])
    flags = [*model_flags(server), "--api-key", KEY]
    return lambda *more: cli("draft", "calls.docx", "--goal", GOAL, *flags, *more)


def test_a_draft_is_written_shown_listed_and_replayed(draft, cli):
    result = draft()
    assert result.exit_code == 0, result.stderr
    assert "calls: sentence 2 of 11" in result.stderr
    assert "Limit: cost at most 120,000 USD" in result.stdout
    assert result.stdout.endswith("Missing\n  No price for Cedar.\n")
    assert "# From the goal: 'Get 5,000" in Path("request.yaml").read_text()
    assert cli("options", "request.yaml").exit_code == 0
    Path("calls.docx").unlink()
    assert cli("show", "last").stdout == result.stdout
    assert json.loads(cli("replay", "last", "--json").stdout)["status"] == "verified"
    assert "draft" in cli("runs").stdout
    assert cli("more", "last").exit_code == 2


def test_nothing_is_overwritten_unasked(draft, server):
    Path("request.yaml").write_text("mine")
    refused = draft()
    assert (refused.exit_code, Path("request.yaml").read_text(), server.requests) == (2, "mine", [])
    assert "--force" in refused.stderr
    assert json.loads(draft("--force", "--json").stdout)["output"] == "request.yaml"
    assert load_request("request.yaml").goal == GOAL


def test_the_request_loads_wherever_it_is_written(draft):
    Path("far/away").mkdir(parents=True)
    Path("far/away/quotes.xlsx").write_text("another file")
    for out in ("here.yaml", "far/away/there.yaml", "new/folder/there.yml"):
        assert draft(save(ROWS, "xlsx"), "-o", out).exit_code == 0
        Path(out).write_text(
            yaml.safe_dump(yaml.safe_load(Path(out).read_text()) | {"unsettled": []})
        )
        assert facts(load_request(out)) == facts(load_request("here.yaml"))
    assert "path: calls.docx" in Path("here.yaml").read_text()
    assert Path("far/away/quotes.xlsx").read_text() == "another file"


@pytest.mark.parametrize("taken", [False, True])
def test_a_stopped_draft_is_resumed_without_paying_twice(draft, cli, server, taken):
    server.script = lambda body: error(401) if len(server.requests) > 2 else labelled(body)
    stopped = draft()
    assert (stopped.exit_code, Path("request.yaml").exists()) == (3, False)
    assert "planloop resume" in stopped.stderr
    if taken:
        Path("request.yaml").write_text("mine")
    server.script, server.requests = labelled, []
    resumed = cli("resume", "last", *model_flags(server), "--api-key", KEY)
    assert (resumed.exit_code, len(server.requests)) == (0, 3)
    assert (Path("request.yaml").read_text() == "mine") == taken
    assert len(list(Path("runs").glob("*/request.yaml"))) == taken
    assert cli("replay", "last").exit_code == 0


def test_runs_may_be_in_a_database(draft, cli):
    assert draft("--runs", "runs.db").exit_code == 0
    assert load_request("request.yaml").goal == GOAL
    assert cli("replay", "last", "--runs", "runs.db").stdout.startswith("verified")
    with pytest.raises(InputError, match="Name a file for the request"):
        PlanLoop(model=Labeller(), runs="runs.db").draft("calls.docx", goal=GOAL)
    assert not any(each.is_dir() for each in Path().iterdir())


def test_files_that_cannot_be_used_are_refused_before_any_call(tmp_path):
    pdf(tmp_path / "scan.pdf", [])
    for name, text in {"empty.txt": " ", "blob.bin": "ab\0", "long.md": "Go on. " * 50_001}.items():
        Path(name).write_text(text)
    planner = PlanLoop(model=(model := Labeller()))
    for files, goal, expected in [
        ("scan.pdf", GOAL, "probably a scan"),
        ("empty.txt", GOAL, "holds no text"),
        ("blob.bin", GOAL, "is not text"),
        ("long.md", GOAL, "past 50,000 sentences"),
        ("absent.md", GOAL, "cannot be read"),
        ([], GOAL, "nothing to draft from"),
        (save(ROWS, "csv"), " ", "goal: say what"),
    ]:
        with pytest.raises(InputError, match=expected):
            planner.draft(files, goal=goal)
    assert (model.calls, Path("runs").exists()) == ([], False)


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_an_agent_drafts_from_texts_and_uses_the_request(server, anyio_backend):
    server.script = labelled
    async with in_process(server) as client:
        documents = [{"name": "../calls.md", "text": NOTES}]
        made = await call(client, "draft_request", goal=GOAL, documents=documents)
        found = await call(client, "find_options", request=made["request"])
    assert made["missing"] == ["No price for Cedar."]
    assert found["options"][0]["totals"]["cost"] == 116100
