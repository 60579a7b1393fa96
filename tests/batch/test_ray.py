import socket
from contextlib import contextmanager
from pathlib import Path

import pytest

from loop.runtime.batch.cluster import choose
from tests.batch.helpers import (
    ThreeAttempts,
    flags,
    numbered,
    outcomes,
    start,
    statuses,
    wait_for,
    write_lines,
)
from tests.loopback import KEY, error

pytest.importorskip("ray")
from tests.batch.ray_nodes import kill, two_nodes, workers


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as nodes:
        yield nodes


@contextmanager
def on(cluster, server, count, *args):
    """A batch whose key only the caller's environment holds."""
    path = write_lines("list.jsonl", map(numbered, range(count)))
    env = cluster.env | {"PLANLOOP_API_KEY": KEY}
    with start(path, *flags(server), "--ray", cluster.address, *args, env=env) as process:
        try:
            yield process
        finally:
            process.kill()


def test_each_node_opens_the_model_once_and_no_key_is_kept(cluster, server, monkeypatch):
    attempts, connections, accept = ThreeAttempts(), [], server.process_request
    refusals = [error(401, f"{KEY} is wrong")]
    server.script = lambda body: refusals.pop() if refusals else attempts(body)
    monkeypatch.setattr(
        server, "process_request", lambda *args: (connections.append(args), accept(*args))
    )
    with on(cluster, server, 6, "--jobs", 2) as process:
        stdout, stderr = process.communicate(timeout=90)
    assert sorted(outcomes(stdout)) == ["model_error", *["passed"] * 5]
    assert (process.returncode, statuses()) == (3, ["verified"] * 6)
    # A model opened anew would connect anew.
    assert (len(server.requests), len(connections)) == (16, 2)
    assert {each["headers"]["Authorization"] for each in server.requests} == {f"Bearer {KEY}"}
    assert "[hidden] is wrong" in stderr
    assert KEY not in stdout + stderr
    files = [path for top in (Path(), cluster.home) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []
    assert list(cluster.home.rglob("events.jsonl")) == []


def test_a_killed_caller_leaves_no_worker_and_can_go_on_without_ray(cluster, batch, server):
    server.script = script = ThreeAttempts(hold=True)
    with on(cluster, server, 2) as process:
        wait_for(lambda: len(script.held) == 2, process)
    script.released.set()
    wait_for(lambda: not any(map(workers, cluster.raylets)), cluster.owner)
    assert batch("list.jsonl").outcomes == ["passed"] * 2
    assert (script.repeats(), statuses()) == ([(0, 2), (1, 2)], ["verified"] * 2)


def test_a_worker_and_then_a_node_die_and_cost_only_their_open_calls(cluster, server):
    server.script = script = ThreeAttempts(hold=True)
    first, second = cluster.raylets
    with on(cluster, server, 4, "--jobs", 2) as process:
        wait_for(lambda: len(script.held) == 2, process)
        kill(*workers(first))  # Its call moves to the second node, which then has both.
        wait_for(lambda: len(script.held) == 3, process)
        kill(second)
        wait_for(lambda: len(script.held) == 5, process)
        script.released.set()
        stdout, stderr = process.communicate(timeout=90)
    assert (process.returncode, outcomes(stdout)) == (0, ["passed"] * 4)
    assert "A Ray worker was lost" in stderr
    assert (script.repeats(), statuses()) == ([(0, 2), (1, 2)], ["verified"] * 4)


def test_a_call_does_not_go_back_to_the_machine_that_just_lost_it():
    assert choose({"alive": 1, "dying": 0}, ["alive", "dying"], "dying") == "alive"
    assert choose({"busy": 1, "idle": 0}, [], "busy") == "idle"


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "127.0.0.1"])
def test_a_wrong_address_is_bad_input(cli, server, monkeypatch, address):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    path = write_lines("list.jsonl", [numbered(1)])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = cli("batch", path, *flags(server), "--ray", address.format(deaf.getsockname()[1]))
    assert (done.exit_code, "cannot join" in done.stderr) == (2, True)
