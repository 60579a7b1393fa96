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

ROUNDS, RUNS_A_ROUND = 15, 10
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
        tools = body.get("tools")
        return Answer(text, body=tools and as_tool_call(text, tools[0]), delay=self.delay.value)


def as_tool_call(text, tool):
    function = {"name": tool["function"]["name"], "arguments": text}
    calls = [{"id": "call_1", "type": "function", "function": function}]
    message = {"role": "assistant", "content": None, "tool_calls": calls}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": contenders.MODEL,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 500, "total_tokens": 1500},
    }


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
        "Instructor": contenders.with_instructor(address),
        "Pydantic AI": contenders.with_pydantic_ai(address),
        "bare SDK": contenders.with_bare_sdk(address),
    }
    one, three = cpu_a_run(server, clients, 1), cpu_a_run(server, clients, 3)
    sizes = {name: prompt_sizes(server, ask) for name, (ask, _) in clients.items()}
    many = {name: asyncio.run(in_flight(server, aask)) for name, (_, aask) in clients.items()}
    return one, three, sizes, many


def report(one, three, sizes, many):
    print(f"Replies of {', '.join(f'{len(reply):,}' for reply in REPLIES)} bytes.\n")
    print(f"{'':11}  CPU ms a run     bytes of prompt       {REQUESTS:,} requests")
    print(f"{'':11}  1 try  3 tries   1st     2nd     3rd   seconds  of CPU")
    for name in one:
        prompts = "".join(f"{size:8,}" for size in sizes[name])
        seconds = "".join(f"{each:9.2f}" for each in many[name])
        print(f"{name:11}{one[name]:7.1f}{three[name]:7.1f}{prompts}{seconds}")
    print()
    for what, ratio, target in (
        ("CPU, to Instructor's", three["PlanLoop"] / three["Instructor"], 1.25),
        ("CPU, to Pydantic AI's", three["PlanLoop"] / three["Pydantic AI"], 1 / 3),
        ("third prompt, to the second", sizes["PlanLoop"][2] / sizes["PlanLoop"][1], 1.1),
        ("many requests, to the SDK's time", many["PlanLoop"][0] / many["bare SDK"][0], 2),
    ):
        print(
            f"{what:33}{ratio:5.2f}  target {target:.2f}  {'met' if ratio <= target else 'missed'}"
        )


if __name__ == "__main__":
    for variable in [name for name in os.environ if name.startswith(("OPENAI_", "PLANLOOP_"))]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory() as folder:
        report(*measure(folder))
