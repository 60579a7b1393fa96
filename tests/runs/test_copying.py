import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from loop import InputError, ModelError, replay
from loop.runs.copying import copy
from loop.runs.references import find_run, open_runs
from loop.runtime.erasing import erase
from tests.runs.threads import a_thread, one_run, planner
from tests.samples import GOOD, REQUEST, ROOT, batch


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).glob("*/*.json*")}


def test_a_thread_goes_there_and_back_byte_for_byte(place, cli):
    thread = a_thread("runs")
    original = files("runs")
    one_run("runs")
    done = copy(thread[2], place)
    assert [(run.run_id, run.digest) for run in done.runs] == [(r.run_id, r.digest) for r in thread]
    back = cli("copy", "last", "--runs", place, "--to", "audit")
    assert "Copied 4 runs to audit." in back.stdout
    assert files("audit") == original
    assert replay("last", runs="audit", expect=thread[-1].digest).status == "verified"
    again = json.loads(cli("copy", "last", "--runs", place, "--to", "audit", "--json").stdout)
    assert [run["written"] for run in again["runs"]] == [False] * 4


@pytest.mark.parametrize("name", ["0.1.0/killed-and-resumed", "0.2.0/chinese"])
def test_a_released_run_verifies_from_any_place(place, name):
    [copied] = copy(ROOT / "tests/golden" / name, place).runs
    assert replay(copied.run_id, runs=place, expect=copied.digest).status == "verified"


def test_a_copy_is_brought_up_to_date_but_never_overwritten(place):
    with pytest.raises(ModelError):
        planner("runs").run(REQUEST)
    copy("last", place)
    copy("last", "fork")
    result = planner("runs", batch(*GOOD)).resume("last")
    planner("fork", batch(*GOOD)).resume("last")
    copy("last", place)
    with pytest.raises(InputError, match="has another version"):
        copy("last", place, runs="fork")
    assert replay("last", runs=place, expect=result.digest).status == "verified"


def test_damage_is_copied_as_it_is_and_a_gap_is_named(place):
    first, _, more, choice = a_thread("runs")
    shutil.rmtree(more.path)
    log = choice.path / "events.jsonl"
    log.write_bytes(b"#" + log.read_bytes()[1:])
    assert copy(first, place).missing == [more.run_id]
    assert find_run(first.run_id, place).thread()[-1].run.log() == log.read_bytes()


def test_an_id_in_a_log_cannot_name_a_path():
    with closing(open_runs("runs").open("odd")) as store:
        store.append(b'{"run_id": "../../outside"}\n', durable=False)
    copy("runs/odd", "a/b/audit")
    assert list(Path("a").rglob("*.jsonl")) == [Path("a/b/audit/odd/events.jsonl")]


def test_a_copy_in_this_folder_is_not_taken_for_the_stores_run(cli):
    run = one_run("runs.db").run_id
    copy(run, ".", runs="runs.db")
    assert cli("replay", run, "--runs", "runs.db").exit_code == 0
    erase("repairer", runs="runs.db")
    assert "differs from it" in cli("replay", run, "--runs", "runs.db").stderr
    assert cli("replay", f"./{run}", "--runs", "runs.db").exit_code == 0


@pytest.mark.parametrize(
    "flags",
    [
        ["--to", ""],
        ["--to", "postgres//kim:secret@127.0.0.1/runs"],
        ["--to", "audit", "--runs", "rnus.db"],
        ["--to", "audit", "--runs", "sqlite:///rnus.db"],
    ],
)
def test_a_slip_in_an_address_makes_no_file(cli, flags):
    one_run("runs")
    done = cli("copy", "last", *flags)
    assert (done.exit_code, "secret" in done.stderr) == (2, False)
    assert [path.name for path in Path().iterdir()] == ["runs"]
