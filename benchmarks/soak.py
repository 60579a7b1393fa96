"""Many runs against a loopback server that fails 30% of calls. Exits 1 on a fault.

    python benchmarks/soak.py [RUNS]

Runs go through both vendors' SDKs, from threads and as streams in tasks. Half have a reviewer, and
some are followed by `more` and a choice. Each must end in a result or a
typed error, with a log that replays, and nothing may leak. The server has a process of its own,
so that every handle and thread counted is PlanLoop's.
"""

import asyncio
import gc
import itertools
import json
import multiprocessing
import os
import random
import sys
import tempfile
import threading
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from loop import AttemptsExhausted, ModelError, PlanLoop, choose, replay
from tests.loopback import KEY, Answer, Loopback, error
from tests.samples import GOOD, REFERRALS, REQUEST, THREE_ATTEMPTS, batch

FAILING, TIMEOUT, AT_ONCE, WAVES = 0.3, 1.0, 25, 10
TEXT = json.dumps(batch(*GOOD))
FAULTS = {
    "429": error(429, headers={"retry-after-ms": "20"}),
    "500": error(500),
    "502 page": Answer(status=502, body=b"<html>Bad Gateway</html>"),
    "529": error(529),
    "reset": Answer(reset=True),
    "stall": Answer(TEXT, delay=2 * TIMEOUT),
    "trickle": Answer(TEXT, trickle=0.05),
    "cut-off body": Answer(TEXT, headers={"Content-Length": 99_999, "Connection": "close"}),
    "cut-off text": Answer(TEXT[:900]),
    "output limit": None,  # Each vendor has its own word for it.
    "broken stream": Answer(TEXT, edit=lambda events: events[:5]),
    "stalled stream": Answer(TEXT, edit=lambda events: [*events[:5], 2 * TIMEOUT, *events[5:]]),
    "garbage bytes": Answer(body=bytes(range(256))),
    "garbage JSON": Answer(body={"choices": [None], "content": 7}),
    "garbage text": Answer('\x00\ud83d {"plans": [{"roles": NaN}, 7]} ]]'),
}


class Held(NamedTuple):
    """What the process holds. Blocks are Python's live allocations."""

    handles: int
    threads: int
    blocks: int


class Soaked(NamedTuple):
    outcomes: Counter
    replays: Counter
    calls: Counter
    before: Held
    waves: list[Held]
    closed: Held


def held():
    gc.collect()
    return Held(len(os.listdir("/dev/fd")), threading.active_count(), sys.getallocatedblocks())


def serve(pipe):
    dice, kinds, calls = random.Random(0), itertools.cycle(FAULTS), []

    def answer(body):
        calls.append(kind := next(kinds) if dice.random() < FAILING else "sound")
        if kind == "sound" and "# Your task" in json.dumps(body["messages"][-1]):
            return {"faults": [], "why": "", "quote": "", "verdict": "different"}
        if kind == "sound":
            return dice.choice([TEXT, TEXT, *THREE_ATTEMPTS, [REFERRALS]])
        limit = "max_tokens" if "system" in body else "length"
        return FAULTS[kind] or Answer(TEXT[:900], stop=limit)

    with Loopback(answer) as server:
        server.requests = deque(maxlen=0)
        pipe.send({vendor: server.base_url(vendor) for vendor in ("anthropic", "openai")})
        pipe.recv()
        pipe.send(Counter(calls))


@contextmanager
def failing_server():
    """Gives each vendor's address, and a count of calls by kind that is filled in at the end."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,))
    process.start()
    calls = Counter()
    try:
        yield ours.recv(), calls
    finally:
        ours.send("stop")
        calls.update(ours.recv())
        process.join()


def in_thread(planner):
    try:
        result = planner.run(REQUEST)
        if result.attempts > 1:
            choose(result, 1, by="A soak", reason="It came first.")
            return planner.more(result, 1)
        return result
    except (AttemptsExhausted, ModelError) as ended:
        return ended.result


async def in_task(planner, slots):
    async with slots:
        with suppress(AttemptsExhausted, ModelError):
            async for event in planner.astream(REQUEST):
                last = event
        return last.result


async def wave(planners):
    """One run for each item. The first half go from threads, and the rest from tasks."""
    half, slots = len(planners) // 2, asyncio.Semaphore(AT_ONCE)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        threaded = pool.map(in_thread, planners[:half])
        tasked = await asyncio.gather(*(in_task(each, slots) for each in planners[half:]))
        return [*threaded, *tasked]


def soak(folder, waves, size):
    outcomes, replays, after = Counter(), Counter(), []
    with failing_server() as (addresses, calls):
        before = held()
        shared = {"api_key": KEY, "timeout": TIMEOUT, "runs": folder}
        reviewing = {"reviewer": "openai:m", "reviewer_base_url": addresses["openai"]}
        planners = [
            PlanLoop(model=f"{vendor}:m", base_url=addresses[vendor], **shared, **more)
            for vendor, more in (("anthropic", {}), ("openai", reviewing))
        ]
        for _ in range(waves):
            for result in asyncio.run(wave([planners[n % 2] for n in range(size)])):
                outcomes[result.outcome] += 1
                replays[replay(result.path, expect=result.digest).status] += 1
            after.append(held())
        for planner in planners:
            planner.close()
        return Soaked(outcomes, replays, calls, before, after, held())


def main(runs):
    size = runs // WAVES
    with tempfile.TemporaryDirectory() as folder:
        found = soak(folder, WAVES, size)
    for name in ("calls", "outcomes", "replays"):
        counts = getattr(found, name)
        print(f"{counts.total():,} {name}:", ", ".join(f"{n:,} {of}" for of, n in counts.items()))
    print(f"\n{'':12}handles  threads     blocks")
    waves = {f"{n * size:,} runs": each for n, each in enumerate(found.waves, 1)}
    for name, each in ({"before": found.before} | waves | {"closed": found.closed}).items():
        print(f"{name:12}{each.handles:7}{each.threads:9}{each.blocks:11,}")
    # The first half fills caches. An object kept for each run would then cost a block a run.
    later = [each.blocks for each in found.waves[WAVES // 2 :]]
    growth = (min(later[-2:]) - min(later[:2])) / (size * (len(later) - 2))
    print(f"\nGrowth in the second half: {growth:.2f} blocks a run.")
    if set(found.replays) != {"verified"} or found.closed[:2] != found.before[:2] or growth >= 1:
        sys.exit("A log did not replay, or something leaked.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
