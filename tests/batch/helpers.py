"""Lists of requests, a server script that knows which request asks, and batches as processes."""

import json
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from loop import replay
from loop.runs.references import open_runs
from tests.samples import GOOD, REQUEST, THREE_ATTEMPTS


def numbered(number, **more):
    return REQUEST | {"context": f"Street {number}."} | more


def write_lines(path, requests):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in requests)
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return Path(path)


def streets(count):
    return write_lines("list.jsonl", map(numbered, range(count)))


def street(body):
    return int(re.search(r"Street (\d+)", json.dumps(body))[1])


def flags(server):
    return ["--model", "openai:m", "--base-url", server.base_url("openai"), "--json"]


def finding_no_fault(body):
    """A script for both a writer and a reviewer."""
    if '"faults": {' in (asked := json.dumps(body)):
        return {"faults": []}
    if '"verdict": {' in asked:
        return {"why": "Others do the work.", "quote": "", "verdict": "different"}
    return {"plans": GOOD}


class ThreeAttempts:
    """Passes each numbered request at its third attempt. A repeated prompt gets the same reply.

    While `hold` is set, every second attempt waits, so that a test can strike in mid-run.
    """

    def __init__(self, hold=False):
        self.asked = Counter()
        self.held = []
        self.released = threading.Event()
        self._prompts = {}
        if not hold:
            self.released.set()

    def __call__(self, body):
        prompts = self._prompts.setdefault(street(body), {})
        attempt = prompts.setdefault(json.dumps(body["messages"]), len(prompts))
        self.asked[street(body), attempt + 1] += 1
        if attempt == 1 and not self.released.is_set():
            self.held.append(street(body))
            self.released.wait(60)
        return THREE_ATTEMPTS[attempt]

    def repeats(self):
        return sorted(key for key, times in self.asked.items() if times > 1)


def start(*args, **options):
    command = [sys.executable, "-m", "loop", "batch", *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes, **options)


def wait_for(condition, process):
    deadline = time.monotonic() + 90
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def outcomes(stdout):
    return [row["outcome"] for row in json.loads(stdout)["requests"]]


def statuses(runs="runs"):
    """What replay says of each run."""
    return [replay(run).status for run in open_runs(runs).all()]
