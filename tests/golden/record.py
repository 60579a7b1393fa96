"""Record this release's golden logs: `python -m tests.golden.record`.

Every reply is scripted.
"""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from loop import PlanLoop, PlanLoopError
from loop.lessons import Lessons
from loop.testing import ScriptedModel
from tests.golden.buying import BUYING, record_others
from tests.golden.scenes import BATCH, SCENES
from tests.loopback import Loopback
from tests.samples import GOOD, ROOT


def record_run(target, request, replies, **settings):
    model = ScriptedModel(replies) if isinstance(replies, list) else replies(random.Random(0))
    with PlanLoop(model=model, **settings) as planner, contextlib.suppress(PlanLoopError):
        planner.run(request)
    [run] = Path("runs").iterdir()
    shutil.move(run, target)


def record_batch(target):
    target.mkdir()
    (target / "requests.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in BATCH))
    with Loopback(lambda body: GOOD) as server:
        flags = ["--model", "openai:m", "--base-url", server.base_url("openai")]
        command = [sys.executable, "-m", "loop", "batch", "requests.jsonl", *flags]
        subprocess.run(command, cwd=target, env={"PYTHONPATH": str(ROOT)}, check=False)


def main():
    folder = Path(__file__).parent / version("planloop")
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        with Lessons("team.db") as lessons:
            lessons.add("Test the plugs", "Mains items need a safety test.", ["household items"])
        for name, scene in (SCENES | BUYING).items():
            record_run(folder / name, **scene)
        record_others(folder)
    record_batch(folder / "batch")
    for lock in list(folder.rglob("*.lock")):
        lock.unlink()


if __name__ == "__main__":
    main()
