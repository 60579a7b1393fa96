import asyncio
import json
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from loop import PlanLoop, Reply, replay
from loop.testing import ScriptedModel
from tests.loopback import KEY, Answer
from tests.samples import GOOD, REQUEST, batch, changed


@pytest.fixture
def planner(server):
    server.script = lambda body: batch(*GOOD)
    with PlanLoop(model="openai:m", base_url=server.base_url("openai"), api_key=KEY) as planner:
        yield planner


def test_one_planner_serves_threads_tasks_and_several_loops(planner):
    requests = [changed(REQUEST, goal=f"Goal {n}") for n in range(12)]

    async def gather():
        inside_a_loop = planner.run(requests[0])
        return [inside_a_loop, *await asyncio.gather(*map(planner.arun, requests[1:]))]

    with ThreadPoolExecutor(6) as pool:
        rounds = [
            list(pool.map(planner.run, requests)),
            asyncio.run(gather()),
            asyncio.run(gather()),
        ]
    for results in rounds:
        assert [result.goal for result in results] == [request["goal"] for request in requests]
        assert {replay(result.path).status for result in results} == {"verified"}


def test_arun_leaves_the_loop_free_and_calls_on_event_in_it():
    released, threads = threading.Event(), set()

    class Blocking:
        def complete(self, call):
            assert released.wait(10)
            return Reply(json.dumps(GOOD))

    def listener(event):
        threads.add(threading.current_thread())
        if event["event"] == "call":
            asyncio.get_running_loop().call_later(0.05, released.set)

    assert asyncio.run(PlanLoop(model=Blocking(), on_event=listener).arun(REQUEST)).passed
    assert threads == {threading.current_thread()}


def test_a_cancelled_run_ends_its_log_and_can_be_resumed(planner, server):
    server.script = [Answer(delay=5), batch(*GOOD)]

    async def cancel():
        task = asyncio.create_task(planner.arun(REQUEST))
        while not server.requests:
            await asyncio.sleep(0.01)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert replay("last").outcome == "interrupted"
        return await planner.aresume("last")

    assert asyncio.run(cancel()).passed


def test_a_check_that_raises_stop_iteration_does_not_hang_arun():
    planner = PlanLoop(model=ScriptedModel([GOOD]), checks=[lambda plans, request: next(iter([]))])
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(asyncio.wait_for(planner.arun(REQUEST), 20))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_planner_still_works_after_a_fork(planner):
    planner.run(REQUEST)
    child = multiprocessing.get_context("fork").Process(target=planner.run, args=[REQUEST])
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0
