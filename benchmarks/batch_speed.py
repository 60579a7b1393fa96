"""`planloop batch` beside Instructor, or the caller's CPU on Ray.

    python benchmarks/batch_speed.py [--requests N]    needs the [bench] extra
    python benchmarks/batch_speed.py --ray             needs the [ray] extra

A loopback server in a process of its own answers each call after 200 ms with three prepared plans.
Each contender is a fresh process that reads the same list, with 100 requests in flight.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from statistics import median

import yaml

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
from tests.loopback import KEY, Answer, Loopback  # noqa: E402

MODEL, IN_FLIGHT, DELAY = "gpt-5.5", 100, 0.2
CASE = ROOT / "benchmarks/data/tuning/cases/spent_grain"
PLANS = json.loads(CASE.with_suffix(".plans.json").read_bytes())["plans"]
REPLY = json.dumps({"plans": [PLANS[index] for index in (9, 4, 0)]}, separators=(",", ":"))


def answer(body):
    """Instructor asks for a tool call."""
    if not body.get("tools"):
        return Answer(REPLY, delay=DELAY)
    function = {"name": body["tools"][0]["function"]["name"], "arguments": REPLY}
    calls = [{"id": "call_1", "type": "function", "function": function}]
    message = {"role": "assistant", "content": None, "tool_calls": calls}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 500, "total_tokens": 1500}
    return Answer(
        body={"id": "1", "model": MODEL, "choices": [choice], "usage": usage}, delay=DELAY
    )


def serve(addresses):
    server = Loopback(answer)
    server.requests = deque(maxlen=0)
    addresses.put(server.base_url("openai"))
    server.serve_forever()


def timed(command, count, env):
    """Seconds on the clock and of the process's own CPU, and what it printed."""
    request = yaml.safe_load(CASE.with_suffix(".request.yaml").read_bytes())
    lines = (json.dumps(request | {"metadata": {"number": number}}) for number in range(count))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as said:
        Path(folder, "list.jsonl").write_text("\n".join(lines))
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=env, stdout=said, stderr=said) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        said.seek(0)
        if status:
            sys.exit(f"Not every request passed:\n{said.read().decode()[-2000:]}")
        return seconds, usage.ru_utime + usage.ru_stime, said.read().decode()


def planloop(url, count, *flags, env=None):
    command = [sys.executable, "-m", "loop", "batch", "list.jsonl", "--jobs", str(IN_FLIGHT)]
    command += ["--model", f"openai:{MODEL}", "--base-url", url, "--api-key", KEY, *flags]
    env = (env or {"PATH": os.environ["PATH"]}) | {"PYTHONPATH": str(ROOT)}
    return timed(command, count, env)


def as_instructor(url):
    """Prints its seconds without start-up, which here includes the other peers' imports."""
    from benchmarks.contenders import with_instructor

    _, aask = with_instructor({"base_url": url, "api_key": KEY})
    waiting = map(json.loads, Path("list.jsonl").read_text().splitlines())

    async def work():
        assert {len(await aask()) for _ in waiting} <= {3}

    async def main():
        await aask()
        began = time.perf_counter()
        await asyncio.gather(*(work() for _ in range(IN_FLIGHT)))
        print(time.perf_counter() - began)

    asyncio.run(main())


def beside_instructor(url, count, rounds):
    """Instructor's start-up is that of a script which imports it and makes a client."""
    env = {"PATH": os.environ["PATH"]}
    client = f"'openai/{MODEL}', async_client=True, base_url={url!r}, api_key={KEY!r}"
    start_up = [sys.executable, "-c", f"import instructor; instructor.from_provider({client})"]
    times = {"batch": [], "batch --workers 0": [], "Instructor": [], "Instructor, started": []}
    for _ in range(rounds):
        times["batch"].append(planloop(url, count)[0])
        times["batch --workers 0"].append(planloop(url, count, "--workers", "0")[0])
        said = timed([sys.executable, __file__, "--as-instructor", url], count, env)[2]
        times["Instructor, started"].append(started := float(said.split()[-1]))
        times["Instructor"].append(started + timed(start_up, 0, env)[0])
    seconds = {name: median(each) for name, each in times.items()}
    for name, each in seconds.items():
        print(f"{name:22}{each:6.2f} s {each / seconds['Instructor']:5.2f} times Instructor's")
    print("The aim for `batch` is 1.50.")


def on_ray(url, count):
    """What a longer list adds to the caller's CPU, so that joining the cluster does not count."""
    from tests.batch.ray_nodes import two_nodes

    few = count // 10
    with two_nodes() as nodes:
        flags = "--ray", nodes.address
        less, more = (planloop(url, n, *flags, env=nodes.env)[1] for n in (few, count))
    print(f"{(more - less) / (count - few) * 1000:.1f} ms of the caller's CPU for each run")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--ray", action="store_true")
    parser.add_argument("--as-instructor", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.as_instructor:
        return as_instructor(given.as_instructor)
    addresses = multiprocessing.SimpleQueue()
    multiprocessing.Process(target=serve, args=(addresses,), daemon=True).start()
    if given.ray:
        return on_ray(addresses.get(), given.requests)
    return beside_instructor(addresses.get(), given.requests, given.rounds)


if __name__ == "__main__":
    main()
