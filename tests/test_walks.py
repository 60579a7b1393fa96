"""The commands of the agent's walk and the buyer's, as they are printed."""

import json
import random
import re
import runpy
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest

from loop import Reply, replay
from loop.providers import registry
from loop.testing import ScriptedModel
from tests.golden.scenes import Dice
from tests.samples import ROOT, run_folders


class StandIn(Dice):
    """Takes the place of the embedded model, which would need minutes, and picks the index."""

    def complete(self, call):
        if "add_unique_index" in call.schema.get("enum", ()):
            return Reply('"add_unique_index"')
        if "table" in (names := call.schema.get("properties", ())):
            arguments = {"table": "customers", "column": "email"}
            return Reply(json.dumps({name: arguments[name] for name in names}))
        return super().complete(call)

    def close(self):
        pass


def walk(page, cli):
    """What each command of a page prints."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    for line in "".join(blocks).replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cp":
            shutil.copy(*arguments)
            continue
        done = cli(*arguments)
        assert (program, done.exit_code) == ("planloop", 0), (line, done.stderr)
        yield " ".join(done.stdout.split())


def test_the_buyers_walk_ends_in_an_award_sheet_and_a_verified_choice(cli, monkeypatch):
    monkeypatch.setattr(registry, "_adapter", lambda *_: pytest.fail("It needs no model."))
    printed = list(walk("award.md", cli))
    assert all(words in " ".join(printed) for words in ("132,300", "11.5% lower", "134,010"))
    assert "verified" in printed[-1]
    assert "133,185" in cli("options", "award/drafted.yaml").stdout
    sheets = openpyxl.load_workbook("award.xlsx", data_only=True)
    assert {22000, 133185} <= {value for sheet in sheets for row in sheet.values for value in row}
    report = Path("decision.html").read_text(encoding="utf-8")
    assert all(words in report for words in ("Birch raised its prices", "133,185"))


def test_the_agents_walk_ends_in_a_verified_plan_for_the_rest(cli, monkeypatch):
    monkeypatch.setattr(registry, "_adapter", lambda *_: StandIn(random.Random(0)))
    *_, rest, replayed = walk("agent.md", cli)
    assert ("at most 30 minutes" in rest, "27 minutes" in rest) == (True, True)
    assert "verified" in replayed


def test_the_agent_example_plans_again_when_a_step_fails(monkeypatch, capsys):
    def plan(*tools):
        arguments = {"table": "customers", "column": "email"}
        stages = [
            {"number": n, "action": "do", "uses": tool, "arguments": arguments}
            for n, tool in enumerate(tools, 1)
        ]
        for stage in (each for each in stages if each["uses"] == "back_up"):
            stage["arguments"] = {"table": "customers"}
        return {"title": "A way", "summary": "", "operator": "direct", "stages": stages}

    copying = ("copy_distinct", "swap_in_copy")
    first = [plan("back_up", "add_unique_index"), plan("back_up", *copying)]
    monkeypatch.setattr("builtins.input", lambda _: "1")
    example = runpy.run_path(str(ROOT / "examples/agent/migrate.py"))
    example["main"](ScriptedModel([first, [plan(*copying)]]))
    printed = capsys.readouterr().out
    assert "failed: UNIQUE constraint failed" in printed
    assert "Done: [('a@example.com',), ('b@example.com',)]" in printed
    assert [replay(run).status for run in run_folders()] == ["verified"] * 4
