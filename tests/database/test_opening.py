import signal
import socket
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from loop.board import Board
from loop.database import migrations, tables, without_passwords
from loop.database.connection import Database
from loop.errors import InputError
from loop.lessons import Lessons
from tests.board.samples import TASKS, plan
from tests.databases import run_sql

SECRET = "hunter2"


def test_the_migrations_build_the_tables_that_the_code_uses(db):
    with closing(Database(db)) as database, database.read() as connection:
        options = {"version_table": migrations.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == migrations.CURRENT
        assert compare_metadata(context, tables.metadata) == []


def test_a_database_of_the_first_format_opens_whole():
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript(Path(__file__).with_name("format_0001.sql").read_text("utf-8"))
    with Board("old.db") as board, Lessons("old.db") as lessons:
        assert [(t.title, t.status, t.claimed_by_agent_id) for t in board.tasks()] == [
            (TASKS[0][0], "finished", "ana"),
            ("修理\0水壶", "cancelled", None),
            ("Kettle school", "ready", None),
        ]
        first, second, third = board.tasks()
        assert (first.mission_id, first.domain_id, first.output) == ("m1", "web", {"fixed": True})
        assert (second.replaced_by_task_id, third.plan.roles[0].participant) == (3, "ana")
        assert [(each.text, each.task_id) for each in board.messages("bo")] == [("Done.", 1)]
        assert board.check(*TASKS[0])[0].similarity_score == 1
        assert board.check("Weekend course", plan=plan())[0].similarity_score == 1
        assert board.submit("New").id == 4
        for query in (["backup", "connection pool"], "backups of connection pools"):
            (hit,) = lessons.search(query)
            assert (hit.text, hit.score, hit.run_ids) == ("Copy it first.", 1, ["r1"])
        assert lessons.add("Back up", "Copy it first.", ["sql"]).id == hit.id


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)])
def test_an_older_file_becomes_private_unless_it_was_shared_on_purpose(before, after):
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript(Path(__file__).with_name("format_0001.sql").read_text("utf-8"))
    Path("old.db").chmod(before)
    with Board("old.db"):
        assert [path.stat().st_mode & 0o777 for path in Path().iterdir()] == [after] * 3


@pytest.mark.parametrize(
    "typed", ["postgresql://me:{}@db/work", "postgresql:/me:a@{}@db", "host=db password={} x=1"]
)
def test_a_repeated_address_loses_its_password(typed):
    masked = without_passwords(f"Got ({typed.format(SECRET)}).")
    assert (SECRET in masked, "db" in masked) == (False, True)
    assert without_passwords(plain := "See http://127.0.0.1:80/a, or ask me@db.") == plain


@pytest.mark.parametrize("released", ["0001", "0002"])
def test_a_released_format_is_upgraded_on_every_kind_of_database(db, released):
    with Board(db) as board:
        task = board.submit(*TASKS[0])
    for table in ("runs", "run_lines", "run_ties", "batch_records", "holds"):
        run_sql(db, f"DROP TABLE planloop_{table}")
    if released == "0001":
        run_sql(db, "ALTER TABLE planloop_tasks DROP COLUMN lead")
    run_sql(db, f"UPDATE planloop_version SET version_num = '{released}'")
    with Board(db) as board:
        assert board.tasks() == [task]
    assert run_sql(db, "SELECT lead FROM planloop_tasks") == [(None,)]
    assert run_sql(db, "SELECT name FROM planloop_runs") == []


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(InputError, match=r"SQLite 3\.35 or later.* has 3\.31\.1"):
        Board("board.db")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    "lock", ["BEGIN IMMEDIATE", "PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE"]
)
def test_a_wait_for_a_lock_is_announced_and_ends_at_ctrl_c(lock):
    Board("planloop.db").close()
    command = [sys.executable, "-c", "from loop.cli import main; main()", "tasks", "submit", "Mend"]
    with closing(sqlite3.connect("planloop.db", isolation_level=None)) as other:
        other.executescript(lock)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as waiting:
            assert "Another program has locked" in waiting.stderr.readline()
            waiting.send_signal(signal.SIGINT)
            assert waiting.wait(timeout=20) == 130


def test_a_lock_that_stays_is_explained(monkeypatch):
    monkeypatch.setattr("loop.database.connection._WAIT_SECONDS", 0.3)
    with Board("a.db") as board, closing(sqlite3.connect("a.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(InputError, match="Another program is holding it"):
            board.submit("Mend")
        other.rollback()
        assert board.submit("Mend").id == 1


def test_a_newer_format_is_refused(db):
    Board(db).close()
    run_sql(db, "UPDATE planloop_version SET version_num = '9000'")
    with pytest.raises(InputError, match=r"newer PlanLoop .*'9000'.*Upgrade"):
        Lessons(db)


def test_another_programs_tables_are_left_alone(db):
    run_sql(db, "CREATE TABLE tasks AS SELECT 7 AS id")
    with Board(db) as board:
        assert board.submit("Mend").id == 1
    assert run_sql(db, "SELECT id FROM tasks") == [(7,)]


def test_a_failed_write_leaves_nothing(db):
    with Board(db) as board:
        run_sql(db, "DROP TABLE planloop_terms")
        with pytest.raises(InputError, match="cannot be used"):
            board.submit("Mend")
        assert board.tasks() == []


def test_a_file_that_is_no_database_is_left_as_it_is():
    Path("notes.txt").write_text("Notes. " * 100)
    with pytest.raises(InputError, match=r"notes\.txt: .*not a database.*Name another file"):
        Board("notes.txt")
    assert Path("notes.txt").read_text() == "Notes. " * 100


def test_a_damaged_file_and_a_missing_folder_are_explained():
    Board("cut.db").close()
    Path("cut.db").write_bytes(Path("cut.db").read_bytes()[:3000])
    with pytest.raises(InputError, match=r"cut\.db: .*malformed.*backup"):
        Board("cut.db")
    with pytest.raises(InputError, match="folder that exists"):
        Board("nowhere/board.db")


def test_a_sqlite_url_names_the_same_file_as_its_path():
    with Board("sqlite:///a.db") as by_url, Board(Path("a.db")) as by_path:
        assert by_url.submit("Mend") == by_path.get(1)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:{secret}@127.0.0.1:{port}/work",
        "postgres://me@127.0.0.1:{port}/work?password={secret}",
        "postgresql://me:a@{secret}@127.0.0.1:{port}/work",
        "postgresql://me:{secret}/work",
        "postgresql:/me:{secret}@127.0.0.1:{port}",
        "mysql://me:{secret}@127.0.0.1:{port}/work",
        "host=127.0.0.1 port={port} password={secret}",
    ],
)
def test_no_error_repeats_a_password(address):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="database") as raised:
            Board(address.format(secret=SECRET, port=deaf.getsockname()[1]))
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("missing", "arguments", "expected"),
    [
        ("sqlalchemy", ["tasks", "list"], 'pip install ".[db]"'),
        ("sqlalchemy", ["lessons", "--help"], "Commands:"),
        ("psycopg", ["lessons", "list", "--db", "postgres://127.0.0.1/x"], '".[postgres]"'),
        ("numpy", ["tasks", "submit", "Mend"], "Task 1 (ready)"),
    ],
)
def test_without_a_package(missing, arguments, expected):
    code = f"import sys; sys.modules[{missing!r}] = None; from loop.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert expected in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
