"""Kills at random moments, every single-event edit of the sample run, and speed over many runs.

    python -m benchmarks.audit

Run it from the top of a checkout. The killed and the timed three-attempt runs use the tests'
scripted replies, since only the log is measured.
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
from collections import Counter
from pathlib import Path

from loop import Call, PlanLoop, Reply, Usage, replay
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


def copies(run: Path, runs: Path, count: int) -> list[Path]:
    return [shutil.copytree(run, runs / f"{n:05}", copy_function=os.link) for n in range(count)]


def timed(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "loop", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def speed(name: str, run: Path, scratch: Path) -> None:
    runs = Path(tempfile.mkdtemp(dir=scratch))
    folders = copies(shutil.copytree(run, scratch / name), runs, 10_000)
    print(
        f"{name}: 1,000 replayed in {timed('replay', *folders[:1000]):.1f} s; "
        f"`runs` over 10,000 in {timed('runs', '--runs', runs):.1f} s."
    )


if __name__ == "__main__":
    sample = min(ROOT.glob("runs/*/events.jsonl")).parent
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        kills(scratch)
        edits(sample, scratch)
        batch = PlanLoop(model=Scripted(), runs=scratch / "one").run(REQUEST).path
        speed("Three attempts in batches", batch, scratch)
        speed("The sample run, in steps", sample, scratch)
