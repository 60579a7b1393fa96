"""Record this release's golden logs: `python -m tests.golden.record [FOLDER]`.

Every reply is scripted.
"""

import contextlib
import json
import random
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

from loop import AttemptsExhausted, PlanLoop, PlanLoopError, Request
from loop.lessons import Lessons
from loop.testing import ScriptedModel
from tests.golden.buying import BUYING, record_others
from tests.golden.deciding import BATCH, DECIDING
from tests.golden.scenes import SCENES
from tests.samples import ROOT

CURRENT = Path(__file__).parent / version("planloop")


def record_run(target, request, replies, **settings):
    model = ScriptedModel(replies) if isinstance(replies, list) else replies(random.Random(0))
    with PlanLoop(model=model, **settings) as planner, contextlib.suppress(PlanLoopError):
        planner.run(request)
    [run] = Path("runs").iterdir()
    shutil.move(run, target)


def record_batch(target):
    """With no model, as a server's address is part of what makes work the same."""
    target.mkdir()
    (target / "requests.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in BATCH))
    command = [sys.executable, "-m", "loop", "batch", "requests.jsonl", "--model", "none"]
    subprocess.run(command, cwd=target, env={"PYTHONPATH": str(ROOT)}, check=True)


@contextlib.contextmanager
def in_scratch():
    """A request's files are logged by name alone, where a real run logs their whole paths."""
    whole = Request.files.fget
    by_name = property(lambda self: {Path(path).name: it for path, it in whole(self).items()})
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        patch.object(Request, "files", by_name),
    ):
        yield


def record_threads(folder):
    for name, scene in DECIDING.items():
        with in_scratch():
            with contextlib.suppress(AttemptsExhausted):
                scene()
            shutil.move("runs", folder / name)


def main(folder):
    folder.mkdir()
    with in_scratch():
        with Lessons("team.db") as lessons:
            lessons.add("Test the plugs", "Mains items need a safety test.", ["household items"])
        for name, scene in (SCENES | BUYING).items():
            record_run(folder / name, **scene)
        record_others(folder)
    record_threads(folder)
    record_batch(folder / "batch")
    for lock in list(folder.rglob("*.lock")):
        lock.unlink()
    places = [f"{place}/".encode() for place in (ROOT, tempfile.gettempdir(), Path.home())]
    for file in filter(Path.is_file, folder.rglob("*")):
        assert not any(place in file.read_bytes() for place in places), f"{file} holds a path."


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else CURRENT)
