"""How soon the first of three plans is there, from a server that writes at a model's pace.

    python benchmarks/first_plan.py

Needs the [bench] extra. `docs/performance.md` has the method.
"""

import asyncio
import json
import multiprocessing
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from pydantic_ai import Agent

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from benchmarks.contenders import (
    CALL,
    MODEL,
    REQUEST,
    Batch,
    Plan,
    instructor_client,
    pydantic_ai_model,
)
from benchmarks.peers import REPLIES, as_asked, without_keys
from loop import PlanLoop
from loop.events import PlanArrived
from tests.loopback import KEY, Loopback

ROUNDS, PIECE, PACE, TARGET = 3, 4, 0.005, 0.4


def answer(body):
    """The same three plans, under whatever key the client's tool gives its list."""
    tools = body.get("tools")
    [key] = tools[0]["function"]["parameters"]["properties"] if tools else ["plans"]
    text = REPLIES[-1].replace('"plans"', json.dumps(key), 1)
    return as_asked(text, body, piece=PIECE, pace=PACE)


async def from_planloop(planner):
    plans = []
    async for event in planner.astream(REQUEST):
        if isinstance(event, PlanArrived):
            yield (plans := [*plans, event.plan])


async def from_instructor(client):
    yield (await client.create(messages=list(CALL.messages), response_model=Batch)).plans


async def from_instructor_iterable(client):
    plans = []
    async for plan in client.create_iterable(messages=list(CALL.messages), response_model=Plan):
        yield (plans := [*plans, plan])


async def from_pydantic_ai(agent):
    async with agent.run_stream(CALL.messages[1]["content"]) as result:
        async for plans in result.stream_output():
            yield plans


async def timed(so_far):
    """Seconds until the first plan is as it will stay, and until the end, and those of CPU."""
    began, cpu = time.perf_counter(), time.process_time()
    seen = [(time.perf_counter() - began, plans) async for plans in so_far()]
    whole, final = time.perf_counter() - began, seen[-1][1]
    if len(final) != 3:
        sys.exit("A client did not get three plans.")
    first = next(at for at, plans in seen if plans[:1] == final[:1])
    return first, whole, time.process_time() - cpu


async def main(address, runs):
    instructor = instructor_client(address, f"openai:{MODEL}", is_async=True)
    system = CALL.messages[0]["content"]
    agent = Agent(pydantic_ai_model(address), instructions=system, output_type=list[Plan])
    planner = PlanLoop(model=f"openai:{MODEL}", runs=runs, **address)
    clients = {
        "PlanLoop, astream": partial(from_planloop, planner),
        "Instructor, create": partial(from_instructor, instructor),
        "Instructor, create_iterable": partial(from_instructor_iterable, instructor),
        "Pydantic AI, run_stream": partial(from_pydantic_ai, agent),
    }
    print(f"{'':28}first plan   whole   ratio  CPU ms")
    for name, so_far in clients.items():
        rounds = [await timed(so_far) for _ in range(1 + ROUNDS)][1:]  # The first warms up.
        first, whole, cpu = map(median, zip(*rounds, strict=True))
        print(f"{name:28}{first:8.2f} s{whole:6.2f} s{first / whole:8.2f}{cpu * 1000:8.0f}")
    print(f"\nThe target for PlanLoop's ratio is at most {TARGET}.")


if __name__ == "__main__":
    without_keys()
    server = Loopback(answer)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main({"base_url": server.base_url("openai"), "api_key": KEY}, folder))
