import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from loop import InputError, PlanLoop, choose, replay
from loop.board import Board
from loop.database.tables import metadata
from loop.lessons import Lessons
from loop.runs.copying import copy
from loop.runs.references import find_run, open_runs
from loop.runs.traces import Traces
from loop.runtime.erasing import erase
from loop.testing import ScriptedModel
from tests.databases import run_sql
from tests.draft.labeller import GOAL, NOTES, Labeller
from tests.runs.threads import one_run, planner
from tests.samples import GOOD, REQUEST, batch, changed
from tests.tenders import FASTENERS, saved, tender

TRACE = re.compile(rb"zofia|wr(o|\xc3\xb3|\\u00f3)bel", re.IGNORECASE)


def hers(data):
    return json.loads(json.dumps(data).replace("repairer", "zofia"))


def her_run(place, **settings):
    request = hers(REQUEST)
    request["participants"][1]["name"] = "Mrs Wróbel"
    return planner(place, hers(batch(*GOOD)), **settings).run(request)


def traces_in(place):
    """The files, and on a server the tables, that still have her."""
    found = [p for p in Path().rglob("*") if p.is_file() and TRACE.search(p.read_bytes())]
    for table in metadata.tables if "postgresql" in place else ():
        if TRACE.search(repr(run_sql(place, f"SELECT * FROM {table}")).encode()):
            found.append(table)
    return found


def test_she_goes_from_everywhere_and_all_else_stays(place, cli):
    db = "board.db" if place.endswith("kept") else place
    bystander = one_run(place)
    run = her_run(place, db=db)
    decide = {"by": "Kim", "runs": place, "db": db, "learn": True}
    of_her = choose(run, 1, reason="She is near.", **decide)
    against_her = choose(run, 3, reason="Mrs Wróbel is away.", **decide)
    without_her = choose(run, 3, reason="It is simple.", **decide)
    with open_runs(place).keeping("work") as keep:
        keep(run.run_id.encode())
    with Board(db) as board, Lessons(db) as lessons:
        errand = board.submit("Ring about the kettles", "Zofia's number is 555.")
        other = board.submit("Ring about the lamps")
        board.complete(board.claim(board.submit("Ask").id, "bo").id, "bo", {"zofia": "no"})
        board.send("bo", "al", "Done.", task_id=errand.id)
        board.send("zofia", "al", "Hello.")
        board.send("bo", "al", "Lunch?")
        lessons.add("Book early", "She is busy in May.", ["zofia", "may"])
        flags = ["erase", "--participant", "Zofia", "--runs", place, "--db", db, "--json"]

        listed = json.loads(cli(*flags, "--dry-run").stdout)
        assert replay(against_her, runs=place).status == "verified"
        done = json.loads(cli(*flags).stdout)

        assert traces_in(place) == []
        assert listed == done | {"dry_run": True}
        assert done["runs"] == [run.run_id, of_her.run_id, against_her.run_id]
        assert (done["batch_records"], done["tasks"]) == (["work"], [1, 2, 4, 6])
        assert (done["messages"], done["lessons"]) == ([1, 2], [1, 2, 4])
        assert (board.get(errand.id).status, board.get(other.id)) == ("cancelled", other)
        assert board.get(errand.id).created_at == errand.created_at
        assert [each.candidate_task_id for each in board.check("Ring about it")] == [other.id]
        assert [each.text for each in lessons.lessons()] == ["It is simple."]
    found = [replay(each, runs=place) for each in (bystander, run, of_her, without_her)]
    assert [each.status for each in found] == ["verified", "erased", "erased", "erased"]
    assert found[1].digest == run.digest
    assert len(find_run(without_her, place).thread()) == 4
    assert json.loads(cli(*flags).stdout)["runs"] == []
    assert copy(run, "audit", runs=place).runs[0].digest == run.digest
    assert replay(run.run_id, runs="audit").status == "erased"


def test_a_supplier_goes_from_a_tenders_thread_and_from_a_draft(place, cli):
    def done(*arguments):
        result = cli(*arguments, "--runs", place, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)["run_id"]

    Path("zofia.csv").write_text("Part,Price\nbolt,0.9\n")
    table = {"path": "zofia.csv", "supplier": "s7", "columns": {"line": "Part", "price": "Price"}}
    terms = FASTENERS["tender"]
    suppliers = [*terms["suppliers"], {"id": "s7", "name": "Zofia Wróbel"}]
    with_her = tender(suppliers=suppliers, bids=[*terms["bids"], table])
    stranger = done("run", saved(FASTENERS), "--model", "none")
    first = done("run", saved(with_her), "--model", "none")
    done("revise", f"{first}:1", "Zofia Wróbel is ill.", "--exclude", "s7")
    done("choose", f"{first}:1", "--by", "Kim", "--reason", "Cheapest.")
    saved(FASTENERS)
    done("update", first)
    done("choose", "last:1", "--by", "Kim", "--reason", "She withdrew.")
    done("revise", "last:1", "--exclude", "ash")
    Path("notes.md").write_text(NOTES + "\nZofia Wróbel did not answer.\n")
    PlanLoop(model=Labeller(), runs=place).draft(["notes.md"], goal=GOAL, output="drafted.yaml")
    for own in ("zofia.csv", "notes.md", "drafted.yaml"):
        Path(own).unlink()

    erase("s7", runs=place)

    assert traces_in(place) == []
    statuses = {run.name: replay(run).status for run in open_runs(place).all()}
    assert statuses.pop(stranger) == "verified"
    assert list(statuses.values()) == ["erased"] * 7


