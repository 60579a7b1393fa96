"""The commands of the README's walk and of the tutorial, as they are printed."""

import random
import re
import runpy
import shlex
from pathlib import Path

import pytest

from loop import replay
from loop.providers import registry
from loop.testing import ScriptedModel
from tests.draft.labeller import Labeller
from tests.golden.scenes import Dice
from tests.samples import ROOT, run_folders


class StandIn:
    """Takes the place of the embedded model, which would need minutes."""

    def __init__(self):
        self.drafter, self.planner = Labeller(lambda _, answer: answer), Dice(random.Random(0))

    def complete(self, call):
        return (self.drafter if call.purpose == "draft" else self.planner).complete(call)

    def close(self):
        pass


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_walk_ends_in_a_verified_choice(page, cli, monkeypatch):
    monkeypatch.setattr(registry, "_adapter", lambda *_: StandIn())
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    for line in (each for each in lines if each.startswith("planloop") and "--model" not in each):
        done = cli(*shlex.split(line, comments=True)[1:])
        assert done.exit_code == 0, (line, done.stderr)
    assert "verified" in done.stdout
    report = Path("decision.html").read_text(encoding="utf-8")
    assert "Purchasing" in report
    assert "107,500" in report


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
