"""The commands of `docs/audit.md`, in a real shell, print what the page says."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.samples import ROOT


def test_the_walk_prints_what_it_shows():
    page = (ROOT / "docs/audit.md").read_text(encoding="utf-8")
    commands, shown = (
        "".join(re.findall(f"```{kind}\n(.*?)```", page, re.S)) for kind in ("sh", "text")
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    printed = " ".join(done.stdout.split())
    for line in shown.splitlines():
        assert line in printed
        printed = printed.partition(line)[2]
