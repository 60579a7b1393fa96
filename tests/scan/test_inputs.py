import csv
import io
import json
from pathlib import Path

import pytest

from loop.errors import InputError
from loop.readers.request import load_request
from loop.scan import scan
from tests.scan.helpers import listing, names


def table(shop, header=("text", "label"), **dialect):
    out = io.StringIO()
    rows = [(text, name) for name, texts in shop.items() for text in texts]
    csv.writer(out, **dialect).writerows([header, *rows])
    return out.getvalue()


def test_a_file_a_mapping_and_a_list_agree(example, shop):
    Path("c.json").write_text(json.dumps({"Capabilities": listing(shop)}))
    assert scan("c.json") == scan({"capabilities": listing(shop)}) == scan(listing(shop))
    assert scan("c.json") == scan(example)


@pytest.mark.parametrize(
    ("before", "after", "encoding", "options"),
    [
        ("", "", "utf-8", {}),
        ("", ",\r\n\r\n", "utf-8-sig", {"quoting": csv.QUOTE_ALL}),
        ("sep=;\n", ";\n", "utf-8", {"delimiter": ";"}),
        ("Intents, March\n\n", "", "utf-16", {"delimiter": "\t"}),
        ("", "", "utf-8", {"header": (" Utterance ", "INTENT", "Notes")}),
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(example, shop, before, after, encoding, options):
    Path("c.csv").write_bytes((before + table(shop, **options) + after).encode(encoding))
    assert scan("c.csv") == scan(example)


def test_a_request_pools_an_id_that_participants_share(shop):
    track = shop["track_order"]
    request = {
        "goal": "Answer customers.",
        "participants": [
            {"id": "desk", "capabilities": listing({"track": track[:2]})},
            {"id": "bot", "capabilities": listing({"track": track[2:], "again": track})},
            {"id": "customers"},
        ],
    }
    report = scan(load_request(request))
    assert report == scan(request)
    assert (names(report.duplicates), report.too_few_examples) == ([("track", "again")], [])
    assert "track" in report.notes[0]


def test_a_request_without_capabilities_has_nothing_to_compare():
    report = scan({"goal": "Meet.", "participants": ["ann"]}, embed=True)
    assert report.counts.capabilities == 0
    assert {each.status for each in report.scans} == {"not_run"}


def test_an_mcp_reply_is_read_whole_or_in_part():
    tools = [
        {"name": name, "description": "Read a file from disk.", "inputSchema": {"type": "object"}}
        for name in ("read_file", "cat")
    ] + [{"name": "ping", "description": None}]
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"tools": tools, "nextCursor": "2"}}
    for source in (reply, {"tools": tools}, tools):
        report = scan(source)
        assert (names(report.duplicates), report.counts.pairs_skipped) == (
            [("read_file", "cat")],
            2,
        )
    assert "later pages" in scan(reply).notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", "where is it,track\n", "c.csv: has no header row"),
        ("c.csv", "text,label\n", "has no rows under its header"),
        ("c.csv", 'text,label\n"two\nlines",a\nhello, you,a\n', "row 3: has more cells"),
        ("c.csv", "text,label\nhello,\n", "row 2: 'hello' has no label"),
        ("c.csv", 'text,label\nhi,a\n"hello,a\nbye,b\n', "row 3: is not valid CSV"),
        ("c.csv", "text,label,text\nhi,a,ho\n", "row 1: has two columns headed 'text'"),
        ("c.xlsx", "PK", "Save its sheet as CSV"),
        ("c.yaml", "just words", "holds no capabilities"),
        ("c.yaml", "capabilities: []", "capabilities: is empty"),
        ("c.yaml", "- id: a\n- id: a\n", "line 2.*'a' is listed twice"),
        ("c.yaml", "- id: a\n  uterances: [hi]\n", "line 2.*Did you mean 'utterances'"),
        ("c.json", '{"tools": [{"description": "x"}]}', r"tools\[1\].name: is missing"),
    ],
)
def test_bad_input_names_the_place_and_the_fix(name, content, message):
    Path(name).write_text(content)
    with pytest.raises(InputError, match=message):
        scan(name)