def test_every_command_says_that_a_run_was_erased(cli):
    run = her_run("runs")
    assert "Erased 1 run in runs." in cli("erase", "--participant", "Mrs Wróbel").stdout
    assert cli("runs").stdout.splitlines()[1].split()[:2] == [run.run_id, "erased"]
    for command in (
        ["show", "last"],
        ["report", "last"],
        ["export", "last"],
        ["resume", "last"],
        ["more", "last"],
        ["choose", "last:1", "--by", "Kim", "--reason", "Why not."],
    ):
        done = cli(*command)
        assert (done.exit_code, "erased" in done.stderr) == (2, True), (command, done.stderr)
    assert cli("replay", "last").exit_code == 1
    assert [path.name for path in Path().iterdir()] == ["runs"]


def test_a_run_that_was_shown_a_lesson_about_her_goes_too():
    her_run("runs")
    with Lessons("a.db") as lessons:
        lessons.add("Ask twice", "Mrs Wróbel forgets.", ["kettles"])
    advised = one_run("runs", changed(REQUEST, concepts=["kettles"]), db="a.db")
    assert advised.run_id in erase("zofia", db="a.db").runs
    assert traces_in("runs") == []


def test_a_mere_mention_is_listed_and_goes_only_when_asked():
    her_run("runs")
    other = one_run("runs", changed(REQUEST, context="As Mrs Wróbel did last year."))
    assert erase("zofia").mentions == [other.run_id]
    assert replay(other).status == "verified"
    assert erase("zofia", mentioning=["wróbel"]).runs == [other.run_id]
    assert traces_in("runs") == []


def test_damaged_and_unfinished_runs_go_with_all_their_files():
    damaged, cut = her_run("runs"), her_run("runs")
    for run, change in (
        (damaged, lambda log: b"#" + log),
        (cut, lambda log: log[: log.index(b"zofia") + 9]),
    ):
        (run.path / "result.json").rename(run.path / "result.json.part")
        (log := run.path / "events.jsonl").write_bytes(change(log.read_bytes()))
    Path("notes.md").write_text("Zofia mends a kettle for $4.\n")
    with pytest.raises(Exception, match="no reply left"):
        planner("runs").draft(["notes.md"], goal="Mend 3 kettles.")
    Path("notes.md").unlink()
    assert len(erase("zofia").runs) == 3
    assert traces_in("runs") == []


def test_a_checked_plan_holds_her_although_no_request_does():
    plans = hers(GOOD)
    planner("runs", reviewer=ScriptedModel(["{}"] * 9)).check(plans, REQUEST)
    assert len(erase("zofia").runs) == 1


def test_a_run_that_is_being_written_stops_the_erasure_until_it_is_let_go(place):
    run = her_run(place)
    with closing(find_run(run, place).open()), pytest.raises(InputError, match="NOT complete"):
        erase("zofia", runs=place)
    assert erase("zofia", runs=place).runs == [run.run_id]


def test_a_reader_that_keeps_the_old_pages_alive_is_reported(monkeypatch):
    monkeypatch.setattr("loop.database.connection._WAIT_SECONDS", 0.3)
    her_run("runs.db")
    with closing(sqlite3.connect("runs.db", isolation_level=None)) as other:
        other.execute("BEGIN").execute("SELECT * FROM planloop_runs").fetchall()
        with pytest.raises(InputError, match="still in its write-ahead log"):
            erase("zofia", runs="runs.db")
        other.rollback()
        erase("zofia", runs="runs.db")
        assert traces_in("runs.db") == []


@pytest.mark.parametrize("short", ["bp", "x", "100234"])
def test_a_short_id_is_sought_in_what_was_said_of_its_runs_and_nowhere_else(short):
    request, plans = json.loads(json.dumps([REQUEST, GOOD]).replace("repairer", short))
    theirs = planner("runs", batch(*plans)).run(request)
    decide = {"by": "Kim", "reason": f"Never again {short}.", "db": "team.db", "learn": True}
    against = choose(theirs, 3, **decide)
    assert short not in [role.participant for role in against.plans[0].roles]
    unrelated = choose(one_run("runs"), 2, **decide)
    done = erase(short, db="team.db")
    assert (done.runs, done.tasks, done.lessons) == ([theirs.run_id, against.run_id], [1], [1])
    assert replay(unrelated).status == "verified"


@pytest.mark.parametrize(
    "wrong",
    [{"runs": "rnus"}, {"runs": "rnus.db"}, {"runs": "sqlite:///rnus.db"}, {"db": "bord.db"}],
)
def test_a_mistyped_place_is_not_taken_for_an_empty_one(wrong):
    with pytest.raises(InputError, match="does not exist"):
        erase("zofia", **wrong)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("participant", "text", "meant"),
    [
        ("acme", "Ask ACME's office.", True),
        ("acme", "Ask Acme East, then acme-east.", False),
        ("acme", "Ask Acme East, then Acme.", True),
        ("acme", "The acmeist poets.", False),
        ("acme", "请联系华东五金公司", True),
        ("acme", {"roles": [{"role": "acme"}]}, False),
        ("acme_east", "Acme  East\nis late.", True),
        ("a", "Buy a kettle.", False),
        ("a", ["A"], True),
    ],
)
def test_what_counts_as_a_mention(participant, text, meant):
    traces = Traces(participant, [])
    traces.learn({"participants": [{"id": "acme", "name": "华东五金"}, {"id": "acme_east"}]})
    assert traces.concerns(text) == meant
