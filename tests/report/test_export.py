"""A thread as Markdown and as a workbook, each read back by another library."""

import json
import resource
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from openpyxl import load_workbook

import loop
from tests.report import scenes
from tests.report.scenes import CHEAP, QUICK, SOURCING, SPLIT, make_run
from tests.samples import GOOD, REQUEST, batch, changed

LENIENT = {"frozen": True, "decisive_suppliers": True, "claims": "off"}
FORMULA = '=HYPERLINK("https://example.com", "x")'
MARKUP = "# <b>a</b> | *b* _c_ [d](e) `f` ~~g~~ &amp; \\ www.example.com"


def sheets(path):
    """Each sheet's rows, by their headings."""
    return {
        sheet.title: [dict(zip(head, row, strict=True)) for row in rows]
        for sheet in load_workbook(path)
        for head, *rows in [sheet.values]
    }


def worded(text):
    """A thread in which every free text is this one."""
    plan = changed(GOOD[0], title=text, summary=text, details={text: text, "n": 1.5})
    plan["stages"][0]["description"] = text
    run = make_run([batch(plan, *GOOD[1:])], REQUEST | {"goal": text, "constraints": [text]})
    return loop.choose(run, 1, by=text, reason=text).path


def test_a_workbook_has_numbers_as_numbers():
    book = sheets(loop.export(scenes.thread(), "options.XLSX"))
    assert [row["Plan"] for row in book["Options"]] == ["1.1", "1.2", "1.3", "2.1", "3.1"]
    assert book["Options"][3].items() >= {
        ("Chosen", "yes"),
        ("Cost (USD)", 119000),
        ("Cost: room left", 11000),
        ("Cost: gap to the best", 0),
        ("Lead time: room left", 5),
    }
    assert book["Options"][4]["Beaten by"] == "1.2"
    lines = [list(row.values())[3:7] for row in book["Quantities"] if row["Plan"] == "1.2"]
    assert lines == [[3000, 21.5, 4000, 68500], [2000, 23, 0, 46000]]
    assert [(row["Plan"], row["Status"], row["Cost (USD)"]) for row in book["Choices"]] == [
        ("2.1", "stands", 119000),
        ("1.1", "superseded", 106000),
    ]
    assert len(book["Record"]) == 5


@pytest.mark.parametrize("text", [FORMULA, "{=1+1}", "+1", "@SUM(A1)", "007"])
def test_text_in_a_workbook_stays_text(text):
    book = load_workbook(loop.export(worded(text), "options.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    assert [cell.data_type for cell in cells if cell.value == text] == ["s"] * 9
    assert book["Details"]["C3"].value == 1.5


def test_text_that_a_cell_cannot_hold_is_cut_or_replaced():
    long = changed(CHEAP, title="a\x07\u202e", summary="x" * 40000)
    run = make_run([batch(long, SPLIT, QUICK)], SOURCING, policy=LENIENT)
    first = sheets(loop.export(run, "options.xlsx"))["Options"][0]
    assert (first["Title"], len(first["Summary"])) == ("a\ufffd\ufffd", 32767)


def test_markdown_has_the_decision_then_the_table():
    text = loop.export(scenes.thread(), "options.md").read_text("utf-8")
    order = [
        "**Plan 2.1: Birch Foundry and Dunn & Sons**, chosen by The plant manager",
        "Superseded: plan 1.1",
        "| Plan 1.1: Corvo Metals | 5,000 (at the limit) | 106,000 USD (24,000 to spare)",
        "| Alder Castings | supplier | housings | 3,000 | cost: 3,000 \u00d7 21.50 + 4,000 tooling",
        "| Totals | changed | Cost: 114,500 → 119,000 USD (4,500 more) |",
        "| Constraint: No supplier is paid in full before inspection. | by nothing |",
    ]
    assert sorted(order, key=text.index) == order


@pytest.mark.parametrize("text", [MARKUP, "1. a\n\n- b", "- a", "---"])
def test_text_in_markdown_stays_text(text):
    def parsed(words):
        written = loop.export(worded(words), "options.md").read_text("utf-8")
        blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(written)
        return [token for block in blocks for token in (block, *(block.children or []))]

    plain, tokens = parsed("Words"), parsed(text)
    assert [token.type for token in tokens] == [token.type for token in plain]
    assert " ".join(text.split()) in [token.content for token in tokens if token.type == "text"]


@pytest.mark.parametrize("scene", [scenes.infeasible, scenes.fewer, scenes.forced])
def test_a_run_that_went_wrong_says_so_in_both(scene):
    said = {"infeasible": "No plan can meet", "fewer": "Only 1 of", "forced": "all the same"}
    run = scene()
    assert said[scene.__name__] in loop.export(run, "a.md").read_text("utf-8")
    assert said[scene.__name__] in str(sheets(loop.export(run, "a.xlsx"))["Summary"])


def test_the_command(cli):
    run = make_run([batch(*GOOD)], REQUEST | {"constraints": ["SECRET"]})
    assert cli("export", "last").stdout == f"{run.name}.md\n"
    assert "SECRET" in Path(f"{run.name}.md").read_text("utf-8")
    done = json.loads(cli("export", "last", "-o", "a.xlsx", "--plans-only", "--json").stdout)
    assert (done["path"], done["status"]) == ("a.xlsx", "verified")
    assert "SECRET" not in str(sheets("a.xlsx"))
    for out, message in [("a.csv", "ends in .md or .xlsx"), ("no/a.md", "cannot be written")]:
        refused = cli("export", "last", "-o", out)
        assert (refused.exit_code, message in refused.stderr) == (2, True)
    (run / "result.json").write_text("{}")
    assert "tampered" in cli("export", "last", "-o", "a.md").stderr
    assert "Do not rely on" in Path("a.md").read_text("utf-8")


@pytest.mark.parametrize("arguments", [("report", "a.html"), ("export", "a.xlsx")])
def test_a_full_disk_leaves_the_file_that_was_there(cli, arguments):
    command, out = arguments
    make_run([batch(*GOOD)])
    Path(out).write_text("The good one.")
    Path(out).chmod(0o640)
    before, most = set(Path().iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, most[1]))
    try:
        refused = cli(command, "last", "-o", out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, most)
    assert (refused.exit_code, "Free some space." in refused.stderr) == (2, True)
    assert (Path(out).read_text(), set(Path().iterdir())) == ("The good one.", before)
    assert cli(command, "last", "-o", out).exit_code == 0
    assert (Path(out).stat().st_size > 1000, Path(out).stat().st_mode & 0o777) == (True, 0o640)
