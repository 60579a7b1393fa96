"""Kills at random moments, edits of single events, honest runs of every kind, and replay's speed.

    python -m benchmarks.audit [CASES [TREE...]]

Run it from the top of a checkout. Each TREE is a checkout of an earlier release. It writes CASES
cases of each kind in `tests/golden/varied.py`, as this checkout does, and the kernel alone replays
them. Every reply is scripted, since only the log is measured.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

from loop import Call, PlanLoop, Reply, Usage, replay
from tests.forging import as_a_later_release
from tests.samples import REQUEST, ROOT, THREE_ATTEMPTS


class Scripted:
    def __init__(self, pause: float = 0) -> None:
        self.pause, self.asked = pause, []

    def complete(self, call: Call) -> Reply:
        self.asked.append(call.attempt)
        time.sleep(self.pause)
        return Reply(json.dumps(THREE_ATTEMPTS[call.attempt - 1]), Usage(output_tokens=100))


def killed_run(runs: Path, after: float) -> bytes:
    """The whole lines of a log whose process was killed."""
    if not (child := os.fork()):
        try:
            PlanLoop(model=Scripted(0.002), runs=runs).run(REQUEST)
        finally:
            os._exit(0)
    time.sleep(after)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    logged = b"".join(log.read_bytes() for log in runs.glob("*/events.jsonl"))
    return logged[: logged.rfind(b"\n") + 1]


def kills(scratch: Path) -> None:
    PlanLoop(model=Scripted(), runs=scratch / "warm").run(REQUEST)
    dice, lines, lost, clean = random.Random(0), Counter(), 0, 0
    while lines.total() < 200:
        runs = Path(tempfile.mkdtemp(dir=scratch))
        before = killed_run(runs, dice.uniform(0, 0.08))
        if not before or any(runs.glob("*/result.json")):
            continue  # Killed before it began or after it ended, which shows nothing.
        lines[before.count(b"\n")] += 1
        model = Scripted()
        result = PlanLoop(model=model, runs=runs).resume("last")
        kept = (result.path / "events.jsonl").read_bytes().startswith(before)
        lost += not kept or model.asked != [1, 2, 3][before.count(b'"event":"reply"') :]
        clean += replay(result.path).status == "verified" and result.usage.output_tokens == 300
    print(f"200 kills: {lost} lost or paid twice for a reply, {clean} replay clean.")
    print(f"  Lines in the log when killed: {dict(sorted(lines.items()))}")


def edits(sample: Path, scratch: Path) -> None:
    run = shutil.copytree(sample, scratch / "edited")
    lines = (run / "events.jsonl").read_bytes().splitlines(keepends=True)
    dice, statuses = random.Random(0), Counter()
    for at, line in enumerate(lines):
        before, after = lines[:at], lines[at + 1 :]
        spots = dice.sample(range(len(line) - 1), 10)
        changed = [
            line[:n] + (b"y" if line[n : n + 1] == b"x" else b"x") + line[n + 1 :] for n in spots
        ]
        for edited in (
            *([*before, each, *after] for each in changed),
            [*before, *after],
            [*before, line, line, *after],
            *([[*before, after[0], line, *after[1:]]] if after else []),
        ):
            (run / "events.jsonl").write_bytes(b"".join(edited))
            statuses[replay(run).status] += 1
    print(f"{statuses.total()} edits of the sample's {len(lines)} events: {dict(statuses)}")


def write_varied(tree: Path, folder: Path, cases: int, first: int = 0) -> None:
    """The tree is not installed, so its release is given beside it."""
    release = tomllib.loads((tree / "pyproject.toml").read_text())["project"]["version"]
    (about := folder / f"planloop-{release}.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text(f"Name: planloop\nVersion: {release}\n")
    command = [sys.executable, "-P", ROOT / "tests/golden/varied.py", folder, cases, first]
    path = os.pathsep.join(map(str, (folder, tree.resolve())))
    subprocess.run(list(map(str, command)), env=os.environ | {"PYTHONPATH": path}, check=True)


def replay_varied(folder: Path) -> Counter:
    statuses = Counter()
    for log in sorted(folder.glob("*/runs/*/events.jsonl")):
        with as_a_later_release():
            found = replay(log.parent)
        statuses[found.status] += 1
        if found.status != "verified":
            print(f"  {log.parent.relative_to(folder)}: {found.status}: {found.difference}")
    return statuses


def speed(name: str, run: Path) -> None:
    replay(run)
    began = time.process_time()
    for _ in range(200):
        replay(run)
    print(f"{name}: {(time.process_time() - began) * 5:.1f} ms of CPU for one replay.")


def main(cases: str = "3", *trees: str) -> None:
    sample = ROOT / "tests/golden/0.2.0/steps"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        kills(scratch)
        edits(sample, scratch)
        speed("Three attempts, retraced", PlanLoop(model=Scripted(), runs=folder).run(REQUEST).path)
        speed("A run of 0.2.0 in steps, by the kernel", sample)
        for number, tree in enumerate((*map(Path, trees), ROOT)):
            write_varied(tree, place := scratch / f"varied-{number}", int(cases))
            print(f"Honest runs of {tree.name}: {dict(replay_varied(place))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
