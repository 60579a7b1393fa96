"""A PostgreSQL server of the tests' own crashes while runs are written."""

import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from loop import PlanLoop, replay
from loop.runs.references import open_runs
from loop.runs.store import Held
from loop.testing import ScriptedModel
from tests.databases import POSTGRES
from tests.samples import REQUEST, ROOT, THREE_ATTEMPTS

pytestmark = pytest.mark.skipif(not POSTGRES, reason="TEST_POSTGRES_URL is not set")

SERVER = """
source .ci/postgres && echo "$TEST_POSTGRES_URL"
while read -r; do
    _postgres_as_owner "$_postgres_bin/pg_ctl" restart -s -w -m immediate \\
        -D "$_postgres_dir/data" -l "$_postgres_dir/log" >&2 && echo up
done
"""


@pytest.fixture(scope="module")
def crashing():
    """A server's address, and a function that stops it with no warning and starts it again."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["bash", "-c", SERVER], cwd=ROOT, **pipes) as shell:

        def crash():
            print(file=shell.stdin, flush=True)
            assert shell.stdout.readline() == "up\n"

        yield shell.stdout.readline().strip(), crash


def test_every_acknowledged_line_survives_once_and_in_order(crashing):
    (address, crash), over = crashing, threading.Event()
    runs = open_runs(address)
    stores = [runs.open(f"run{number}") for number in range(4)]

    def write(store):
        acknowledged = []
        with closing(store):
            while not over.is_set():
                store.append(line := b"%d\n" % len(acknowledged), durable=False)
                acknowledged.append(line)
        return acknowledged

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, store) for store in stores]
        try:
            for _ in range(2):
                time.sleep(0.5)
                crash()
        finally:
            over.set()
    for store, writer in zip(stores, writers, strict=True):
        assert store.run.log().splitlines(keepends=True) == writer.result() != []


def test_a_run_waits_for_the_server_and_loses_no_reply(crashing):
    address, crash = crashing

    class Unlucky(ScriptedModel):
        def complete(self, call):
            if len(self.calls) == 1:
                crash()
            return super().complete(call)

    with PlanLoop(model=(model := Unlucky(THREE_ATTEMPTS)), runs=address) as planner:
        result = planner.run(REQUEST)
    assert (len(model.calls), replay(result, runs=address).status) == (3, "verified")


def test_a_live_holder_has_its_run_again_after_the_restart(crashing, monkeypatch):
    monkeypatch.setattr("loop.database.holds._BEAT_SECONDS", 0.1)
    address, crash = crashing
    with closing(open_runs(address).open("kept")):
        crash()
        time.sleep(1)
        with pytest.raises(Held):
            open_runs(address).open("kept")
