"""Peak memory and CPU of `planloop batch` at several list sizes, without its workers'.

    python benchmarks/batch_memory.py [SIZE...]

A loopback server answers every call at once with three prepared plans. All else is real.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.loopback import KEY, Loopback
from tests.samples import GOOD, REQUEST, ROOT


def measure(folder, server):
    """Peak megabytes and CPU seconds of one batch."""
    command = [sys.executable, "-m", "loop", "batch", "list.jsonl", "--json", "--model", "openai:m"]
    command += ["--base-url", server.base_url("openai"), "--api-key", KEY]
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=env, **quiet) as batch:
        _, status, usage = os.wait4(batch.pid, 0)
    if status:
        sys.exit("Not every request passed.")
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_maxrss / megabyte, usage.ru_utime + usage.ru_stime


def main(sizes):
    print("requests  peak MB    CPU s")
    with Loopback(lambda _body: {"plans": GOOD}) as server:
        server.requests = deque(maxlen=0)
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                with Path(folder, "list.jsonl").open("w") as file:
                    for number in range(size):
                        print(json.dumps(REQUEST | {"context": f"Street {number}."}), file=file)
                peak, seconds = measure(folder, server)
                print(f"{size:8,}  {peak:7.1f}  {seconds:7.1f}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1_000, 10_000])
