"""Promises about the project as a whole."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from jsonschema import Draft202012Validator

import loop
from loop import PlanLoop, replay
from loop.readers.builtin import builtins
from loop.readers.files import read_document
from loop.readers.vocabulary import load_vocabulary
from loop.records.data import typed
from loop.records.vocabulary import KINDS
from loop.testing import ScriptedModel
from tests.samples import GOOD, REQUEST, ROOT, events

SAMPLE = min(ROOT.glob("runs/*/events.jsonl")).parent
RELEASED = sorted(log.parent for log in ROOT.glob("tests/golden/*/*/events.jsonl"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("run", [SAMPLE, *RELEASED], ids=lambda run: run.name)
def test_the_sample_and_a_run_of_each_released_format_replay_and_open(run, cli):
    assert replay(run).status == "verified"
    assert [cli(command, run).exit_code for command in ("show", "report")] == [0, 0]


def test_the_published_schema_is_current_and_fits_every_kind_of_event():
    path = ROOT / "docs/log.schema.json"
    made = subprocess.check_output([sys.executable, ROOT / "docs/make_log_schema.py"], text=True)
    assert made == path.read_text(), "Run: python docs/make_log_schema.py > docs/log.schema.json"
    validator = Draft202012Validator(typed(read_document(path).data))
    logged = [event for run in (SAMPLE, *RELEASED) for event in events(run)]
    assert [error.message for event in logged for error in validator.iter_errors(event)] == []
    assert not validator.is_valid(logged[1] | {"seq": "one"})


def test_the_public_names_are_these():
    assert {name for name in loop.__all__ if getattr(loop, name).__name__ == name} == {
        *("PlanLoop", "evaluate_batch", "structural_tokens", "jaccard_distance"),
        *("export", "replay", "Copy", "Erasure", "Comparison"),
        *("Request", "Plan", "Policy", "Vocabulary", "Budget", "Verdict", "Finding", "Result"),
        *("options", "Options", "Option", "why", "Why", "update", "copy", "erase", "compare"),
        *("Call", "Reply", "Usage", "Model", "Replay", "RunError", "Choice", "choose", "Draft"),
        *("PlanLoopError", "InputError", "AttemptsExhausted", "ModelError", "BudgetExceeded"),
    }


def test_no_label_of_a_vocabulary_is_a_string_in_the_loops_code():
    vocabularies = [load_vocabulary(name) for name in builtins("vocabulary")]
    labels = {label for each in vocabularies for kind in KINDS for label in each.labels(kind)}
    folders = ("records", "problem", "checks", "jobs", "runtime", "solver", "verify")
    strings = {
        node.value
        for folder in folders
        for path in (ROOT / "loop" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant)
    }
    # These words are also a call's purpose, a key, a setting, an extra or a verb of ssh-keygen.
    own = {"review", "reviewer", "checks", "changes", "measure", "supplier", "schedule", "verify"}
    assert strings & labels <= own


def test_every_library_that_the_code_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {re.match(r"[\w.-]+", line)[0] for lines in lists for line in lines}
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("loop/**/*.py"))
    imported = set(re.findall(r"^ *(?:from|import) (\w+)[\w.]*(?: import |$| as )", source, re.M))
    owners = packages_distributions()
    undeclared = [
        name
        for name in imported - {"loop", *sys.stdlib_module_names}
        if declared.isdisjoint(each.lower().replace("_", "-") for each in owners.get(name, []))
    ]
    assert set(undeclared) <= {"pydantic_core", "mcp_types"}  # Pinned by `pydantic` and `mcp`.


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_documented_request_and_plan_are_accepted(tmp_path):
    blocks = re.findall(r"```(yaml|json)\n(.*?)```", (ROOT / "docs/requests.md").read_text(), re.S)
    (tmp_path / "request.yaml").write_text(blocks[0][1])
    (tmp_path / "plan.json").write_text(next(text for kind, text in blocks if kind == "json"))
    policy = {"frozen": True, "min_candidates": 1}
    assert loop.evaluate_batch("plan.json", policy, request="request.yaml").findings == []


def test_every_keyword_of_planloop_is_documented():
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in PlanLoop.__init__.__kwdefaults__ if f"`{name}`" not in page] == []
    assert PlanLoop(model=ScriptedModel([GOOD])).run(REQUEST).model_dump().keys() <= set(
        re.findall(r"`(\w+)`", (ROOT / "docs/log.md").read_text())
    )
