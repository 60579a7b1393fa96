import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from loop.errors import InputError
from loop.lessons import Lessons


def test_a_repeated_lesson_is_merged_and_indexed_anew(lessons):
    first = lessons.add("Back up", "Copy it first.", ["backup", "sql"], run_id="r1")
    again = lessons.add("back  UP", "Copy it\nfirst.", ["SQL", "restore"], run_id="r2")
    assert lessons.lessons() == [again]
    assert (again.id, again.title, again.run_ids) == (first.id, "Back up", ["r1", "r2"])
    assert again.concepts == ["backup", "sql", "restore"]
    assert [hit.score for hit in lessons.search(["backup", "sql"])] == [2 / 3]
    assert lessons.add("Back up", "Other advice.").id != first.id


def test_threads_that_add_one_lesson_lose_nothing(lessons):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda i: lessons.add("Back up", "", [f"c{i}"]), range(24)))
    (hit,) = lessons.search([f"c{i}" for i in range(24)])
    assert hit.score == 1


def test_a_removed_lesson_is_not_found_and_its_id_is_not_reused(lessons):
    lessons.add("Kept", "", ["sql", "index"])
    gone = lessons.add("Gone", "", ["sql", "backup"])
    assert lessons.remove(gone.id) == gone
    assert [(hit.title, hit.score) for hit in lessons.search("sql backup")] == [("Kept", 0.5)]
    assert lessons.add("New", "").id > gone.id
    with pytest.raises(InputError, match="no lesson 2"):
        lessons.remove(gone.id)


def test_concepts_default_to_the_titles_keywords(lessons):
    assert lessons.add("Test the restore", "").concepts == ["test", "restore"]
    with pytest.raises(InputError, match=r"concepts: is empty.*Add a concept"):
        lessons.add("Do it", "")


@pytest.mark.parametrize("text", ["备份", "a\0b", "a\uffff0", "') OR 1=1 -- %s \\ \"", "🙂"])
def test_any_text_survives_export_and_import(lessons, text):
    lessons.add(text, text, [text], run_id=text)
    Path("out.json").write_text(json.dumps(lessons.export()))
    with Lessons(":memory:") as copy:
        copy.load("out.json")
        for store in (lessons, copy):
            (hit,) = store.search([text])
            assert [hit.title, hit.text, *hit.matching, *hit.run_ids] == [text] * 4


@pytest.mark.parametrize(
    "content",
    [
        "lessons:\n- {title: Back up, text: no, concepts: [sql, 1.10]}",
        "\ufeff- Title: Back up\r\n  TEXT: no\r\n  concepts: sql, 1.10\r\n",
        "- title: Back up\n  text: no\n  concepts: sql；1.10;\n-\n",
        "title: Back up\ntext: no\nconcepts:\n- sql\n-\n- 1.10",
        "- {title: Back up, text: no, concepts: sql}\n- {title: Back up, text: no, concepts: 1.10}",
    ],
)
def test_a_file_is_read_as_people_type_it(content):
    Path("in.yaml").write_bytes(content.encode())
    with Lessons(":memory:") as lessons:
        lessons.load("in.yaml")
        assert [(each.title, each.text, each.concepts) for each in lessons.lessons()] == [
            ("Back up", "no", ["sql", "1.10"])
        ]


@pytest.mark.parametrize("head", ["lessons:", "# A bare list"])
def test_one_mistake_names_its_line_and_imports_nothing(lessons, head):
    Path("in.yaml").write_text(f"{head}\n- title: Good\n  text: a\n- title: Bad\n  txt: b\n")
    with pytest.raises(InputError, match=r"in\.yaml, line 5.*Did you mean 'text'"):
        lessons.load("in.yaml")
    assert lessons.lessons() == []


def test_the_commands_add_find_move_and_remove(cli, db):
    def run(*args, db=db):
        return cli("lessons", *args, "--db", db)

    added = run("add", "Back up", "Copy it first.", "-c", "backup, sql", "-c", "migration")
    assert added.stdout == "Saved lesson 1: Back up [backup, sql, migration]\n"
    assert "matches sql, migration" in run("search", "SQL", "migrations").stdout
    assert json.loads(run("search", "-c", "sql,backup", "--json").stdout)[0]["score"] == 2 / 3
    assert run("search").exit_code == 2
    Path("out.json").write_text(run("export").stdout)
    for _ in range(2):
        assert run("import", "out.json", db="copy.db").stdout == "Imported 1 lesson.\n"
    assert run("list", db="copy.db").stdout == run("list").stdout
    assert run("remove", 1).stdout.startswith("Removed lesson 1")
    assert run("list").stderr == "No lessons.\n"
