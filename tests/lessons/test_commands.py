import json


def test_no_field_can_forge_an_entry(cli, db):
    text = "Mend\nFORGED\r\nFORGED\u2028FORGED"
    for command in ("add", text, text, "-c", "mend"), ("search", "mend"), ("list",), ("remove", 1):
        printed = cli("lessons", *command, "--db", db).output
        assert "FORGED" in printed
        assert not any(line.strip().startswith("FORGED") for line in printed.splitlines()), command


def test_an_export_in_pages_is_the_whole_export(cli, db, lessons, monkeypatch):
    monkeypatch.setattr("loop.cli.entries._PAGE", 2)
    for count in range(4):
        printed = cli("lessons", "export", "--db", db).stdout
        assert printed == json.dumps(lessons.export(), indent=2) + "\n"
        assert len(json.loads(cli("lessons", "list", "--json", "--db", db).stdout)) == count
        lessons.add(f"Lesson {count}", "Text.")
