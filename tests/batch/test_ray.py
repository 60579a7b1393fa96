import json
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest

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
from tests.databases import POSTGRES, new_database
from tests.loopback import KEY, error

pytest.importorskip("ray")
from ray._private.authentication.authentication_constants import TOKEN_AUTH_FIX_MESSAGE

from tests.batch.ray_nodes import is_connected, kill, two_nodes, workers


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as nodes:
        yield nodes


@contextmanager
def on(cluster, server, count, *args, **variables):
    """A batch whose key only the caller's environment holds."""
    path = write_lines("list.jsonl", map(numbered, range(count)))
    env = cluster.env | {"PLANLOOP_API_KEY": KEY} | variables
    with start(path, *flags(server), "--ray", cluster.address, *args, env=env) as process:
        try:
            yield process
        finally:
            process.kill()


def test_each_node_opens_the_model_once_and_no_key_is_kept(cluster, server, monkeypatch):
    attempts, connections, accept = ThreeAttempts(), [], server.process_request
    refusals = [error(400, f"{KEY} is wrong")]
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


@pytest.mark.skipif(not POSTGRES, reason="needs TEST_POSTGRES_URL")
def test_workers_that_reach_the_database_hold_their_own_runs(cluster, server):
    server.script = script = ThreeAttempts(hold=True)
    with (
        new_database("postgres", Path()) as url,
        on(cluster, server, 2, "--runs", url) as process,
    ):
        wait_for(lambda: len(script.held) == 2, process)
        connected = [is_connected(pid, url) for each in cluster.raylets for pid in workers(each)]
        script.released.set()
        stdout, _ = process.communicate(timeout=90)
        assert (outcomes(stdout), statuses(url)) == (["passed"] * 2, ["verified"] * 2)
    assert connected == [True, True]


def test_a_missing_token_is_not_blamed_on_the_address(cluster, server):
    with on(cluster, server, 1, RAY_AUTH_TOKEN="") as process:
        _, stderr = process.communicate(timeout=90)
    assert (process.returncode, "ray start --head` printed" in stderr) == (2, False)
    assert TOKEN_AUTH_FIX_MESSAGE in stderr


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
        kill(*workers(first))  # Its run moves to the second node, which then has both.
        wait_for(lambda: len(script.held) == 3, process)
        kill(second)
        wait_for(lambda: len(script.held) == 5, process)
        script.released.set()
        stdout, stderr = process.communicate(timeout=90)
    assert (process.returncode, outcomes(stdout)) == (0, ["passed"] * 4)
    assert "A worker was lost" in stderr
    assert json.loads(stdout)["summary"]["repeated_calls"] == 3
    assert (script.repeats(), statuses()) == ([(0, 2), (1, 2)], ["verified"] * 4)


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "127.0.0.1"])
def test_a_wrong_address_is_bad_input(cli, server, monkeypatch, address):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    path = write_lines("list.jsonl", [numbered(1)])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = cli("batch", path, *flags(server), "--ray", address.format(deaf.getsockname()[1]))
    assert (done.exit_code, "cannot join" in done.stderr) == (2, True)
