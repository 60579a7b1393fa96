"""The commands of the README's walk and of the tutorial, as they are printed."""

import random
import re
import shlex
from pathlib import Path

import pytest

from loop.providers import registry
from tests.draft.labeller import Labeller
from tests.golden.scenes import Dice
from tests.samples import ROOT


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
