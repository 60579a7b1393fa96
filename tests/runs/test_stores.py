"""What every kind of place promises."""

import json
import os
import pickle
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
import traceback
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from loop import InputError, ModelError, PlanLoop, replay
from loop.runs.references import find_run, open_runs
from loop.runs.store import Held
from tests.databases import run_sql
from tests.runs.threads import a_thread, one_run, planner
from tests.samples import GOOD, REQUEST, batch

SECRET = "hunter2"
HOLDER = """
import sys, time
from loop.runs.references import open_runs
store = open_runs(sys.argv[1]).open("one")
store.append(b"first\\n", durable=False)
print(flush=True)
time.sleep(60)
"""


def test_bytes_come_back_as_they_went_in(place):
    runs, lines = open_runs(place), [b'{"a": "\xff\x00"}\r\n', b"\n", b"half a li"]
    with closing(runs.open("one")) as store:
        for line in lines:
            store.append(line, durable=True)
        store.set_result(b"\x00{")
    again = pickle.loads(pickle.dumps(runs))
    assert (again.log("one"), again.first_line("one")) == (b"".join(lines), lines[0])
    assert (again.names(), again.names("o"), again.names("%")) == (["one"], ["one"], [])
    with closing(again.open("one")) as store:
        store.drop(len(lines[2]))
        store.append(b"whole\n", durable=False)
        assert runs.result("one") == b"\x00{"
        store.set_result(None)
    assert (runs.log("one"), runs.result("one")) == (lines[0] + b"\nwhole\n", None)


def test_a_thread_is_found_from_any_of_its_runs_and_verifies(place):
    other, thread = one_run(place), a_thread(place)
    for each in thread:
        links = find_run(each, place).thread()
        assert [link.run_id for link in links] == [run.run_id for run in thread]
        assert replay(each.run_id, expect=each.digest, runs=place).status == "verified"
    assert [link.run_id for link in find_run(other, place).thread()] == [other.run_id]


def test_a_stopped_run_is_resumed_by_another_planner(place):
    with planner(place) as loop, pytest.raises(ModelError):
        loop.run(REQUEST)
    with planner(place, batch(*GOOD)) as loop:
        assert loop.resume("last").passed
    assert replay("last", runs=place).status == "verified"


def test_one_holds_a_run_until_it_is_killed(place):
    runs = open_runs(place)
    with subprocess.Popen([sys.executable, "-c", HOLDER, place], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        try:
            with pytest.raises(Held, match="another process is writing"):
                runs.open("one")
            runs.open("another").close()
        finally:
            holder.send_signal(signal.SIGKILL)
    with closing(runs.open("one")) as store:
        assert store.read() == b"first\n"
    assert runs.names() == ["one"]
    assert list(Path().glob("*-holder-*")) == []


def test_a_holder_that_was_taken_for_dead_cannot_write(db):
    with closing(open_runs(db).open("one")) as stale:
        stale.append(b"first\n", durable=True)
        run_sql(db, "UPDATE planloop_holds SET presence = 1")
        with closing(open_runs(db).open("one")) as heir:
            heir.append(b"second\n", durable=True)
        for write in (lambda: stale.append(b"late\n", True), lambda: stale.set_result(b"{}")):
            with pytest.raises(Held, match="took over"):
                write()
    assert (open_runs(db).log("one"), open_runs(db).result("one")) == (b"first\nsecond\n", None)


def test_a_thread_has_one_holder_at_a_time(place):
    first, *_, last = a_thread(place)
    inside, seen = [], []

    def hold(name):
        with open_runs(place).holding(name):
            inside.append(name)
            time.sleep(0.1)
            seen.append(len(inside))
            inside.remove(name)

    holders = [threading.Thread(target=hold, args=[each.run_id]) for each in (first, last)]
    for holder in holders:
        holder.start()
    for holder in holders:
        holder.join()
    assert seen == [1, 1]


def test_work_keeps_its_run_once_that_has_begun(place):
    runs = open_runs(place)
    with runs.claim("work") as torn, closing(torn.open()) as store:
        store.append(b'{"half', durable=True)
        with pytest.raises(Held, match="another batch"), open_runs(place).claim("work"):
            pass
    assert runs.claimed("work") is None
    with runs.claim("work") as run, closing(run.open()) as store:
        store.append(b"{}\n", durable=True)
    with runs.claim("work") as again:
        assert again == run == runs.claimed("work")
    assert (runs.names(), runs.batch_keys()) == ([run.name], ["work"])
    with runs.keeping("work") as keep:
        keep(None)
    assert runs.batch_record("work") is None


def test_listing_runs_and_finding_a_thread_read_no_log(db):
    thread, runs, statements = a_thread(db), open_runs(db), []
    sa.event.listen(runs.db._engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    assert len(list(runs.entries())) == len(runs.thread(thread[0].run_id)) == 4
    assert statements
    assert [each for each in statements if "run_lines" in each] == []


def test_only_the_owner_can_read_what_is_kept(place):
    before = os.umask(0)
    try:
        runs = open_runs(place)
        with runs.holding(a_thread(runs)[0].run_id), runs.claim("work"):
            modes = {path: stat.S_IMODE(path.stat().st_mode) for path in Path().rglob("*")}
    finally:
        os.umask(before)
    assert modes or "postgresql" in place
    assert {path: oct(mode) for path, mode in modes.items() if mode & 0o077} == {}


@pytest.mark.parametrize("kind", [str, Path])
@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:{secret}@127.0.0.1:{port}/work",
        "postgresql://127.0.0.1:{port}/work?password={secret}",
        "postgresql:/me:{secret}@127.0.0.1:{port}",
        "me:{secret}@127.0.0.1:{port}/work",
        "mysql://me:{secret}@127.0.0.1:{port}/work.db",
        "s3://{secret}/runs",
        "host=127.0.0.1 port={port} password={secret}",
        "sqlite://",
    ],
)
def test_an_address_never_becomes_a_folder_or_shows_its_password(address, kind):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = kind(address.format(secret=SECRET, port=deaf.getsockname()[1]))
        for use in (lambda: PlanLoop(runs=address), lambda: replay(address)):
            with pytest.raises(InputError) as raised:
                use()
            assert SECRET not in "".join(traceback.format_exception(raised.value))
    assert list(Path().iterdir()) == []


def test_no_password_is_logged_or_offered_for_retyping(db):
    result, password = one_run(db), sa.make_url(db).password if "://" in db else SECRET
    run = find_run(result, db)
    shown = [run.log().decode(), str(run), repr(run), str(run.runs), run.arguments]
    assert password not in json.dumps(shown)
    assert run.arguments.startswith(f"{result.run_id} --runs ")


@pytest.mark.parametrize("closed", [False, True])
def test_a_discarded_run_is_gone(place, closed):
    store = open_runs(place).open("one")
    store.append(b"first\n", durable=False)
    store.set_result(b"{}")
    if closed:
        store.close()
    store.discard()
    assert (open_runs(place).names(), list(Path().rglob("one"))) == ([], [])
