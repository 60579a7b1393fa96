import json
from pathlib import Path

import pytest

from loop.batch.listing import requests_in
from loop.errors import InputError
from loop.records.data import MAX_BYTES
from tests.batch.helpers import numbered, write_lines
from tests.samples import write


def read(*paths):
    """Each request's context, or its error."""
    found = requests_in(map(Path, paths))
    return [str(each) if isinstance(each, InputError) else each.context for _, each in found]


def test_a_folder_gives_its_own_requests_by_name():
    Path("in/deeper.yaml").mkdir(parents=True)
    write_lines("in/b.JSONL", [numbered(2), "", numbered(3)])
    for number, name in enumerate(["c.yml", "a.json", ".a.json", "a.md", "deeper.yaml/a.json"], 4):
        write(f"in/{name}", numbered(number))
    assert read("in") == ["Street 5.", "Street 2.", "Street 3.", "Street 4."]


def test_paths_in_a_line_start_at_its_file():
    Path("in").mkdir()
    Path("in/survey.md").write_text("I mend kettles, and have had apprentices.")
    sources = [{"id": "survey", "path": "survey.md"}]
    path = write_lines("in/list.jsonl", [numbered(1, sources=sources, policy="mine.yaml")])
    [(_, request)] = requests_in([path])
    assert request.sources[0].text.startswith("I mend kettles")
    assert Path(request.policy) == Path("in/mine.yaml")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{goal: x}", "line 2, column 2: is not valid JSON"),
        (b'{"goal": "x"}', "line 2, participants: is missing"),
        (b'{"goal": "x", "goal": "y"}', "line 2: repeats the key 'goal'"),
        (b'{"goal": "caf\xe9"}', "line 2: is not UTF-8"),
        (b"[]", "line 2: should be a mapping"),
        (b"[" * 100_000, "line 2: is nested more than 50 deep"),
        (b"x" * (2 * MAX_BYTES + 9), "line 2: is larger than 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_spoils_no_other(line, message):
    first, last = (json.dumps(numbered(n)).encode() for n in (1, 3))
    Path("list.jsonl").write_bytes(b"\n".join([first, line, last]))
    before, error, after = read("list.jsonl")
    assert (before, after) == ("Street 1.", "Street 3.")
    assert error.startswith(f"list.jsonl, {message}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_saved_on_windows(encoding):
    line = json.dumps(numbered(1, context="Café\u2028街"), ensure_ascii=False)
    Path("list.jsonl").write_bytes(f"{line}\r\n\r\n{line}".encode(encoding))
    assert read("list.jsonl") == ["Café\u2028街"] * 2


def test_nothing_to_read_is_an_error():
    Path("empty").mkdir()
    Path("blank.jsonl").write_text("\n")
    folder, blank, missing = read("empty", "blank.jsonl", "missing.jsonl")
    assert folder.startswith("empty: holds no request")
    assert blank.startswith("blank.jsonl: holds no request")
    assert missing.startswith("missing.jsonl: cannot be read")
