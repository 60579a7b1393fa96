"""PlanLoop beside Instructor, Pydantic AI and the bare OpenAI SDK. Needs the [bench] extra.

    python benchmarks/peers.py

One loopback server, in a process of its own, gives all four the same prepared replies.
`contenders.py` has the clients, and `docs/performance.md` the method.
"""

import asyncio
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from benchmarks import contenders
from tests.loopback import KEY, Answer, Loopback

ROUNDS, RUNS_A_ROUND = 11, 10
PIECE = 60
"""Characters in an event of a stream, but in the row `by tokens`."""
MANY = ("PlanLoop", "Instructor", "Pydantic AI", "bare SDK")
REQUESTS, IN_FLIGHT, DELAY = 1000, 100, 0.2

PLANS = json.loads(contenders.CASE.with_suffix(".plans.json").read_bytes())["plans"]
# One arrangement three times; a second, twice, and the first again; then three different ones.
REPLIES = [
    json.dumps({"plans": [PLANS[index] for index in reply]}, separators=(",", ":"))
    for reply in ((0, 3, 0), (4, 1, 3), (9, 4, 0))
]


class Server:
    """`attempts` and `delay` set what it does; `sizes` has the last prompt of each attempt."""

    def __init__(self):
        self.attempts, self.delay = multiprocessing.Value("i"), multiprocessing.Value("d")
        self.sizes, self.calls = multiprocessing.Array("i", 3), multiprocessing.Value("i")

    def start(self):
        addresses = multiprocessing.SimpleQueue()
        multiprocessing.Process(target=self._serve, args=(addresses,), daemon=True).start()
        return {"base_url": addresses.get(), "api_key": KEY}

    def _serve(self, addresses):
        server = Loopback(self._answer)
        server.requests = deque(maxlen=0)
        addresses.put(server.base_url("openai"))
        server.serve_forever()

    def _answer(self, body):
        messages = json.dumps(body["messages"])
        # The peers resend each failed reply, and PlanLoop says which attempt failed.
        told = (number for number in (1, 2) if f"Attempt {number} did not pass" in messages)
        failed = next(told, messages.count('"role": "assistant"'))
        self.sizes[failed] = len(messages)
        with self.calls.get_lock():
            self.calls.value += 1
        text = REPLIES[failed - self.attempts.value]
        return as_asked(text, body, delay=self.delay.value, piece=body.get("piece", PIECE))


def as_asked(text, body, **how):
    """An answer in a tool call, if the request has a tool."""
    place, stop = ("tool", "tool_calls") if "tools" in body else ("text", "stop")
    if body["model"].startswith("claude"):
        stop = {"tool_calls": "tool_use", "stop": "end_turn"}[stop]
    return Answer(text, stop, place=place, fields={"model": body["model"]}, **how)


def without_keys():
    """No benchmark sees a real key or endpoint."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "PLANLOOP_")):
            del os.environ[name]


def cpu_a_run(server, clients, attempts):
    """Median milliseconds over all of this process's threads. The clients take turns."""
    server.attempts.value, server.delay.value = attempts, 0
    rounds = {name: [] for name in clients}
    for _ in range(1 + ROUNDS):
        for name, (ask, _aask) in clients.items():
            server.calls.value, began = 0, time.process_time()
            counts = {len(ask()) for _ in range(RUNS_A_ROUND)}
            rounds[name].append((time.process_time() - began) * 1000 / RUNS_A_ROUND)
            if (counts, server.calls.value) != ({3}, attempts * RUNS_A_ROUND):
                sys.exit(f"{name} did not get three plans in {attempts} attempts.")
    return {name: median(times[1:]) for name, times in rounds.items()}  # The first warms up.


def prompt_sizes(server, ask):
    server.attempts.value, server.delay.value = 3, 0
    ask()
    return list(server.sizes)


async def in_flight(server, aask):
    """Seconds on the clock, and of CPU, for all the requests."""
    server.attempts.value, server.delay.value = 1, DELAY
    await aask()
    waiting = iter(range(REQUESTS))

    async def work():
        return [len(await aask()) for _ in waiting]

    began, cpu = time.perf_counter(), time.process_time()
    done = await asyncio.gather(*(work() for _ in range(IN_FLIGHT)))
    if [count for counts in done for count in counts] != [3] * REQUESTS:
        sys.exit("Not every request got three plans.")
    return time.perf_counter() - began, time.process_time() - cpu


def measure(runs):
    server = Server()
    address = server.start()
    clients = {
        "PlanLoop": contenders.with_planloop(address, runs),
        "  by tokens": contenders.with_planloop(address, runs, piece=4),
        "  unstreamed": contenders.with_planloop(address, runs, stream=False),
        "Instructor": contenders.with_instructor(address),
        "Pydantic AI": contenders.with_pydantic_ai(address),
        "bare SDK": contenders.with_bare_sdk(address),
    }
    one, three = cpu_a_run(server, clients, 1), cpu_a_run(server, clients, 3)
    sizes = {name: prompt_sizes(server, ask) for name, (ask, _) in clients.items()}
    many = {
        name: asyncio.run(in_flight(server, aask))
        for name, (_, aask) in clients.items()
        if name in MANY
    }
    return one, three, sizes, many


def report(one, three, sizes, many):
    print(f"Replies of {', '.join(f'{len(reply):,}' for reply in REPLIES)} bytes.\n")
    print(f"{'':12}  CPU ms a run     bytes of prompt       {REQUESTS:,} requests")
    print(f"{'':12}  1 try  3 tries   1st     2nd     3rd   seconds  of CPU")
    for name in one:
        prompts = "".join(f"{size:8,}" for size in sizes[name])
        seconds = "".join(f"{each:9.2f}" for each in many.get(name, ()))
        print(f"{name:12}{one[name]:7.1f}{three[name]:7.1f}{prompts}{seconds}")
    print()
    for what, ratio, target in (
        ("CPU, to Pydantic AI's", three["PlanLoop"] / three["Pydantic AI"], 1),
        ("third prompt, to the second", sizes["PlanLoop"][2] / sizes["PlanLoop"][1], 1.1),
    ):
        print(
            f"{what:33}{ratio:5.2f}  target {target:.2f}  {'met' if ratio <= target else 'missed'}"
        )


if __name__ == "__main__":
    without_keys()
    with tempfile.TemporaryDirectory() as folder:
        report(*measure(folder))
